//! Activations, in loops that vectorise.

/// What follows a convolution.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activation {
    /// Nothing.
    Linear,
    /// `max(x, 0)`.
    Relu,
    /// `x` above zero, and `exp(x) - 1` below it.
    Elu,
}

impl Activation {
    #[inline(always)]
    pub(super) fn apply(self, sums: &mut [f32]) {
        match self {
            Self::Linear => {}
            // A comparison would become a masked store, which is slow on AVX2, and `max` would hide NaN.
            Self::Relu => sums
                .iter_mut()
                .for_each(|sum| *sum = 0.5 * (*sum + sum.abs())),
            Self::Elu => {
                for sum in sums {
                    let below = exp_of_negative(*sum) - 1.0;
                    *sum = if *sum < 0.0 { below } else { *sum };
                }
            }
        }
    }

    /// Writes the gradient of the sums, from the outputs and their gradient.
    #[inline(always)]
    pub(super) fn undo(self, sums: &mut [f32], outputs: &[f32], gradients: &[f32]) {
        let all = sums.iter_mut().zip(outputs).zip(gradients);
        match self {
            Self::Linear => all.for_each(|((sum, _), &gradient)| *sum = gradient),
            Self::Relu => {
                all.for_each(|((sum, &y), &gradient)| *sum = if y > 0.0 { gradient } else { 0.0 })
            }
            Self::Elu => {
                all.for_each(|((sum, &y), &gradient)| *sum = gradient * (y.min(0.0) + 1.0))
            }
        }
    }
}

/// `exp(x)` for `x` up to 0, within 2e-7. The standard library's is a call for each value.
#[inline(always)]
fn exp_of_negative(x: f32) -> f32 {
    /// Adding this leaves the nearest integer in the low bits of a float.
    const ROUNDER: f32 = 12_582_912.0;
    let x = if x < -30.0 { -30.0 } else { x };
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let series = [120.0, 24.0, 6.0, 2.0, 1.0, 1.0]
        .iter()
        .fold(1.0 / 720.0, |sum, n| sum * rest + 1.0 / n);
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}
