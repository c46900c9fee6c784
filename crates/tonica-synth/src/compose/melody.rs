//! Tunes, hooks and solos, from two-bar motifs that repeat and vary.

use tonica_key::Mode;

use super::chart::Chart;
use crate::dice::Dice;
use crate::note::Note;
use crate::styles::Manner;

/// How often melodies use each degree when the scale or the chord holds it.
const MAJOR: [f32; 12] = [
    22.0, 5.0, 14.0, 6.0, 19.0, 8.0, 5.0, 19.0, 5.0, 11.0, 7.0, 4.5,
];
const MINOR: [f32; 12] = [
    27.0, 7.0, 9.0, 17.0, 5.0, 12.0, 3.0, 20.0, 4.0, 4.0, 11.0, 6.0,
];
const MAJOR_BLUES: [f32; 12] = [
    27.0, 0.0, 5.0, 11.0, 9.0, 9.0, 2.5, 18.0, 0.0, 8.0, 9.0, 0.0,
];
const MINOR_BLUES: [f32; 12] = [
    28.0, 0.0, 3.0, 18.0, 0.0, 13.0, 3.5, 18.0, 0.0, 0.5, 13.0, 0.0,
];
/// How much likelier each degree is at the end of a phrase.
const ENDINGS: [f32; 12] = [3.0, 0.3, 1.0, 1.3, 1.5, 0.5, 0.2, 1.6, 0.3, 0.5, 0.5, 0.4];

struct Soloist<'a> {
    manner: &'a Manner,
    chart: &'a Chart,
    degrees: [f32; 12],
    bluesy: bool,
    centre: i32,
}

impl Soloist<'_> {
    fn pitch(&self, step: usize, stressed: bool, ends: bool, last: i32, dice: &mut Dice) -> i32 {
        let (chord, scale) = self.chart.at(step + 1);
        let lowest = self.centre - 11;
        let weights: [f32; 23] = std::array::from_fn(|index| {
            let pitch = lowest + index as i32;
            let degree = (pitch - self.chart.tonic()).rem_euclid(12);
            let pull = if self.bluesy {
                1.6
            } else {
                self.manner.chord_pull
            };
            let harmony = match (chord.tones.has(degree), stressed) {
                (true, true) => pull,
                (true, false) => pull.sqrt(),
                _ if !self.bluesy && !scale.has(degree) => 0.004,
                (false, true) if chord.tones.has(degree - 1) => 0.4,
                _ => 1.0,
            };
            let motion = match (pitch - last).abs() {
                0 => self.manner.repetition,
                6 => 0.04,
                leap => (-0.42 * (leap - 2).max(0) as f32).exp(),
            };
            let range = (-((pitch - self.centre) as f32 / 7.5).powi(2)).exp();
            let ending = if ends { ENDINGS[degree as usize] } else { 1.0 };
            self.degrees[degree as usize] * harmony * motion * range * ending
        });
        lowest + dice.weighted(&weights) as i32
    }

    /// Two bars from `first`. The same `motif` stream gives the same rhythm and, as far as the
    /// chords allow, the same notes; `dice` varies them.
    fn phrase(&self, first: usize, motif: &mut Dice, dice: &mut Dice) -> Vec<Note> {
        let span = 2 * self.chart.steps;
        let stop = span - motif.pick(&[0, 2, 4, 6, 8, 12]);
        let mut offset = motif.pick(&[0, 0, 0, 2, 2, 4, 6]);
        let mut last = self.centre + motif.spread(6.0) as i32;
        let mut notes: Vec<Note> = Vec::new();
        while offset < stop {
            let mut length = motif.pick(self.manner.lengths);
            let ends = offset + length + 3 >= stop;
            if ends {
                length = stop - offset;
            }
            let stressed = offset.is_multiple_of(8) || length >= 4;
            last = self.pitch(first + offset, stressed, ends, last, motif);
            if dice.chance(if ends { 0.3 } else { 0.08 }) {
                last = self.pitch(first + offset, stressed, ends, last, dice);
            }
            let mut note = Note::new(
                (first + offset) as f32,
                length as f32 * 0.95,
                last as f32,
                dice.between(0.65, 1.0),
            );
            if self.bluesy {
                let blue = matches!((last - self.chart.tonic()).rem_euclid(12), 3 | 10);
                note.pitch += dice.sometimes(if blue { 0.4 } else { 0.0 }, 0.1, 0.5);
                note.slide = -dice.sometimes(0.3, 0.7, 2.0);
            }
            if let Some(before) = notes
                .last_mut()
                .filter(|note| note.length < 2.5 && offset.is_multiple_of(4))
                && dice.chance(self.manner.chromatic)
            {
                before.pitch = last as f32 + dice.pick(&[-1.0, -1.0, 1.0]);
            }
            if !motif.chance(0.1) || ends {
                notes.push(note);
            }
            offset += length;
        }
        notes
    }
}

/// A melody round the MIDI note `centre`, over the whole chart. Times are in sixteenths.
pub(crate) fn melody(manner: &Manner, chart: &Chart, centre: i32, dice: &mut Dice) -> Vec<Note> {
    let bluesy = dice.chance(manner.blues);
    let weights = match (chart.key.mode, bluesy) {
        (Mode::Major, false) => MAJOR,
        (Mode::Minor, false) => MINOR,
        (Mode::Major, true) => MAJOR_BLUES,
        (Mode::Minor, true) => MINOR_BLUES,
    };
    let pull = if bluesy {
        1.0
    } else {
        manner.key_pull * dice.between(0.6, 1.3)
    };
    let degrees = weights.map(|weight| weight.powf(pull) * dice.log_between(0.65, 1.5));
    let mut soloist = Soloist {
        manner,
        chart,
        degrees,
        bluesy,
        centre,
    };
    let (seed, plan) = (dice.seed(), dice.word(manner.plans).as_bytes());
    let mut notes = Vec::new();
    for (number, bar) in chart
        .bars
        .iter()
        .enumerate()
        .filter(|(_, bar)| bar.position % 2 == 0)
    {
        soloist.centre = centre + [0, 3, 2][bar.section as usize];
        let letter = plan[bar.position / 2 % plan.len()];
        let mut motif = Dice::stream(seed, bar.section << 8 | u64::from(letter));
        if !dice.chance(manner.rests) {
            notes.extend(soloist.phrase(number * chart.steps, &mut motif, dice));
        }
    }
    notes
}

/// A second voice, a third or a fourth above a melody.
pub(crate) fn harmonise(melody: &[Note], chart: &Chart) -> Vec<Note> {
    let above = |note: &Note| {
        let (chord, scale) = chart.at(note.start as usize + 1);
        let degree = note.pitch.round() as i32 - chart.tonic();
        let tone = (degree + 3..=degree + 5).find(|&tone| chord.tones.has(tone));
        Note {
            pitch: (tone.unwrap_or(scale.snap(degree + 4)) + chart.tonic()) as f32,
            ..*note
        }
    };
    melody.iter().map(above).collect()
}

/// Syllables of speech or rap, in no scale, over `steps` sixteenths.
pub(crate) fn speech(steps: usize, dice: &mut Dice) -> Vec<Note> {
    let (centre, range) = (dice.between(40.0, 60.0), dice.between(1.0, 5.0));
    let mut notes = Vec::new();
    let mut step = 0.0;
    while step < steps as f32 {
        let syllables = 4 + dice.below(14);
        let opening = centre + dice.between(0.0, 4.0);
        for syllable in 0..syllables {
            let length = dice.pick(&[1.0, 1.0, 1.0, 1.3, 2.0, 2.0]);
            let pitch = opening - 4.0 * syllable as f32 / syllables as f32 + dice.spread(range);
            let note = Note::new(step, length * 0.9, pitch, dice.between(0.4, 1.0));
            notes.push(Note {
                slide: dice.between(-3.0, 4.0),
                ..note
            });
            step += length;
        }
        step += dice.between(1.0, 6.0).round();
    }
    notes
}
