//! The sequence of keys that fits the steps best, when every change of key has a price.

use tonica_key::{Key, scores::best};

use super::prices::ChangePrices;
use crate::{
    mean::KeyScores,
    section::{GAP_SECONDS, Run},
    step::Step,
    verdict::{Calibration, TONAL, weight},
};

/// The working memory of the search.
#[derive(Debug)]
pub(super) struct Viterbi {
    /// For each step and each key at it, the best key of the step before.
    origins: Vec<[u8; Key::COUNT]>,
}

impl Viterbi {
    pub fn with_capacity(steps: usize) -> Self {
        Self {
            origins: Vec::with_capacity(steps),
        }
    }

    /// Appends the key of each step to `path`. `before` is the music that the first step follows, if any.
    pub fn decode(
        &mut self,
        steps: &[Step],
        before: Option<Run>,
        prices: &ChangePrices,
        calibration: &Calibration,
        path: &mut Vec<Key>,
    ) {
        let plain = Key::ALL.map(|from| Key::ALL.map(|to| prices.plain(from, to)));
        let may_come_first = |key| before.is_none_or(|before| before.key == key);
        let mut totals = Key::ALL.map(|key| if may_come_first(key) { 0.0 } else { f32::MIN });
        self.origins.clear();
        let mut music_end = before.map_or(f64::INFINITY, |run| run.end);
        for step in steps {
            let discounts = prices.discounts(step, step.start - music_end >= GAP_SECONDS);
            if step.tonal >= TONAL {
                music_end = step.end();
            }
            let (arrivals, origins) = best_arrivals(&totals, &plain, &discounts);
            self.origins.push(origins);
            // Totals are kept near zero, where they are precise.
            let scores = calibration.log_probabilities(&step.scores);
            let best_arrival = arrivals[best(&arrivals).index()];
            let best_score = scores[best(&scores).index()];
            let weight = weight(step) as f32;
            totals = std::array::from_fn(|key| {
                arrivals[key] - best_arrival + (scores[key] - best_score) * weight
            });
        }

        let start = path.len();
        let mut key = best(&totals);
        for origins in self.origins.iter().rev() {
            path.push(key);
            key = Key::ALL[usize::from(origins[key.index()])];
        }
        path[start..].reverse();
    }
}

/// For each key, the best total with which it can be reached, and the key that it is then reached from.
fn best_arrivals(
    totals: &KeyScores,
    plain_prices: &[KeyScores; Key::COUNT],
    discounts: &KeyScores,
) -> (KeyScores, [u8; Key::COUNT]) {
    let mut arrivals = *totals;
    // As wide as the totals, so that the loop vectorises.
    let mut origins = Key::ALL.map(|key| key.index() as u32);
    for (from, (&total, prices)) in (0..).zip(totals.iter().zip(plain_prices)) {
        for to in 0..Key::COUNT {
            // However sure the model is, a change never pays.
            let arrival = total - (prices[to] - discounts[to]).max(0.0);
            let is_better = arrival > arrivals[to];
            arrivals[to] = if is_better { arrival } else { arrivals[to] };
            origins[to] = if is_better { from } else { origins[to] };
        }
    }
    (arrivals, origins.map(|index| index as u8))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::{
        Detail,
        step::{test_path, test_steps},
    };

    fn decode(steps: &[Step], before: Option<Key>) -> Vec<Key> {
        let mut path = Vec::new();
        Viterbi::with_capacity(0).decode(
            steps,
            before.map(|key| Run::new(0.0, key)),
            &Detail::Normal.prices(),
            &Calibration::default(),
            &mut path,
        );
        path
    }

    #[test]
    fn no_path_fits_better_than_the_one_that_is_found() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..10 {
            let mut steps = test_steps(&[(3, "C major", 0.0)]);
            for step in &mut steps {
                step.scores = step.scores.map(|_| rng.random_range(-200.0..0.0));
            }
            let before = Key::ALL[rng.random_range(0..Key::COUNT)];
            let fit = |path: &[Key]| -> f32 {
                let earlier = [before].into_iter().chain(path.iter().copied());
                let moves = earlier.zip(path).zip(&steps);
                let prices = Detail::Normal.prices();
                let price = |from, to| {
                    if from == to {
                        0.0
                    } else {
                        prices.plain(from, to)
                    }
                };
                moves
                    .map(|((from, &to), step)| step.scores[to.index()] - price(from, to))
                    .sum()
            };
            let nth_path = |n: usize| [n % 24, n / 24 % 24, n / 576].map(|index| Key::ALL[index]);
            let best_fit = (0..24 * 576)
                .map(|n| fit(&nth_path(n)))
                .fold(f32::MIN, f32::max);
            assert!((fit(&decode(&steps, Some(before))) - best_fit).abs() < 1e-3);
        }
    }

    #[test]
    fn the_same_evidence_buys_a_semitone_but_not_the_relative_key() {
        let ending_in = |key| decode(&test_steps(&[(60, "C major", 5.0), (20, key, 5.0)]), None);
        assert_eq!(
            ending_in("Db major"),
            test_path(&[(60, "C major"), (20, "Db major")])
        );
        assert_eq!(ending_in("A minor"), test_path(&[(80, "C major")]));
    }

    #[test]
    fn a_change_among_shared_chords_is_put_where_the_model_hears_it() {
        let mut steps = test_steps(&[
            (50, "C major", 4.0),
            (10, "D major", 0.1),
            (50, "D major", 4.0),
        ]);
        for (index, step) in steps.iter_mut().enumerate() {
            let mut log_odds = [-8.0; 12];
            log_odds[2] = if index == 57 { -2.0 } else { -8.0 };
            // A change to another tonic is no sign of this one.
            log_odds[7] = if index == 52 { -1.0 } else { -8.0 };
            step.changes = Some(log_odds);
        }
        assert_eq!(
            decode(&steps, None),
            test_path(&[(57, "C major"), (53, "D major")])
        );
    }

    #[test]
    fn steps_without_a_key_pay_for_no_change() {
        let mut steps = test_steps(&[(30, "C major", 5.0), (200, "Db major", 5.0)]);
        steps[30..].iter_mut().for_each(|step| step.tonal = 0.05);
        assert_eq!(decode(&steps, None), test_path(&[(230, "C major")]));
    }
}
