//! Splits that keep a piece and its copies on the same side.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Dataset, Error, Example, Split, cell, fingerprint};

/// The share of the pieces that Owers and McLeod (2018) test on.
pub const PAPER_TEST_SHARE: f64 = 0.25;

impl Dataset {
    /// Gives every example a split. Of the pieces that have none, `test_share` are drawn for testing, and
    /// then `validation_share` as [`assign_splits`] draws them.
    ///
    /// # Errors
    /// If an audio file cannot be read, which is needed to know its copies, or nothing is left to test on.
    pub fn draw_splits(
        &mut self,
        test_share: f64,
        validation_share: f64,
        seed: u64,
    ) -> Result<(), Error> {
        let fingerprints = self
            .examples
            .iter()
            .map(|example| fingerprint(&example.path))
            .collect::<Result<Vec<_>, _>>()?;
        let draw = |examples: &[Example], share| {
            let with_audio: Vec<_> = examples.iter().zip(fingerprints.iter().copied()).collect();
            assign_splits(&with_audio, share, seed)
        };

        // With every named piece set aside, the first draw is among the others alone.
        let mut examples = self.examples.clone();
        for example in &mut examples {
            example.split = example.split.and(Some(Split::Test));
        }
        let first_draw = draw(&examples, test_share);
        for ((example, original), drawn) in examples.iter_mut().zip(&self.examples).zip(first_draw)
        {
            example.split = match drawn {
                Split::Validation => Some(Split::Test),
                Split::Train | Split::Test => original.split,
            };
        }

        let splits = draw(&examples, validation_share);
        if !splits.contains(&Split::Test) {
            return Err(Error::NothingToTest);
        }
        for (example, split) in self.examples.iter_mut().zip(splits) {
            example.split = Some(split);
        }
        Ok(())
    }
}

/// The split of each example, given with a [fingerprint](crate::Clip::fingerprint) of its audio.
///
/// Examples that share a `group` or a fingerprint are one piece, and get one split. Where their sheets
/// name splits, the piece takes the most guarded of them, so that no copy of a test piece is trained on.
/// Of the other pieces, `validation_share` (and at least one of two or more) are drawn for validation.
/// If the sheets leave none to draw from and name none for validation, the training pieces are drawn from.
/// The draw depends on the seed and the audio, not on the order of the examples.
pub fn assign_splits(
    examples: &[(&Example, u128)],
    validation_share: f64,
    seed: u64,
) -> Vec<Split> {
    let pieces = pieces(examples);
    let mut splits: HashMap<usize, Split> = HashMap::new();
    let mut lots: HashMap<usize, u64> = HashMap::new();
    for ((example, fingerprint), &piece) in examples.iter().zip(&pieces) {
        if let Some(split) = example.split {
            splits
                .entry(piece)
                .and_modify(|so_far| *so_far = split.max(*so_far))
                .or_insert(split);
        }
        let lot = lots.entry(piece).or_default();
        *lot = lot.wrapping_add(xxh3_64_with_seed(&fingerprint.to_le_bytes(), seed));
    }

    if splits.len() == lots.len() && !splits.values().any(|&split| split == Split::Validation) {
        splits.retain(|_, split| *split != Split::Train);
    }
    let mut open: Vec<(u64, usize)> = lots
        .into_iter()
        .filter(|(piece, _)| !splits.contains_key(piece))
        .map(|(piece, lot)| (lot, piece))
        .collect();
    open.sort_unstable();
    let held_out =
        ((open.len() as f64 * validation_share).ceil() as usize).min(open.len().saturating_sub(1));
    splits.extend(
        open[..held_out]
            .iter()
            .map(|&(_, piece)| (piece, Split::Validation)),
    );
    pieces
        .iter()
        .map(|piece| splits.get(piece).copied().unwrap_or(Split::Train))
        .collect()
}

/// For each example, the first example of its piece (union-find).
fn pieces(examples: &[(&Example, u128)]) -> Vec<usize> {
    fn root(parents: &mut [usize], mut index: usize) -> usize {
        while parents[index] != index {
            parents[index] = parents[parents[index]];
            index = parents[index];
        }
        index
    }

    let mut parents: Vec<usize> = (0..examples.len()).collect();
    let mut by_audio = HashMap::new();
    let mut by_group = HashMap::new();
    for (index, (example, fingerprint)) in examples.iter().enumerate() {
        let same_audio = *by_audio.entry(fingerprint).or_insert(index);
        let same_group = example
            .group
            .as_deref()
            .map(cell::comparable_name)
            .map_or(index, |group| *by_group.entry(group).or_insert(index));
        for other in [same_audio, same_group] {
            let (a, b) = (root(&mut parents, index), root(&mut parents, other));
            parents[a.max(b)] = a.min(b);
        }
    }
    (0..examples.len())
        .map(|index| root(&mut parents, index))
        .collect()
}
