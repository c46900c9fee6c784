//! The built-in synthesiser: detuned wavetables or FM through a swept filter.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use super::filter::Filter;
use super::{BLOCK, Playback};
use crate::dice::Dice;
use crate::note::hertz;

const TABLE: usize = 4096;
const HARMONICS: usize = 96;
/// One cycle of an oscillator's phase.
const CYCLE: f32 = 4_294_967_296.0;

static SINE: LazyLock<[f32; TABLE]> =
    LazyLock::new(|| std::array::from_fn(|i| (TAU * i as f32 / TABLE as f32).sin()));

/// A family of sounds, from which [`Synth::draw`] takes one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Patch {
    Saw,
    Square,
    Supersaw,
    Pad,
    Pluck,
    Acid,
    Reese,
    Wobble,
    Sub,
    /// A sub-bass with no overtone at all.
    Sine,
    /// A long sine bass that starts sharp, like the TR-808's kick.
    Boom,
    Organ,
    /// An FM electric piano.
    Tine,
    Fm,
    /// Inharmonic FM.
    Clang,
}

pub(super) struct Synth {
    harmonics: [f32; HARMONICS],
    /// Each oscillator's distance from the note, in semitones.
    detunes: Vec<f32>,
    /// The modulator's frequency ratio and index; no FM at index zero.
    fm: (f32, f32),
    /// The resting cutoff as a multiple of the note's frequency.
    cutoff: f32,
    resonance: f32,
    /// Octaves by which the filter opens at the start, and seconds in which it closes.
    sweep: (f32, f32),
    /// Cycles of the filter's wobble in a beat.
    wobble: f32,
    /// Semitones by which the start is sharp.
    thump: f32,
    attack: f32,
    decay: f32,
}

impl Synth {
    pub fn draw(patch: Patch, dice: &mut Dice) -> Self {
        use Patch::*;
        let hollow = patch == Square || dice.chance(0.25);
        let (slope, roughness) = (dice.between(0.8, 1.3), dice.between(0.0, 1.0));
        let steepness = dice.between(1.8, 5.0);
        let harmonics = std::array::from_fn(|index| {
            let number = index as f32 + 1.0;
            let level = match patch {
                Sine | Tine | Fm | Clang => f32::from(index == 0),
                Sub | Boom => number.powf(-steepness),
                Organ => f32::from([0, 1, 2, 3, 5, 7].contains(&index)) / number.sqrt(),
                _ => number.powf(-slope) * if hollow && index % 2 == 1 { 0.08 } else { 1.0 },
            };
            level * dice.spread(roughness).exp()
        });
        let (oscillators, width) = match patch {
            Supersaw => (5, dice.between(0.08, 0.3)),
            Pad => (3, dice.between(0.05, 0.18)),
            Reese | Wobble => (2, dice.between(0.1, 0.4)),
            Saw | Square | Pluck if dice.chance(0.4) => (2, dice.between(0.02, 0.12)),
            _ => (1, 0.0),
        };
        let detune =
            |index| width * (2 * index + 1 - oscillators) as f32 / (oscillators - 1).max(1) as f32;
        let fm = match patch {
            Tine => (1.0, dice.between(0.8, 2.5)),
            Fm => (
                dice.pick(&[1.0, 2.0, 2.0, 3.0, 4.0]),
                dice.between(1.0, 4.5),
            ),
            Clang => (dice.between(1.2, 3.8), dice.between(1.5, 5.0)),
            _ => (1.0, 0.0),
        };
        let plucked = matches!(patch, Pluck | Acid);
        Self {
            harmonics,
            detunes: (0..oscillators).map(detune).collect(),
            fm,
            cutoff: if plucked {
                dice.log_between(1.5, 6.0)
            } else {
                dice.log_between(2.5, 40.0)
            },
            resonance: if matches!(patch, Acid | Wobble) {
                dice.between(2.0, 7.0)
            } else {
                dice.log_between(0.6, 1.6)
            },
            sweep: (
                if plucked {
                    dice.between(1.5, 4.0)
                } else {
                    dice.spread(1.5)
                },
                dice.log_between(0.04, 0.5),
            ),
            wobble: if patch == Wobble {
                dice.pick(&[1.0, 2.0, 3.0, 4.0])
            } else {
                0.0
            },
            thump: if patch == Boom {
                dice.between(2.0, 10.0)
            } else {
                0.0
            },
            attack: if patch == Pad {
                dice.log_between(0.05, 0.5)
            } else {
                0.004
            },
            decay: if matches!(patch, Pluck | Tine | Boom | Clang) {
                dice.log_between(0.3, 1.8)
            } else {
                dice.log_between(1.5, 30.0)
            },
        }
    }

    /// One cycle, with the harmonics that fit under the Nyquist frequency.
    fn wavetable(&self, cycles_per_sample: f32) -> [f32; TABLE] {
        let (mut table, sine) = ([0.0; TABLE], &*SINE);
        let audible = self
            .harmonics
            .iter()
            .zip(1..)
            .take((0.47 / cycles_per_sample) as usize);
        for (&level, number) in audible.filter(|(level, _)| **level > 1e-3) {
            for (index, value) in table[..TABLE / 2].iter_mut().enumerate() {
                *value += level * sine[index * number % TABLE];
            }
        }
        for index in 1..TABLE / 2 {
            table[TABLE - index] = -table[index];
        }
        table
    }

    /// `length` samples of a held MIDI note.
    pub fn tone(&self, key: i32, length: usize, playback: Playback, dice: &mut Dice) -> Vec<f32> {
        let frequency = hertz(key as f32) / playback.rate;
        let (table, sine) = (self.wavetable(frequency), &*SINE);
        let mut oscillators: Vec<_> = self
            .detunes
            .iter()
            .map(|detune| (dice.seed() as u32, (detune / 12.0).exp2()))
            .collect();
        let (mut filter, mut modulator, mut level) = (Filter::default(), 0u32, 0.0);
        let mut tone = vec![0.0; length];
        for (number, block) in tone.chunks_mut(BLOCK).enumerate() {
            let time = ((number + 1) * BLOCK) as f32 / playback.rate;
            let opening = (-time / self.sweep.1).exp();
            let step = CYCLE * frequency * (self.thump * (-time / 0.03).exp() / 12.0).exp2();
            let depth = self.fm.1 * (0.4 + 0.6 * opening) * TABLE as f32 / TAU;
            for (phase, ratio) in &mut oscillators {
                let (step, modulator_step) = ((step * *ratio) as u32, (step * self.fm.0) as u32);
                for sample in block.iter_mut() {
                    *phase = phase.wrapping_add(step);
                    let mut index = (*phase >> 20) as usize;
                    if depth > 0.0 {
                        modulator = modulator.wrapping_add(modulator_step);
                        index = index.wrapping_add_signed(
                            (depth * sine[(modulator >> 20) as usize]) as isize,
                        );
                    }
                    *sample += table[index % TABLE];
                }
            }
            let octaves =
                self.sweep.0 * opening + 1.5 * (TAU * self.wobble * time / playback.beat).sin();
            filter.tune(frequency * self.cutoff * octaves.exp2(), self.resonance);
            let ramp =
                ((time / self.attack).min(1.0) * (-time / self.decay).exp() - level) / BLOCK as f32;
            for sample in block {
                level += ramp;
                *sample = filter.low(*sample) * level;
            }
        }
        tone
    }
}

#[cfg(test)]
mod tests {
    use super::Patch::*;
    use super::*;
    use crate::sound::cents_off;

    #[test]
    fn pitched_patches_sound_the_a_below_middle_c_at_220_hz() {
        let playback = Playback {
            fonts: &[],
            rate: 16_000.0,
            beat: 0.5,
        };
        for patch in [
            Saw, Square, Supersaw, Pad, Pluck, Acid, Reese, Wobble, Sub, Boom, Organ, Tine, Fm,
            Sine,
        ] {
            let mut dice = Dice::new(patch as u64);
            let tone = Synth::draw(patch, &mut dice).tone(57, 8000, playback, &mut dice);
            let allowed = if matches!(patch, Supersaw | Pad | Reese | Wobble) {
                45
            } else {
                15
            };
            let cents = cents_off(&tone, playback.rate, 220.0);
            assert!(cents.abs() <= allowed, "{patch:?} is {cents} cents off");
        }
    }
}
