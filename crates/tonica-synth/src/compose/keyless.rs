//! Sound that has no key.

use super::Clock;
use super::drums::{drums, sweeps, talk, toms};
use crate::Style;
use crate::dice::Dice;
use crate::note::Note;
use crate::score::{Part, Score};
use crate::sound::Instrument;
use crate::sound::palettes::{KEYS, LEAD, PAD, SYNTH, SYNTH_BASS};

/// General MIDI keys of hi-hats, crashes and rides.
const CYMBALS: [f32; 5] = [42.0, 44.0, 46.0, 49.0, 51.0];
/// 50 Hz and 60 Hz as MIDI notes, and their octaves, at which transformers and rectifiers buzz.
const MAINS: [f32; 4] = [31.35, 34.506, 43.35, 46.506];

#[derive(Clone, Copy)]
enum Kind {
    Drums,
    Kick,
    Toms,
    Cymbals,
    Noise,
    NoiseSweeps,
    LoopedNoise,
    Applause,
    Speech,
    Hum,
    HeldNote,
    Beeps,
    ToneSweeps,
}

const WEIGHTS: [(Kind, f32); 13] = [
    (Kind::Drums, 5.0),
    (Kind::Kick, 0.7),
    (Kind::Toms, 3.5),
    (Kind::Cymbals, 1.0),
    (Kind::Noise, 2.0),
    (Kind::NoiseSweeps, 1.0),
    (Kind::LoopedNoise, 2.0),
    (Kind::Applause, 1.0),
    (Kind::Speech, 4.0),
    (Kind::Hum, 3.0),
    (Kind::HeldNote, 2.5),
    (Kind::Beeps, 0.8),
    (Kind::ToneSweeps, 1.2),
];

/// Bare drums, noise, speech, hum or a signal.
pub(crate) fn keyless(seconds: f64, dice: &mut Dice) -> Score {
    let mut drummed = Style::ALL.map(Style::traits).to_vec();
    drummed.retain(|traits| traits.drums > 0.0);
    let traits = dice.pick(&drummed);
    let length = seconds as f32;
    let clock = Clock::draw(traits, length, dice);
    let [kick, mut rest] = drums(traits.grooves, traits.electronic, None, &clock, dice);
    let throughout = |instrument, pitch, level_db| {
        Part::new(
            vec![Note::new(0.0, length, pitch, 1.0)],
            instrument,
            level_db,
        )
    };

    let (kind, _) = WEIGHTS[dice.weighted(&WEIGHTS.map(|(_, weight)| weight))];
    let mut parts = match kind {
        Kind::Drums => vec![kick, rest],
        Kind::Kick => vec![kick],
        Kind::Toms => vec![kick, rest, toms(&clock, dice)].split_off(dice.pick(&[0, 0, 1, 2])),
        Kind::Cymbals => {
            rest.notes.retain(|note| CYMBALS.contains(&note.pitch));
            vec![rest]
        }
        Kind::Noise => vec![throughout(Instrument::Noise, 0.0, 0.0)],
        Kind::NoiseSweeps => vec![
            throughout(Instrument::Noise, 0.0, -6.0),
            sweeps(&clock, dice),
        ],
        Kind::LoopedNoise => {
            let period = dice.log_between(0.08, 2.0);
            let note = Note::new(0.0, period, 0.0, 1.0);
            vec![Part::new(
                repeated(note, period, length),
                Instrument::NoiseSample,
                0.0,
            )]
        }
        Kind::Applause => vec![throughout(Instrument::Applause, 0.0, 0.0)],
        Kind::Speech => {
            let pace = Clock::straight(dice.between(0.45, 0.9), 0.0, length);
            vec![talk(0.0, &pace, dice)]
        }
        Kind::Hum => {
            let pitch = if dice.chance(0.5) {
                dice.pick(&MAINS)
            } else {
                dice.between(28.0, 100.0)
            };
            vec![throughout(Instrument::Tone, pitch, 0.0)]
        }
        Kind::HeldNote => {
            let palette = dice.pick(&[&KEYS, &LEAD, &PAD, &SYNTH, &SYNTH_BASS]);
            let period = dice.between(5.0, 10.0);
            let note = Note::new(0.0, period, (30 + dice.below(55)) as f32, 1.0);
            vec![Part::new(
                repeated(note, period, length),
                Instrument::draw(palette, dice),
                0.0,
            )]
        }
        Kind::Beeps => {
            let period = dice.log_between(0.4, 4.0);
            let note = Note::new(
                0.0,
                period * dice.between(0.15, 0.7),
                dice.between(66.0, 102.0),
                1.0,
            );
            vec![Part::new(
                repeated(note, period, length),
                Instrument::Tone,
                0.0,
            )]
        }
        Kind::ToneSweeps => {
            let period = dice.log_between(0.5, 20.0);
            let pitch = dice.between(30.0, 105.0);
            let slide = dice.between(24.0, 105.0) - pitch;
            let note = Note {
                slide,
                ..Note::new(0.0, period, pitch, 1.0)
            };
            vec![Part::new(
                repeated(note, period, length),
                Instrument::Tone,
                0.0,
            )]
        }
    };
    // Even a computer's export has the noise of its rounding.
    parts.push(throughout(
        Instrument::Noise,
        0.0,
        dice.between(-100.0, -15.0),
    ));
    Score {
        parts,
        segments: Vec::new(),
        seconds,
        beat: clock.beat,
        electronic: false,
        unprocessed: dice.chance(0.6),
    }
}

/// `note` at the start of each `period`, for `seconds`.
fn repeated(note: Note, period: f32, seconds: f32) -> Vec<Note> {
    let starts = (0..(seconds / period).ceil() as usize).map(|count| count as f32 * period);
    starts.map(|start| Note { start, ..note }).collect()
}
