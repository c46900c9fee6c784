//! Functions without branches or library calls, so that loops over them are vectorised. Angles are in turns.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, TAU};

/// The width of the SIMD vectors used throughout.
pub(crate) const LANES: usize = 16;

/// The same angle, from -0.5 to 0.5.
#[inline(always)]
pub(crate) fn wrap(turns: f32) -> f32 {
    turns - turns.round_ties_even()
}

/// The cosine of an angle from -0.5 to 0.5, within 4e-6: the series of the sine of its complement.
#[inline(always)]
pub(crate) fn cos(turns: f32) -> f32 {
    let x = TAU * (0.25 - turns.abs());
    x * polynomial(
        x * x,
        [
            1.0,
            -1.0 / 6.0,
            1.0 / 120.0,
            -1.0 / 5_040.0,
            1.0 / 362_880.0,
        ],
    )
}

/// The angle of `re + i im`, within 2e-6 (Abramowitz and Stegun 4.4.47). It is 0 where there is none.
#[inline(always)]
pub(crate) fn angle(re: f32, im: f32) -> f32 {
    let steep = im.abs() > re.abs();
    let slope = if steep { re.abs() } else { im.abs() } / if steep { im.abs() } else { re.abs() };
    let octant = slope / TAU
        * polynomial(
            slope * slope,
            [0.999_866, -0.330_299_5, 0.180_141, -0.085_133, 0.020_835_1],
        );
    let quadrant = if steep { 0.25 - octant } else { octant };
    let half = if re < 0.0 { 0.5 - quadrant } else { quadrant };
    if slope.is_nan() {
        0.0
    } else {
        half.copysign(im)
    }
}

#[inline(always)]
fn polynomial(x: f32, [a, b, c, d, e]: [f32; 5]) -> f32 {
    a + x * (b + x * (c + x * (d + x * e)))
}

/// The natural logarithm of a finite number of at least 1, within 2e-7 of it: the series of `atanh`.
#[inline(always)]
pub(crate) fn ln(x: f32) -> f32 {
    // The mantissa is taken between the square roots of a half and of two, where the series is quickest.
    let exponent = x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()) >> 23;
    let mantissa = f32::from_bits(x.to_bits().wrapping_sub(exponent << 23));
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    exponent as i32 as f32 * LN_2
        + z * polynomial(z * z, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0])
}
