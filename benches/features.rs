//! Feature extraction and detection from 30 s of samples. `benches/peers` compares with other libraries.

use std::hint::black_box;

use criterion::{Criterion, criterion_main};
use tonica::{
    Detector,
    dsp::{Cqt, CqtParams, Hop, chroma, estimate_tuning, resample},
};

/// Three sawtooth waves a triad apart.
fn chord(rate: u32) -> Vec<f32> {
    let sample =
        |n: u32| [110.0, 130.8, 164.8].iter().map(|hz| (n as f32 * hz / rate as f32).fract() - 0.5).sum();
    (0..30 * rate).map(sample).collect()
}

fn transforms(criterion: &mut Criterion) {
    let dense = CqtParams::builder().hop(Hop::Samples(512)).build().unwrap();
    let presets =
        [("paper", CqtParams::paper()), ("hop 512", dense), ("default model", CqtParams::default_model())];
    for rate in [22_050, 44_100, 48_000] {
        let samples = chord(rate);
        for (name, params) in presets {
            let cqt = Cqt::new(params, rate).unwrap();
            criterion.bench_function(&format!("cqt/{name}/{rate}"), |b| {
                b.iter(|| cqt.process(black_box(&samples)))
            });
        }
    }
}

fn other_features(criterion: &mut Criterion) {
    let (params, samples) = (CqtParams::default_model(), chord(44_100));
    let frames = Cqt::new(params, 44_100).unwrap().process(&samples);
    criterion
        .bench_function("cqt/planning", |b| b.iter(|| Cqt::new(black_box(params), 44_100)))
        .bench_function("tuning", |b| b.iter(|| estimate_tuning(black_box(frames.view()), &params)))
        .bench_function("chroma", |b| b.iter(|| chroma(black_box(frames.view()), &params, 10.0)))
        .bench_function("resample", |b| b.iter(|| resample(black_box(&samples), 44_100, 11_025)));
}

fn detection(criterion: &mut Criterion) {
    let samples = chord(44_100);
    for name in Detector::MODEL_NAMES {
        let detector = Detector::load(name).unwrap();
        criterion.bench_function(&format!("detect/{name}"), |b| {
            b.iter(|| detector.detect(black_box(&samples), 44_100))
        });
    }
}

fn all() {
    let mut criterion = Criterion::default().configure_from_args();
    transforms(&mut criterion);
    other_features(&mut criterion);
    detection(&mut criterion);
}

criterion_main!(all);
