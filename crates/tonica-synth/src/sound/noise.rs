//! Steady noise, sweeps, looped noise and applause.

use super::effects::add;
use super::filter::Filter;
use super::{BLOCK, Playback};
use crate::dice::Dice;
use crate::note::Note;

/// Fills `out` with white, pink or brown noise, steady or gusting.
pub(crate) fn steady(playback: Playback, dice: &mut Dice, out: &mut [f32]) {
    // One-pole filters a decade apart, weighted by a power of their frequency, give any slope.
    let (slope, gusts) = (
        dice.pick(&[0.0, 0.5, 0.5, 1.0]),
        dice.sometimes(0.4, 0.0, 0.05),
    );
    let corners = [20.0f32, 140.0, 1000.0, 7000.0];
    let rates = corners.map(|corner| 1.0 - (-std::f32::consts::TAU * corner / playback.rate).exp());
    let gains = corners.map(|corner| {
        if slope == 0.0 {
            f32::from(corner > 5000.0)
        } else {
            corner.powf(-slope)
        }
    });
    let (mut poles, mut swell) = ([0.0; 4], 0.0f32);
    for block in out.chunks_mut(4 * BLOCK) {
        swell = 0.998 * swell + gusts * dice.noise();
        let level = swell.exp();
        for sample in block {
            let white = dice.noise();
            poles =
                std::array::from_fn(|index| poles[index] + rates[index] * (white - poles[index]));
            *sample = level
                * poles
                    .iter()
                    .zip(gains)
                    .map(|(pole, gain)| pole * gain)
                    .sum::<f32>();
        }
    }
}

/// A band of noise that rises or falls over each note.
pub(super) fn sweep(notes: &[Note], playback: Playback, dice: &mut Dice, out: &mut [f32]) {
    let low = dice.log_between(150.0, 900.0);
    let q = dice.log_between(0.7, 12.0);
    let mut filter = Filter::default();
    for note in notes {
        let rises = dice.chance(0.6);
        let end = playback.samples(note.end()).min(out.len());
        let first = playback.samples(note.start).min(end);
        for (number, block) in out[first..end].chunks_mut(BLOCK).enumerate() {
            let progress =
                ((first + number * BLOCK) as f32 / playback.rate - note.start) / note.length;
            let height = if rises { progress } else { 1.0 - progress };
            filter.tune(low * (3.5 * height).exp2() / playback.rate, q);
            block
                .iter_mut()
                .for_each(|sample| *sample += height * filter.band(dice.noise()));
        }
    }
}

/// The same burst of noise for every note, whose chance peaks therefore never average out.
pub(super) fn repeated(notes: &[Note], playback: Playback, dice: &mut Dice, out: &mut [f32]) {
    let longest = notes.iter().map(|note| note.length).fold(0.0, f32::max);
    let mut burst = vec![0.0; playback.samples(longest)];
    steady(playback, dice, &mut burst);
    let decays_per_second = dice.sometimes(0.6, 2.0, 40.0);
    for (index, sample) in burst.iter_mut().enumerate() {
        *sample *= (-decays_per_second * index as f32 / playback.rate)
            .max(-20.0)
            .exp();
    }
    for note in notes.iter().filter(|note| note.start >= 0.0) {
        let first = playback.samples(note.start).min(out.len());
        add(&mut out[first..], &burst, note.velocity);
    }
}

/// A few people or a crowd, each pair of hands with a resonance of its own.
pub(super) fn applause(playback: Playback, dice: &mut Dice, out: &mut [f32]) {
    let decay = (-1.0 / (0.006 * playback.rate)).exp();
    for _ in 0..dice.log_between(2.0, 40.0) as usize {
        let mut hands = Filter::new(
            dice.log_between(500.0, 2500.0) / playback.rate,
            dice.between(1.5, 6.0),
        );
        let period = dice.between(0.17, 0.35);
        let mut first = playback.samples(dice.between(0.0, period));
        while first < out.len() {
            let mut level = dice.between(0.3, 1.0);
            for sample in out[first..].iter_mut().take(playback.samples(0.03)) {
                level *= decay;
                *sample += hands.band(level * dice.noise());
            }
            first += playback.samples(period * dice.between(0.9, 1.1));
        }
    }
}
