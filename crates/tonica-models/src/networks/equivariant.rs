//! The default network. No weight is tied to a pitch class, so what it learns in one key holds in all.

use candle_core::{D, Tensor};
use serde::{Deserialize, Serialize};
use tonica_dsp::PitchAxis;

use super::Network;
use crate::{
    Error,
    conv::{Activation, Conv, Edges, Options},
    error::check_range,
    weights::Source,
};

/// Major, minor, and whether there is a key at all.
const HEADS: usize = 3;
/// Residual branches and the head start small, which lets the network train without normalisation layers.
const QUIET_START: f32 = 0.3;

/// One convolution over time and pitch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layer {
    /// The kernel's extent in steps of time, from 1 to 32.
    pub time: usize,
    /// The kernel's extent in semitones, from 1 to 12.
    pub pitch: usize,
    /// The number of output channels, from 1 to 256. Multiples of 16 are the fastest.
    pub channels: usize,
    /// The number of input steps for each output step, from 1 to 8.
    pub stride: usize,
    /// The steps from one of the kernel's taps in time to the next, from 1 to 16. Without it, 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dilation: Option<usize>,
    /// How many of those taps look at the future. Without it, half of them do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ahead: Option<usize>,
}

/// The sizes of the `equivariant` network.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EquivariantConfig {
    /// Layers over all the semitones, which find notes. The bins within a semitone are the first channels.
    pub notes: Vec<Layer>,
    /// The number of channels that the octaves of each pitch class are mixed into.
    pub folded_channels: usize,
    /// Layers around the circle of pitch classes. Those that keep their input's shape are residual.
    pub pitch_classes: Vec<Layer>,
}

#[derive(Debug)]
pub(crate) struct Equivariant {
    octaves: usize,
    notes: Vec<Conv>,
    fold: Conv,
    pitch_classes: Vec<Conv>,
    head: Conv,
}

impl Equivariant {
    pub fn new(
        config: &EquivariantConfig,
        axis: PitchAxis,
        source: &mut Source,
    ) -> Result<Self, Error> {
        let (bins, per_octave) = (axis.bins(), axis.bins_per_octave());
        if per_octave % 12 != 0 || bins % per_octave != 0 {
            let value = format!("{bins} bins at {per_octave} per octave");
            return Err(Error::Setting {
                name: "front end",
                value,
                allowed: "whole semitones and octaves".into(),
            });
        }
        check_range(
            "number of layers",
            config.notes.len() + config.pitch_classes.len(),
            0,
            32,
        )?;
        check_range("number of folded channels", config.folded_channels, 1, 256)?;

        let octaves = bins / per_octave;
        let (notes, channels) = stack(
            "notes",
            &config.notes,
            per_octave / 12,
            Edges::Zeros,
            source,
        )?;
        let fold = Options::new(octaves, Edges::Circular, Activation::Relu);
        let fold = source.conv(
            "fold",
            [octaves, 1, channels, config.folded_channels],
            1.0,
            fold,
        )?;
        let (pitch_classes, channels) = stack(
            "pitch_classes",
            &config.pitch_classes,
            config.folded_channels,
            Edges::Circular,
            source,
        )?;
        // The head spans the whole circle, so it learns which position is C wherever the front end starts.
        let head = Options::new(1, Edges::Circular, Activation::Linear);
        let head = source.conv("head", [1, 12, channels, HEADS], QUIET_START, head)?;
        Ok(Self {
            octaves,
            notes,
            fold,
            pitch_classes,
            head,
        })
    }
}

/// Builds layers one upon another, and gives the channels of the last.
fn stack(
    name: &str,
    layers: &[Layer],
    mut inputs: usize,
    edges: Edges,
    source: &mut Source,
) -> Result<(Vec<Conv>, usize), Error> {
    let mut convs = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        check_range("kernel extent in time", layer.time, 1, 32)?;
        check_range("kernel extent in pitch", layer.pitch, 1, 12)?;
        check_range("number of channels", layer.channels, 1, 256)?;
        check_range("stride", layer.stride, 1, 8)?;
        let dilation = layer.dilation.unwrap_or(1);
        check_range("dilation", dilation, 1, 16)?;
        check_range(
            "number of taps ahead",
            layer.ahead.unwrap_or(0),
            0,
            layer.time - 1,
        )?;
        let options = Options {
            stride: layer.stride,
            dilation,
            ahead: layer.ahead,
            edges,
            activation: Activation::Relu,
        };
        let shape = [layer.time, layer.pitch, inputs, layer.channels];
        let gain = if is_residual(&shape, options) {
            QUIET_START
        } else {
            1.0
        };
        convs.push(source.conv(&format!("{name}.{index}"), shape, gain, options)?);
        inputs = layer.channels;
    }
    Ok((convs, inputs))
}

fn is_residual(kernel_shape: &[usize], options: Options) -> bool {
    options.edges == Edges::Circular && options.stride == 1 && kernel_shape[2] == kernel_shape[3]
}

impl Network for Equivariant {
    fn forward(&self, features: &Tensor) -> candle_core::Result<Tensor> {
        let (batch, frames, _) = features.dims3()?;
        let semitones = features.reshape((batch, frames, 12 * self.octaves, ()))?;
        let notes = self
            .notes
            .iter()
            .try_fold(semitones, |x, conv| conv.forward(&x))?;

        // Each step of time is an image whose rows are octaves, and the kernel covers all the rows.
        let steps = notes.dim(1)?;
        let folded = self
            .fold
            .forward(&notes.reshape((batch * steps, self.octaves, 12, ()))?)?;
        let mut x = folded.reshape((batch, steps, 12, ()))?;
        for conv in &self.pitch_classes {
            let output = conv.forward(&x)?;
            x = if is_residual(conv.weight.dims(), conv.options) {
                (output + x)?
            } else {
                output
            };
        }

        let heads = self.head.forward(&x)?.transpose(2, 3)?.flatten_from(2)?;
        let tonal = heads.narrow(D::Minus1, 24, 12)?.mean_keepdim(D::Minus1)?;
        Tensor::cat(&[heads.narrow(D::Minus1, 0, 24)?, tonal], D::Minus1)
    }
}
