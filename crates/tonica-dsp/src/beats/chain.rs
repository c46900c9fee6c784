//! The chain of beats that falls on the strongest onsets and strays least from the period.

use super::tempo::{Pulse, SECTION};

/// What an interval costs, times the square of the logarithm of its ratio to the period.
const TIGHTNESS: f32 = 100.0;

/// The frames of the beats, from start to end, whether or not there is any music.
pub(super) fn best_chain(strengths: &[f32], pulses: &[Pulse]) -> Vec<usize> {
    let mut totals: Vec<f64> = Vec::with_capacity(strengths.len());
    let mut previous = Vec::with_capacity(strengths.len());
    for (section, pulse) in strengths.chunks(SECTION).zip(pulses) {
        let intervals = (pulse.period / 1.5) as usize..=(pulse.period * 1.5) as usize;
        let cost = |interval| f64::from(TIGHTNESS * (interval as f32 / pulse.period).ln().powi(2));
        let costs: Vec<(usize, f64)> = intervals
            .map(|interval| (interval, cost(interval)))
            .collect();
        for &strength in section {
            let frame = totals.len();
            // Only in the first period may a chain begin.
            let mut best = (
                None,
                if (frame as f32) < pulse.period {
                    0.0
                } else {
                    f64::NEG_INFINITY
                },
            );
            for &(interval, cost) in costs.iter().take_while(|(interval, _)| *interval <= frame) {
                let total = totals[frame - interval] - cost;
                if total > best.1 {
                    best = (Some(frame - interval), total);
                }
            }
            previous.push(best.0);
            totals.push(best.1 + f64::from(strength));
        }
    }
    let last_period = pulses
        .last()
        .map_or(0, |pulse| pulse.period.ceil() as usize);
    let last = (0..totals.len())
        .rev()
        .take(last_period)
        .max_by(|&a, &b| totals[a].total_cmp(&totals[b]));
    let mut chain: Vec<usize> = std::iter::successors(last, |&frame| previous[frame]).collect();
    chain.reverse();
    chain
}
