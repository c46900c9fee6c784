//! Tells whether a model uses the order of time, by scoring it on frames that are out of order:
//! `cargo run --release --features data --example time_order -- labels.csv om1 om2`

use std::{env, error::Error};

use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use tonica::{
    Key,
    audio::read_mono,
    data::Dataset,
    dsp::{
        TransformStream, estimate_tuning,
        ndarray::{Array2, Axis},
    },
    key::scores::best,
    mirex::{Pair, Scorer},
    models::Model,
};

const WINDOW_FRAMES: usize = 120;

type Reorder = fn(&mut Vec<usize>, &mut ChaCha8Rng);

/// Shuffling single frames also breaks up the notes that the convolutions see. Blocks of 2 s mostly do not.
const ORDERS: [(&str, Reorder); 4] = [
    ("in order", |_, _| ()),
    ("reversed", |frames, _| frames.reverse()),
    ("blocks of 2 s shuffled", |frames, rng| {
        *frames = shuffled_blocks(frames, 10, rng)
    }),
    ("frames shuffled", |frames, rng| frames.shuffle(rng)),
];

fn shuffled_blocks(frames: &[usize], length: usize, rng: &mut ChaCha8Rng) -> Vec<usize> {
    let mut blocks: Vec<_> = frames.chunks(length).collect();
    blocks.shuffle(rng);
    blocks.concat()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let dataset = Dataset::open(arguments.next().ok_or("give a dataset, then models")?)?;
    for name in arguments {
        let model = Model::open(&name)?;
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut pairs = ORDERS.map(|_| Vec::new());
        for example in &dataset.examples {
            let audio = read_mono(&example.path)?;
            let mut values = Vec::new();
            let mut transform = TransformStream::new(model.spec().front_end.transform);
            transform.push(&audio.samples, audio.sample_rate, |_, frame| {
                values.extend_from_slice(frame)
            })?;
            transform.finish(|_, frame| values.extend_from_slice(frame));
            let bins = model.axis().bins();
            let frames = Array2::from_shape_vec((values.len() / bins, bins), values)?;
            let cents = estimate_tuning(frames.view(), model.axis()).unwrap_or(0.0);

            for ((_, reorder), pairs) in ORDERS.iter().zip(&mut pairs) {
                let mut sums = [0.0; Key::COUNT];
                for window in frames.axis_chunks_iter(Axis(0), WINDOW_FRAMES) {
                    let mut order = (0..window.nrows()).collect();
                    reorder(&mut order, &mut rng);
                    let scores = model
                        .predict(window.select(Axis(0), &order).view(), cents)?
                        .keys;
                    sums.iter_mut()
                        .zip(scores)
                        .for_each(|(sum, score)| *sum += score * order.len() as f32);
                }
                pairs.push(Pair {
                    reference: example.key,
                    estimate: Some(best(&sums)),
                });
            }
        }
        for ((order, _), reordered) in ORDERS.iter().zip(&pairs) {
            let score = Scorer::default().score(reordered)?;
            let change = Scorer::default().compare(reordered, &pairs[0])?;
            let [score, low, high] =
                [score, change.interval.low, change.interval.high].map(|share| 100.0 * share);
            println!("{name}, {order}: {score:.1} (change from {low:+.1} to {high:+.1})");
        }
    }
    Ok(())
}
