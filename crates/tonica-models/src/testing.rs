//! What the tests of the custom operations share.

use candle_core::{Device, Result, Tensor, Var};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

pub fn random(rng: &mut ChaCha8Rng, shape: &[usize]) -> Result<Var> {
    let values = (0..shape.iter().product())
        .map(|_| rng.random_range(-1.0_f32..1.0))
        .collect();
    Var::from_vec(values, shape, &Device::Cpu)
}

pub fn assert_close(ours: &Tensor, theirs: &Tensor, what: &str) -> Result<()> {
    let largest = |tensor: &Tensor| tensor.abs()?.max_all()?.to_scalar::<f32>();
    let error = largest(&(ours - theirs)?)?;
    let scale = largest(theirs)?;
    assert!(
        error <= 1e-5 * scale.max(1.0),
        "{what} is off by {error} in {scale}"
    );
    Ok(())
}

/// Checks two results of the same `variables`, and the gradients of a random sum of each.
pub fn assert_same_with_gradients(
    [ours, theirs]: [Tensor; 2],
    variables: &[&Var],
    rng: &mut ChaCha8Rng,
    what: &str,
) -> Result<()> {
    assert_close(&ours, &theirs, what)?;
    let emphasis = random(rng, ours.dims())?.as_detached_tensor();
    let [ours, theirs] = [ours, theirs].map(|output| (output * &emphasis)?.sum_all()?.backward());
    let ours = ours?;
    let theirs = theirs?;
    for (index, variable) in variables.iter().enumerate() {
        let what = format!("gradient {index} of {what}");
        assert_close(
            ours.get(variable).unwrap(),
            theirs.get(variable).unwrap(),
            &what,
        )?;
    }
    Ok(())
}
