//! Gives a MIDI file's tracks to new players, and adds the ones that it lacks.

use tonica_key::Segment;

use super::read::Track;
use crate::compose::{Bar, Chart, Chord, Clock, Degrees, drums, melody, plain_scale};
use crate::dice::Dice;
use crate::note::Note;
use crate::score::Part;
use crate::sound::palettes::{
    BASS, GUITAR, KEYS, LEAD, OVERDRIVE, PIANO, STAB, STRINGS, SYNTH_BASS, VOICE,
};
use crate::sound::{Instrument, Kit};
use crate::styles::{BACKBEAT, SONG};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Drums,
    Bass,
    Melody,
    Fills,
    Chords,
}

fn mean_pitch(notes: &[Note]) -> f32 {
    notes.iter().map(|note| note.pitch).sum::<f32>() / notes.len() as f32
}

fn role(track: &Track) -> Role {
    let overlaps = track
        .notes
        .windows(2)
        .filter(|pair| pair[1].start < pair[0].start + pair[0].length / 2.0);
    let single_line = overlaps.count() * 5 < track.notes.len();
    let named = |words: &[&str]| words.iter().any(|word| track.name.contains(word));
    match () {
        () if track.drums => Role::Drums,
        () if named(&["melody", "vocal", "voice"]) => Role::Melody,
        () if named(&["bridge"]) => Role::Fills,
        () if named(&["piano", "chord"]) || !single_line => Role::Chords,
        () if mean_pitch(&track.notes) < 50.0 => Role::Bass,
        () => Role::Fills,
    }
}

/// The notes, moved by octaves so that their mean is near `centre`.
fn centred(notes: &[Note], centre: f32) -> Vec<Note> {
    let shift = 12.0 * ((centre - mean_pitch(notes)) / 12.0).round();
    notes
        .iter()
        .map(|note| Note {
            pitch: note.pitch + shift,
            ..*note
        })
        .collect()
}

/// A new tune over the chords that `notes` hold during one key.
fn tune(notes: &[Note], segment: &Segment, beat: f32, dice: &mut Dice) -> Vec<Note> {
    let clock = Clock::straight(beat, segment.start as f32, segment.end as f32);
    let tonic = segment.key.tonic.index() as i32;
    let mut held = vec![[0.0f32; 12]; 2 * clock.bars];
    for note in notes {
        let [start, end] =
            [note.start, note.end()].map(|time| (time - segment.start as f32) / (2.0 * beat));
        for (half, degrees) in held
            .iter_mut()
            .enumerate()
            .take(end.ceil() as usize)
            .skip(start as usize)
        {
            degrees[(note.pitch as i32 - tonic).rem_euclid(12) as usize] +=
                end.min(half as f32 + 1.0) - start.max(half as f32);
        }
    }
    let chord = |degrees: [f32; 12]| {
        let floor = 0.4 * degrees.into_iter().fold(0.0, f32::max);
        Chord {
            root: 0,
            bass: 0,
            tones: Degrees::of((0..12).filter(|&degree| degrees[degree as usize] > floor)),
        }
    };
    let scale = plain_scale(segment.key.mode);
    let bar = |(number, halves): (usize, &[[f32; 12]; 2])| Bar {
        chords: halves.map(chord),
        scale,
        section: number as u64 / 8 % 3,
        position: number % 8,
    };
    let chart = Chart {
        key: segment.key,
        bars: held.as_chunks().0.iter().enumerate().map(bar).collect(),
        steps: 16,
    };
    let line = melody(&SONG, &chart, 55 + dice.below(15) as i32, dice);
    line.iter()
        .map(|note| clock.timed(note))
        .filter(|note| f64::from(note.end()) < segment.end)
        .collect()
}

pub(super) fn as_written(tracks: Vec<Track>, dice: &mut Dice) -> Vec<Part> {
    let part = |track: Track| match track.drums {
        true => Part::new(
            track.notes,
            Instrument::Drums(Kit::draw(false, None, dice)),
            -3.0,
        ),
        false => Part::new(track.notes, Instrument::program(track.program), 0.0),
    };
    tracks.into_iter().map(part).collect()
}

pub(super) fn at_random(
    tracks: &[Track],
    segments: &[Segment],
    clock: &Clock,
    dice: &mut Dice,
) -> Vec<Part> {
    let roles: Vec<_> = tracks.iter().map(role).collect();
    let (mut parts, mut harmony) = (Vec::new(), Vec::new());
    for (track, role) in tracks.iter().zip(&roles) {
        let mut cast = |notes, palettes: &[_], level_db: f32, dice: &mut Dice| {
            parts.push(Part::new(
                notes,
                Instrument::draw(dice.pick(palettes), dice),
                level_db + dice.spread(6.0),
            ));
        };
        let notes = &track.notes;
        match role {
            Role::Drums => {}
            Role::Melody => cast(
                centred(notes, dice.between(56.0, 70.0)),
                &[&VOICE, &VOICE, &VOICE, &LEAD],
                2.0,
                dice,
            ),
            Role::Fills => cast(notes.clone(), &[&LEAD, &KEYS], -5.0, dice),
            Role::Bass => cast(
                centred(notes, dice.between(33.0, 41.0)),
                &[&BASS, &BASS, &SYNTH_BASS],
                0.0,
                dice,
            ),
            Role::Chords => {
                cast(
                    notes.clone(),
                    &[
                        &PIANO, &KEYS, &KEYS, &KEYS, &GUITAR, &GUITAR, &STAB, &OVERDRIVE,
                    ],
                    -2.0,
                    dice,
                );
                if dice.chance(0.45) {
                    cast(
                        centred(notes, dice.between(55.0, 72.0)),
                        &[&STRINGS, &GUITAR, &KEYS],
                        -8.0,
                        dice,
                    );
                }
                let lowest = notes.iter().map(|note| note.pitch).fold(f32::MAX, f32::min);
                let left_hand: Vec<_> = notes
                    .iter()
                    .filter(|note| note.pitch < lowest + 9.0)
                    .copied()
                    .collect();
                if !roles.contains(&Role::Bass) && dice.chance(0.6) {
                    cast(centred(&left_hand, 36.0), &[&BASS], -1.0, dice);
                }
                harmony.extend(notes);
            }
        }
    }
    if !roles.contains(&Role::Melody) && roles.contains(&Role::Bass) && dice.chance(0.8) {
        let notes = segments
            .iter()
            .flat_map(|segment| tune(&harmony, segment, clock.beat, dice))
            .collect();
        parts.push(Part::new(
            notes,
            Instrument::draw(&VOICE, dice),
            dice.spread(5.0),
        ));
    }
    if dice.chance(if roles.contains(&Role::Drums) {
        0.9
    } else {
        0.55
    }) {
        parts.extend(drums(BACKBEAT, dice.chance(0.25), None, clock, dice));
    }
    parts
}
