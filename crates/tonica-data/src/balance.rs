//! Which transposed copies to add to a training set: section 3.1 of Owers and McLeod (2018).

use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use tonica_key::Key;

use crate::{Example, KeyCounts, Split, assign_splits};

/// Nearest first, and upwards before downwards.
const SHIFTS: [i32; 11] = [1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6];

/// How a training set is filled out with transposed copies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Balancing {
    /// No copies.
    #[default]
    None,
    /// Each piece on the 11 other tonics. The share of each mode stays as it was.
    EveryShift,
    /// Each key up to the count of the most common one, from the nearest keys of the same mode.
    Balanced,
}

impl Balancing {
    /// Every strategy.
    pub const ALL: [Self; 3] = [Self::None, Self::EveryShift, Self::Balanced];

    /// Its name in recipes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::EveryShift => "every-shift",
            Self::Balanced => "balanced",
        }
    }
}

/// One transposed copy to be made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ShiftedCopy {
    /// The index of the original among the plan's pieces.
    pub source: usize,
    /// The transposition upwards, from -5 to 6.
    pub semitones: i32,
    /// The key of the copy.
    pub key: Key,
}

/// The copies that a [`Balancing`] calls for. Making a plan touches no audio.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct BalancePlan {
    /// By key, and within a key nearest shifts first.
    pub copies: Vec<ShiftedCopy>,
    /// The training pieces alone.
    pub before: KeyCounts,
    /// The training pieces and their copies.
    pub after: KeyCounts,
    /// The keys that [`Balancing::Balanced`] ran out of donors for, each with the number that it lacks.
    pub shortfall: Vec<(Key, usize)>,
}

impl BalancePlan {
    /// The plan for examples whose audio need not be there. Those of the validation and test splits, and
    /// the rest of their groups, are neither counted nor copied.
    pub fn for_examples(balancing: Balancing, examples: &[Example], seed: u64) -> Self {
        // Without the audio, each example stands for different audio.
        let with_audio: Vec<_> = examples.iter().zip(0..).collect();
        let splits = assign_splits(&with_audio, 0.0, seed);
        let keys = examples.iter().map(|example| example.key);
        Self::new(balancing, &keys.zip(splits).collect::<Vec<_>>(), seed)
    }

    /// Plans copies of the pieces of the training split. The seed chooses among the donors of one key.
    pub fn new(balancing: Balancing, pieces: &[(Option<Key>, Split)], seed: u64) -> Self {
        let training = || {
            pieces
                .iter()
                .enumerate()
                .filter(|(_, (_, split))| *split == Split::Train)
        };
        let originals = || training().map(|(_, (key, _))| *key);
        let before: KeyCounts = originals().collect();
        let mut donors = Key::ALL.map(|key| {
            training()
                .filter(|(_, piece)| piece.0 == Some(key))
                .map(|(index, _)| index)
                .collect::<Vec<_>>()
        });

        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (mut copies, mut shortfall) = (Vec::new(), Vec::new());
        for key in Key::ALL {
            let mut wanted = match balancing {
                Balancing::None => 0,
                Balancing::EveryShift => usize::MAX,
                Balancing::Balanced => before.largest() - before[key],
            };
            for semitones in SHIFTS {
                let (chosen, _) =
                    donors[key.transpose(-semitones).index()].partial_shuffle(&mut rng, wanted);
                wanted -= chosen.len();
                copies.extend(chosen.iter().map(|&source| ShiftedCopy {
                    source,
                    semitones,
                    key,
                }));
            }
            if balancing == Balancing::Balanced && wanted > 0 {
                shortfall.push((key, wanted));
            }
        }
        let after = originals()
            .chain(copies.iter().map(|copy| Some(copy.key)))
            .collect();
        Self {
            copies,
            before,
            after,
            shortfall,
        }
    }
}
