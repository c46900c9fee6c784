//! What a change of key costs.

use std::sync::LazyLock;

use tonica_key::Key;

use crate::mean::KeyScores;

/// How closely a timeline follows the key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Detail {
    /// What a listener calls a change of key.
    #[default]
    Normal,
    /// The local keys of a harmonic analysis, which may last only a phrase.
    Fine,
}

impl Detail {
    /// Every level.
    pub const ALL: &[Self] = &[Self::Normal, Self::Fine];

    /// `normal` or `fine`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Fine => "fine",
        }
    }

    pub(super) fn prices(self) -> &'static Prices {
        &PRICES
    }
}
pub(super) type Prices = [KeyScores; Key::COUNT];
/// The price of a change, in log-probability times seconds. A piece that stays in its key leans towards the
/// neighbouring keys for whole phrases, but hardly ever towards the others.
fn price(from: Key, to: Key) -> f32 {
    let apart = |a: usize, b: usize| a.abs_diff(b).min(12 - a.abs_diff(b));
    let semitones = apart(from.tonic.index(), to.tonic.index());
    let fifths = apart(from.fifths_from_c(), to.fifths_from_c());
    let same_mode = from.mode == to.mode;
    match (same_mode, semitones, fifths) {
        (true, 0, _) => 0.0,
        (true, 1, _) => 45.0,
        (true, _, 1) => 90.0,
        (true, ..) => 55.0,
        (false, _, 0) => 200.0,
        (false, _, 1 | 2) => 120.0,
        (false, ..) => 80.0,
    }
}

static PRICES: LazyLock<Prices> =
    LazyLock::new(|| Key::ALL.map(|from| Key::ALL.map(|to| price(from, to))));
