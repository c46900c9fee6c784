use serde::{Deserialize, Serialize};
use tonica_dsp::PitchAxis;

use crate::{
    CnnConfig, CnnGruConfig, ConfidenceFit, EquivariantConfig, Error, FrontEnd, TransformerConfig,
    check_range,
};

/// Everything about a model but its weights.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    /// The network.
    pub architecture: Architecture,
    /// Its input.
    pub front_end: FrontEnd,
    /// Key scores are divided by this, so that their softmax is the chance of being right.
    pub temperature: f32,
    /// What else that chance depends on.
    #[serde(default, skip_serializing_if = "ConfidenceFit::is_default")]
    pub confidence: ConfidenceFit,
}

impl Spec {
    /// For a model whose confidence has not been fitted.
    pub fn new(architecture: Architecture, front_end: FrontEnd) -> Self {
        Self {
            architecture,
            front_end,
            temperature: 1.0,
            confidence: ConfidenceFit::default(),
        }
    }

    /// The pitches of the bins that the model takes. It fails for a front end or a temperature that no
    /// model can have.
    pub fn axis(&self) -> Result<PitchAxis, Error> {
        check_range("temperature", self.temperature, 0.01, 100.0)?;
        self.confidence.check()?;
        self.front_end.axis()
    }

    /// Whether the model says of each step on its own if there is a key in it. Any other model was taught
    /// with one level and one answer for a whole clip.
    pub fn judges_each_step(&self) -> bool {
        matches!(self.architecture, Architecture::Equivariant(_))
            && self.front_end.level_reach.is_some()
    }
}

/// A kind of network and its sizes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Architecture {
    /// A convolutional network whose answer moves with a transposition of its input.
    Equivariant(EquivariantConfig),
    /// OM3 of Owers and McLeod (2018): logistic regression on the mean spectrum.
    Logistic,
    /// Their OM2, after Korzeniowski and Widmer (2017).
    Cnn(CnnConfig),
    /// Their OM1: convolutions, then a bidirectional GRU.
    CnnGru(CnnGruConfig),
    /// A transformer encoder, after Wang, Wu, Wang and Chen.
    Transformer(TransformerConfig),
}

impl Architecture {
    /// How much audio it is best given at once, in seconds.
    pub fn window_seconds(&self) -> f64 {
        // A transformer knows only the positions that its clips had, and its time grows with their square.
        if matches!(self, Self::Transformer(_)) {
            12.0
        } else {
            24.0
        }
    }
}
