//! A voice: a buzz and breath through three moving formants, never quite on its note.

use std::f32::consts::TAU;

use super::filter::Filter;
use super::{BLOCK, Playback};
use crate::dice::Dice;
use crate::note::{Note, hertz};

/// The first three formants of a man's vowels, in Hz.
const VOWELS: [[f32; 3]; 8] = [
    [730.0, 1100.0, 2450.0],
    [660.0, 1700.0, 2400.0],
    [530.0, 1850.0, 2500.0],
    [400.0, 2000.0, 2550.0],
    [300.0, 2250.0, 3000.0],
    [570.0, 850.0, 2400.0],
    [350.0, 900.0, 2250.0],
    [600.0, 1200.0, 2400.0],
];

/// One person's voice and its state.
struct Throat {
    /// Formant frequencies against a man's.
    size: f32,
    breath: f32,
    /// Depth in semitones and rate in Hz.
    vibrato: (f32, f32),
    /// Semitones by which notes miss and wander.
    sloppiness: f32,
    /// Seconds to reach a new note.
    glide: f32,
    pitch: f32,
    drift: f32,
    phase: f32,
    level: f32,
    vowel: [f32; 3],
    formants: [Filter; 3],
}

impl Throat {
    /// Sings one syllable into `out`, fading at its end.
    fn syllable(
        &mut self,
        note: &Note,
        speaks: bool,
        playback: Playback,
        dice: &mut Dice,
        out: &mut [f32],
    ) {
        let tick = BLOCK as f32 / playback.rate;
        let length = out.len() as f32 / playback.rate;
        let vowels = [dice.pick(&VOWELS), dice.pick(&VOWELS)];
        let consonant = dice.sometimes(0.6, 0.02, 0.09).min(length * 0.4);
        let mut hiss = Filter::new(dice.log_between(1500.0, 5500.0) / playback.rate, 1.0);
        let scoop = note.slide + dice.sometimes(0.45, -2.2, 0.4);
        let fall = dice.sometimes(0.35, -3.0, 0.7);
        let (aim, wave) = (
            note.pitch + dice.spread(self.sloppiness),
            dice.between(0.0, TAU),
        );
        for (number, block) in out.chunks_mut(BLOCK).enumerate() {
            let time = number as f32 * tick;
            let scooping = if speaks {
                1.0 - time / length
            } else {
                (-time / 0.07).exp()
            };
            let ending = (1.0 - (length - time) / (0.3 * length).min(0.15)).max(0.0);
            self.pitch +=
                (aim + scoop * scooping + fall * ending * ending - self.pitch) * tick / self.glide;
            self.drift += (self.sloppiness * 0.6 * dice.noise() / tick.sqrt() - self.drift * 3.0)
                * tick
                * 2.5;
            let vibrato =
                self.vibrato.0 * (time * 2.5).min(1.0) * (wave + TAU * self.vibrato.1 * time).sin();
            let frequency = hertz(self.pitch + self.drift + vibrato + 0.12 * dice.noise());
            let vowel = vowels[usize::from(time > 0.65 * length)];
            for (index, filter) in self.formants.iter_mut().enumerate() {
                self.vowel[index] += (vowel[index] - self.vowel[index]) * tick / 0.04;
                let centre = (self.vowel[index] * self.size).max(frequency);
                filter.tune(centre / playback.rate, [3.5, 6.0, 8.0][index]);
            }
            let voiced = time >= consonant;
            let loudness = if voiced {
                note.velocity * (1.0 - ending * ending)
            } else {
                0.0
            };
            let ramp = (loudness - self.level) / (0.012 * playback.rate);
            let step = (frequency / playback.rate).min(0.4);
            for sample in block {
                self.level += ramp;
                let noise = dice.noise();
                let source = (self.buzz(step) + self.breath * noise) * self.level;
                *sample += self
                    .formants
                    .iter_mut()
                    .fold(source, |signal, formant| formant.low(signal));
                if !voiced {
                    *sample += 0.7 * hiss.band(noise);
                }
            }
        }
    }

    /// A sawtooth with its jump smoothed against aliasing.
    fn buzz(&mut self, step: f32) -> f32 {
        self.phase += step;
        if self.phase >= 1.0 {
            self.phase -= 1.0;
        }
        let saw = 2.0 * self.phase - 1.0;
        match self.phase {
            early if early < step => saw + (1.0 - early / step).powi(2),
            late if late > 1.0 - step => saw - (1.0 - (1.0 - late) / step).powi(2),
            _ => saw,
        }
    }
}

/// Sings or speaks `notes`, one at a time, into `out`.
pub(super) fn sing(
    notes: &[Note],
    speaks: bool,
    playback: Playback,
    dice: &mut Dice,
    out: &mut [f32],
) {
    let mut throat = Throat {
        size: dice.between(0.92, 1.28),
        breath: dice.log_between(0.04, if speaks { 1.0 } else { 0.35 }),
        vibrato: (dice.log_between(0.04, 0.85), dice.between(4.8, 6.8)),
        sloppiness: dice.log_between(0.06, 0.55),
        glide: dice.log_between(0.012, 0.06),
        pitch: 0.0,
        drift: 0.0,
        phase: 0.0,
        level: 0.0,
        vowel: VOWELS[0],
        formants: Default::default(),
    };
    let mut last_end = f32::MIN;
    for (index, note) in notes.iter().enumerate() {
        if note.start > last_end + 0.15 {
            throat.pitch = note.pitch;
        }
        last_end = notes
            .get(index + 1)
            .map_or(f32::MAX, |next| next.start)
            .min(note.end() + 0.06);
        let end = playback.samples(last_end).min(out.len());
        throat.syllable(
            note,
            speaks,
            playback,
            dice,
            &mut out[playback.samples(note.start).min(end)..end],
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::cents_off;

    #[test]
    fn singers_waver_round_the_note() {
        let playback = Playback {
            fonts: &[],
            rate: 16_000.0,
            beat: 0.5,
        };
        let error = |seed| {
            let mut out = vec![0.0; 16_000];
            sing(
                &[Note::new(0.0, 1.0, 57.0, 1.0)],
                false,
                playback,
                &mut Dice::new(seed),
                &mut out,
            );
            cents_off(&out, playback.rate, 220.0)
        };
        let errors: Vec<_> = (0..12).map(error).collect();
        assert!(errors.iter().sum::<i32>().abs() / 12 < 20, "{errors:?}");
        assert!(errors.iter().all(|cents| cents.abs() < 100), "{errors:?}");
    }
}
