use std::ops::Index;

use tonica_key::{Key, Mode};

/// The number of pieces in each key. Collect it from keys, with `None` for keyless material.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct KeyCounts {
    keys: [usize; Key::COUNT],
    keyless: usize,
}

impl KeyCounts {
    /// The pieces that have a key.
    pub fn total(&self) -> usize {
        self.keys.iter().sum()
    }

    /// The pieces in one mode.
    pub fn of_mode(&self, mode: Mode) -> usize {
        Key::ALL
            .into_iter()
            .filter(|key| key.mode == mode)
            .map(|key| self[key])
            .sum()
    }

    /// The count of the most common key.
    pub fn largest(&self) -> usize {
        self.keys.into_iter().max().unwrap_or(0)
    }

    /// The pieces that are labelled as having no key.
    pub fn keyless(&self) -> usize {
        self.keyless
    }
}

impl Index<Key> for KeyCounts {
    type Output = usize;

    fn index(&self, key: Key) -> &usize {
        &self.keys[key.index()]
    }
}

impl FromIterator<Option<Key>> for KeyCounts {
    fn from_iter<I: IntoIterator<Item = Option<Key>>>(keys: I) -> Self {
        let mut counts = Self::default();
        for key in keys {
            *key.map_or(&mut counts.keyless, |key| &mut counts.keys[key.index()]) += 1;
        }
        counts
    }
}
