//! A whole generated piece: its band, and who plays when.

use tonica_key::Segment;

use super::Clock;
use super::drums::{bleeps, drums, sweeps, talk};
use super::figure::Player;
use super::melody::{harmonise, melody};
use super::passage::{Passage, passages};
use crate::dice::Dice;
use crate::note::Note;
use crate::score::{Part, Score};
use crate::sound::Instrument;
use crate::styles::{Line, Role, Traits};

/// The notes of one role through all the passages, in seconds.
pub(super) fn perform(
    role: &Role,
    traits: &Traits,
    passages: &[Passage],
    clock: &Clock,
    shared: u64,
    dice: &mut Dice,
) -> Vec<Note> {
    let player = Player::new(role.register, traits.sevenths, dice);
    let (own, looseness) = (dice.seed(), if traits.electronic { 0.0 } else { 0.02 });
    let mut notes = Vec::new();
    for Passage { bars, chart } in passages {
        let tune = |manner, seed| {
            let mut dice = Dice::new(seed);
            melody(
                manner,
                chart,
                role.register + dice.below(15) as i32,
                &mut dice,
            )
        };
        let line = match role.line {
            Line::Figure(table) => player.play(table, chart, shared, &mut Dice::new(own)),
            Line::Tune(manner) => tune(manner, shared),
            Line::Harmony(manner) => harmonise(&tune(manner, shared), chart),
            Line::Solo(manner) => tune(manner, own),
        };
        let (first, span) = (
            (bars.start * clock.steps) as f32,
            (bars.len() * clock.steps) as f32,
        );
        for note in line.into_iter().filter(|note| note.start < span) {
            let mut note = clock.timed(&Note {
                start: first + note.start,
                length: note.length.min(span - note.start),
                ..note
            });
            note.start += dice.spread(looseness);
            notes.push(note);
        }
    }
    notes
}

/// Silences a part for some groups of bars, `share` of them on average.
fn drop_out(part: &mut Part, share: f32, clock: &Clock, dice: &mut Dice) {
    let group = dice.pick(&[2, 4, 4, 8, 8]);
    let silent: Vec<_> = (0..=clock.bars / group)
        .map(|_| dice.chance(share))
        .collect();
    part.notes
        .retain(|note| silent.get(clock.bar_at(note.start) / group) == Some(&false));
}

pub(crate) fn song(traits: &Traits, seconds: f64, modulates: bool, dice: &mut Dice) -> Score {
    let clock = Clock::draw(traits, seconds as f32, dice);
    let passages = passages(traits, &clock, seconds as f32, modulates, dice);
    let band = dice.pick(traits.bands);
    // One accompanying role plays throughout, so that every stretch has something in the key.
    let steadiness = |role: &Role| {
        if matches!(role.line, Line::Figure(_)) {
            role.chance.powi(2)
        } else {
            0.0
        }
    };
    let anchor = dice.weighted(&band.iter().map(steadiness).collect::<Vec<_>>());
    let shared = dice.seed();
    let mut parts = Vec::new();
    for (index, role) in band.iter().enumerate() {
        if index == anchor || dice.chance(role.chance) {
            let notes = perform(role, traits, &passages, &clock, shared, dice);
            let mut part = Part::new(
                notes,
                Instrument::draw(role.palette, dice),
                role.level_db + dice.spread(7.0),
            );
            drop_out(
                &mut part,
                if index == anchor { 0.0 } else { 0.14 },
                &clock,
                dice,
            );
            parts.push(part);
        }
    }

    // Much club music is mostly drums, with its few notes far back in the mix.
    let buried = dice.sometimes(if traits.electronic { 0.35 } else { 0.1 }, 2.0, 9.0);
    parts.iter_mut().for_each(|part| part.level_db -= buried);

    let mut unpitched = Vec::new();
    if dice.chance(traits.drums) {
        let tonic = (passages.len() == 1).then(|| passages[0].chart.tonic());
        unpitched.extend(drums(
            traits.grooves,
            traits.electronic,
            tonic,
            &clock,
            dice,
        ));
        // Swing drummers play under the band.
        unpitched
            .iter_mut()
            .for_each(|part| part.level_db -= 8.0 * traits.swing);
    }
    if dice.chance(traits.speech) {
        unpitched.push(talk(
            dice.between(-8.0, 2.0) + 4.0 * traits.speech,
            &clock,
            dice,
        ));
    }
    for effect in [bleeps, sweeps] {
        if traits.electronic && dice.chance(0.35) {
            unpitched.push(effect(&clock, dice));
        }
    }
    unpitched
        .iter_mut()
        .for_each(|part| drop_out(part, 0.12, &clock, dice));
    parts.extend(unpitched);

    let time = |bar| {
        if bar == clock.bars {
            seconds
        } else {
            f64::from(clock.bar_start(bar)).clamp(0.0, seconds)
        }
    };
    let segment = |passage: &Passage| Segment {
        start: time(passage.bars.start),
        end: time(passage.bars.end),
        key: passage.chart.key,
    };
    let segments = passages.iter().map(segment).collect();
    Score {
        parts,
        segments,
        seconds,
        beat: clock.beat,
        electronic: traits.electronic,
        unprocessed: false,
    }
}
