//! The keys of a piece, and how it goes from one to the next.

use std::ops::Range;

use tonica_key::{Key, Mode, PitchClass};

use super::Clock;
use super::chart::{Bar, Chart, form, plain_scale};
use super::chord::{Chord, Degrees};
use crate::dice::Dice;
use crate::styles::Traits;

/// The shortest piece that may change key, in seconds.
const ROOM_FOR_A_CHANGE: f32 = 12.0;
/// The chance that a change is led into by the new key's dominant, and does not come unprepared.
const PREPARED_CHANCE: f32 = 0.65;

/// A run of the clock's bars in one key.
pub(super) struct Passage {
    pub bars: Range<usize>,
    pub chart: Chart,
}

pub(super) fn passages(
    traits: &Traits,
    clock: &Clock,
    seconds: f32,
    modulates: bool,
    dice: &mut Dice,
) -> Vec<Passage> {
    let changes = if modulates && seconds >= ROOM_FOR_A_CHANGE {
        1 + dice.below(1 + seconds as usize / 60)
    } else {
        0
    };
    let mut edges = vec![0];
    for change in 1..=changes {
        let time = seconds * (change as f32 + dice.between(-0.4, 0.4)) / (changes + 1) as f32;
        edges.push(clock.bar_at(time) + 1);
    }
    edges.push(clock.bars);
    edges.dedup();

    let mode = if dice.chance(traits.minor) {
        Mode::Minor
    } else {
        Mode::Major
    };
    let mut key = Key {
        tonic: PitchClass::new(dice.below(12) as i32),
        mode,
    };
    let mut round = form(mode, traits, dice);
    let mut passages = Vec::new();
    for edge in edges.windows(2) {
        let length = edge[1] - edge[0];
        let is_last = edge[1] == clock.bars;
        let mut bars = if is_last {
            // One bar more, for the players who look ahead.
            round.iter().copied().cycle().take(length + 1).collect()
        } else {
            ending_with_a_section(&round, length)
        };
        let next = next_key(key, traits, dice);
        if !is_last && dice.chance(PREPARED_CHANCE) {
            lead_into(&mut bars[..length], key, next, dice);
        }
        passages.push(Passage {
            bars: edge[0]..edge[1],
            chart: Chart {
                key,
                bars,
                steps: clock.steps,
            },
        });
        if next.mode != key.mode || dice.chance(0.4) {
            round = form(next.mode, traits, dice);
        }
        key = next;
    }
    passages
}

/// So many bars of the form, and one more. They start where they must for the last of them to end the form,
/// so that the next key begins with a section.
fn ending_with_a_section(round: &[Bar], length: usize) -> Vec<Bar> {
    let skipped = (round.len() - length % round.len()) % round.len();
    let bars = round.iter().copied().cycle();
    bars.skip(skipped).take(length + 1).collect()
}

fn next_key(key: Key, traits: &Traits, dice: &mut Dice) -> Key {
    // A mix goes to any key, a song mostly up by a step, and every composer to the keys next door.
    let neighbouring = if traits.electronic { 1.0 } else { 2.5 };
    match dice.weighted(&[4.5, neighbouring, 1.2, 1.0, 1.0]) {
        0 => key.transpose(dice.pick(&[1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 6, 8, 9, 10, 11])),
        1 => key.transpose(dice.pick(&[5, 7, 7])),
        2 => key.relative(),
        3 => key.parallel(),
        _ => key.parallel().transpose(dice.below(12) as i32),
    }
}

/// Rewrites the end of `bars`, which are in the key `old`, as a pivot chord and the dominant of `new`.
fn lead_into(bars: &mut [Bar], old: Key, new: Key, dice: &mut Dice) {
    let interval = new.tonic.index() as i32 - old.tonic.index() as i32;
    let in_new_key = |symbol: &str| {
        let chord = Chord::parse(symbol).expect("a test leads into every key");
        chord.transposed(interval)
    };
    let dominant = in_new_key(dice.pick(&["V", "V7", "V7", "V7/3", "Vs7"]));
    let before_dominant: &[&str] = match new.mode {
        Mode::Major => &["ii", "IV", "vi", "iii", "I/3"],
        Mode::Minor => &["iv", "iio/3", "bVI", "bIII", "i/3"],
    };
    let old_scale = plain_scale(old.mode);
    let pivots: Vec<Chord> = before_dominant
        .iter()
        .map(|symbol| in_new_key(symbol))
        .filter(|chord| chord.tones.iter().all(|tone| old_scale.has(tone)))
        .collect();
    // Distant keys share no chord, and then the dominant comes alone.
    let pivot = (!pivots.is_empty()).then(|| dice.pick(&pivots));

    let scale = Degrees::of(plain_scale(new.mode).iter().map(|degree| degree + interval));
    match (bars, pivot) {
        ([.., before, last], Some(pivot)) if dice.chance(0.5) => {
            before.chords = [pivot; 2];
            last.chords = [dominant; 2];
            last.scale = scale;
        }
        ([.., last], pivot) => {
            let alone = dice.pick(&[last.chords[0], dominant]);
            last.chords = [pivot.unwrap_or(alone), dominant];
            last.scale = scale;
        }
        ([], _) => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Style;

    #[test]
    fn a_prepared_change_ends_a_section_on_the_new_dominant() {
        let mut dice = Dice::new(1);
        let round = form(Mode::Major, Style::Pop.traits(), &mut dice);
        for (length, new) in (2..).zip(Key::ALL) {
            let mut bars = ending_with_a_section(&round, length);
            assert_eq!(bars[length].position, 0);
            lead_into(&mut bars[..length], Key::ALL[0], new, &mut dice);
            let fifth_of_new = (new.tonic.index() as i32 + 7) % 12;
            assert_eq!(bars[length - 1].chords[1].root, fifth_of_new);
        }
    }

    #[test]
    fn the_way_from_c_to_g_is_through_a_chord_of_both() {
        let mut dice = Dice::new(2);
        let round = form(Mode::Major, Style::Pop.traits(), &mut dice);
        let both = Degrees::of([0, 2, 4, 7, 9, 11]);
        for _ in 0..20 {
            let mut bars = round[..2].to_vec();
            lead_into(&mut bars, Key::ALL[0], Key::ALL[7], &mut dice);
            let mut backwards = bars.iter().flat_map(|bar| bar.chords).rev();
            let pivot = backwards.find(|chord| chord.root != 2).unwrap();
            assert!(pivot.tones.iter().all(|tone| both.has(tone)), "{pivot:?}");
        }
    }
}
