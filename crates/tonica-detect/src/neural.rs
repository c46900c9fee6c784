use ndarray::ArrayView2;
use tonica_dsp::CqtParams;
use tonica_models::{Model, Prediction};

use crate::{
    Error,
    scorer::{Scorer, Scores},
};

impl Scorer for Model {
    fn front_end(&self) -> CqtParams {
        self.spec().front_end.cqt
    }

    fn score(&self, frames: ArrayView2<f32>, tuning_cents: f32) -> Result<Scores, Error> {
        let Prediction { keys, tonal } = self.predict(frames, tuning_cents)?;
        Ok(Scores { keys, tonal })
    }
}
