//! Onsets measured against their surroundings.

use std::ops::Range;

use super::onsets::Frame;

/// In frames to each side: a second in all for means, and four for the spread.
const MEAN_REACH: usize = 25;
const SPREAD_REACH: usize = 100;
/// The frames in which the start of the input sounds like an onset.
const OPENING: usize = 2;

pub(super) struct Envelope {
    /// In standard deviations above the local mean.
    pub strengths: Vec<f32>,
    /// Above the local mean, as a share of the local level.
    pub contrasts: Vec<f32>,
}

impl Envelope {
    pub fn new(frames: &[Frame]) -> Self {
        let (mut rises, levels): (Vec<f32>, Vec<f32>) =
            frames.iter().map(|it| (it.rise, it.level)).unzip();
        // The start may be a beat or a cut through a sound, so it is no stronger than what follows.
        let ceiling = rises
            .iter()
            .skip(OPENING)
            .take(SPREAD_REACH)
            .copied()
            .fold(0.0, f32::max);
        rises
            .iter_mut()
            .take(OPENING)
            .for_each(|rise| *rise = rise.min(ceiling));

        let rise = |frame: usize| rises.get(frame).copied().unwrap_or(0.0);
        let smooth: Vec<f32> = (0..rises.len())
            .map(|at| 0.5 * rise(at) + 0.25 * (rise(at.wrapping_sub(1)) + rise(at + 1)))
            .collect();
        let excess: Vec<f32> = smooth
            .iter()
            .zip(local_means(&smooth, MEAN_REACH))
            .map(|(it, mean)| it - mean)
            .collect();
        let squares: Vec<f32> = excess.iter().map(|it| it * it).collect();
        let share = |(part, whole): (&f32, f32)| if whole > 0.0 { part / whole } else { 0.0 };
        Self {
            strengths: excess
                .iter()
                .zip(local_means(&squares, SPREAD_REACH).map(f32::sqrt))
                .map(share)
                .collect(),
            contrasts: excess
                .iter()
                .zip(local_means(&levels, MEAN_REACH))
                .map(share)
                .collect(),
        }
    }
}

/// The indices below `len` that are up to `reach` from `centre`.
pub(super) fn around(centre: usize, reach: usize, len: usize) -> Range<usize> {
    centre.saturating_sub(reach)..len.min(centre + reach + 1)
}

fn local_means(values: &[f32], reach: usize) -> impl Iterator<Item = f32> {
    let mut totals = vec![0.0; values.len() + 1];
    let mut total = 0.0;
    for (slot, &value) in totals[1..].iter_mut().zip(values) {
        total += f64::from(value);
        *slot = total;
    }
    (0..values.len()).map(move |centre| {
        let near = around(centre, reach, values.len());
        (totals[near.end] - totals[near.start]) as f32 / near.len() as f32
    })
}
