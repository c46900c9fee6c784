//! The networks of the two published systems.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use tonica_dsp::CqtParams;
use tonica_key::Key;
use tonica_models::{
    Architecture, Builtin, Classes, CnnConfig, CnnGruConfig, Error, FrontEnd, Model, Pooling, Spec,
    TransformerConfig, candle::Tensor,
};

use crate::network::{assert_gradients_match_finite_differences, uniform};

const MENDED: TransformerConfig = TransformerConfig {
    width: 6,
    layers: 2,
    heads: 2,
    feed_forward: 5,
    classes: Classes::Keys,
    masks: true,
    positions: true,
    pooling: Pooling::Attention,
};
const UNMENDED: TransformerConfig = TransformerConfig {
    width: 6,
    layers: 1,
    heads: 3,
    feed_forward: 5,
    ..TransformerConfig::SLIDES
};
const SMALL: [Architecture; 5] = [
    Architecture::Logistic,
    Architecture::Cnn(CnnConfig {
        layers: 2,
        channels: 2,
        embedding: 3,
    }),
    Architecture::CnnGru(CnnGruConfig {
        channels: 2,
        width: 3,
    }),
    Architecture::Transformer(MENDED),
    Architecture::Transformer(UNMENDED),
];

fn untrained(architecture: Architecture, bins: usize) -> Result<Model, Error> {
    let transform = CqtParams::builder().bins(bins).build().unwrap().into();
    Model::random(
        Spec {
            architecture,
            front_end: FrontEnd {
                transform,
                ..FrontEnd::paper()
            },
            temperature: 1.0,
            confidence: Default::default(),
        },
        1,
    )
}

fn noise(shape: &[usize]) -> Tensor {
    uniform(&mut ChaCha8Rng::seed_from_u64(1), shape, 1.0)
}

#[test]
fn every_weight_of_each_has_the_gradient_of_finite_differences() -> Result<(), Error> {
    SMALL
        .into_iter()
        .try_for_each(|small| assert_gradients_match_finite_differences(&untrained(small, 10)?))
}

#[test]
fn the_sizes_are_the_published_ones() -> Result<(), Error> {
    assert_eq!(Model::builtin(Builtin::Logistic)?.size(), 144 * 24 + 24);
    assert_eq!(Model::builtin(Builtin::Cnn)?.size(), 63_160);
    // PyTorch's count for Linear(36, 512), three TransformerEncoderLayer(512, 8, 2048) and Linear(512, 12).
    assert_eq!(
        untrained(Architecture::Transformer(TransformerConfig::SLIDES), 36)?.size(),
        18_944 + 3 * 3_152_384 + 6_156
    );
    Ok(())
}

#[test]
fn padding_changes_nothing_but_for_a_transformer_without_masks() -> Result<(), Error> {
    let short = noise(&[1, 5, 10]);
    let batch = Tensor::cat(&[noise(&[1, 9, 10]), short.pad_with_zeros(1, 0, 4)?], 0)?;
    for small in SMALL {
        let model = untrained(small.clone(), 10)?;
        let difference = (model.forward_padded(&batch, &[9, 5])?.narrow(0, 1, 1)?
            - model.forward(&short)?.mean(1)?)?;
        let changed = difference.abs()?.max_all()?.to_scalar::<f32>()? > 1e-5;
        assert_eq!(
            changed,
            small == Architecture::Transformer(UNMENDED),
            "{small:?}"
        );
    }
    Ok(())
}

#[test]
fn any_length_is_taken() -> Result<(), Error> {
    for small in &SMALL[..3] {
        for frames in [1, 2, 20_000] {
            let scores = untrained(small.clone(), 10)?.forward(&noise(&[1, frames, 10]))?;
            assert!(
                scores.dim(2)? == Key::COUNT && scores.sum_all()?.to_scalar::<f32>()?.is_finite()
            );
        }
    }
    Ok(())
}

#[test]
fn twelve_classes_score_a_minor_key_as_its_relative_major() -> Result<(), Error> {
    let features = ndarray::Array2::from_shape_fn((4, 10), |(frame, bin)| (frame * bin % 3) as f32);
    let scores = untrained(Architecture::Transformer(UNMENDED), 10)?
        .classify(features.view())?
        .keys;
    assert!(
        scores[0] != scores[1]
            && Key::ALL
                .iter()
                .all(|key| scores[key.index()] == scores[key.relative().index()])
    );
    Ok(())
}
