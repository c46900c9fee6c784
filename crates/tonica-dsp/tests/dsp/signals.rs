use std::f64::consts::TAU;

pub fn tone(hz: f64, rate: u32, seconds: f64) -> Vec<f32> {
    let rate = f64::from(rate);
    (0..(seconds * rate) as usize).map(|n| (TAU * hz * n as f64 / rate).sin() as f32).collect()
}

/// Uniform from -1 to 1, by the linear congruential generator of Numerical Recipes.
pub fn noise(len: usize) -> Vec<f32> {
    let mut state = 1_u32;
    let mut next = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (f64::from(state) / 2_f64.powi(31) - 1.0) as f32
    };
    (0..len).map(|_| next()).collect()
}

pub fn peak<'a>(values: impl IntoIterator<Item = &'a f32>) -> f32 {
    values.into_iter().fold(0.0, |peak, value| peak.max(value.abs()))
}
