use std::ops::RangeInclusive;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::math::LANES;

/// A local maximum of a spectrum, located between the bins.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Peak {
    /// Its frequency.
    pub hz: f32,
    /// Its height, in the spectrum's unit.
    pub magnitude: f32,
}

/// Finds the peaks of magnitude spectra, such as the frames of an [`Stft`](crate::Stft).
///
/// A peak is the top of the parabola through a bin and its two lower neighbours, as in Essentia's
/// `SpectralPeaks`. The first and the last bin are never peaks.
#[derive(Debug, Clone)]
pub struct PeakFinder {
    hz_per_bin: f32,
    range_hz: RangeInclusive<f32>,
    threshold: f32,
    indices: Vec<usize>,
    peaks: Vec<Peak>,
}

impl PeakFinder {
    /// A finder of the peaks within `range_hz` whose bin is above `threshold`.
    pub fn new(hz_per_bin: f64, range_hz: RangeInclusive<f64>, threshold: f32) -> Self {
        let range_hz = *range_hz.start() as f32..=*range_hz.end() as f32;
        Self {
            hz_per_bin: hz_per_bin as f32,
            range_hz,
            threshold,
            indices: Vec::new(),
            peaks: Vec::new(),
        }
    }

    /// The peaks of `spectrum`, whose first bin is at 0 Hz, from the lowest frequency up.
    pub fn find(&mut self, spectrum: &[f32]) -> &[Peak] {
        self.indices.resize(spectrum.len(), 0);
        self.peaks.clear();
        for &index in local_maxima(spectrum, self.threshold, &mut self.indices) {
            let Parabola { offset, height, .. } = Parabola::through(&spectrum[index..]);
            let hz = ((index + 1) as f32 + offset) * self.hz_per_bin;
            if self.range_hz.contains(&hz) {
                self.peaks.push(Peak {
                    hz,
                    magnitude: height,
                });
            }
        }
        &self.peaks
    }
}

pub(crate) struct Parabola {
    /// From the middle value to the top, in bins.
    pub offset: f32,
    pub height: f32,
    pub sharpness: f32,
}

impl Parabola {
    /// Through the first three values, of which the middle one is the greatest.
    pub fn through(values: &[f32]) -> Self {
        let [below, peak, above] = [values[0], values[1], values[2]];
        let sharpness = (peak - below) + (peak - above);
        let offset = 0.5 * (above - below) / sharpness;
        Self {
            offset,
            height: peak + 0.25 * (above - below) * offset,
            sharpness,
        }
    }
}

/// The index before each local maximum above `threshold`. Only as many are looked at as `indices` holds.
pub(crate) fn local_maxima<'a>(
    values: &[f32],
    threshold: f32,
    indices: &'a mut [usize],
) -> &'a [usize] {
    let values = &values[..values.len().min(indices.len() + 2)];
    let count = dispatch!(Level::new(), simd => write_maxima(simd, values, threshold, indices));
    &indices[..count]
}

#[inline(always)]
fn write_maxima<S: Simd>(simd: S, values: &[f32], threshold: f32, indices: &mut [usize]) -> usize {
    const RUN: usize = u64::BITS as usize;
    let mut count = 0;
    for start in (0..values.len()).step_by(RUN) {
        // Nothing compares with NaN, so the last value is no peak.
        let mut padded = [f32::NAN; RUN + 2];
        let run = if let Some(whole) = values[start..].first_chunk() {
            whole
        } else {
            padded[..values.len() - start].copy_from_slice(&values[start..]);
            &padded
        };
        // Peaks are too irregular to branch on each bin, so they are marked in a word first.
        let mut marks = 0;
        for at in (0..RUN).step_by(LANES) {
            let below = f32x16::from_slice(simd, &run[at..at + LANES]);
            let middle = f32x16::from_slice(simd, &run[at + 1..at + 1 + LANES]);
            let above = f32x16::from_slice(simd, &run[at + 2..at + 2 + LANES]);
            marks |= (middle.simd_gt(below) & middle.simd_ge(above) & middle.simd_gt(threshold))
                .to_bitmask()
                << at;
        }
        while marks != 0 {
            indices[count] = start + marks.trailing_zeros() as usize;
            count += 1;
            marks &= marks - 1;
        }
    }
    count
}
