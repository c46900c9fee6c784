//! A part or two on their own, from the start of a phrase: a producer's loop, a bass line or an
//! unaccompanied song.

use tonica_key::Segment;

use super::Clock;
use super::chord::Degrees;
use super::drums::drums;
use super::passage::passages;
use super::song::perform;
use crate::dice::Dice;
use crate::note::Note;
use crate::score::{Part, Score};
use crate::sound::Instrument;
use crate::styles::{A_CAPPELLA, Role, Traits};

const SUNG_CHANCE: f32 = 0.3;
/// A stem has to show its key this early, in seconds, or it would be a held note.
const OPENING: f32 = 5.0;
/// With this many notes in the opening, one pitch is a riff on the tonic, as many bass lines are.
const RIFF_NOTES: usize = 4;

pub(crate) fn stem(traits: &Traits, seconds: f64, dice: &mut Dice) -> Score {
    loop {
        let score = attempt(traits, seconds, dice);
        let opening = |note: &&Note| note.start < OPENING.min(seconds as f32 / 2.0);
        let pitched = score
            .parts
            .iter()
            .filter(|part| part.instrument.has_pitch());
        let notes = pitched.flat_map(|part| &part.notes).filter(opening);
        let pitch_classes = Degrees::of(notes.clone().map(|note| note.pitch.round() as i32));
        if pitch_classes.iter().count() > 1 || notes.count() >= RIFF_NOTES {
            return score;
        }
    }
}

fn attempt(traits: &Traits, seconds: f64, dice: &mut Dice) -> Score {
    let clock = Clock::draw(traits, seconds as f32, dice).starting_on_a_phrase(seconds as f32);
    let passages = passages(traits, &clock, seconds as f32, false, dice);
    let sung = dice.chance(SUNG_CHANCE);
    let roles: Vec<&Role> = if sung {
        A_CAPPELLA
            .iter()
            .filter(|role| dice.chance(role.chance))
            .collect()
    } else {
        some_of(dice.pick(traits.bands), dice)
    };

    let shared = dice.seed();
    let mut parts = Vec::new();
    for role in roles {
        let notes = perform(role, traits, &passages, &clock, shared, dice);
        let instrument = Instrument::draw(role.palette, dice);
        parts.push(Part::new(
            notes,
            instrument,
            role.level_db / 2.0 + dice.spread(5.0),
        ));
    }
    if !sung && dice.chance(0.15 * traits.drums) {
        parts.extend(drums(traits.grooves, traits.electronic, None, &clock, dice));
    }
    let key = passages[0].chart.key;
    Score {
        parts,
        segments: vec![Segment {
            start: 0.0,
            end: seconds,
            key,
        }],
        seconds,
        beat: clock.beat,
        electronic: traits.electronic && !sung,
        unprocessed: dice.chance(0.6),
    }
}

/// One to three of a band's players.
fn some_of<'a>(band: &'a [Role], dice: &mut Dice) -> Vec<&'a Role> {
    let mut chances: Vec<f32> = band.iter().map(|role| role.chance).collect();
    let mut next = |dice: &mut Dice| {
        let index = dice.weighted(&chances);
        chances[index] = 0.0;
        &band[index]
    };
    (0..dice.pick(&[1, 1, 1, 2, 2, 3]))
        .map(|_| next(dice))
        .collect()
}
