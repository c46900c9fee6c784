//! Drum kits, sampled or built in.

use std::f32::consts::TAU;

use super::Playback;
use super::filter::Filter;
use super::keyboard::{Touch, play};
use super::soundfont::DRUM_CHANNEL;
use crate::dice::Dice;
use crate::note::{Note, hertz};

#[derive(Clone, Copy)]
pub(crate) struct Kit {
    /// Played if there is a SoundFont.
    program: Option<u8>,
    /// The MIDI pitch on which the built-in kick settles, and the seconds in which it decays.
    kick: (f32, f32),
}

impl Kit {
    /// `tonic`, in semitones above C, is what an electronic kick is sometimes tuned to.
    pub fn draw(electronic: bool, tonic: Option<i32>, dice: &mut Dice) -> Self {
        let (sampled, programs) = if electronic {
            (0.2, [0, 16, 24, 25, 25])
        } else {
            (0.75, [0, 8, 16, 32, 40])
        };
        let pitch = match tonic {
            Some(tonic) if electronic && dice.chance(0.25) => {
                (27 + (tonic - 27).rem_euclid(12)) as f32
            }
            _ => dice.between(27.0, 39.0),
        };
        let decay = dice.log_between(0.04, if electronic { 0.22 } else { 0.09 });
        Self {
            program: dice.chance(sampled).then(|| dice.pick(&programs)),
            kick: (pitch, decay),
        }
    }

    /// A falling sine for the skin and a band of noise for the rest.
    fn hit(self, key: i32, length: usize, rate: f32, dice: &mut Dice) -> Vec<f32> {
        let (pitch, ring, drop, hiss, colour, hiss_decay) = match key {
            35 | 36 => (
                self.kick.0,
                self.kick.1,
                dice.between(1.5, 5.0),
                0.15,
                1500.0,
                0.01,
            ),
            38 | 40 => (dice.between(50.0, 59.0), 0.04, 0.4, 2.0, 2200.0, 0.08),
            39 => (0.0, 0.0, 0.0, 2.5, 1300.0, 0.06),
            42 | 44 | 54 | 69 | 70 => (0.0, 0.0, 0.0, 0.8, 6000.0, 0.03),
            46 | 49 | 51..=53 | 55 | 57 | 59 => (0.0, 0.0, 0.0, 0.7, 5000.0, 0.2),
            41..=50 => {
                // Drum machines and some drummers tune their toms to notes.
                let pitch = dice.between(38.0, 57.0);
                let pitch = if dice.chance(0.5) {
                    pitch.round()
                } else {
                    pitch
                };
                let ring = dice.log_between(0.08, 0.25);
                (
                    pitch,
                    ring,
                    dice.log_between(0.1, 0.7),
                    dice.between(0.0, 0.3),
                    900.0,
                    0.03,
                )
            }
            _ => (dice.between(54.0, 82.0), 0.04, 0.15, 0.4, 2000.0, 0.01),
        };
        let fade = |seconds: f32| (-1.0 / (seconds * rate)).exp();
        let fades = [
            fade(ring),
            fade(dice.log_between(0.012, 0.045)),
            fade(hiss_decay * dice.log_between(0.6, 1.6)),
        ];
        let mut band = Filter::new(
            colour * dice.log_between(0.6, 1.4) / rate,
            dice.between(0.6, 1.5),
        );
        let (step, drive) = (TAU * hertz(pitch) / rate, dice.log_between(0.3, 3.0));
        let (mut levels, mut phase) = ([1.0, drop, hiss], 0.0f32);
        let sample = |_| {
            levels =
                std::array::from_fn(|index| levels[index] * fades[index] + super::filter::TINY);
            phase += step * (1.0 + levels[1]);
            let skin = if levels[0] > 1e-4 {
                super::effects::soft_clip(drive * levels[0] * phase.sin())
            } else {
                0.0
            };
            skin + levels[2] * band.band(dice.noise())
        };
        (0..length).map(sample).collect()
    }

    pub(super) fn play(self, notes: &[Note], playback: Playback, dice: &mut Dice, out: &mut [f32]) {
        let ring = |note: &Note| Note {
            length: if note.pitch == 49.0 { 1.0 } else { 0.2 },
            ..*note
        };
        let notes: Vec<_> = notes.iter().map(ring).collect();
        let mut touch = Touch {
            tuning: 0.0,
            release: 0.25,
            vibrato: 0.0,
        };
        if let Some(mut sampler) = self
            .program
            .and_then(|program| playback.sampler(DRUM_CHANNEL, program, dice))
        {
            // Retuned, or each kit would always ring on the same pitch classes.
            touch.tuning = dice.between(-4.0, 3.0);
            play(
                &notes,
                &touch,
                |key, length| sampler.tone(key, length * 6 / 5),
                playback,
                dice,
                out,
            );
        } else {
            let mut skins = Dice::new(dice.seed());
            play(
                &notes,
                &touch,
                |key, length| self.hit(key, length, playback.rate, &mut skins),
                playback,
                dice,
                out,
            );
        }
    }
}
