//! Streaming decimation by two. Every other tap of a half-band filter is zero, so the even samples pass
//! through and only the odd ones are filtered.

use std::f64::consts::PI;

use fearless_simd::{f32x16, prelude::*};

use crate::{math::LANES, window::bessel_i0};

/// Input is taken in blocks that stay in the processor's cache on their way through the halvings.
pub(crate) const BLOCK: usize = 8192;
/// The share of a decimated rate that may be used. Nearer to 0.5, the filters grow long.
const USABLE_BAND: f64 = 0.42;
const STOPBAND_DB: f64 = 80.0;
/// Outputs computed together: enough independent sums to hide the latency of a multiply-add.
const TILE: usize = 4 * LANES;

/// How many times `rate` can be halved and still hold `highest_hz`.
pub(crate) fn halvings_that_keep(highest_hz: f64, rate: f64) -> usize {
    (USABLE_BAND * rate / highest_hz).log2().max(0.0) as usize
}

/// A zero-phase decimator: output `n` is centred on input `2n`.
#[derive(Debug, Clone)]
pub(crate) struct Halfband {
    /// The taps at distances 1, 3, 5, ... from the centre.
    taps: Vec<f32>,
    even: Vec<f32>,
    odd: Vec<f32>,
    next_is_odd: bool,
}

impl Halfband {
    /// The shortest Kaiser design that keeps everything up to `passband` (cycles per input sample, below
    /// 0.25) free of aliases.
    pub fn new(passband: f64) -> Self {
        // Kaiser's length formula falls short for very short filters, hence the extra 4.
        let length = (STOPBAND_DB - 7.95) / (14.36 * (0.5 - 2.0 * passband)) + 4.0;
        let count = (length / 4.0).ceil() as usize;
        let beta = 0.1102 * (STOPBAND_DB - 8.7);
        let taps: Vec<f64> = (0..count)
            .map(|k| {
                let distance = (2 * k + 1) as f64;
                let window =
                    bessel_i0(beta * (1.0 - (distance / (2 * count) as f64).powi(2)).sqrt());
                window * (PI * distance / 2.0).sin() / distance
            })
            .collect();
        let unit_gain = 0.25 / taps.iter().sum::<f64>();
        let taps = taps.iter().map(|tap| (tap * unit_gain) as f32).collect();
        Self {
            taps,
            even: Vec::new(),
            odd: vec![0.0; count],
            next_is_odd: false,
        }
    }

    /// How many input samples past its centre an output needs.
    pub fn lookahead(&self) -> usize {
        2 * self.taps.len()
    }

    /// Makes room for this many input samples between two calls of [`Self::drain_into`].
    pub fn reserve(&mut self, samples: usize) {
        let each = samples / 2 + self.lookahead() + 2 * TILE;
        self.even.reserve(each);
        self.odd.reserve(each);
    }

    /// Takes input, to be filtered by the next [`Self::drain_into`].
    #[inline(always)]
    pub fn accept<S: Simd>(&mut self, simd: S, mut samples: &[f32]) {
        if let (true, [first, rest @ ..]) = (self.next_is_odd, samples) {
            self.odd.push(*first);
            self.next_is_odd = false;
            samples = rest;
        }
        let (vectors, rest) = samples.as_chunks::<{ 2 * LANES }>();
        for both in vectors {
            let a = f32x16::from_slice(simd, &both[..LANES]);
            let b = f32x16::from_slice(simd, &both[LANES..]);
            self.even.extend_from_slice(a.unzip_low(b).as_slice());
            self.odd.extend_from_slice(a.unzip_high(b).as_slice());
        }
        let (pairs, leftover) = rest.as_chunks::<2>();
        self.even.extend(pairs.iter().map(|pair| pair[0]));
        self.odd.extend(pairs.iter().map(|pair| pair[1]));
        if let [last] = leftover {
            self.even.push(*last);
            self.next_is_odd = true;
        }
    }

    /// Replaces `output` with every sample that the input so far determines.
    #[inline(always)]
    pub fn drain_into<S: Simd>(&mut self, simd: S, output: &mut Vec<f32>) {
        let half = self.taps.len();
        let even_len = self.even.len();
        let odd_len = self.odd.len();
        let ready = (odd_len + 1).saturating_sub(2 * half);
        // Whole tiles only, so that a sample gets the same arithmetic wherever the chunks were cut.
        let padded = ready.next_multiple_of(TILE);
        self.even.resize(even_len + TILE, 0.0);
        self.odd.resize(odd_len + TILE, 0.0);
        output.resize(padded, 0.0);

        for (index, tile) in output.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            let start = index * TILE;
            let mut sums = load_tile(simd, &self.even[start..]);
            for sum in &mut sums {
                *sum *= 0.5;
            }
            for (k, &tap) in self.taps.iter().enumerate() {
                let after = load_tile(simd, &self.odd[start + half + k..]);
                let before = load_tile(simd, &self.odd[start + half - 1 - k..]);
                for lane in 0..sums.len() {
                    sums[lane] = (after[lane] + before[lane]).mul_add(tap, sums[lane]);
                }
            }
            for (sum, slot) in sums.iter().zip(tile.chunks_exact_mut(LANES)) {
                sum.store_slice(slot);
            }
        }

        output.truncate(ready);
        self.even.truncate(even_len);
        self.odd.truncate(odd_len);
        self.even.drain(..ready);
        self.odd.drain(..ready);
    }
}

#[inline(always)]
fn load_tile<S: Simd>(simd: S, samples: &[f32]) -> [f32x16<S>; TILE / LANES] {
    let vectors = samples[..TILE].as_chunks::<LANES>().0;
    [
        f32x16::load_array_ref(simd, &vectors[0]),
        f32x16::load_array_ref(simd, &vectors[1]),
        f32x16::load_array_ref(simd, &vectors[2]),
        f32x16::load_array_ref(simd, &vectors[3]),
    ]
}
