use std::collections::BTreeMap;

use crate::{Confusion, Error, Fifths, Interval, Pair, Relation, resample::Sample};

/// Scores sets of answers. The same pairs and seed give the same result, in any order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Scorer {
    /// Which fifths earn credit. Default: both.
    pub fifths: Fifths,
    /// The seed for resampling. Default: 0.
    pub seed: u64,
}

/// How well one system did on one set of pieces.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The number of pieces.
    pub count: usize,
    /// The mean MIREX score, 0 to 1.
    pub score: f64,
    /// The 95% interval of `score`.
    pub interval: Interval,
    /// The share of answers that are exactly right, 0 to 1.
    pub accuracy: f64,
    /// The counts by pair of keys and by kind of error.
    pub confusion: Confusion,
}

/// How one system did beside another on the same pieces.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The first system's score minus the second's, -1 to 1.
    pub difference: f64,
    /// The 95% interval of `difference`.
    pub interval: Interval,
    /// The two-sided p-value of a paired permutation test.
    pub p_value: f64,
    /// Pieces on which the first system scored higher.
    pub better: usize,
    /// Pieces on which it scored lower.
    pub worse: usize,
}

impl Scorer {
    /// The mean score alone, 0 to 1, without the cost of resampling.
    pub fn score(&self, pairs: &[Pair]) -> Result<f64, Error> {
        Ok(self.scores(pairs)?.mean())
    }

    /// The score with its interval and the errors behind it.
    pub fn summarize(&self, pairs: &[Pair]) -> Result<Summary, Error> {
        let scores = self.scores(pairs)?;
        let confusion: Confusion = pairs.iter().copied().collect();
        Ok(Summary {
            count: pairs.len(),
            score: scores.mean(),
            interval: scores.interval(self.seed),
            accuracy: confusion.count_of(Relation::Correct) as f64 / pairs.len() as f64,
            confusion,
        })
    }

    /// A summary for each name, such as the dataset that a pair came from.
    pub fn breakdown<N: Ord>(
        &self,
        pairs: impl IntoIterator<Item = (N, Pair)>,
    ) -> BTreeMap<N, Summary> {
        let mut groups: BTreeMap<N, Vec<Pair>> = BTreeMap::new();
        for (name, pair) in pairs {
            groups.entry(name).or_default().push(pair);
        }
        groups
            .into_iter()
            .filter_map(|(name, pairs)| Some((name, self.summarize(&pairs).ok()?)))
            .collect()
    }

    /// Compares two systems piece by piece. Both slices hold the same pieces in the same order.
    pub fn compare(&self, first: &[Pair], second: &[Pair]) -> Result<Comparison, Error> {
        if first.len() != second.len() {
            return Err(Error::UnequalCounts {
                first: first.len(),
                second: second.len(),
            });
        }
        let both = || first.iter().zip(second);
        if let Some(position) = both().position(|(a, b)| a.reference != b.reference) {
            return Err(Error::UnequalReferences(position));
        }
        let gains = Sample::new(both().map(|(a, b)| a.score(self.fifths) - b.score(self.fifths)))
            .ok_or(Error::Empty)?;
        Ok(Comparison {
            difference: gains.mean(),
            interval: gains.interval(self.seed),
            p_value: gains.sign_flip_p_value(self.seed),
            better: gains.count_where(|gain| gain > 0.0),
            worse: gains.count_where(|gain| gain < 0.0),
        })
    }

    fn scores(&self, pairs: &[Pair]) -> Result<Sample, Error> {
        Sample::new(pairs.iter().map(|pair| pair.score(self.fifths))).ok_or(Error::Empty)
    }
}
