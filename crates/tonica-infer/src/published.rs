//! The sizes of the published networks, which `tonica-models` runs.

use serde::{Deserialize, Serialize};

/// The sizes of the `cnn` network. The default is the paper's, with 63,160 weights.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CnnConfig {
    /// The number of 5x5 convolutions, from 1 to 32. Default: 5.
    pub layers: usize,
    /// Their channels, from 1 to 256. Default: 8.
    pub channels: usize,
    /// The features of each frame after them, from 1 to 1,024. Default: 48.
    pub embedding: usize,
}

impl Default for CnnConfig {
    fn default() -> Self {
        Self {
            layers: 5,
            channels: 8,
            embedding: 48,
        }
    }
}

/// The sizes of the `cnn-gru` network. The default is the paper's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CnnGruConfig {
    /// The channels of the convolutions, and the number of filters over time, from 1 to 256. Default: 10.
    pub channels: usize,
    /// The features of each step, and the state of each direction of the GRU, from 1 to 1,024. Default: 48.
    pub width: usize,
}

impl Default for CnnGruConfig {
    fn default() -> Self {
        Self {
            channels: 10,
            width: 48,
        }
    }
}

/// How the frames of a clip become one vector.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pooling {
    /// Every frame counts the same.
    Mean,
    /// A learnt query weighs the frames.
    Attention,
}

/// What a transformer tells apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Classes {
    /// The 12 key signatures. A minor key scores as its relative major does, and the major is named.
    Signatures,
    /// The 24 keys, and whether there is one at all.
    Keys,
}

/// The sizes of the `transformer` network.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TransformerConfig {
    /// The features of each frame, a multiple of `heads` up to 1,024.
    pub width: usize,
    /// The number of encoder layers, from 1 to 12.
    pub layers: usize,
    /// The number of attention heads, from 1 to 32.
    pub heads: usize,
    /// The width inside each feed-forward block, from 1 to 4,096.
    pub feed_forward: usize,
    /// What it tells apart.
    pub classes: Classes,
    /// Whether the padding of a batch is hidden from attention and pooling.
    pub masks: bool,
    /// Whether sinusoids of each frame's position are added to it.
    pub positions: bool,
    /// How frames are pooled.
    pub pooling: Pooling,
}

impl TransformerConfig {
    /// The model of the slides, with 9.5 million weights.
    pub const SLIDES: Self = Self {
        width: 512,
        layers: 3,
        heads: 8,
        feed_forward: 2048,
        classes: Classes::Signatures,
        masks: false,
        positions: false,
        pooling: Pooling::Mean,
    };
}
