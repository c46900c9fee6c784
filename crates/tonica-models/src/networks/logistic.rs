//! OM3: logistic regression on the time mean of the log spectrum, less its mean over the bins.

use candle_core::{D, Tensor};
use tonica_key::Key;

use super::Network;
use crate::{
    Error,
    conv::{Activation, Conv},
    weights::WeightSource,
};

#[derive(Debug)]
pub(super) struct Logistic(Conv);

impl Logistic {
    pub fn new(bins: usize, source: &mut WeightSource) -> Result<Self, Error> {
        Ok(Self(source.dense(
            "head",
            [bins, Key::COUNT],
            0.1,
            Activation::Linear,
        )?))
    }
}

impl Network for Logistic {
    /// Everything is linear, so the mean of the frames' scores is the score of the mean frame.
    fn forward(&self, features: &Tensor) -> candle_core::Result<Tensor> {
        self.0
            .each_step(&features.broadcast_sub(&features.mean_keepdim(D::Minus1)?)?)
    }
}
