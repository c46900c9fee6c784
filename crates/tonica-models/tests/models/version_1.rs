//! Model files that release 0.1.0 wrote, with the scores that it gave for them. They are never regenerated.

use std::{fs, path::PathBuf};

use ndarray::Array2;
use serde::Deserialize;
use tonica_infer::{ModelFile, Network};
use tonica_key::Key;
use tonica_models::Model;

const TUNING_CENTS: f32 = 17.0;

#[derive(Deserialize)]
struct Expected {
    tonal: Option<f32>,
    steps: Vec<[f32; Key::COUNT]>,
}

fn fixture(name: &str, extension: &str) -> PathBuf {
    PathBuf::from("tests/version-1")
        .join(name)
        .with_extension(extension)
}

fn frames(bins: usize) -> Array2<f32> {
    Array2::from_shape_fn((11, bins), |(frame, bin)| {
        let magnitude = (frame * 7 + bin * bin + frame * bin) % 23;
        (magnitude * (1 + frame % 3)) as f32
    })
}

fn assert_frozen(name: &str, steps: &[[f32; Key::COUNT]], tonal: Option<f32>) {
    let expected: Expected =
        serde_json::from_slice(&fs::read(fixture(name, "json")).unwrap()).unwrap();
    assert_eq!(steps.len(), expected.steps.len(), "{name}");
    assert_eq!(tonal.is_some(), expected.tonal.is_some(), "{name}");
    let ours = steps.as_flattened().iter().chain(&tonal);
    let frozen = expected.steps.as_flattened().iter().chain(&expected.tonal);
    for (ours, frozen) in ours.zip(frozen) {
        assert!((ours - frozen).abs() < 1e-4, "{name}: {ours} was {frozen}");
    }
}

#[test]
fn a_file_of_each_architecture_gives_its_frozen_scores() {
    for name in ["equivariant", "logistic", "cnn", "cnn-gru", "transformer"] {
        let model = Model::load(fixture(name, "safetensors")).unwrap();
        let frames = frames(model.axis().bins());
        let prediction = model.predict(frames.view(), TUNING_CENTS).unwrap();
        assert_frozen(name, &prediction.steps, prediction.tonal);
    }
}

#[test]
fn the_equivariant_file_gives_them_without_candle() {
    let file = ModelFile::read(fixture("equivariant", "safetensors")).unwrap();
    let network = Network::from_file(&file).unwrap();
    let frames = frames(network.axis().bins());
    let prediction = network.predict(frames.view(), TUNING_CENTS).unwrap();
    assert_frozen("equivariant", &prediction.steps, prediction.tonal);
}
