use ndarray::{Array2, Axis};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tonica_key::Key;
use tonica_models::{
    Error, Model, Weights,
    candle::{DType, Device, Tensor, Var},
};

use crate::small_model;

pub fn uniform(rng: &mut ChaCha8Rng, shape: &[usize], bound: f32) -> Tensor {
    let values = (0..shape.iter().product())
        .map(|_| rng.random_range(-bound..bound))
        .collect();
    Tensor::from_vec(values, shape, &Device::Cpu).unwrap()
}

/// Checks every single weight. A network of ReLUs is piecewise linear in each, so a difference is exact
/// unless a unit switches within the step. Then it is right on the other side, or with a smaller step.
pub fn assert_gradients_match_finite_differences(model: &Model) -> Result<(), Error> {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let features = uniform(&mut rng, &[2, 7, model.axis().bins()], 1.0);
    let scores = |model: &Model| -> Result<Tensor, Error> {
        let padded = model.forward_padded(&features, &[7, 4])?;
        Ok(Tensor::cat(
            &[model.forward(&features)?, padded.unsqueeze(1)?],
            1,
        )?)
    };
    let emphasis = uniform(&mut rng, scores(model)?.dims(), 1.0);
    let objective = |weights: Weights| -> Result<Tensor, Error> {
        let scores = scores(&Model::new(model.spec().clone(), weights)?)?;
        Ok((scores * &emphasis)?.to_dtype(DType::F64)?.sum_all()?)
    };

    // Biases start at zero, which would put the units that see only padding exactly on their kink.
    let mut jitter = |weight: &Tensor| (weight + uniform(&mut rng, weight.dims(), 0.1)).unwrap();
    let weights: Weights = model
        .weights()
        .iter()
        .map(|(name, weight)| (name.clone(), jitter(weight)))
        .collect();
    let variables: Weights = weights
        .iter()
        .map(|(name, it)| (name.clone(), Var::from_tensor(it).unwrap().into_inner()))
        .collect();
    let here = objective(variables.clone())?;
    let (gradients, here) = (here.backward()?, here.to_scalar::<f64>()?);

    for (name, weight) in &weights {
        let gradient: Vec<f32> = gradients
            .get(&variables[name])
            .expect(name)
            .flatten_all()?
            .to_vec1()?;
        let largest = gradient
            .iter()
            .fold(0.0, |largest, value| value.abs().max(largest));
        assert!(largest > 0.01, "{name} has next to no gradient");
        for (index, &expected) in gradient.iter().enumerate() {
            let slope = |step: f32| -> Result<f32, Error> {
                let mut values: Vec<f32> = weight.flatten_all()?.to_vec1()?;
                values[index] += step;
                let mut moved = weights.clone();
                moved.insert(
                    name.clone(),
                    Tensor::from_vec(values, weight.shape(), &Device::Cpu)?,
                );
                Ok((objective(moved)?.to_scalar::<f64>()? - here) as f32 / step)
            };
            let matches = |step| (slope(step).unwrap() - expected).abs() < 0.01 * largest;
            assert!(
                [2e-3, -2e-3, 3e-4, -3e-4, 1e-4, -1e-4, 1e-2]
                    .into_iter()
                    .any(matches),
                "{name}[{index}] is not {expected}"
            );
        }
    }
    Ok(())
}

#[test]
fn every_weight_of_the_equivariant_model_has_the_gradient_of_finite_differences()
-> Result<(), Error> {
    assert_gradients_match_finite_differences(&small_model(1))
}

#[test]
fn the_seed_decides_the_weights() {
    assert_eq!(small_model(1).fingerprint(), small_model(1).fingerprint());
    assert_ne!(small_model(1).fingerprint(), small_model(2).fingerprint());
}

#[test]
fn an_untrained_model_already_follows_a_transposition() -> Result<(), Error> {
    // What is exact by construction: moving notes by whole semitones, within one octave of the input.
    let model = small_model(5);
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let pattern = Array2::from_shape_fn((20, 6), |_| rng.random_range(0.0..3.0));
    let scores = |semitones: usize| {
        let (mut features, first) = (Array2::zeros((20, 252)), 3 * (38 + semitones));
        features
            .slice_axis_mut(Axis(1), (first..first + 6).into())
            .assign(&pattern);
        model
            .classify(features.view())
            .map(|prediction| prediction.keys)
    };
    let original = scores(0)?;
    assert!(
        original[..12]
            .iter()
            .any(|score| (score - original[0]).abs() > 1e-3)
    );
    for semitones in 1..=6 {
        let moved = scores(semitones)?;
        for key in Key::ALL {
            assert!(
                (moved[key.transpose(semitones as i32).index()] - original[key.index()]).abs()
                    < 1e-5
            );
        }
    }
    Ok(())
}

#[test]
fn frames_of_another_transform_are_refused() {
    for shape in [(0, 252), (10, 144)] {
        let error = small_model(1)
            .predict(Array2::zeros(shape).view(), 0.0)
            .unwrap_err();
        assert!(
            matches!(error, Error::Frames { expected: 252, .. }),
            "{error}"
        );
    }
}
