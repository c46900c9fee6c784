//! Steady waves: hum, test tones, beeps, sirens and sweeps.

use std::f32::consts::TAU;

use super::{BLOCK, Playback};
use crate::dice::Dice;
use crate::note::{Note, hertz};

const TABLE: usize = 4096;
const MOST_HARMONICS: f32 = 60.0;

/// One cycle of a sine, a sawtooth, a square or an uneven buzz, with up to `room` harmonics.
fn cycle(room: f32, dice: &mut Dice) -> Vec<f32> {
    let count = if dice.chance(0.35) {
        1.0
    } else {
        dice.log_between(3.0, MOST_HARMONICS)
    };
    let slope = dice.between(0.3, 1.8);
    let unevenness = dice.sometimes(0.5, 0.3, 2.5);
    let even_level = dice.pick(&[1.0, 1.0, 0.3, 0.0]);
    let mut table = vec![0.0; TABLE + 1];
    for number in 1..=count.min(room).max(1.0) as usize {
        let level = (number as f32).powf(-slope) * dice.spread(unevenness).exp();
        let level = if number % 2 == 0 {
            level * even_level
        } else {
            level
        };
        for (index, value) in table.iter_mut().enumerate() {
            *value += level * (TAU * (number * index % TABLE) as f32 / TABLE as f32).sin();
        }
    }
    table
}

/// Adds `notes` to `out`, each gliding evenly from its slide to its pitch.
pub(super) fn play(notes: &[Note], playback: Playback, dice: &mut Dice, out: &mut [f32]) {
    let highest = notes
        .iter()
        .map(|note| note.pitch + note.slide.max(0.0))
        .fold(0.0, f32::max);
    let table = cycle(0.47 * playback.rate / hertz(highest), dice);
    let mut phase = 0.0_f32;
    for note in notes {
        let end = playback.samples(note.end()).min(out.len());
        let first = playback.samples(note.start).min(end);
        for (number, block) in out[first..end].chunks_mut(BLOCK).enumerate() {
            let time = (first + number * BLOCK) as f32 / playback.rate - note.start;
            let pitch = note.pitch + note.slide * (1.0 - time / note.length);
            let step = (hertz(pitch) / playback.rate).min(0.47);
            for sample in block {
                phase = (phase + step).fract();
                let place = phase * TABLE as f32;
                let (below, above) = (table[place as usize], table[place as usize + 1]);
                *sample += note.velocity * (below + (above - below) * place.fract());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::cents_off;

    #[test]
    fn a_tone_has_its_pitch() {
        let playback = Playback {
            fonts: &[],
            rate: 16_000.0,
            beat: 0.5,
        };
        let mut out = vec![0.0; 8000];
        play(
            &[Note::new(0.0, 0.5, 69.3, 1.0)],
            playback,
            &mut Dice::new(1),
            &mut out,
        );
        assert_eq!(cents_off(&out, playback.rate, 440.0), 30);
    }
}
