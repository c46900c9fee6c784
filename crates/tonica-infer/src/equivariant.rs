//! The default network as data, which is run on slices to detect keys and on candle to train it.
//!
//! No weight is tied to a pitch class, so what it learns in one key holds in all.

use serde::{Deserialize, Serialize};
use tonica_dsp::PitchAxis;

use crate::{
    Error, check_range,
    conv::{Activation, Edges, Options},
};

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
    /// Whether it also tells, for each step and tonic, the log-odds that the key changes to that tonic there.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tells_changes: bool,
}

/// One convolution of a [`Layout`]. Its tensors are `NAME.weight` and `NAME.bias`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Convolution {
    /// What its tensors are called.
    pub name: String,
    /// That of its weights: `[height, width, input channels, output channels]`.
    pub shape: [usize; 4],
    /// How it slides, and what follows it.
    pub options: Options,
    /// Whether its input is added to its output.
    pub residual: bool,
    /// How large its untrained weights are, against He's.
    pub start_gain: f32,
}

/// The convolutions of the `equivariant` network, in the order in which they run.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Layout {
    /// The octaves in a frame.
    pub octaves: usize,
    /// Over time and all the semitones.
    pub notes: Vec<Convolution>,
    /// Takes each step of time as an image whose rows are octaves, and covers all the rows.
    pub fold: Convolution,
    /// Over time and the circle of pitch classes.
    pub pitch_classes: Vec<Convolution>,
    /// Gives each pitch class a score as a major tonic, one as a minor tonic, log-odds that there is a key at
    /// all, which are averaged over the pitch classes, and perhaps log-odds that it becomes the tonic.
    pub head: Convolution,
}

impl EquivariantConfig {
    /// The network of these sizes for frames on `axis`. It fails if a size is out of range.
    pub fn layout(&self, axis: PitchAxis) -> Result<Layout, Error> {
        let bins = axis.bins();
        let per_octave = axis.bins_per_octave();
        if !per_octave.is_multiple_of(12) || !bins.is_multiple_of(per_octave) {
            return Err(Error::Setting {
                name: "front end",
                value: format!("{bins} bins at {per_octave} per octave"),
                allowed: "whole semitones and octaves".into(),
            });
        }
        let layers = self.notes.len() + self.pitch_classes.len();
        check_range("number of layers", layers, 0, 32)?;
        check_range("number of folded channels", self.folded_channels, 1, 256)?;

        let octaves = bins / per_octave;
        let (notes, channels) = stack("notes", &self.notes, per_octave / 12, Edges::Zeros)?;
        let fold = Convolution {
            name: "fold".into(),
            shape: [octaves, 1, channels, self.folded_channels],
            options: Options::new(octaves, Edges::Circular, Activation::Relu),
            residual: false,
            start_gain: 1.0,
        };
        let (pitch_classes, channels) = stack(
            "pitch_classes",
            &self.pitch_classes,
            self.folded_channels,
            Edges::Circular,
        )?;
        // The head spans the whole circle, so it learns which position is C wherever the front end starts.
        let head = Convolution {
            name: "head".into(),
            shape: [1, 12, channels, 3 + usize::from(self.tells_changes)],
            options: Options::new(1, Edges::Circular, Activation::Linear),
            residual: false,
            start_gain: QUIET_START,
        };
        Ok(Layout {
            octaves,
            notes,
            fold,
            pitch_classes,
            head,
        })
    }
}

/// Puts layers one upon another, and gives the channels of the last.
fn stack(
    name: &str,
    layers: &[Layer],
    mut inputs: usize,
    edges: Edges,
) -> Result<(Vec<Convolution>, usize), Error> {
    let mut convolutions = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        let dilation = layer.dilation.unwrap_or(1);
        check_range("kernel extent in time", layer.time, 1, 32)?;
        check_range("kernel extent in pitch", layer.pitch, 1, 12)?;
        check_range("number of channels", layer.channels, 1, 256)?;
        check_range("stride", layer.stride, 1, 8)?;
        check_range("dilation", dilation, 1, 16)?;
        check_range(
            "number of taps ahead",
            layer.ahead.unwrap_or(0),
            0,
            layer.time - 1,
        )?;
        let residual = edges == Edges::Circular && layer.stride == 1 && layer.channels == inputs;
        convolutions.push(Convolution {
            name: format!("{name}.{index}"),
            shape: [layer.time, layer.pitch, inputs, layer.channels],
            options: Options {
                stride: layer.stride,
                dilation,
                ahead: layer.ahead,
                edges,
                activation: Activation::Relu,
            },
            residual,
            start_gain: if residual { QUIET_START } else { 1.0 },
        });
        inputs = layer.channels;
    }
    Ok((convolutions, inputs))
}
