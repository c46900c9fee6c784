//! The default network on slices, against the same network on candle.

use ndarray::Array2;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tonica_models::{Architecture, Builtin, EquivariantConfig, FrontEnd, Layer, Model, Spec};

use crate::network::uniform;

fn random_layers(rng: &mut ChaCha8Rng, channels: usize) -> Vec<Layer> {
    let count = rng.random_range(0..4);
    let layer = |_| {
        let time = rng.random_range(1..6);
        Layer {
            time,
            pitch: rng.random_range(1..=12),
            channels: [channels, channels, 16][rng.random_range(0..3)],
            stride: [1, 1, 2, 3][rng.random_range(0..4)],
            dilation: rng.random_bool(0.5).then(|| rng.random_range(1..5)),
            ahead: rng.random_bool(0.5).then(|| rng.random_range(0..time)),
        }
    };
    (0..count).map(layer).collect()
}

fn random_model(rng: &mut ChaCha8Rng) -> Model {
    let config = EquivariantConfig {
        tells_changes: true,
        notes: random_layers(rng, 3),
        folded_channels: 5,
        pitch_classes: random_layers(rng, 5),
    };
    let spec = Spec {
        architecture: Architecture::Equivariant(config),
        front_end: FrontEnd::default(),
        temperature: 1.5,
        confidence: Default::default(),
    };
    // Untrained biases are zero, which would hide a mistake in the padding.
    let mut weights = Model::random(spec.clone(), rng.random())
        .unwrap()
        .weights()
        .clone();
    for weight in weights.values_mut() {
        *weight = (&*weight + uniform(rng, weight.dims(), 0.05)).unwrap();
    }
    Model::new(spec, weights).unwrap()
}

#[test]
fn any_layout_gives_the_steps_of_candles_pass_over_all_the_frames() {
    let mut rng = ChaCha8Rng::seed_from_u64(11);
    let mut models: Vec<Model> = (0..40).map(|_| random_model(&mut rng)).collect();
    models.push(Model::builtin(Builtin::Equivariant).unwrap());
    for model in models {
        for frames in [1, 2, rng.random_range(3..90)] {
            let features = Array2::from_shape_fn((frames, 252), |_| rng.random_range(0.0..1.0));
            let expected = model.classify(features.view()).unwrap();
            let ours = model
                .to_network()
                .unwrap()
                .classify(features.view())
                .unwrap();
            assert_eq!(ours.steps.len(), expected.steps.len());
            let ours = ours.steps.as_flattened().iter().chain(&ours.tonal_steps);
            let expected = expected
                .steps
                .as_flattened()
                .iter()
                .chain(&expected.tonal_steps);
            for (ours, expected) in ours.zip(expected) {
                let tolerance = 1e-4 * expected.abs().max(1.0);
                assert!(
                    (ours - expected).abs() < tolerance,
                    "{ours} is not {expected} for {:?}",
                    model.spec()
                );
            }
        }
    }
}

#[test]
fn a_step_comes_as_soon_as_the_frames_that_it_looks_ahead_to() {
    let mut rng = ChaCha8Rng::seed_from_u64(12);
    for _ in 0..20 {
        let network = random_model(&mut rng).to_network().unwrap();
        let mut stream = network.stream();
        let first = (1..).find(|_| stream.push(&[0.5; 252]).unwrap().is_some());
        assert_eq!(
            first,
            Some(network.frames_per_step() + network.frames_ahead())
        );
    }
}
