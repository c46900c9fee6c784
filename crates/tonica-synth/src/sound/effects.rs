//! What a channel or the mix passes through.

use std::f32::consts::TAU;

use super::filter::{Filter, TINY};
use super::{BLOCK, Playback};
use crate::dice::Dice;

/// Samples over which loudness is measured.
const WINDOW: usize = 1024;

pub(crate) fn gain(decibels: f32) -> f32 {
    10f32.powf(decibels / 20.0)
}

pub(crate) fn soft_clip(sample: f32) -> f32 {
    sample / (1.0 + sample * sample).sqrt()
}

fn power(samples: &[f32]) -> f32 {
    // Eight sums side by side, so that the loop vectorises.
    let mut sums = [0.0; 8];
    for lanes in samples.as_chunks::<8>().0 {
        sums = std::array::from_fn(|lane| sums[lane] + lanes[lane] * lanes[lane]);
    }
    sums.iter().sum::<f32>() / samples.len() as f32
}

/// The gain that brings a signal's RMS to 1 where it is not resting; zero for silence.
pub(crate) fn unit_gain(samples: &[f32]) -> f32 {
    let powers: Vec<_> = samples.chunks(WINDOW).map(power).collect();
    let floor = (powers.iter().copied().fold(0.0, f32::max) / 300.0).max(1e-12);
    let active: Vec<_> = powers.into_iter().filter(|&power| power > floor).collect();
    if active.is_empty() {
        0.0
    } else {
        (active.len() as f32 / active.iter().sum::<f32>()).sqrt()
    }
}

/// Adds `from`, times `gain`, to `to`.
pub(crate) fn add(to: &mut [f32], from: &[f32], gain: f32) {
    to.iter_mut()
        .zip(from)
        .for_each(|(to, from)| *to += gain * from);
}

/// A guitar amplifier: lopsided clipping, then a cabinet that passes neither rumble nor fizz.
pub(crate) fn overdrive(samples: &mut [f32], playback: Playback, dice: &mut Dice) {
    let (drive, bias) = (
        unit_gain(samples) * dice.log_between(1.5, 25.0),
        dice.between(0.0, 0.4),
    );
    let mut cabinet = Filter::new(dice.log_between(2200.0, 5000.0) / playback.rate, 0.9);
    samples.iter_mut().for_each(|sample| {
        *sample = cabinet.low(soft_clip(*sample * drive + bias) - soft_clip(bias))
    });
    low_cut(samples, dice.log_between(30.0, 120.0), playback);
}

/// Lifts the presence range, as engineers do to nearly every channel above the bass.
pub(crate) fn brighten(samples: &mut [f32], playback: Playback, dice: &mut Dice) {
    let mut shelf = Filter::new(dice.log_between(500.0, 2500.0) / playback.rate, 0.5);
    let lift = gain(dice.between(0.0, 14.0));
    samples
        .iter_mut()
        .for_each(|sample| *sample = lift * *sample + (1.0 - lift) * shelf.low(*sample));
}

/// Takes out the bass below `cutoff` Hz.
pub(crate) fn low_cut(samples: &mut [f32], cutoff: f32, playback: Playback) {
    let q = 0.7;
    let mut filter = Filter::new(cutoff / playback.rate, q);
    for sample in samples {
        let (band, low) = filter.tick(*sample);
        *sample -= band / q + low;
    }
}

/// Adds noise that follows the signal's level `depth_db` under it: the breath, scrape, rattle and
/// spill that fill the gaps between a real recording's partials.
pub(crate) fn roughen(samples: &mut [f32], noise: &[f32], depth_db: f32) {
    let depth = unit_gain(noise) * gain(depth_db);
    for (block, noise) in samples.chunks_mut(8 * BLOCK).zip(noise.chunks(8 * BLOCK)) {
        add(block, noise, depth * power(block).sqrt());
    }
}

/// A low-pass filter that opens and closes over several bars.
pub(crate) fn filter_sweep(samples: &mut [f32], playback: Playback, dice: &mut Dice) {
    let (centre, q) = (dice.log_between(400.0, 2000.0), dice.log_between(0.7, 3.0));
    let (period, phase) = (
        playback.beat * dice.pick(&[16.0, 32.0, 64.0]) * playback.rate,
        dice.between(0.0, TAU),
    );
    let mut filter = Filter::default();
    for (number, block) in samples.chunks_mut(4 * BLOCK).enumerate() {
        let octaves = 1.5 * (phase + TAU * (number * 4 * BLOCK) as f32 / period).sin();
        filter.tune(centre * octaves.exp2() / playback.rate, q);
        block
            .iter_mut()
            .for_each(|sample| *sample = filter.low(*sample));
    }
}

pub(crate) fn echo(samples: &mut [f32], delay: usize, feedback: f32) {
    for start in (delay..samples.len()).step_by(delay) {
        let (past, coming) = samples.split_at_mut(start);
        coming
            .iter_mut()
            .zip(&past[start - delay..])
            .for_each(|(now, then)| *now += feedback * then + TINY);
    }
}

/// Dips the level at each of `kicks` (seconds), as a side-chained compressor does.
pub(crate) fn duck(samples: &mut [f32], kicks: &[f32], depth: f32, playback: Playback) {
    let (attack, recovery) = (0.004 * playback.rate, playback.samples(0.6 * playback.beat));
    let dip = |index| (index as f32 / attack).min(1.0 - (index as f32 / recovery as f32).powi(2));
    let curve: Vec<_> = (0..recovery)
        .map(|index| 1.0 - depth * dip(index))
        .collect();
    for &kick in kicks.iter().filter(|&&kick| kick >= 0.0) {
        let after = samples.iter_mut().skip(playback.samples(kick));
        after.zip(&curve).for_each(|(sample, gain)| *sample *= gain);
    }
}

/// Replaces a signal with its reverberation in a random room: four delay lines that feed each other.
pub(crate) fn reverberate(samples: &mut [f32], playback: Playback, dice: &mut Dice) {
    let (decay, size) = (dice.log_between(0.4, 3.5), dice.between(0.8, 1.8));
    let delays =
        [0.0297, 0.0411, 0.0533, 0.0719].map(|delay| delay * size * dice.between(0.93, 1.07));
    let gains = delays.map(|delay| 0.5 * gain(-60.0 * delay / decay));
    let mut lines = delays.map(|delay| (vec![0.0f32; playback.samples(delay)], 0, 0.0));
    for sample in samples {
        let [a, b, c, d] = std::array::from_fn(|index| {
            let (line, head, last) = &mut lines[index];
            let damped = 0.85 * line[*head] + 0.15 * *last;
            *last = line[*head];
            gains[index] * damped
        });
        let mixed = [a + b + c + d, a - b + c - d, a + b - c - d, a - b - c + d];
        for ((line, head, _), value) in lines.iter_mut().zip(mixed) {
            line[*head] = value + *sample + TINY;
            *head = if *head + 1 == line.len() {
                0
            } else {
                *head + 1
            };
        }
        *sample = mixed[0];
    }
}

/// Evens out the level, saturates, and leaves the peak under full scale.
pub(crate) fn master(samples: &mut [f32], dice: &mut Dice) {
    let unit = unit_gain(samples);
    let squeeze = dice.between(0.0, 0.3);
    let drive = dice.log_between(0.08, 0.6);
    let mut loudness = 1.0;
    let mut level = unit * drive;
    for block in samples.chunks_mut(8 * BLOCK) {
        let now = power(block) * unit * unit;
        loudness += (now - loudness) * if now > loudness { 0.5 } else { 0.08 };
        let goal = unit * drive * (loudness + 0.02).powf(-squeeze);
        let ramp = (goal - level) / block.len() as f32;
        for (index, sample) in block.iter_mut().enumerate() {
            *sample = soft_clip(*sample * (level + ramp * index as i32 as f32));
        }
        level = goal;
    }
    normalise(samples);
}

/// Brings the peak to just under full scale.
pub(crate) fn normalise(samples: &mut [f32]) {
    let larger = |peak: f32, sample: &f32| {
        if sample.abs() > peak {
            sample.abs()
        } else {
            peak
        }
    };
    let peak = samples.iter().fold(1e-9, larger);
    samples.iter_mut().for_each(|sample| *sample *= 0.9 / peak);
}
