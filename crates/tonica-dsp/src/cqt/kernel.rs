//! The spectral kernel of one octave.
//!
//! Each atom is symmetric about the middle of the FFT frame, so its spectrum is real. A real kernel can be
//! applied to two real frames at once, packed as the two parts of one complex signal.

use std::{f64::consts::PI, sync::Arc};

use fearless_simd::{f32x16, prelude::*};
use rustfft::{Fft, num_complex::Complex32};

use crate::{math::LANES, planner::Planner};

/// Kernel values this far below their peak (-60 dB) are dropped.
const NEGLIGIBLE: f32 = 1e-3;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([f32; LANES]);

/// Sixteen neighbouring bins, and their weights on the run of FFT bins that any of them hears.
struct Band {
    first_fft_bin: usize,
    weights: Vec<Lanes>,
}

pub(super) struct Kernel {
    fft: Arc<dyn Fft<f32>>,
    bands: Vec<Band>,
}

/// Working memory that any kernel can use.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    packed: Vec<Complex32>,
    spectrum: Vec<Complex32>,
    fft: Vec<Complex32>,
}

impl Kernel {
    /// Plans Hann-windowed atoms of `quality` cycles at `frequencies` (rising, in cycles per sample).
    pub fn new(frequencies: &[f64], quality: f64, planner: &mut Planner) -> Self {
        let fft =
            planner.plan_fft_forward(fast_length((quality / frequencies[0]).ceil() as usize + 1));
        let bands = frequencies
            .chunks(LANES)
            .map(|chunk| Band::new(chunk, quality, fft.as_ref()))
            .collect();
        Self { fft, bands }
    }

    /// The number of samples in a frame. Its centre is at half of this.
    pub fn frame_len(&self) -> usize {
        self.fft.len()
    }

    /// The number of vectors that hold the bins of one frame.
    pub fn band_count(&self) -> usize {
        self.bands.len()
    }

    /// Makes `scratch` large enough for this kernel.
    pub fn reserve(&self, scratch: &mut Scratch) {
        at_least(&mut scratch.packed, self.frame_len());
        at_least(&mut scratch.spectrum, self.frame_len());
        at_least(&mut scratch.fft, self.fft.get_outofplace_scratch_len());
    }

    /// Adds the amplitudes of the frames `a` and `b` to the first and second half of `sums`.
    #[inline(always)]
    pub fn accumulate_pair<S: Simd>(
        &self,
        simd: S,
        [a, b]: [&[f32]; 2],
        sums: &mut [[f32; LANES]],
        scratch: &mut Scratch,
    ) {
        let len = self.frame_len();
        let packed = at_least(&mut scratch.packed, len);
        for ((slot, &re), &im) in packed.iter_mut().zip(a).zip(b) {
            *slot = Complex32::new(re, im);
        }
        let spectrum = at_least(&mut scratch.spectrum, len);
        let fft_scratch = at_least(&mut scratch.fft, self.fft.get_outofplace_scratch_len());
        self.fft
            .process_outofplace_with_scratch(packed, spectrum, fft_scratch);

        for (index, band) in self.bands.iter().enumerate() {
            let first = band.first_fft_bin;
            let count = band.weights.len();
            let positive = &spectrum[first..first + count];
            let negative = &spectrum[len + 1 - first - count..=len - first];
            let [mut p_re, mut p_im, mut n_re, mut n_im] = [f32x16::splat(simd, 0.0); 4];
            for ((weights, p), n) in band.weights.iter().zip(positive).zip(negative.iter().rev()) {
                let weights = f32x16::load_array_ref(simd, &weights.0);
                p_re = weights.mul_add(p.re, p_re);
                p_im = weights.mul_add(p.im, p_im);
                n_re = weights.mul_add(n.re, n_re);
                n_im = weights.mul_add(n.im, n_im);
            }
            // With P and N the two sums, 2A = P + conj(N) and 2iB = P - conj(N).
            for (row, re, im) in [(0, p_re + n_re, p_im - n_im), (1, p_re - n_re, p_im + n_im)] {
                let sum = &mut sums[row * self.bands.len() + index];
                (f32x16::load_array_ref(simd, sum) + re.mul_add(re, im * im).sqrt())
                    .store_array(sum);
            }
        }
    }
}

impl Band {
    fn new(frequencies: &[f64], quality: f64, fft: &dyn Fft<f32>) -> Self {
        let mut weights = vec![Lanes::default(); fft.len() / 2];
        for (lane, &frequency) in frequencies.iter().enumerate() {
            let mut spectrum = atom(frequency, quality / frequency, fft.len());
            fft.process(&mut spectrum);
            for (row, value) in weights.iter_mut().zip(&spectrum) {
                row.0[lane] = value.re / fft.len() as f32;
            }
        }
        // An atom has unit gain, so its peak here is 1 / len.
        let floor = NEGLIGIBLE / fft.len() as f32;
        let matters = |row: &Lanes| row.0.iter().any(|weight| weight.abs() > floor);
        let first_fft_bin = weights.iter().position(matters).unwrap_or(0).max(1);
        let end = weights
            .iter()
            .rposition(matters)
            .map_or(0, |last| last + 1)
            .max(first_fft_bin);
        Self {
            first_fft_bin,
            weights: weights[first_fft_bin..end].to_vec(),
        }
    }
}

/// A complex tone under a Hann window of `window_len` samples and unit sum, centred in a frame.
fn atom(frequency: f64, window_len: f64, frame_len: usize) -> Vec<Complex32> {
    let centre = frame_len / 2;
    let mut atom = vec![Complex32::ZERO; frame_len];
    for offset in 0..(window_len / 2.0).ceil() as usize {
        let window = (PI * offset as f64 / window_len).cos().powi(2) * 2.0 / window_len;
        let (sin, cos) = (2.0 * PI * frequency * offset as f64).sin_cos();
        atom[centre + offset] = Complex32::new((window * cos) as f32, (window * sin) as f32);
        atom[centre - offset] = atom[centre + offset].conj();
    }
    atom
}

/// The next length of the form 2^n or 3 * 2^n, which rustfft is fastest at.
fn fast_length(least: usize) -> usize {
    let power = least.max(16).next_power_of_two();
    if power / 4 * 3 >= least {
        power / 4 * 3
    } else {
        power
    }
}

#[inline(always)]
fn at_least(buffer: &mut Vec<Complex32>, len: usize) -> &mut [Complex32] {
    if buffer.len() < len {
        buffer.resize(len, Complex32::ZERO);
    }
    &mut buffer[..len]
}
