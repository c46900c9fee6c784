use std::f64::consts::TAU;

pub fn tone(hz: f64, rate: u32, seconds: f64) -> Vec<f32> {
    let rate = f64::from(rate);
    (0..(seconds * rate) as usize)
        .map(|n| (TAU * hz * n as f64 / rate).sin() as f32)
        .collect()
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
    values
        .into_iter()
        .fold(0.0, |peak, value| peak.max(value.abs()))
}

/// The signal of `tests/reference/librosa_cqt.py`: tones, a sweep, clicks and noise.
pub fn reference_signal(rate: u32) -> Vec<f32> {
    let sample = |(n, noise): (usize, f32)| {
        let t = n as f64 / f64::from(rate);
        let cycles = [
            200.0 * t + 100.0 * t * t,
            65.4 * t,
            110.0 * t,
            277.2 * t,
            450.0 * t,
            1318.5 * t,
        ];
        let tones: f64 = cycles.iter().map(|cycles| 0.1 * (TAU * cycles).sin()).sum();
        0.3 * noise
            + tones as f32
            + if n % (rate as usize / 3) == 0 {
                2.0
            } else {
                0.0
            }
    };
    noise(4 * rate as usize)
        .into_iter()
        .enumerate()
        .map(sample)
        .collect()
}

/// Bursts of noise that decay in 10 ms, from 0.25 s on.
pub fn clicks(bpm: f64, rate: u32, seconds: f64) -> Vec<f32> {
    let sample = |(n, noise): (usize, f32)| {
        let t = n as f64 / f64::from(rate) - 0.25;
        if t < 0.0 {
            0.0
        } else {
            noise * (-100.0 * (t % (60.0 / bpm))).exp() as f32
        }
    };
    noise((seconds * f64::from(rate)) as usize)
        .into_iter()
        .enumerate()
        .map(sample)
        .collect()
}

/// MIDI notes, each with `harmonics` partials that fall as a sawtooth's do.
pub fn chord(notes: &[f64], harmonics: u32, rate: u32, seconds: f64) -> Vec<f32> {
    let mut mix = tone(0.0, rate, seconds);
    for note in notes {
        for harmonic in 1..=harmonics {
            let partial = tone(
                f64::from(harmonic) * 440.0 * ((note - 69.0) / 12.0).exp2(),
                rate,
                seconds,
            );
            mix.iter_mut()
                .zip(partial)
                .for_each(|(sum, sample)| *sum += sample / harmonic as f32);
        }
    }
    mix
}

pub fn frozen_rows(text: &str) -> Vec<Vec<f64>> {
    text.lines()
        .map(|line| line.split(' ').map(|n| n.parse().unwrap()).collect())
        .collect()
}
