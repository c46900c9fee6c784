use tonica_key::Key;

use crate::{Pair, Relation};

const CLASSES: usize = Key::COUNT + 1;

/// How often each reference got each estimate. Collect it from [`Pair`]s.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Confusion {
    counts: Box<[[usize; CLASSES]; CLASSES]>,
}

impl Confusion {
    /// What the rows and columns stand for, in order: [`Key::ALL`], then no key.
    pub fn classes() -> impl Iterator<Item = Option<Key>> {
        Key::ALL.into_iter().map(Some).chain([None])
    }

    /// The counts, 25 x 25, as `[reference][estimate]`.
    pub fn rows(&self) -> &[[usize; CLASSES]; CLASSES] {
        &self.counts
    }

    /// How often this pair occurred.
    pub fn count(&self, pair: Pair) -> usize {
        self.counts[class(pair.reference)][class(pair.estimate)]
    }

    /// How many pairs stand in this relation.
    pub fn count_of(&self, relation: Relation) -> usize {
        Self::classes()
            .flat_map(|reference| {
                Self::classes().map(move |estimate| Pair {
                    reference,
                    estimate,
                })
            })
            .filter(|pair| pair.relation() == relation)
            .map(|pair| self.count(pair))
            .sum()
    }
}

impl FromIterator<Pair> for Confusion {
    fn from_iter<I: IntoIterator<Item = Pair>>(pairs: I) -> Self {
        let mut confusion = Self::default();
        for pair in pairs {
            confusion.counts[class(pair.reference)][class(pair.estimate)] += 1;
        }
        confusion
    }
}

fn class(key: Option<Key>) -> usize {
    key.map_or(Key::COUNT, Key::index)
}
