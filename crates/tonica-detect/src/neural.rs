use ndarray::ArrayView2;
use tonica_dsp::{PitchAxis, Transform};
use tonica_models::{Model, Prediction};

use crate::{
    Error, profile,
    scorer::{Scorer, Scores},
};

impl Scorer for Model {
    fn transform(&self) -> Transform {
        self.spec().front_end.transform
    }

    fn axis(&self) -> PitchAxis {
        Model::axis(self)
    }

    fn window_seconds(&self) -> f64 {
        self.spec().architecture.window_seconds()
    }

    fn score(&self, frames: ArrayView2<f32>, tuning_cents: f32) -> Result<Scores, Error> {
        let Prediction { steps, tonal, .. } = self.predict(frames, tuning_cents)?;
        // The published networks have no output for "no key".
        let tonal =
            tonal.unwrap_or_else(|| profile::tonal_chance(frames, self.axis(), tuning_cents));
        Ok(Scores { steps, tonal })
    }
}
