//! Sound that has no key.

use super::Clock;
use super::drums::{drums, sweeps, talk};
use crate::Style;
use crate::dice::Dice;
use crate::score::{Note, Part, Score};
use crate::sound::Instrument;

/// Bare drums, cymbals, noise, speech or ambience.
pub(crate) fn keyless(seconds: f64, dice: &mut Dice) -> Score {
    let recipe = dice.pick(
        &Style::ALL
            .map(Style::recipe)
            .into_iter()
            .filter(|recipe| recipe.drums > 0.0)
            .collect::<Vec<_>>(),
    );
    let clock = Clock::draw(recipe, seconds as f32, dice);
    let [kick, mut rest] = drums(recipe.grooves, recipe.electronic, None, &clock, dice);
    let noise = |level_db| {
        Part::new(
            vec![Note::new(0.0, seconds as f32, 0.0, 1.0)],
            Instrument::Noise,
            level_db,
        )
    };
    let parts = match dice.weighted(&[9.0, 1.0, 1.0, 1.0, 4.0, 1.5, 2.5]) {
        0 => vec![kick, rest],
        1 => vec![kick],
        2 => vec![rest],
        3 => {
            rest.notes
                .retain(|note| [42.0, 44.0, 46.0, 51.0].contains(&note.pitch));
            vec![rest, noise(-40.0)]
        }
        4 => vec![noise(0.0)],
        5 => vec![noise(-6.0), sweeps(&clock, dice)],
        _ => {
            let pace = Clock::straight(dice.between(0.5, 0.8), 0.0, seconds as f32);
            vec![talk(0.0, &pace, dice), noise(dice.between(-45.0, -15.0))]
        }
    };
    Score {
        parts,
        segments: Vec::new(),
        seconds,
        beat: clock.beat,
        electronic: false,
    }
}
