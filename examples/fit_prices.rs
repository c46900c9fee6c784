//! Fits the prices of a change of key to the default model, on datasets with timelines.
//!
//! ```sh
//! cargo run --release --features data --example fit_prices normal pop/labels.csv songs/labels.csv
//! ```
//!
//! A file without a timeline counts as staying in its key. Rows of the test split are left out.

use std::{env, error::Error};

use rayon::prelude::*;
use tonica::{
    Detail, Detector, Segment,
    data::{Dataset, Split},
    detect::{ChangePrices, Step},
    mirex::{Fifths, TimelineScore},
};

/// Each round tries these factors on one price after another.
const FACTORS: [f32; 6] = [0.5, 0.7, 0.85, 1.2, 1.4, 2.0];
const ROUNDS: usize = 3;
/// A smaller gain is one change more or less, which says nothing about other music.
const LEAST_GAIN: f64 = 0.002;

struct Piece {
    steps: Vec<Step>,
    reference: Vec<Segment>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let name = arguments.next().unwrap_or_default();
    let detail = Detail::ALL.iter().find(|detail| detail.name() == name);
    let detail = *detail.ok_or("usage: fit_prices normal|fine DATASET...")?;
    let mut pieces = Vec::new();
    for path in arguments {
        pieces.extend(listen(Dataset::open(path)?)?);
    }

    let merit = |prices: &ChangePrices| merit(detail, &score(&pieces, prices));
    let even = [2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0].map(|price| {
        let mut prices = detail.prices();
        prices.by_move.fill(price);
        prices.per_log_odds = price / 8.0;
        prices
    });
    let mut prices = best(even, merit).0;
    for _ in 0..ROUNDS {
        for number in 0..=ChangePrices::MOVES.len() {
            let (trial, trial_merit) =
                best(FACTORS.map(|factor| scaled(prices, number, factor)), merit);
            if trial_merit > merit(&prices) + LEAST_GAIN {
                prices = trial;
            }
        }
    }
    println!("{prices:.1?}\n{:?}", score(&pieces, &prices));
    Ok(())
}

fn listen(dataset: Dataset) -> Result<Vec<Piece>, tonica::Error> {
    let detector = Detector::new()?.keeping_steps();
    let examples = dataset.examples.par_iter();
    let keyed = examples.filter(|example| example.split != Some(Split::Test));
    keyed
        .filter_map(|example| Some((&example.path, example.key?)))
        .map(|(path, key)| {
            let estimate = detector.detect_file(path)?;
            let timeline = dataset.timelines.iter().find(|it| it.path == *path);
            let throughout = Segment {
                start: 0.0,
                end: estimate.duration,
                key,
            };
            Ok(Piece {
                steps: estimate.steps,
                reference: timeline.map_or(vec![throughout], |it| it.segments.clone()),
            })
        })
        .collect()
}

fn score(pieces: &[Piece], prices: &ChangePrices) -> TimelineScore {
    let score = |piece: &Piece| {
        TimelineScore::new(
            &piece.reference,
            &prices.segments(&piece.steps),
            Fifths::Both,
        )
    };
    let scores: Vec<_> = pieces.par_iter().map(score).collect();
    scores.into_iter().sum()
}

/// A listener minds a false change in a steady song. An analyst expects passing keys, and wants each one right.
fn merit(detail: Detail, score: &TimelineScore) -> f64 {
    let changes = score.f_measure().unwrap_or(0.0);
    let keys = score.time_weighted().unwrap_or(0.0);
    match detail {
        Detail::Normal => changes + keys + score.left_whole().unwrap_or(0.0),
        _ => changes + 4.0 * keys,
    }
}

/// The prices with one of their numbers times `factor`. The last number is `per_log_odds`.
fn scaled(mut prices: ChangePrices, number: usize, factor: f32) -> ChangePrices {
    *prices
        .by_move
        .get_mut(number)
        .unwrap_or(&mut prices.per_log_odds) *= factor;
    prices
}

fn best<const N: usize>(
    trials: [ChangePrices; N],
    merit: impl Fn(&ChangePrices) -> f64,
) -> (ChangePrices, f64) {
    let rated = trials.map(|prices| (prices, merit(&prices)));
    let better = |a: (ChangePrices, f64), b: (ChangePrices, f64)| if b.1 > a.1 { b } else { a };
    rated.into_iter().fold(rated[0], better)
}
