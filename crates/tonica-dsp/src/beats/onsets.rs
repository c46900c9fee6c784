//! From samples to the rise of the spectrum in each frame.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::{Error, Length, StftParams, StftStream, Window, math::LANES};

pub(super) const FRAME_RATE: f64 = 50.0;
/// 256 samples at an eighth of 44.1 kHz, which still holds `HIGHEST_HZ`.
const WINDOW_SECONDS: f64 = 2_048.0 / 44_100.0;
const HIGHEST_HZ: f64 = 2_200.0;
/// A bin must rise above this many frames before it, so that the flutter of close partials is no onset.
const MEMORY: usize = 4;

/// Sums over the bins of the square roots of their magnitudes. Their ratio is the same at any loudness.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Frame {
    pub rise: f32,
    pub level: f32,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Onsets {
    run: Option<Run>,
    /// The length of the runs that have ended.
    seconds: f64,
    frames: Vec<Frame>,
}

/// A stretch at one sample rate.
#[derive(Debug, Clone)]
struct Run {
    spectra: StftStream,
    sample_rate: u32,
    samples: u64,
    flux: Flux,
}

impl Onsets {
    pub fn push(&mut self, samples: &[f32], sample_rate: u32) -> Result<(), Error> {
        if self
            .run
            .as_ref()
            .is_none_or(|run| run.sample_rate != sample_rate)
        {
            let window_len = Length::Seconds(WINDOW_SECONDS);
            let hop = Length::Seconds(1.0 / FRAME_RATE);
            let params = StftParams::builder()
                .window(Window::Hann)
                .window_len(window_len)
                .fft_len(window_len);
            let spectra = StftStream::low_band(params.hop(hop).build()?, sample_rate, HIGHEST_HZ)?;
            self.end_run();
            let flux = Flux::new(spectra.hz_per_bin());
            self.run = Some(Run {
                spectra,
                sample_rate,
                samples: 0,
                flux,
            });
        }
        if let Some(run) = &mut self.run {
            run.samples += samples.len() as u64;
            run.spectra.push(samples, |spectrum| {
                self.frames.push(run.flux.next(spectrum))
            });
        }
        Ok(())
    }

    pub fn finish(mut self) -> Vec<Frame> {
        self.end_run();
        self.frames
    }

    /// The last frames hear the signal being cut off, so they count as having no onset.
    fn end_run(&mut self) {
        if let Some(mut run) = self.run.take() {
            run.spectra
                .finish(|spectrum| self.frames.push(run.flux.next(spectrum)));
            self.frames
                .iter_mut()
                .rev()
                .take(2)
                .for_each(|frame| frame.rise = 0.0);
            self.seconds += run.samples as f64 / f64::from(run.sample_rate);
            self.frames.resize(
                (self.seconds * FRAME_RATE).round() as usize,
                Frame::default(),
            );
        }
    }
}

#[derive(Debug, Clone)]
struct Flux {
    simd_level: Level,
    /// Makes the sums the same for any spacing of the bins.
    hz_per_bin: f32,
    /// The last frames of each vector of bins.
    past: Vec<[[f32; LANES]; MEMORY]>,
    oldest: usize,
}

impl Flux {
    fn new(hz_per_bin: f64) -> Self {
        Self {
            simd_level: Level::new(),
            hz_per_bin: hz_per_bin as f32,
            past: Vec::new(),
            oldest: 0,
        }
    }

    fn next(&mut self, spectrum: &[f32]) -> Frame {
        let frame = dispatch!(self.simd_level, simd => self.compare(simd, spectrum));
        if (frame.rise + frame.level).is_finite() {
            frame
        } else {
            Frame::default()
        }
    }

    /// The few bins past the last whole vector are left out.
    #[inline(always)]
    fn compare<S: Simd>(&mut self, simd: S, spectrum: &[f32]) -> Frame {
        let (vectors, _) = spectrum.as_chunks::<LANES>();
        self.past.resize(vectors.len(), [[0.0; LANES]; MEMORY]);
        let [mut rise, mut level] = [f32x16::splat(simd, 0.0); 2];
        for (bins, past) in vectors.iter().zip(&mut self.past) {
            let now = f32x16::load_array_ref(simd, bins).sqrt();
            let mut highest = f32x16::splat(simd, 0.0);
            for frame in &*past {
                highest = highest.max(f32x16::load_array_ref(simd, frame));
            }
            rise += (now - highest).max(0.0);
            level += now;
            now.store_array(&mut past[self.oldest]);
        }
        self.oldest = (self.oldest + 1) % MEMORY;
        Frame {
            rise: rise.reduce_sum() * self.hz_per_bin,
            level: level.reduce_sum() * self.hz_per_bin,
        }
    }
}
