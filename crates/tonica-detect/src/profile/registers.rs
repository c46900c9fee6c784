use ndarray::{Array1, Array2, ArrayView2, Axis, aview2};
use tonica_dsp::{CqtParams, chroma};
use tonica_key::PitchClass;

/// The MIDI notes at which each register starts to count, counts in full, starts to fade and ends.
const BASS: [f64; 4] = [23.0, 29.0, 42.0, 54.0];
const TREBLE: [f64; 4] = [42.0, 54.0, 87.0, 111.0];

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
        Self { bass: weights, treble: weights }
    }

    /// The mean chroma, from C, of spectral peaks of shape `(frames, bins)`.
    pub(super) fn heard_in(peaks: ArrayView2<f32>, params: &CqtParams, tuning_cents: f32) -> Self {
        let mean = peaks.sum_axis(Axis(0)).insert_axis(Axis(0)) / peaks.nrows() as f32;
        let [bass, treble] = [BASS, TREBLE].map(|[start, full, fading, end]| {
            let weights = Array1::from_shape_fn(params.bins(), |bin| {
                let pitch = params.pitch(bin);
                ((pitch - start) / (full - start)).min((end - pitch) / (end - fading)).clamp(0.0, 1.0) as f32
            });
            let classes = chroma((&mean * &weights).view(), params, tuning_cents);
            std::array::from_fn(|class| classes[[0, class]])
        });
        Self { bass, treble }
    }

    /// Counted from `tonic` and not from C.
    pub(super) fn above(mut self, tonic: PitchClass) -> Self {
        self.bass.rotate_left(tonic.index());
        self.treble.rotate_left(tonic.index());
        self
    }

    pub(super) fn correlation(&self, other: &Self) -> f32 {
        (self.standardised() * other.standardised()).sum()
    }

    /// How far the treble is from flat.
    pub(super) fn treble_spread(&self) -> f32 {
        self.centred().row(1).pow2().sum().sqrt()
    }

    /// Bass and treble as rows that each sum to 0, and together have length 1.
    pub(super) fn standardised(&self) -> Array2<f32> {
        let centred = self.centred();
        &centred / centred.pow2().sum().sqrt().max(f32::MIN_POSITIVE)
    }

    fn centred(&self) -> Array2<f32> {
        let rows = aview2(&[self.bass, self.treble]).to_owned();
        &rows - rows.sum_axis(Axis(1)).insert_axis(Axis(1)) / 12.0
    }
}
