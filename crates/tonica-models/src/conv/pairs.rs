//! Convolutions on images whose columns are taken two at a time, as one column with twice the channels.
//!
//! That is the same memory. It gives a stride along the width, and lets 8 channels fill a vector of 16.

use candle_core::{Result, Tensor};

use super::Conv;

impl Conv {
    /// The same convolution, from pairs of columns to pairs of columns.
    pub fn on_pairs(&self) -> Result<Self> {
        self.regrouped(2)
    }

    /// The convolution with a stride of 2 along the width, from pairs of columns to single ones.
    pub fn halving_pairs(&self) -> Result<Self> {
        self.regrouped(1)
    }

    /// Computes the first `kept` columns of each pair.
    fn regrouped(&self, kept: usize) -> Result<Self> {
        let (height, width, inputs, outputs) = self.weight.dims4()?;
        let left = (width - 1) / 2;
        let reach = left.div_ceil(2).max((width - 1 - left + kept - 1) / 2);
        let pairs = 2 * reach + 1;
        // The tap that joins each input column to each output column. One past the last is zeros.
        let tap = |input: usize, output: usize| {
            (input + left)
                .checked_sub(2 * reach + output)
                .map_or(width, |tap| tap.min(width)) as u32
        };
        let taps = (0..2 * pairs).flat_map(|input| (0..kept).map(move |output| tap(input, output)));
        let taps = Tensor::from_iter(taps, self.weight.device())?;
        let weight = self
            .weight
            .pad_with_zeros(1, 0, 1)?
            .contiguous()?
            .index_select(&taps, 1)?
            .reshape((height * 2 * pairs, kept, inputs, outputs))?
            .transpose(1, 2)?
            .reshape((height, pairs, 2 * inputs, kept * outputs))?;
        Ok(Self {
            weight,
            bias: self.bias.repeat(kept)?,
            options: self.options,
        })
    }
}
