use std::sync::Arc;

use ndarray::ArrayView2;
use tonica_dsp::PitchAxis;
use tonica_infer::{FrontEnd, Network};

use crate::{
    error::Error,
    model::{KeyModel, Scores},
    neural::Uncalibrated,
    profile::tonal_chance,
};

/// A model whose transform has been checked.
#[derive(Debug, Clone)]
pub(crate) struct CheckedModel {
    pub windows: Arc<dyn KeyModel>,
    /// The same model, if it can also take a frame at a time.
    pub network: Option<Network>,
    pub axis: PitchAxis,
    pub hop_seconds: f64,
}

impl CheckedModel {
    pub fn new(windows: Arc<dyn KeyModel>) -> Result<Self, Error> {
        let axis = front_end(windows.as_ref()).axis()?;
        Ok(Self::on_axis(windows, axis))
    }

    /// For a model that has checked its own transform.
    pub fn on_axis(windows: Arc<dyn KeyModel>, axis: PitchAxis) -> Self {
        let hop_seconds = front_end(windows.as_ref()).hop_seconds();
        Self {
            windows,
            network: None,
            axis,
            hop_seconds,
        }
    }

    pub fn from_network(network: Network) -> Self {
        let model = Self::on_axis(Arc::new(Uncalibrated(network.clone())), network.axis());
        Self {
            network: Some(network),
            ..model
        }
    }

    /// The nearest number of frames.
    pub fn frames_in(&self, seconds: f64) -> usize {
        (seconds / self.hop_seconds).round() as usize
    }

    /// The model's scores for a window, with one or more steps and one or more chances of a key.
    pub fn score(&self, frames: ArrayView2<f32>, tuning_cents: f32) -> Result<Scores, Error> {
        let mut scores = self
            .windows
            .score(frames, tuning_cents)
            .map_err(Error::Scoring)?;
        if scores.steps.is_empty() {
            return Err(Error::InvalidScores);
        }
        if scores.tonal.is_empty() {
            scores
                .tonal
                .push(tonal_chance(frames, self.axis, tuning_cents));
        }
        Ok(scores)
    }
}

fn front_end(model: &dyn KeyModel) -> FrontEnd {
    FrontEnd {
        transform: model.transform(),
        ..FrontEnd::default()
    }
}
