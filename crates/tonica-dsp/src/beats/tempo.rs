//! The period of the beat in each section: the best path through the autocorrelations of the onsets.

use std::array;

use fearless_simd::{Level, dispatch};

use super::{envelope::around, onsets::FRAME_RATE};

/// In frames: 5 s.
pub(super) const SECTION: usize = 250;
/// The tempi that are tried: 64 to the octave, from 240 down to 40 beats per minute.
const TEMPI: usize = 166;
const TEMPI_PER_OCTAVE: f32 = 64.0;
const FASTEST_BPM: f32 = 240.0;
/// Tempi are weighted by a bell around this, with a standard deviation of an octave.
const LIKELIEST_BPM: f32 = 110.0;
/// A beat divides, and is grouped, so the onsets also repeat at these multiples of its period, which count
/// with these weights. More weight on the half would hear a bare fast pulse at half its tempo.
const MULTIPLES: [(f32, f32); 4] = [(0.5, 0.07), (1.0, 0.47), (2.0, 0.23), (4.0, 0.23)];
/// Past the greatest multiple of the longest period.
const LAGS: usize = 304;
/// What it costs, in correlation, to move to the next tempo or to any other between two sections.
const STEP_COST: f32 = 0.03;
const JUMP_COST: f32 = 0.6;
/// A pulse is clear if, with this many sections to each side, its correlation over `n` frames is above
/// `CHANCE / sqrt(n)`.
const NEIGHBOURS: usize = 2;
const CHANCE: f32 = 3.5;

pub(super) struct Pulse {
    /// In frames.
    pub period: f32,
    pub is_clear: bool,
}

/// The pulse of each section of `strengths`.
pub(super) fn pulses(strengths: &[f32]) -> Vec<Pulse> {
    let bpm: [f32; TEMPI] =
        array::from_fn(|tempo| FASTEST_BPM * (-(tempo as f32) / TEMPI_PER_OCTAVE).exp2());
    let periods = bpm.map(|bpm| 60.0 * FRAME_RATE as f32 / bpm);
    let weights =
        bpm.map(|bpm| (-0.5 * (bpm / LIKELIEST_BPM).log2().powi(2)).exp() / SECTION as f32);

    let padded = [strengths, &[0.0; SECTION + LAGS]].concat();
    let scores: Vec<[f32; TEMPI]> = (0..strengths.len())
        .step_by(SECTION)
        .map(|start| {
            let sums = dispatch!(Level::new(), _simd => autocorrelation(&padded[start..]));
            let at = |lag: f32| {
                sums[lag as usize]
                    + (lag - (lag as usize) as f32) * (sums[lag as usize + 1] - sums[lag as usize])
            };
            periods.map(|period| {
                MULTIPLES
                    .iter()
                    .map(|(multiple, weight)| weight * at(multiple * period))
                    .sum()
            })
        })
        .collect();

    let path = best_path(&scores, &weights);
    let pulse = |section: usize| {
        let near = around(section, NEIGHBOURS, path.len());
        let frames = strengths.len().min(near.end * SECTION) - near.start * SECTION;
        let score: f32 = near.map(|it| scores[it][path[it]]).sum();
        Pulse {
            period: periods[path[section]],
            is_clear: score > CHANCE * (frames as f32).sqrt(),
        }
    };
    (0..path.len()).map(pulse).collect()
}

/// Of the first section of `strengths` with what follows it.
#[inline(always)]
fn autocorrelation(strengths: &[f32]) -> [f32; LAGS] {
    let mut sums = [0.0; LAGS];
    for following in strengths.windows(LAGS).take(SECTION) {
        for (sum, later) in sums.iter_mut().zip(following) {
            *sum += following[0] * later;
        }
    }
    sums
}

/// The tempo of each section, by Viterbi's algorithm.
fn best_path(scores: &[[f32; TEMPI]], weights: &[f32; TEMPI]) -> Vec<usize> {
    let best = |totals: &[f32; TEMPI]| {
        (0..TEMPI)
            .max_by(|&a, &b| totals[a].total_cmp(&totals[b]))
            .unwrap_or(0)
    };
    let mut totals = [0.0; TEMPI];
    let mut origins = Vec::with_capacity(scores.len());
    for scores in scores {
        let leader = best(&totals);
        let moves: [(usize, f32); TEMPI] = array::from_fn(|to| {
            let steps = around(to, 2, TEMPI)
                .map(|from| (from, totals[from] - STEP_COST * from.abs_diff(to) as f32));
            steps.fold((leader, totals[leader] - JUMP_COST), |a, b| {
                if b.1 > a.1 { b } else { a }
            })
        });
        totals = array::from_fn(|tempo| moves[tempo].1 + weights[tempo] * scores[tempo]);
        origins.push(moves.map(|(from, _)| from as u8));
    }
    let mut path = vec![0; scores.len()];
    let mut tempo = best(&totals);
    for (slot, origins) in path.iter_mut().zip(&origins).rev() {
        *slot = tempo;
        tempo = origins[tempo].into();
    }
    path
}
