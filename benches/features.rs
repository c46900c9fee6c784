//! Feature extraction and detection from 30 s of samples. `benches/peers` compares with other libraries.

use std::hint::black_box;

use criterion::{Criterion, criterion_main};
use tonica::{
    Detector,
    dsp::{
        BeatTracker, Cqt, CqtParams, Hop, Hpcp, HpcpParams, PeakFinder, Stft, StftParams, chroma,
        estimate_tuning, pitch_shift, resample,
    },
};

/// Three sawtooth waves a triad apart.
fn chord(rate: u32) -> Vec<f32> {
    let sample = |n: u32| {
        [110.0, 130.8, 164.8]
            .iter()
            .map(|hz| (n as f32 * hz / rate as f32).fract() - 0.5)
            .sum()
    };
    (0..30 * rate).map(sample).collect()
}

fn transforms(criterion: &mut Criterion) {
    let dense = CqtParams::builder().hop(Hop::Samples(512)).build().unwrap();
    let presets = [
        ("paper", CqtParams::paper()),
        ("hop 512", dense),
        ("default model", CqtParams::default_model()),
    ];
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

fn spectra(criterion: &mut Criterion) {
    for rate in [22_050, 44_100, 48_000] {
        let samples = chord(rate);
        let stft = Stft::new(StftParams::slides(), rate).unwrap();
        let hpcp = Hpcp::new(HpcpParams::slides(), rate).unwrap();
        let frames = stft.process(&samples).unwrap().view().to_owned();
        let mut peaks = PeakFinder::new(stft.hz_per_bin(), 150.0..=4_000.0, 0.0);
        criterion
            .bench_function(&format!("stft/{rate}"), |b| {
                b.iter(|| stft.process(black_box(&samples)))
            })
            .bench_function(&format!("hpcp/{rate}"), |b| {
                b.iter(|| hpcp.process(black_box(&samples)))
            })
            .bench_function(&format!("peaks/{rate}"), |b| {
                let spectra = frames.as_slice().unwrap().chunks(frames.ncols());
                b.iter(|| {
                    spectra
                        .clone()
                        .map(|it| peaks.find(black_box(it)).len())
                        .sum::<usize>()
                })
            });
    }
}

fn beats_and_shifts(criterion: &mut Criterion) {
    let samples = chord(44_100);
    criterion.bench_function("beats", |b| {
        b.iter(|| {
            let mut tracker = BeatTracker::new();
            tracker.push(black_box(&samples), 44_100).unwrap();
            tracker.finish()
        })
    });
    for semitones in [-12.0, 1.0, 12.0] {
        criterion.bench_function(&format!("pitch shift/{semitones}"), |b| {
            b.iter(|| pitch_shift(black_box(&samples), 44_100, semitones))
        });
    }
}

fn other_features(criterion: &mut Criterion) {
    let params = CqtParams::default_model();
    let samples = chord(44_100);
    let frames = Cqt::new(params, 44_100).unwrap().process(&samples);
    criterion
        .bench_function("cqt/planning", |b| {
            b.iter(|| Cqt::new(black_box(params), 44_100))
        })
        .bench_function("tuning", |b| {
            b.iter(|| estimate_tuning(black_box(frames.view()), params.axis()))
        })
        .bench_function("chroma", |b| {
            b.iter(|| chroma(black_box(frames.view()), params.axis(), 10.0))
        })
        .bench_function("resample", |b| {
            b.iter(|| resample(black_box(&samples), 44_100, 11_025))
        });
}

fn detection(criterion: &mut Criterion) {
    let samples = chord(44_100);
    for name in Detector::model_names() {
        let detector = Detector::load(name).unwrap();
        criterion.bench_function(&format!("detect/{name}"), |b| {
            b.iter(|| detector.detect(black_box(&samples), 44_100))
        });
    }
}

fn all() {
    let mut criterion = Criterion::default().configure_from_args();
    transforms(&mut criterion);
    spectra(&mut criterion);
    beats_and_shifts(&mut criterion);
    other_features(&mut criterion);
    detection(&mut criterion);
}

criterion_main!(all);
