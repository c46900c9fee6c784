use candle_core::{Device, Result, Tensor, Var};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Activation, Conv, Edges, Options, portable};

fn random(rng: &mut ChaCha8Rng, shape: &[usize]) -> Result<Var> {
    let values = (0..shape.iter().product()).map(|_| rng.random_range(-1.0_f32..1.0)).collect();
    Var::from_vec(values, shape, &Device::Cpu)
}

fn assert_close(ours: &Tensor, theirs: &Tensor, what: &str) -> Result<()> {
    let largest = |tensor: &Tensor| tensor.abs()?.max_all()?.to_scalar::<f32>();
    let (error, scale) = (largest(&(ours - theirs)?)?, largest(theirs)?);
    assert!(error <= 1e-5 * scale.max(1.0), "{what} is off by {error} in {scale}");
    Ok(())
}

#[test]
fn the_cpu_kernels_match_candles_convolution_and_its_gradients() -> Result<()> {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    for case in 0..60 {
        let width = rng.random_range(1..30);
        let [inputs, outputs] = [(); 2].map(|()| [1, 3, 16, 20, 32, 48][rng.random_range(0..6)]);
        let kernel = [rng.random_range(1..8), rng.random_range(1..=width.min(12)), inputs, outputs];
        let image = [rng.random_range(1..4), rng.random_range(1..10), width, inputs];
        let options = Options {
            stride: rng.random_range(1..4),
            edges: [Edges::Zeros, Edges::Circular][case % 2],
            activation: [Activation::Linear, Activation::Relu][case / 2 % 2],
        };
        let (input, weight, bias) =
            (random(&mut rng, &image)?, random(&mut rng, &kernel)?, random(&mut rng, &[outputs])?);
        let conv = Conv { weight: weight.as_tensor().clone(), bias: bias.as_tensor().clone(), options };
        let what = format!("{image:?} * {kernel:?}, {options:?}");

        let (ours, theirs) = (conv.forward(&input)?, portable::forward(&conv, &input)?);
        assert_close(&ours, &theirs, &what)?;

        let emphasis = random(&mut rng, ours.dims())?.as_detached_tensor();
        let [ours, theirs] = [ours, theirs].map(|output| (output * &emphasis)?.sum_all()?.backward());
        let (ours, theirs) = (ours?, theirs?);
        for (name, variable) in [("input", &input), ("weight", &weight), ("bias", &bias)] {
            let what = format!("the {name} gradient of {what}");
            assert_close(ours.get(variable).unwrap(), theirs.get(variable).unwrap(), &what)?;
        }
    }
    Ok(())
}
