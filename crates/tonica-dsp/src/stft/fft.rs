//! The magnitude spectrum of one real, zero-padded frame.
//!
//! Even and odd samples are packed into a complex signal of half the length. Where only the first of `P`
//! parts of that is not zero, its bins `r, P + r, 2P + r, ...` are the FFT of that part alone, shifted in
//! frequency by `r` bins. So `P` short FFTs, which fit the processor's cache, stand in for one long one.

use std::{f64::consts::TAU, sync::Arc};

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use num_complex::Complex32;
use rustfft::Fft;

use crate::{math::LANES, planner::Planner};

/// The cosines and sines of a vector of angles.
#[derive(Clone)]
#[repr(align(64))]
struct Turns([f32; LANES], [f32; LANES]);

#[derive(Clone)]
pub(super) struct PaddedFft {
    simd_level: Level,
    fft: Arc<dyn Fft<f32>>,
    /// Halved, which the unpacking undoes.
    window: Vec<f32>,
    /// The frequency shift of each part but the first.
    shifts: Vec<Vec<Turns>>,
    /// The turn that each bin's odd samples need.
    unpacking: Vec<Turns>,
    /// An odd length is computed as every other bin of twice that length.
    stride: usize,
    bins: usize,
    /// Complex numbers, which are moved faster as one word than as two halves.
    work: Vec<u64>,
    magnitudes: Vec<f32>,
}

impl PaddedFft {
    /// Plans the first `bins` bins of an FFT of `len` samples.
    pub fn new(window: &[f32], len: usize, bins: usize) -> Self {
        let stride = 1 + len % 2;
        let half = len * stride / 2;
        let filled = window.len().div_ceil(2);
        let parts = (2..=4)
            .rfind(|parts| half.is_multiple_of(*parts) && half / parts >= filled)
            .unwrap_or(1);
        let fft = Planner::new().plan_fft_forward(half / parts);
        let turns = |count: usize, step: usize| -> Vec<Turns> {
            let vector = |first: usize| {
                let angles = std::array::from_fn(|lane| {
                    -TAU * ((first + lane) * step) as f64 / (2 * half) as f64
                });
                Turns(
                    angles.map(|it| it.cos() as f32),
                    angles.map(|it| it.sin() as f32),
                )
            };
            (0..count).step_by(LANES).map(vector).collect()
        };
        let unpacking = turns((bins - 1) * stride + 1, 1);
        Self {
            simd_level: Level::new(),
            window: window.iter().map(|weight| weight / 2.0).collect(),
            shifts: (1..parts).map(|part| turns(fft.len(), 2 * part)).collect(),
            stride,
            bins,
            work: vec![0; 2 * half + 2 * fft.len() + fft.get_outofplace_scratch_len() + 5 * LANES],
            magnitudes: vec![0.0; unpacking.len() * LANES],
            unpacking,
            fft,
        }
    }

    /// `frame` is as long as the window.
    pub fn magnitudes(&mut self, frame: &[f32]) -> &[f32] {
        dispatch!(self.simd_level, simd => self.transform(simd, frame));
        if self.stride > 1 {
            (0..self.bins)
                .for_each(|bin| self.magnitudes[bin] = self.magnitudes[bin * self.stride]);
        }
        &self.magnitudes[..self.bins]
    }

    #[inline(always)]
    fn transform<S: Simd>(&mut self, simd: S, frame: &[f32]) {
        let len = self.fft.len();
        let half = len * (1 + self.shifts.len());
        // Vectors that straddle cache lines slow the FFT down.
        let misaligned = self.work.as_ptr().align_offset(64).min(LANES);
        let work: &mut [Complex32] = cast_slice_mut(&mut self.work[misaligned..]);
        let (packed, rest) = work.split_at_mut(len.next_multiple_of(LANES));
        let (shifted, rest) = rest.split_at_mut(packed.len());
        let (parts, rest) = rest.split_at_mut(half);
        let (spectrum, scratch) = rest.split_at_mut(half + 2 * LANES);

        let (windowed, padding) = cast_slice_mut::<_, f32>(packed).split_at_mut(frame.len());
        for ((slot, sample), weight) in windowed.iter_mut().zip(frame).zip(&self.window) {
            *slot = sample * weight;
        }
        padding.fill(0.0);
        for (part, shift) in parts[len..].chunks_exact_mut(len).zip(&self.shifts) {
            let vectors = shifted
                .chunks_exact_mut(LANES)
                .zip(packed.chunks_exact(LANES));
            for ((output, input), turns) in vectors.zip(shift) {
                let (re, im) = turn(simd, load_complex(simd, input), turns);
                let (first, second) = re.interleave(im);
                first.store_slice(cast_slice_mut(&mut output[..LANES / 2]));
                second.store_slice(cast_slice_mut(&mut output[LANES / 2..]));
            }
            self.fft
                .process_outofplace_with_scratch(&mut shifted[..len], part, scratch);
        }
        self.fft
            .process_outofplace_with_scratch(&mut packed[..len], &mut parts[..len], scratch);

        // There is a vector's margin at both ends, for the lanes past the last bin.
        let in_order = &mut spectrum[LANES..LANES + half];
        match self.shifts.len() {
            0 => in_order.copy_from_slice(parts),
            1 => interleave::<2>(parts, in_order),
            2 => interleave::<3>(parts, in_order),
            _ => interleave::<4>(parts, in_order),
        }
        spectrum[LANES + half] = spectrum[LANES];

        let rising = spectrum[LANES..].chunks_exact(LANES);
        let falling = spectrum[..=LANES + half].rchunks_exact(LANES);
        let outputs = self.magnitudes.chunks_exact_mut(LANES).zip(&self.unpacking);
        for ((bins, mirrored), (output, turns)) in rising.zip(falling).zip(outputs) {
            let (a_re, a_im) = load_complex(simd, bins);
            let (b_re, b_im) = load_complex(simd, mirrored);
            let b_re = b_re.reverse();
            let b_im = b_im.reverse();
            let (odd_re, odd_im) = turn(simd, (a_im + b_im, b_re - a_re), turns);
            let re = a_re + b_re + odd_re;
            let im = a_im - b_im + odd_im;
            re.mul_add(re, im * im).sqrt().store_slice(output);
        }
    }
}

#[inline(always)]
fn interleave<const PARTS: usize>(parts: &[Complex32], output: &mut [Complex32]) {
    let (groups, _) = cast_slice_mut::<_, u64>(output).as_chunks_mut::<PARTS>();
    let len = groups.len();
    let parts: [&[u64]; PARTS] =
        std::array::from_fn(|part| &cast_slice(parts)[part * len..][..len]);
    for index in 0..len {
        for part in 0..PARTS {
            groups[index][part] = parts[part][index];
        }
    }
}

/// The real and the imaginary parts.
type Vectors<S> = (f32x16<S>, f32x16<S>);

#[inline(always)]
fn turn<S: Simd>(simd: S, (re, im): Vectors<S>, Turns(cos, sin): &Turns) -> Vectors<S> {
    let cos = f32x16::load_array_ref(simd, cos);
    let sin = f32x16::load_array_ref(simd, sin);
    (re.mul_sub(cos, im * sin), re.mul_add(sin, im * cos))
}

#[inline(always)]
fn load_complex<S: Simd>(simd: S, values: &[Complex32]) -> Vectors<S> {
    let (first, second) = cast_slice::<_, f32>(values).split_at(LANES);
    f32x16::from_slice(simd, first).deinterleave(f32x16::from_slice(simd, second))
}
