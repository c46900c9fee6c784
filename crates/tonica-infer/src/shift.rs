//! Moves frames along their pitch axis, by any number of cents.

use std::ops::Range;

use tonica_dsp::PitchAxis;

/// Pitch classes are laid out in three turns, of which the middle one has neighbours on both sides.
const TURNS: usize = 3;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Shifter {
    axis: PitchAxis,
    /// Those of the frames, which may have more than the axis: as many below as above.
    frame_bins: usize,
}

impl Shifter {
    pub fn new(axis: PitchAxis, frame_bins: usize) -> Self {
        Self { axis, frame_bins }
    }

    /// The length of a shifted frame.
    pub fn shifted_bins(&self) -> usize {
        if self.axis.circular() {
            TURNS * self.frame_bins
        } else {
            self.axis.bins().min(self.frame_bins)
        }
    }

    /// The part of a shifted frame that a model takes.
    pub fn kept_bins(&self) -> Range<usize> {
        if self.axis.circular() {
            self.frame_bins..2 * self.frame_bins
        } else {
            0..self.shifted_bins()
        }
    }

    /// Moves a frame down by `cents`.
    pub fn shift(&self, frame: &[f32], cents: f32, shifted: &mut [f32]) {
        let offset = cents / 1200.0 * self.axis.bins_per_octave() as f32;
        shifted.fill(0.0);
        if self.axis.circular() {
            let offset = offset.rem_euclid(frame.len() as f32);
            for turn in 0..=TURNS {
                add_interpolated(frame, offset, turn * frame.len(), shifted);
            }
        } else {
            let margin = (frame.len() - shifted.len()) / 2;
            add_interpolated(frame, offset + margin as f32, 0, shifted);
        }
    }
}

/// Adds to bin `b` of `sums` the frame interpolated at `b + offset - start`, with silence beyond its ends.
fn add_interpolated(frame: &[f32], offset: f32, start: usize, sums: &mut [f32]) {
    let fraction = offset - offset.floor();
    let below = offset.floor() - start as f32;
    for (whole, weight) in [(below, 1.0 - fraction), (below + 1.0, fraction)] {
        // Casts saturate, so one of the two is zero.
        let source = frame.get(whole as usize..).unwrap_or_default();
        let target = sums.get_mut(-whole as usize..).unwrap_or_default();
        for (sum, value) in target.iter_mut().zip(source) {
            *sum += weight * value;
        }
    }
}
