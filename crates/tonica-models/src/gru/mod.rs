//! One direction of a gated recurrent layer, with PyTorch's equations and order of gates.
//!
//! From candle's own operations, each step is some 60 small tensors forward and backward, and a long clip's
//! graph overflows the stack. So a CPU runs the whole recurrence as one operation.

mod op;

use candle_core::{D, Result, Tensor};

use crate::{
    Error,
    conv::{Activation, Conv},
    weights::WeightSource,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    /// The steps of a sequence, in the order in which they are heard.
    fn order(self, steps: usize) -> impl DoubleEndedIterator<Item = usize> {
        (0..steps).map(move |step| {
            if self == Self::Forward {
                step
            } else {
                steps - 1 - step
            }
        })
    }
}

#[derive(Debug)]
pub(crate) struct Gru {
    /// Gives the input's part of the reset gate, the update gate and the candidate.
    input: Conv,
    /// Of shape `(width, 3 * width)`.
    weight: Tensor,
    bias: Tensor,
    direction: Direction,
}

impl Gru {
    pub fn new(
        name: &str,
        [inputs, width]: [usize; 2],
        direction: Direction,
        source: &mut WeightSource,
    ) -> std::result::Result<Self, Error> {
        Ok(Self {
            input: source.dense(
                &format!("{name}.input"),
                [inputs, 3 * width],
                0.7,
                Activation::Linear,
            )?,
            weight: source.tensor(
                format!("{name}.weight"),
                &[width, 3 * width],
                (width as f32).powf(-0.5),
            )?,
            bias: source.tensor(format!("{name}.bias"), &[3 * width], 0.0)?,
            direction,
        })
    }

    /// From `(batch, steps, inputs)` to the states, of shape `(batch, steps, width)`.
    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        let driven = self.input.each_step(input)?;
        if input.device().is_cpu() {
            driven.apply_op3(&self.weight, &self.bias, self.direction)
        } else {
            self.portable(&driven)
        }
    }

    fn portable(&self, driven: &Tensor) -> Result<Tensor> {
        let (batch, steps, _) = driven.dims3()?;
        let mut state = Tensor::zeros(
            (batch, self.weight.dim(0)?),
            driven.dtype(),
            driven.device(),
        )?;
        let mut states = vec![state.clone(); steps];
        for step in self.direction.order(steps) {
            let driven = driven.get_on_dim(1, step)?.chunk(3, D::Minus1)?;
            let recalled = state
                .matmul(&self.weight)?
                .broadcast_add(&self.bias)?
                .chunk(3, D::Minus1)?;
            let gate =
                |index: usize| candle_nn::ops::sigmoid(&(&driven[index] + &recalled[index])?);
            let candidate = (&driven[2] + (gate(0)? * &recalled[2])?)?.tanh()?;
            state = (&candidate + (gate(1)? * (state - &candidate)?)?)?;
            states[step] = state.clone();
        }
        Tensor::stack(&states, 1)
    }
}

#[cfg(test)]
mod tests {
    use candle_core::{DType, Device};
    use candle_nn::{GRUConfig, RNN, VarBuilder};
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::{
        Weights,
        testing::{assert_close, assert_same_with_gradients, random},
    };

    #[test]
    fn both_forms_match_candles_own_gru() -> std::result::Result<(), Error> {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let input = random(&mut rng, &[2, 9, 3])?;
        let weight = random(&mut rng, &[4, 12])?;
        let bias = random(&mut rng, &[12])?;
        for direction in [Direction::Forward, Direction::Backward] {
            let mut gru = Gru::new(
                "gru",
                [3, 4],
                direction,
                &mut WeightSource::random(1, &mut Weights::new()),
            )?;
            (gru.weight, gru.bias) = (weight.as_tensor().clone(), bias.as_tensor().clone());
            let both = [
                gru.forward(&input)?,
                gru.portable(&gru.input.each_step(&input)?)?,
            ];
            assert_same_with_gradients(both, &[&input, &weight, &bias], &mut rng, "the GRU")?;

            let named = [
                (
                    "weight_ih_l0",
                    gru.input.weight.reshape((3, 12))?.t()?.contiguous()?,
                ),
                ("bias_ih_l0", gru.input.bias.clone()),
                ("weight_hh_l0", weight.t()?.contiguous()?),
                ("bias_hh_l0", gru.bias.clone()),
            ];
            let named = named.map(|(name, tensor)| (name.to_owned(), tensor)).into();
            let builder = VarBuilder::from_tensors(named, DType::F32, &Device::Cpu);
            let order =
                Tensor::from_iter(direction.order(9).map(|step| step as u32), &Device::Cpu)?;
            let states = candle_nn::gru(3, 4, GRUConfig::default(), builder)?
                .seq(&input.index_select(&order, 1)?)?;
            let theirs =
                Tensor::stack(&states.iter().map(|state| state.h()).collect::<Vec<_>>(), 1)?;
            assert_close(
                &gru.forward(&input)?.index_select(&order, 1)?,
                &theirs,
                "the states",
            )?;
        }
        Ok(())
    }
}
