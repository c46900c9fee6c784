//! The neural networks as models that score a window at a time.

use ndarray::ArrayView2;
use tonica_dsp::Transform;
use tonica_infer::{Network, Prediction, Spec};

use crate::model::{KeyModel, ModelError, Scores};

/// Gives a network's scores before its temperature, which the detector applies with the rest of the calibration.
#[derive(Debug)]
pub(crate) struct Uncalibrated<N>(pub N);

/// A network on slices and one on candle have the same methods.
macro_rules! impl_key_model {
    ($network:ty) => {
        impl KeyModel for Uncalibrated<$network> {
            fn transform(&self) -> Transform {
                self.0.spec().front_end.transform
            }

            fn window_seconds(&self) -> f64 {
                self.0.spec().architecture.window_seconds()
            }

            fn judges_each_step(&self) -> bool {
                self.0.spec().judges_each_step()
            }

            fn score(&self, frames: ArrayView2<f32>, cents: f32) -> Result<Scores, ModelError> {
                Ok(scores(self.0.predict(frames, cents)?, self.0.spec()))
            }
        }
    };
}

impl_key_model!(Network);
#[cfg(feature = "neural")]
impl_key_model!(tonica_models::Model);

fn scores(prediction: Prediction, spec: &Spec) -> Scores {
    let tonal = if spec.judges_each_step() {
        prediction.tonal_steps
    } else {
        Vec::from_iter(prediction.tonal)
    };
    let steps = prediction
        .steps
        .iter()
        .map(|step| step.map(|score| score * spec.temperature));
    Scores::new(steps.collect()).with_tonal(tonal)
}
