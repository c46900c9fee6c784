//! Drum parts, and the unpitched or out-of-key sounds that producers scatter over them.

use super::Clock;
use super::figure::vary;
use super::melody::speech;
use crate::dice::Dice;
use crate::note::Note;
use crate::score::Part;
use crate::sound::{Instrument, Kit, Patch};

/// General MIDI keys of toms, congas, bongos, bells, blocks and shakers.
const PERCUSSION: [u8; 16] = [
    37, 39, 41, 45, 48, 54, 56, 60, 61, 62, 63, 64, 69, 70, 75, 76,
];

/// Hits of one drum in seconds, with `pattern` giving `x` for a hit and `g` for a ghost note.
fn hits(pattern: &[u8], key: u8, loudness: f32, clock: &Clock, dice: &mut Dice) -> Vec<Note> {
    let mut notes = Vec::new();
    for bar in 0..clock.bars {
        for offset in 0..clock.steps {
            let accent = match pattern[(bar * 16 + offset) % pattern.len()] {
                b'x' => dice.between(0.8, 1.0),
                b'g' => dice.between(0.2, 0.5),
                _ => continue,
            };
            let start = clock.seconds((bar * clock.steps + offset) as f32);
            notes.push(Note::new(start, 0.1, key.into(), accent * loudness));
        }
    }
    notes
}

fn scattered(dice: &mut Dice) -> Vec<u8> {
    let density = dice.between(0.08, 0.4);
    (0..32)
        .map(|_| {
            if dice.chance(density) {
                dice.pick(b"xxg")
            } else {
                b'.'
            }
        })
        .collect()
}

/// A kick part and a part for the other drums, from a table of `kick/snare/cymbal` grooves.
/// `tonic` is what the kick may be tuned to, in semitones above C.
pub(crate) fn drums(
    grooves: &str,
    electronic: bool,
    tonic: Option<i32>,
    clock: &Clock,
    dice: &mut Dice,
) -> [Part; 2] {
    let rows: Vec<_> = dice.word(grooves).split('/').collect();
    let kit = Kit::draw(electronic, tonic, dice);
    let kicks = hits(&vary(rows[0], dice), 36, 1.0, clock, dice);
    let snare = dice.pick(if electronic {
        &[38, 39, 39, 40]
    } else {
        &[38, 38, 40, 37]
    });
    let mut rest = hits(&vary(rows[1], dice), snare, 1.0, clock, dice);
    rest.extend(hits(
        &vary(rows[2], dice),
        dice.pick(&[42, 42, 44, 46, 51]),
        dice.between(0.3, 0.9),
        clock,
        dice,
    ));
    let crashes = [&b"x"[..], &[b'.'; 127]].concat();
    rest.extend(hits(&crashes, 49, dice.between(0.0, 0.9), clock, dice));
    for _ in 0..dice.pick(&[0, 0, 1, 1, 2, 3]) {
        rest.extend(hits(
            &scattered(dice),
            dice.pick(&PERCUSSION),
            dice.between(0.2, 0.8),
            clock,
            dice,
        ));
    }
    let (kick_db, rest_db) = if electronic {
        (3.0, -3.0)
    } else {
        (-3.0, -2.0)
    };
    [
        Part::new(kicks, Instrument::Kick(kit), kick_db + dice.spread(6.0)),
        Part::new(rest, Instrument::Drums(kit), rest_db + dice.spread(6.0)),
    ]
}

/// A loop on two to four toms, or on as many other drums that ring.
pub(crate) fn toms(clock: &Clock, dice: &mut Dice) -> Part {
    let keys: &[u8] = if dice.chance(0.7) {
        &[41, 43, 45, 47, 48, 50]
    } else {
        &PERCUSSION
    };
    let mut notes = Vec::new();
    for _ in 0..2 + dice.below(3) {
        let pattern = &scattered(dice)[..dice.pick(&[16, 32])];
        notes.extend(hits(pattern, dice.pick(keys), 1.0, clock, dice));
    }
    Part::new(
        notes,
        Instrument::Drums(Kit::draw(dice.chance(0.6), None, dice)),
        dice.between(-3.0, 8.0),
    )
}

/// Speech or rap at the pace of the clock.
pub(crate) fn talk(level_db: f32, clock: &Clock, dice: &mut Dice) -> Part {
    let syllables = speech(clock.bars * clock.steps, dice);
    Part::new(
        syllables.iter().map(|note| clock.timed(note)).collect(),
        Instrument::Speaker,
        level_db,
    )
}

/// A looped bleep or clang at a pitch that has nothing to do with the key.
pub(crate) fn bleeps(clock: &Clock, dice: &mut Dice) -> Part {
    let (pitch, slide) = (dice.between(48.0, 90.0), dice.sometimes(0.6, -7.0, 7.0));
    let rhythm = hits(&scattered(dice), 0, 1.0, clock, dice);
    let notes = rhythm
        .into_iter()
        .map(|hit| Note {
            pitch,
            slide,
            length: 0.06,
            ..hit
        })
        .collect();
    let patch = dice.pick(&[Patch::Clang, Patch::Clang, Patch::Pluck]);
    Part::new(notes, Instrument::synth(patch), dice.between(-20.0, -8.0))
}

/// Filtered noise that swells or fades over whole bars.
pub(crate) fn sweeps(clock: &Clock, dice: &mut Dice) -> Part {
    let length = (clock.steps * dice.pick(&[1, 2, 4, 8])) as f32;
    let ends = (1..=clock.bars.div_ceil(8)).map(|phrase| (phrase * 8 * clock.steps) as f32);
    let notes = ends
        .map(|end| clock.timed(&Note::new(end - length, length, 0.0, 1.0)))
        .collect();
    Part::new(notes, Instrument::Sweep, dice.between(-16.0, -4.0))
}
