use candle_core::Result;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Activation, Conv, Edges, Options, portable};
use crate::testing::{assert_same_with_gradients, random};

#[test]
fn the_cpu_kernels_match_candles_convolution_and_its_gradients() -> Result<()> {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    for case in 0..60 {
        let width = rng.random_range(1..30);
        let [inputs, outputs] = [(); 2].map(|()| [1, 3, 16, 20, 32, 48][rng.random_range(0..6)]);
        let kernel = [
            rng.random_range(1..8),
            rng.random_range(1..=width.min(12)),
            inputs,
            outputs,
        ];
        let image = [
            rng.random_range(1..4),
            rng.random_range(1..10),
            width,
            inputs,
        ];
        let options = Options {
            stride: rng.random_range(1..4),
            dilation: rng.random_range(1..4),
            ahead: [None, Some(0), Some(1)][rng.random_range(0..3)],
            edges: [Edges::Zeros, Edges::Circular][case % 2],
            activation: [Activation::Linear, Activation::Relu, Activation::Elu][case / 2 % 3],
        };
        let input = random(&mut rng, &image)?;
        let weight = random(&mut rng, &kernel)?;
        let bias = random(&mut rng, &[outputs])?;
        let conv = Conv {
            weight: weight.as_tensor().clone(),
            bias: bias.as_tensor().clone(),
            options,
        };
        let what = format!("{image:?} * {kernel:?}, {options:?}");

        let both = [conv.forward(&input)?, portable::forward(&conv, &input)?];
        assert_same_with_gradients(both, &[&input, &weight, &bias], &mut rng, &what)?;
    }
    Ok(())
}

#[test]
fn pairs_of_columns_give_what_single_columns_do() -> Result<()> {
    let mut rng = ChaCha8Rng::seed_from_u64(8);
    for width in 1..=10 {
        let input = random(&mut rng, &[2, 5, 16, 3])?;
        let weight = random(&mut rng, &[3, width, 3, 4])?;
        let bias = random(&mut rng, &[4])?;
        let options = Options::new(2, Edges::Zeros, Activation::Elu);
        let conv = Conv {
            weight: weight.as_tensor().clone(),
            bias: bias.as_tensor().clone(),
            options,
        };
        let pairs = input.reshape((2, 5, 8, 6))?;
        let plain = conv.forward(&input)?.reshape((2, 3, 8, 8))?;
        for both in [
            [conv.on_pairs()?.forward(&pairs)?, plain.clone()],
            [
                conv.halving_pairs()?.forward(&pairs)?,
                plain.narrow(3, 0, 4)?,
            ],
        ] {
            assert_same_with_gradients(
                both,
                &[&input, &weight, &bias],
                &mut rng,
                &format!("width {width}"),
            )?;
        }
    }
    Ok(())
}
