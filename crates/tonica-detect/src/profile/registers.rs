use ndarray::{Array1, Array2, ArrayView2, aview1};
use tonica_dsp::{PitchAxis, chroma, frame_chroma};
use tonica_key::PitchClass;

/// The MIDI notes at which each register starts to count, counts in full, starts to fade and ends.
const BASS: [f64; 4] = [23.0, 29.0, 42.0, 54.0];
const TREBLE: [f64; 4] = [42.0, 54.0, 87.0, 111.0];

/// How far a pitch counts in a register, from 0 to 1.
fn share([start, full, fading, end]: [f64; 4], pitch: f64) -> f32 {
    let rising = (pitch - start) / (full - start);
    let falling = (end - pitch) / (end - fading);
    rising.min(falling).clamp(0.0, 1.0) as f32
}

/// How far the treble's chroma in one frame of spectral peaks is from flat.
pub(super) fn treble_spread(peaks: &[f32], axis: PitchAxis, tuning_cents: f32) -> f32 {
    let in_treble = |(bin, peak)| peak * share(TREBLE, axis.pitch(bin));
    let treble = frame_chroma(peaks.iter().enumerate().map(in_treble), axis, tuning_cents);
    Registers {
        bass: [0.0; 12],
        treble,
    }
    .spread()
}

/// A weight for each of the 12 pitch classes, in the bass and above it. They are kept apart because the
/// bass dwells on the tonic, while the third and the scale are heard higher up.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Registers {
    /// Below about C3.
    pub bass: [f32; 12],
    /// Above about C3.
    pub treble: [f32; 12],
}

impl Registers {
    /// The same weights in both registers.
    pub const fn alike(weights: [f32; 12]) -> Self {
        Self {
            bass: weights,
            treble: weights,
        }
    }

    /// The chroma, from C, of each frame of spectral peaks of shape `(frames, bins)`.
    pub(super) fn heard_in(
        peaks: ArrayView2<f32>,
        axis: PitchAxis,
        tuning_cents: f32,
    ) -> Vec<Self> {
        let [bass, treble] = [BASS, TREBLE].map(|register| {
            let weights =
                Array1::from_shape_fn(axis.bins(), |bin| share(register, axis.pitch(bin)));
            chroma((&peaks * &weights).view(), axis, tuning_cents)
        });
        let row =
            |classes: &Array2<f32>, frame| std::array::from_fn(|class| classes[[frame, class]]);
        (0..peaks.nrows())
            .map(|frame| Self {
                bass: row(&bass, frame),
                treble: row(&treble, frame),
            })
            .collect()
    }

    pub(super) fn mean(all: &[Self]) -> Self {
        all.iter()
            .fold(Self::default(), Self::plus)
            .map(|sums| sums.map(|sum| sum / all.len() as f32))
    }

    pub(super) fn plus(mut self, other: &Self) -> Self {
        self.bass
            .iter_mut()
            .chain(&mut self.treble)
            .zip(other.values())
            .for_each(|(sum, value)| *sum += value);
        self
    }

    /// Counted from `tonic` and not from C.
    pub(super) fn above(mut self, tonic: PitchClass) -> Self {
        self.bass.rotate_left(tonic.index());
        self.treble.rotate_left(tonic.index());
        self
    }

    pub(super) fn dot(&self, other: &Self) -> f32 {
        aview1(&self.bass).dot(&aview1(&other.bass))
            + aview1(&self.treble).dot(&aview1(&other.treble))
    }

    /// How far it is from flat.
    pub(super) fn spread(&self) -> f32 {
        self.centred().dot(&self.centred()).sqrt()
    }

    /// Bass and treble each sum to 0, and together have length 1.
    pub(super) fn standardised(&self) -> Self {
        let spread = self.spread().max(f32::MIN_POSITIVE);
        self.centred()
            .map(|weights| weights.map(|weight| weight / spread))
    }

    fn centred(&self) -> Self {
        self.map(|weights| weights.map(|weight| weight - weights.iter().sum::<f32>() / 12.0))
    }

    fn map(self, change: impl Fn([f32; 12]) -> [f32; 12]) -> Self {
        Self {
            bass: change(self.bass),
            treble: change(self.treble),
        }
    }

    fn values(&self) -> impl Iterator<Item = &f32> {
        self.bass.iter().chain(&self.treble)
    }
}
