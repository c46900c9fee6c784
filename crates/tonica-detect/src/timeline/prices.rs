//! What a change of key costs.

use tonica_infer::Architecture;
use tonica_key::Key;

use crate::{checked_model::CheckedModel, step::Step};

/// The log-odds of a change at which it costs its plain price. A model that does not tell them pays that.
const PLAIN_LOG_ODDS: f32 = -4.0;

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

    /// The prices that give this level. `examples/fit_prices.rs` fitted them to the default model.
    pub const fn prices(self) -> ChangePrices {
        match self {
            Self::Normal => ChangePrices {
                by_move: [76.8, 44.8, 64.0, 64.0, 128.0, 64.0, 76.8, 64.0],
                per_log_odds: 5.6,
            },
            Self::Fine => ChangePrices {
                by_move: [11.2, 8.0, 16.0, 8.0, 22.4, 32.0, 13.6, 16.0],
                per_log_odds: 2.0,
            },
        }
    }

    /// The prices for one model. One that gives no odds of a change has nothing but the price to hold it back
    /// from the neighbouring keys, so those cost it more.
    pub(crate) fn prices_for(self, model: &CheckedModel) -> ChangePrices {
        let architecture = model.network.as_ref().map(|it| &it.spec().architecture);
        let tells_changes =
            matches!(architecture, Some(Architecture::Equivariant(config)) if config.tells_changes);
        match self {
            Self::Normal if !tells_changes => ChangePrices {
                by_move: [45.0, 55.0, 90.0, 55.0, 200.0, 80.0, 120.0, 80.0],
                ..self.prices()
            },
            _ => self.prices(),
        }
    }
}

/// What a change of key costs, in log-probability times seconds. The new key has to fit the music that much
/// better than the old.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ChangePrices {
    /// The plain price of each of the [`MOVES`](Self::MOVES). They differ because a piece that stays in its
    /// key leans towards some other keys for whole phrases, and hardly ever towards the rest.
    pub by_move: [f32; 8],
    /// How much the price falls as the model's [log-odds of that change](Step::changes) rise by 1.
    pub per_log_odds: f32,
}

impl ChangePrices {
    /// The kinds of move from one key to another.
    pub const MOVES: [&str; 8] = [
        "a semitone",
        "a tone",
        "a fifth",
        "another interval",
        "the relative key",
        "the parallel key",
        "the other mode, within two sharps or flats",
        "the other mode, further away",
    ];

    /// Every price times `factor`.
    pub(crate) fn scaled(self, factor: f32) -> Self {
        Self {
            by_move: self.by_move.map(|price| factor * price),
            per_log_odds: factor * self.per_log_odds,
        }
    }

    /// The plain price of going from one key to another.
    pub(super) fn plain(&self, from: Key, to: Key) -> f32 {
        let apart = |a: usize, b: usize| a.abs_diff(b).min(12 - a.abs_diff(b));
        let semitones = apart(from.tonic.index(), to.tonic.index());
        let fifths = apart(from.fifths_from_c(), to.fifths_from_c());
        let same_mode = from.mode == to.mode;
        let kind = match (same_mode, semitones, fifths) {
            (true, 1, _) => 0,
            (true, 2, _) => 1,
            (true, 5, _) => 2,
            (true, ..) => 3,
            (false, _, 0) => 4,
            (false, 0, _) => 5,
            (false, _, 1 | 2) => 6,
            (false, ..) => 7,
        };
        self.by_move[kind]
    }

    /// What is taken off the plain price of a change to each key at this step. It is negative where the model
    /// hears no sign of one.
    pub(super) fn discounts(&self, step: &Step, is_past_gap: bool) -> [f32; Key::COUNT] {
        // The model cannot hear across a gap, after which another piece is as likely as not.
        let log_odds = if is_past_gap {
            [0.0; 12]
        } else {
            step.changes.unwrap_or([PLAIN_LOG_ODDS; 12])
        };
        Key::ALL.map(|key| self.per_log_odds * (log_odds[key.tonic.index()] - PLAIN_LOG_ODDS))
    }
}
