//! The sequence of keys that fits the steps best, when every change of key has a price.

use std::sync::LazyLock;

use tonica_key::{Key, scores::best};

use crate::{Step, scorer::KeyScores};

/// The price of a change, in log-probability times seconds. A piece that stays in its key leans towards the
/// neighbouring keys for whole phrases, but hardly ever towards the others.
fn price(from: Key, to: Key) -> f32 {
    let apart = |a: usize, b: usize| a.abs_diff(b).min(12 - a.abs_diff(b));
    let semitones = apart(from.tonic.index(), to.tonic.index());
    match (
        from.mode == to.mode,
        semitones,
        apart(from.fifths_from_c(), to.fifths_from_c()),
    ) {
        (true, 0, _) => 0.0,
        (true, 1, _) => 45.0,
        (true, _, 1) => 90.0,
        (true, ..) => 55.0,
        (false, _, 0) => 200.0,
        (false, _, 1 | 2) => 120.0,
        (false, ..) => 80.0,
    }
}

/// As `[from][to]`.
static PRICES: LazyLock<[KeyScores; Key::COUNT]> =
    LazyLock::new(|| Key::ALL.map(|from| Key::ALL.map(|to| price(from, to))));

/// The key of each step. `before` is the key that the first step follows, if any.
pub(crate) fn decode(steps: &[Step], before: Option<Key>) -> Vec<Key> {
    let prices = &*PRICES;
    let mut totals = before.map_or([0.0; Key::COUNT], |key| {
        prices[key.index()].map(|price| -price)
    });
    let mut origins = Vec::with_capacity(steps.len());
    for step in steps {
        let (mut next, mut origin) = (totals, Key::ALL.map(|key| key.index() as u32));
        for (from, (total, prices)) in (0..).zip(totals.iter().zip(prices)) {
            for ((next, origin), price) in next.iter_mut().zip(&mut origin).zip(prices) {
                (*next, *origin) = if total - price > *next {
                    (total - price, from)
                } else {
                    (*next, *origin)
                };
            }
        }
        // Totals are kept near zero, where they are precise.
        let (lead, top) = (
            next[best(&next).index()],
            step.scores[best(&step.scores).index()],
        );
        let evidence = step
            .scores
            .map(|score| (score - top) * step.weight() as f32);
        totals = std::array::from_fn(|key| next[key] - lead + evidence[key]);
        origins.push(origin.map(|index| index as u8));
    }

    let mut key = best(&totals);
    let back = |origin: &[u8; Key::COUNT]| {
        let earlier = Key::ALL[usize::from(origin[key.index()])];
        std::mem::replace(&mut key, earlier)
    };
    let mut keys: Vec<Key> = origins.iter().rev().map(back).collect();
    keys.reverse();
    keys
}
