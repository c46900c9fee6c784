//! What live detection costs beside whole-file detection, and its slowest push: `cargo bench --bench live`

use std::{hint::black_box, time::Instant};

use tonica::{Detector, audio::read_mono, dsp::resample};

const RATE: u32 = 44_100;
const SECONDS: usize = 240;
const BUFFER: usize = 128;
/// Every figure is the least of this many rounds, which leaves out what other programs cost.
const ROUNDS: usize = 15;

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    1e3 * start.elapsed().as_secs_f64()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let piece = read_mono("examples/piece.ogg")?;
    let piece = resample(&piece.samples, piece.sample_rate, RATE)?;
    let samples: Vec<f32> = piece
        .into_iter()
        .cycle()
        .take(SECONDS * RATE as usize)
        .collect();
    let detector = Detector::new()?;

    let mut whole = f64::INFINITY;
    let mut in_buffers = f64::INFINITY;
    let mut pushes = vec![f64::INFINITY; samples.len().div_ceil(BUFFER)];
    for _ in 0..ROUNDS {
        whole = whole.min(milliseconds(|| {
            drop(black_box(detector.detect(&samples, RATE)))
        }));

        let mut live = detector.live(RATE)?;
        in_buffers = in_buffers.min(milliseconds(|| {
            for buffer in samples.chunks(BUFFER) {
                live.push(buffer)
                    .expect("the default model scores any audio");
            }
        }));

        let mut live = detector.live(RATE)?;
        for (least, buffer) in pushes.iter_mut().zip(samples.chunks(BUFFER)) {
            *least = least.min(milliseconds(|| drop(black_box(live.push(buffer)))));
        }
    }
    let slowest = pushes.into_iter().fold(0.0, f64::max);
    println!("whole: {whole:.1} ms");
    println!(
        "live, {BUFFER} samples at a time: {in_buffers:.1} ms, or {:.2} times that",
        in_buffers / whole
    );
    println!("slowest push: {slowest:.3} ms");
    Ok(())
}
