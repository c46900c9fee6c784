//! Timeline metrics against values worked out by hand.

use tonica_key::Segment;
use tonica_mirex::{Fifths, TimelineScore};

/// Keys, each with the time at which it ends.
fn timeline(keys: &[(&str, f64)]) -> Vec<Segment> {
    let mut start = 0.0;
    let segment = |&(key, end): &(&str, f64)| Segment {
        start: std::mem::replace(&mut start, end),
        end,
        key: key.parse().unwrap(),
    };
    keys.iter().map(segment).collect()
}

fn score(reference: &[(&str, f64)], estimate: &[(&str, f64)]) -> TimelineScore {
    TimelineScore::new(&timeline(reference), &timeline(estimate), Fifths::Both)
}

#[test]
fn each_second_earns_the_credit_of_its_answer() {
    // 40 s right, 2 s of C for D, 18 s right, 20 s a fifth above, 20 s unanswered.
    let score = score(
        &[("C", 40.0), ("D", 100.0)],
        &[("C", 42.0), ("D", 60.0), ("A", 80.0)],
    );
    assert_eq!(score.time_weighted(), Some(0.68));
    assert_eq!(
        (score.precision(), score.recall(), score.f_measure()),
        (Some(0.5), Some(1.0), Some(2.0 / 3.0))
    );
}

#[test]
fn a_change_is_matched_once_and_within_three_seconds() {
    let two = [("C", 10.0), ("D", 14.0), ("E", 30.0)];
    assert_eq!(score(&two, &[("C", 12.0), ("E", 30.0)]).matched_changes, 1);
    // Pairing 14 with its nearest, 12.5, would leave the other two apart.
    assert_eq!(
        score(&two, &[("C", 12.5), ("D", 17.0), ("E", 30.0)]).matched_changes,
        2
    );
    assert_eq!(
        score(&two, &[("C", 6.9), ("D", 17.1), ("E", 30.0)]).matched_changes,
        0
    );
}

#[test]
fn pieces_add_up_and_a_repeated_key_is_no_change() {
    let steady = [("C", 10.0), ("C", 20.0)];
    let whole = score(&steady, &[("G", 20.0)]);
    assert_eq!((whole.f_measure(), whole.left_whole()), (None, Some(1.0)));
    let total: TimelineScore = [whole, score(&steady, &[("C", 10.0), ("D", 20.0)])]
        .into_iter()
        .sum();
    assert_eq!(
        (total.f_measure(), total.left_whole(), total.time_weighted()),
        (Some(0.0), Some(0.5), Some(0.5))
    );
}
