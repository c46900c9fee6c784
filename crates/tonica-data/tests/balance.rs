//! Properties of the plans for transposed copies, on random skewed datasets.

use std::collections::HashSet;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tonica_data::{BalancePlan, Balancing, Split};
use tonica_key::{Key, Mode};

type Piece = (Option<Key>, Split);

fn for_skewed_datasets(mut check: impl FnMut(&[Piece], u64)) {
    for seed in 0..100 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let skew = rng.random_range(1.0..8.0);
        let pieces: Vec<Piece> = (0..rng.random_range(0..300))
            .map(|_| {
                let key = Key::ALL[(24.0 * rng.random::<f64>().powf(skew)) as usize * 7 % 24];
                let split = [Split::Train, Split::Train, Split::Validation, Split::Test]
                    [rng.random_range(0..4)];
                (rng.random_bool(0.95).then_some(key), split)
            })
            .collect();
        check(&pieces, seed);
    }
}

fn training(pieces: &[Piece], wanted: impl Fn(Key) -> bool) -> usize {
    pieces
        .iter()
        .filter(|(key, split)| *split == Split::Train && key.is_some_and(&wanted))
        .count()
}

#[test]
fn counts_are_equal_where_donors_suffice_and_the_rest_is_reported() {
    let (mut whole, mut short) = (0, 0);
    for_skewed_datasets(|pieces, seed| {
        let plan = BalancePlan::new(Balancing::Balanced, pieces, seed);
        let target = Key::ALL
            .map(|key| training(pieces, |other| other == key))
            .into_iter()
            .max()
            .unwrap();
        for key in Key::ALL {
            let reachable = training(pieces, |other| other.mode == key.mode).min(target);
            assert_eq!(plan.after[key], reachable);
            assert_eq!(
                plan.shortfall.contains(&(key, target - reachable)),
                reachable < target
            );
        }
        *(if plan.shortfall.is_empty() {
            &mut whole
        } else {
            &mut short
        }) += 1;
    });
    assert!(whole > 10 && short > 10, "{whole} and {short}");
}

#[test]
fn a_farther_shift_is_used_only_once_the_nearer_ones_are_used_up() {
    for_skewed_datasets(|pieces, seed| {
        let copies = BalancePlan::new(Balancing::Balanced, pieces, seed).copies;
        for key in Key::ALL {
            let mut used_up = true;
            for shift in [1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6] {
                let used = copies
                    .iter()
                    .filter(|copy| (copy.key, copy.semitones) == (key, shift))
                    .count();
                assert!(used_up || used == 0);
                used_up &= used == training(pieces, |donor| donor.transpose(shift) == key);
            }
        }
    });
}

#[test]
fn copies_keep_the_mode_and_are_of_training_pieces_only_and_never_repeat() {
    for_skewed_datasets(|pieces, seed| {
        for balancing in Balancing::ALL {
            let mut seen = HashSet::new();
            for copy in BalancePlan::new(balancing, pieces, seed).copies {
                assert_eq!(
                    pieces[copy.source],
                    (Some(copy.key.transpose(-copy.semitones)), Split::Train)
                );
                assert!(copy.semitones != 0 && seen.insert((copy.source, copy.key)));
            }
        }
    });
}

#[test]
fn every_shift_keeps_the_skew_between_the_modes_and_none_adds_nothing() {
    for_skewed_datasets(|pieces, seed| {
        let plan = BalancePlan::new(Balancing::EveryShift, pieces, seed);
        assert!(
            Key::ALL
                .into_iter()
                .all(|key| plan.after[key] == training(pieces, |it| it.mode == key.mode))
        );
        assert_eq!(
            plan.after.of_mode(Mode::Minor),
            12 * plan.before.of_mode(Mode::Minor)
        );
        assert!(
            BalancePlan::new(Balancing::None, pieces, seed)
                .copies
                .is_empty()
        );
    });
}
