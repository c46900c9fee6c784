//! The default network on candle, from the layout that `tonica-infer` also runs on slices.

use candle_core::{D, Result, Tensor};
use tonica_infer::{Convolution, Layout};

use super::Network;
use crate::{Error, conv::Conv, weights::WeightSource};

#[derive(Debug)]
pub(super) struct Equivariant {
    octaves: usize,
    notes: Vec<Block>,
    fold: Block,
    pitch_classes: Vec<Block>,
    head: Block,
}

#[derive(Debug)]
struct Block {
    conv: Conv,
    residual: bool,
}

impl Block {
    fn new(layer: &Convolution, source: &mut WeightSource) -> std::result::Result<Self, Error> {
        Ok(Self {
            conv: source.conv(&layer.name, layer.shape, layer.start_gain, layer.options)?,
            residual: layer.residual,
        })
    }

    fn stack(
        layers: &[Convolution],
        source: &mut WeightSource,
    ) -> std::result::Result<Vec<Self>, Error> {
        layers
            .iter()
            .map(|layer| Self::new(layer, source))
            .collect()
    }

    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        let output = self.conv.forward(input)?;
        if self.residual {
            output + input
        } else {
            Ok(output)
        }
    }
}

impl Equivariant {
    pub fn new(layout: &Layout, source: &mut WeightSource) -> std::result::Result<Self, Error> {
        Ok(Self {
            octaves: layout.octaves,
            notes: Block::stack(&layout.notes, source)?,
            fold: Block::new(&layout.fold, source)?,
            pitch_classes: Block::stack(&layout.pitch_classes, source)?,
            head: Block::new(&layout.head, source)?,
        })
    }
}

impl Network for Equivariant {
    fn forward(&self, features: &Tensor) -> Result<Tensor> {
        let through =
            |blocks: &[Block], input| blocks.iter().try_fold(input, |x, block| block.forward(&x));
        let (batch, frames, _) = features.dims3()?;
        let semitones = features.reshape((batch, frames, 12 * self.octaves, ()))?;
        let notes = through(&self.notes, semitones)?;

        let steps = notes.dim(1)?;
        let octaves = notes.reshape((batch * steps, self.octaves, 12, ()))?;
        let folded = self
            .fold
            .forward(&octaves)?
            .reshape((batch, steps, 12, ()))?;
        let pitch_classes = through(&self.pitch_classes, folded)?;

        let heads = self.head.forward(&pitch_classes)?.transpose(2, 3)?;
        let mut outputs = vec![
            heads.narrow(2, 0, 2)?.flatten_from(2)?,
            heads.narrow(2, 2, 1)?.mean(D::Minus1)?,
        ];
        let tells_changes = heads.dim(2)? > 3;
        if tells_changes {
            outputs.push(heads.narrow(2, 3, 1)?.squeeze(2)?);
        }
        Tensor::cat(&outputs, D::Minus1)
    }
}
