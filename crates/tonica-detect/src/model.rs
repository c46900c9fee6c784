use std::fmt::Debug;

use ndarray::ArrayView2;
use tonica_dsp::Transform;
use tonica_key::Key;

/// Why a [`KeyModel`] could not score some frames.
pub type ModelError = Box<dyn std::error::Error + Send + Sync>;

/// A model that scores a window of audio at a time. Give one of your own to
/// [`Detector::with_key_model`](crate::Detector::with_key_model), and it gets the decoding, tuning, key
/// changes and live audio that the built-in ones have.
///
/// ```
/// use tonica_detect::{Detector, KeyModel, ModelError, Scores};
/// use tonica_dsp::{CqtParams, Transform, chroma, ndarray::ArrayView2};
/// use tonica_key::{Key, Mode};
///
/// /// Scores each key by the share of the sound that lies in its tonic triad.
/// #[derive(Debug)]
/// struct Triads;
///
/// impl KeyModel for Triads {
///     fn transform(&self) -> Transform {
///         CqtParams::default_model().into()
///     }
///
///     fn score(&self, frames: ArrayView2<f32>, tuning_cents: f32) -> Result<Scores, ModelError> {
///         let classes = chroma(frames, CqtParams::default_model().axis(), tuning_cents);
///         let steps = classes.rows().into_iter().map(|frame| {
///             Key::ALL.map(|key| {
///                 let third = if key.mode == Mode::Major { 4 } else { 3 };
///                 let triad = [0, third, 7].map(|above| frame[(key.tonic.index() + above) % 12]);
///                 10.0 * triad.iter().sum::<f32>() / frame.sum()
///             })
///         });
///         Ok(Scores::new(steps.collect()))
///     }
/// }
///
/// let tone = |hz: f32, n: u16| (std::f32::consts::TAU * hz * f32::from(n) / 8_000.0).sin();
/// let chord: Vec<f32> = (0..32_000).map(|n| tone(220.0, n) + tone(261.6, n) + tone(329.6, n)).collect();
/// let estimate = Detector::with_key_model(Triads)?.detect(&chord, 8_000)?;
/// assert_eq!(estimate.key, Some("A minor".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait KeyModel: Debug + Send + Sync {
    /// The transform whose frames it takes: a CQT or an HPCP, with a hop of 0.01 to 2 seconds.
    fn transform(&self) -> Transform;

    /// How much it is best given at once, in seconds. The last window of a file has up to half as much
    /// again. Live audio comes in overlapping windows of about 13 s, whatever this says.
    fn window_seconds(&self) -> f64 {
        24.0
    }

    /// Whether its [chance of a key](Scores::with_tonal) can be trusted for each step, on any sound and at
    /// any level. If not, the detector also tests the sound for notes, and discounts what is very quiet.
    fn judges_each_step(&self) -> bool {
        false
    }

    /// Scores one or more frames, of shape `(frames, bins)` and at any level, of music that lies
    /// `tuning_cents` from A = 440 Hz.
    fn score(&self, frames: ArrayView2<f32>, tuning_cents: f32) -> Result<Scores, ModelError>;
}

/// What a [`KeyModel`] makes of one window of audio.
#[derive(Debug, Clone, PartialEq)]
pub struct Scores {
    pub(crate) steps: Vec<[f32; Key::COUNT]>,
    pub(crate) tonal: Vec<f32>,
}

impl Scores {
    /// Log-probabilities by [`Key::index`], up to a constant, for steps that are evenly spread over the
    /// window. There is at least one step, and at most one for each frame.
    pub fn new(steps: Vec<[f32; Key::COUNT]>) -> Self {
        Self {
            steps,
            tonal: Vec::new(),
        }
    }

    /// Adds the chance, from 0 to 1, that there is a key at all: one for the window, or one for each step.
    /// Without it, the chance comes from how uneven the window's chroma is.
    #[must_use]
    pub fn with_tonal(self, tonal: Vec<f32>) -> Self {
        Self { tonal, ..self }
    }
}
