//! Scores against mir_eval, and statistics against their closed forms.

use approx::assert_abs_diff_eq;
use tonica_mirex::{Confusion, Error, Fifths, Pair, Relation, Scorer};

/// Answers for pieces in C major, each repeated that many times.
fn answers(estimates: &[(&str, usize)]) -> Vec<Pair> {
    let pair = |estimate: &str| Pair {
        reference: "C".parse().ok(),
        estimate: estimate.parse().ok(),
    };
    estimates
        .iter()
        .flat_map(|&(estimate, times)| vec![pair(estimate); times])
        .collect()
}

#[test]
fn every_pair_agrees_with_mir_eval() {
    let frozen: Vec<Vec<f64>> = include_str!("mir_eval_scores.txt")
        .lines()
        .skip(1)
        .map(|line| {
            line.split(' ')
                .map(|score| score.parse().unwrap())
                .collect()
        })
        .collect();
    for (row, reference) in Confusion::classes().enumerate() {
        for (column, estimate) in Confusion::classes().enumerate() {
            let pair = Pair {
                reference,
                estimate,
            };
            assert_eq!(pair.score(Fifths::Above), frozen[row][column], "{pair:?}");
            // mir_eval has one rule. A fifth below is its fifth above with the two keys swapped.
            assert_eq!(
                pair.score(Fifths::Both),
                frozen[row][column].max(frozen[column][row]),
                "{pair:?}"
            );
        }
    }
}

#[test]
fn a_summary_counts_each_kind_of_error() {
    let pairs = answers(&[
        ("C", 1),
        ("G", 2),
        ("F", 3),
        ("Am", 4),
        ("Cm", 5),
        ("D", 6),
        ("none", 7),
    ]);
    let summary = Scorer::default().summarize(&pairs).unwrap();
    assert_eq!(
        Relation::ALL.map(|kind| summary.confusion.count_of(kind)),
        [1, 2, 3, 4, 5, 6, 7]
    );
    assert_abs_diff_eq!(summary.score, 5.7 / 28.0, epsilon = 1e-12);
    assert_eq!(summary.accuracy, 1.0 / 28.0);
    assert_eq!(
        [7, 24].map(|column| summary.confusion.rows()[0][column]),
        [2, 7]
    );
    assert_eq!(Scorer::default().summarize(&[]), Err(Error::Empty));
}

#[test]
fn the_interval_is_the_binomial_one_in_any_order() {
    let summary = Scorer::default()
        .summarize(&answers(&[("C", 200), ("D", 200)]))
        .unwrap();
    // 1.96 standard errors of sqrt(0.25 / 400).
    assert_abs_diff_eq!(summary.interval.low, 0.5 - 0.049, epsilon = 0.004);
    assert_abs_diff_eq!(summary.interval.high, 0.5 + 0.049, epsilon = 0.004);
    assert_eq!(
        Scorer::default().summarize(&answers(&[("D", 200), ("C", 200)])),
        Ok(summary)
    );
}

#[test]
fn a_breakdown_scores_each_name_apart() {
    let named = ["a", "b", "a"]
        .into_iter()
        .zip(answers(&[("C", 2), ("G", 1)]));
    let groups = Scorer::default().breakdown(named);
    assert_eq!(
        [
            (groups["a"].count, groups["a"].score),
            (groups["b"].count, groups["b"].score)
        ],
        [(2, 0.75), (1, 1.0)]
    );
}

#[test]
fn a_comparison_agrees_with_the_exact_sign_test() {
    let first = answers(&[("C", 8), ("D", 2), ("C", 10)]);
    let second = answers(&[("D", 8), ("C", 2), ("C", 10)]);
    let comparison = Scorer::default().compare(&first, &second).unwrap();
    assert_eq!(
        (comparison.difference, comparison.better, comparison.worse),
        (0.3, 8, 2)
    );
    assert_abs_diff_eq!(comparison.p_value, 112.0 / 1024.0, epsilon = 0.01);

    let same = Scorer::default().compare(&first, &first).unwrap();
    assert_eq!(
        (same.interval.low, same.interval.high, same.p_value),
        (0.0, 0.0, 1.0)
    );
}

#[test]
fn a_comparison_needs_the_same_pieces() {
    let first = answers(&[("C", 1)]);
    assert_eq!(
        Scorer::default().compare(&first, &[]),
        Err(Error::UnequalCounts {
            first: 1,
            second: 0
        })
    );
    let other = [Pair {
        reference: None,
        estimate: None,
    }];
    assert_eq!(
        Scorer::default().compare(&first, &other),
        Err(Error::UnequalReferences(0))
    );
}
