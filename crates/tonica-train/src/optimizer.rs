//! Optimisers with clipping and an average of the weights. candle's own AdamW keeps its moments private, so
//! a checkpoint could not hold them, and its SGD has no momentum.

use candle_core::{Result, Tensor, Var};
use serde::{Deserialize, Serialize};
use tonica_models::Weights;

const MOMENTUM: f64 = 0.9;
const SQUARES_MOMENTUM: f64 = 0.99;
const LARGEST_GRADIENT_NORM: f64 = 2.0;

/// How gradients become updates. All have a momentum of 0.9.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Optimizer {
    /// Adam, with the decay applied to the weights directly.
    Adamw,
    /// Adam, with the decay as an L2 penalty in the gradient.
    Adam,
    /// Gradient descent, with the decay as an L2 penalty in the gradient.
    Sgd,
}

/// The optimiser's state for one tensor of the model.
#[derive(Debug, Clone)]
pub(crate) struct Slot {
    pub weight: Tensor,
    pub average: Tensor,
    pub momentum: Tensor,
    pub squares: Tensor,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Update {
    pub optimizer: Optimizer,
    /// From 1.
    pub step: usize,
    pub learning_rate: f64,
    pub weight_decay: f64,
    /// The number of steps that the average spans.
    pub averaged_steps: f64,
}

impl Slot {
    pub fn new(weight: &Tensor) -> Result<Self> {
        let zeros = weight.zeros_like()?;
        Ok(Self {
            weight: weight.clone(),
            average: weight.clone(),
            momentum: zeros.clone(),
            squares: zeros,
        })
    }

    fn update(&mut self, gradient: &Tensor, update: Update) -> Result<()> {
        let blend = |old: &Tensor, new: &Tensor, keep: f64| (old * keep)? + (new * (1.0 - keep))?;
        let unbiased = |momentum: f64| 1.0 / (1.0 - momentum.powf(update.step as f64));
        let mut decay = if self.weight.rank() > 1 {
            update.weight_decay
        } else {
            0.0
        };
        let gradient = match update.optimizer {
            Optimizer::Adamw => gradient,
            Optimizer::Adam | Optimizer::Sgd => {
                &(gradient + (&self.weight * std::mem::take(&mut decay))?)?
            }
        };
        self.momentum = blend(&self.momentum, gradient, MOMENTUM)?;
        let change = if update.optimizer == Optimizer::Sgd {
            // PyTorch's momentum is a sum, where this one is a mean.
            (&self.momentum * (update.learning_rate / (1.0 - MOMENTUM)))?
        } else {
            self.squares = blend(&self.squares, &gradient.sqr()?, SQUARES_MOMENTUM)?;
            let scale = self
                .squares
                .affine(unbiased(SQUARES_MOMENTUM), 1e-16)?
                .sqrt()?;
            ((&self.momentum / scale)? * (update.learning_rate * unbiased(MOMENTUM)))?
        };
        self.weight = ((&self.weight * (1.0 - update.learning_rate * decay))? - change)?;
        // Early on the span is shorter, so that the first, random weights are soon forgotten.
        let span = update.averaged_steps.min(update.step as f64 / 4.0).max(1.0);
        self.average = blend(&self.average, &self.weight, 1.0 - 1.0 / span)?;
        Ok(())
    }
}

/// Takes one step. `gradients` are in the order of `slots`.
pub(crate) fn step<'a>(
    slots: impl Iterator<Item = &'a mut Slot>,
    gradients: &[Tensor],
    update: Update,
) -> Result<()> {
    let squares = gradients
        .iter()
        .map(|gradient| gradient.sqr()?.sum_all()?.to_scalar::<f32>());
    let norm = f64::from(squares.sum::<Result<f32>>()?).sqrt();
    let clip = (LARGEST_GRADIENT_NORM / norm).min(1.0);
    slots
        .zip(gradients)
        .try_for_each(|(slot, gradient)| slot.update(&(gradient * clip)?, update))
}

/// Copies of the weights that record their gradients.
pub(crate) fn as_variables(weights: Weights) -> Result<Weights> {
    weights
        .into_iter()
        .map(|(name, weight)| Ok((name, Var::from_tensor(&weight)?.into_inner())))
        .collect()
}

#[cfg(test)]
mod tests {
    use candle_core::Device;
    use candle_nn::{AdamW, Optimizer as _, ParamsAdamW};

    use super::*;

    #[test]
    fn steps_match_candles_adamw() -> Result<()> {
        let start = Tensor::new(&[[0.5_f32, -0.3], [0.1, 0.2]], &Device::Cpu)?;
        let theirs = Var::from_tensor(&start)?;
        let params = ParamsAdamW {
            lr: 0.01,
            beta1: MOMENTUM,
            beta2: SQUARES_MOMENTUM,
            eps: 1e-8,
            weight_decay: 0.1,
        };
        let (mut reference, mut slot) = (
            AdamW::new(vec![theirs.clone()], params)?,
            Slot::new(&start)?,
        );
        for count in 1..20 {
            reference.backward_step(&theirs.sqr()?.sum_all()?)?;
            let optimizer = Optimizer::Adamw;
            let update = Update {
                optimizer,
                step: count,
                learning_rate: 0.01,
                weight_decay: 0.1,
                averaged_steps: 1.0,
            };
            let gradient = (&slot.weight * 2.0)?;
            step([&mut slot].into_iter(), &[gradient], update)?;
        }
        assert!(
            (&slot.average - theirs.as_tensor())?
                .abs()?
                .max_all()?
                .to_scalar::<f32>()?
                < 1e-5
        );
        Ok(())
    }

    #[test]
    fn sgd_sums_its_momentum_with_the_penalty() -> Result<()> {
        let mut slot = Slot::new(&Tensor::new(&[[1.0_f32]], &Device::Cpu)?)?;
        for count in 1..=2 {
            let update = Update {
                optimizer: Optimizer::Sgd,
                step: count,
                learning_rate: 0.1,
                weight_decay: 0.5,
                averaged_steps: 1.0,
            };
            step(
                [&mut slot].into_iter(),
                &[Tensor::new(&[[1.0_f32]], &Device::Cpu)?],
                update,
            )?;
        }
        // By hand: 1 - 0.1 * 1.5 = 0.85, then 0.85 - 0.1 * (0.9 * 1.5 + 1.425).
        assert!((slot.weight.sum_all()?.to_scalar::<f32>()? - 0.5725).abs() < 1e-6);
        Ok(())
    }
}
