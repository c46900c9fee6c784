//! Plays notes from one recorded tone per key, which is several times faster than synthesising
//! each. Bends, vibrato and tuning come from the speed at which the tone is read.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use super::synth::Synth;
use super::{BLOCK, Patch, Playback, Timbre};
use crate::dice::Dice;
use crate::note::Note;

/// The longest that a note is held, in seconds.
const LONGEST: f32 = 10.0;

/// How a player treats every note.
pub(super) struct Touch {
    /// Semitones off A440.
    pub tuning: f32,
    /// Seconds to fade after a note's end.
    pub release: f32,
    /// Semitones of vibrato; with any, notes are also scooped into.
    pub vibrato: f32,
}

/// Adds `notes` to `out`. `record` gives a number of samples of a held key.
pub(super) fn play(
    notes: &[Note],
    touch: &Touch,
    mut record: impl FnMut(i32, usize) -> Vec<f32>,
    playback: Playback,
    dice: &mut Dice,
    out: &mut [f32],
) {
    let mut by_key = BTreeMap::<i32, Vec<Note>>::new();
    for note in notes {
        by_key
            .entry(note.pitch.round() as i32)
            .or_default()
            .push(Note {
                length: note.length.min(LONGEST),
                ..*note
            });
    }
    let (vibrato_rate, glide) = (dice.between(4.8, 6.5), dice.log_between(0.03, 0.09));
    for (key, notes) in by_key {
        let longest = notes.iter().map(|note| note.length).fold(0.0, f32::max);
        let tone = record(
            key,
            playback.samples(1.03 * (longest + touch.release)) + 2 * BLOCK,
        );
        for mut note in notes {
            if touch.vibrato > 0.0 {
                note.slide += dice.sometimes(0.3, -1.2, -0.2);
                note.pitch += dice.spread(0.15);
            }
            let offset = note.pitch - key as f32 + touch.tuning;
            let steady = touch.vibrato == 0.0 && note.slide == 0.0;
            let speed_at = |time: f32| {
                let vibrato =
                    touch.vibrato * (time * 3.0).min(1.0) * (TAU * vibrato_rate * time).sin();
                ((offset + note.slide * (-time / glide).exp() + vibrato) / 12.0).exp2()
            };
            let skipped = playback.samples(-note.start);
            let end = playback.samples(note.end() + touch.release).min(out.len());
            let first = playback.samples(note.start).min(end);
            let (mut position, mut speed) = (skipped as f64, speed_at(0.0));
            let level_at = |time: f32| {
                note.velocity
                    * (1.0 - (time - note.length) / touch.release)
                        .clamp(0.0, 1.0)
                        .powi(2)
            };
            for (number, block) in out[first..end].chunks_mut(BLOCK).enumerate() {
                let time = (skipped + number * BLOCK) as f32 / playback.rate;
                if !steady {
                    speed = speed_at(time);
                }
                let levels = (
                    level_at(time),
                    level_at(time + BLOCK as f32 / playback.rate),
                );
                add_block(
                    tone.get(position as usize..).unwrap_or(&[]),
                    position.fract() as f32,
                    speed,
                    levels,
                    block,
                );
                position += f64::from(speed) * BLOCK as f64;
            }
        }
    }
}

/// Adds `tone`, read from `fraction` of a sample on at `speed`, as its level moves between `levels`.
fn add_block(tone: &[f32], fraction: f32, speed: f32, levels: (f32, f32), block: &mut [f32]) {
    let ramp = (levels.1 - levels.0) / BLOCK as f32;
    if (speed - 1.0).abs() < 0.01 && tone.len() > BLOCK {
        // The read drifts by under a third of a sample, so neighbours in order will do, and vectorise.
        for (index, ((sample, a), b)) in block.iter_mut().zip(tone).zip(&tone[1..]).enumerate() {
            let count = index as i32 as f32;
            *sample +=
                (a + (b - a) * (fraction + (speed - 1.0) * count)) * (levels.0 + ramp * count);
        }
        return;
    }
    for (sample, count) in block.iter_mut().zip(0..BLOCK as i32) {
        let position = fraction + speed * count as f32;
        let whole = position as i32;
        let Some(&[a, b]) = tone.get(whole as usize..whole as usize + 2) else {
            return;
        };
        *sample += (a + (b - a) * (position - whole as f32)) * (levels.0 + ramp * count as f32);
    }
}

/// Plays a pitched part on a SoundFont's program or a built-in patch.
pub(super) fn play_pitched(
    notes: &[Note],
    timbre: Timbre,
    playback: Playback,
    dice: &mut Dice,
    out: &mut [f32],
) {
    let lingers = timbre.patch == Patch::Pad;
    let touch = Touch {
        tuning: dice.spread(0.09),
        release: if lingers {
            dice.log_between(0.15, 0.8)
        } else {
            dice.log_between(0.04, 0.3)
        },
        vibrato: if timbre.expressive {
            dice.between(0.05, 0.35)
        } else {
            0.0
        },
    };
    if let Some(mut sampler) = timbre
        .program
        .and_then(|program| playback.sampler(0, program, dice))
    {
        play(
            notes,
            &touch,
            |key, length| sampler.tone(key, length),
            playback,
            dice,
            out,
        );
    } else {
        let (synth, mut phases) = (Synth::draw(timbre.patch, dice), Dice::new(dice.seed()));
        play(
            notes,
            &touch,
            |key, length| synth.tone(key, length, playback, &mut phases),
            playback,
            dice,
            out,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::cents_off;

    #[test]
    fn a_fraction_of_a_semitone_is_heard() {
        let playback = Playback {
            fonts: &[],
            rate: 16_000.0,
            beat: 0.5,
        };
        let touch = Touch {
            tuning: 0.0,
            release: 0.1,
            vibrato: 0.0,
        };
        let sine = |_, length| {
            (0..length)
                .map(|n| (TAU * 440.0 * n as f32 / playback.rate).sin())
                .collect()
        };
        for cents in [-10, 40] {
            let mut out = vec![0.0; 8000];
            let note = Note::new(0.0, 0.5, 69.0 + cents as f32 / 100.0, 1.0);
            play(&[note], &touch, sine, playback, &mut Dice::new(0), &mut out);
            assert_eq!(cents_off(&out, playback.rate, 440.0), cents);
        }
    }
}
