//! Steady noise and noise sweeps.

use super::filter::Filter;
use super::{BLOCK, Stage};
use crate::dice::Dice;
use crate::score::Note;

/// Fills `out` with white, pink or brown noise, steady or gusting.
pub(super) fn steady(stage: Stage, dice: &mut Dice, out: &mut [f32]) {
    // One-pole filters a decade apart, weighted by a power of their frequency, give any slope.
    let (slope, gusts) = (
        dice.pick(&[0.0, 0.5, 0.5, 1.0]),
        dice.sometimes(0.4, 0.0, 0.05),
    );
    let corners = [20.0f32, 140.0, 1000.0, 7000.0];
    let rates = corners.map(|corner| 1.0 - (-std::f32::consts::TAU * corner / stage.rate).exp());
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
pub(super) fn sweep(notes: &[Note], stage: Stage, dice: &mut Dice, out: &mut [f32]) {
    let (low, q, mut filter) = (
        dice.log_between(150.0, 900.0),
        dice.log_between(0.7, 12.0),
        Filter::default(),
    );
    for note in notes {
        let rises = dice.chance(0.6);
        let end = stage.samples(note.end()).min(out.len());
        let first = stage.samples(note.start).min(end);
        for (number, block) in out[first..end].chunks_mut(BLOCK).enumerate() {
            let progress =
                ((first + number * BLOCK) as f32 / stage.rate - note.start) / note.length;
            let height = if rises { progress } else { 1.0 - progress };
            filter.tune(low * (3.5 * height).exp2() / stage.rate, q);
            block
                .iter_mut()
                .for_each(|sample| *sample += height * filter.band(dice.noise()));
        }
    }
}
