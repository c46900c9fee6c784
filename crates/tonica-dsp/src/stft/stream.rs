use std::fmt;

use super::{
    StftParams,
    fft::PaddedFft,
    params::{check_lengths, fast_len},
};
use crate::{
    error::{Error, check_sample_rate},
    framer::Framer,
    halfband::{Halfband, halvings_that_keep},
};

/// How far the main lobe of a window reaches, in cycles per window. This is Blackman-Harris's.
const MAIN_LOBE: f64 = 4.0;

/// A short-time Fourier transform in progress, from [`Stft::stream`](super::Stft::stream).
///
/// Its memory is bounded, and the frames are the same to the bit however the input is cut into chunks.
#[derive(Clone)]
pub struct StftStream {
    framer: Framer,
    fft: PaddedFft,
    hz_per_bin: f64,
}

impl StftStream {
    /// Every bin, at the input's own rate.
    pub(super) fn full_band(params: StftParams, sample_rate: u32, window: &[f32]) -> Self {
        let fft_len = params.fft_len(sample_rate);
        // As in librosa, the window is centred in the FFT and the FFT on the frame, both rounding down.
        let before_centre = fft_len / 2 - (fft_len - window.len()) / 2;
        Self {
            framer: Framer::new(
                Vec::new(),
                params.hop().samples(sample_rate),
                window.len(),
                before_centre,
            ),
            fft: PaddedFft::new(window, fft_len, params.bins(sample_rate)),
            hz_per_bin: params.frequency(1, sample_rate),
        }
    }

    /// The bins up to just past `highest_hz`, or all that the rate holds, computed at the lowest rate and
    /// with a fast FFT length. A sinusoid reads as its amplitude.
    pub(crate) fn low_band(
        params: StftParams,
        sample_rate: u32,
        highest_hz: f64,
    ) -> Result<Self, Error> {
        check_sample_rate(sample_rate)?;
        let rate = f64::from(sample_rate);
        let window_len = params.window_len(sample_rate);
        let fft_len = params.fft_len(sample_rate);
        check_lengths(window_len, fft_len)?;

        let edge_hz = highest_hz + MAIN_LOBE * rate / window_len as f64;
        let levels = halvings_that_keep(edge_hz, rate);
        let halvings = (0..levels)
            .map(|level| Halfband::new(edge_hz * f64::from(1 << level) / rate))
            .collect();
        let divisor = f64::from(1 << levels);
        let [window_len, fft_len] =
            [window_len, fft_len].map(|len| (len as f64 / divisor).round() as usize);
        let fft_len = fast_len(fft_len);

        let mut window = params.window().samples(window_len);
        let gain = 2.0 / window.iter().sum::<f32>();
        window.iter_mut().for_each(|weight| *weight *= gain);
        let hz_per_bin = rate / divisor / fft_len as f64;
        let bins = ((highest_hz / hz_per_bin) as usize + 3).min(fft_len / 2 + 1);
        Ok(Self {
            framer: Framer::new(
                halvings,
                params.hop().samples(sample_rate),
                window_len,
                window_len / 2,
            ),
            fft: PaddedFft::new(&window, fft_len, bins),
            hz_per_bin,
        })
    }

    pub(crate) fn hz_per_bin(&self) -> f64 {
        self.hz_per_bin
    }

    /// Takes more samples, and calls `on_frame` with the bins of each frame that they complete.
    pub fn push(&mut self, samples: &[f32], mut on_frame: impl FnMut(&[f32])) {
        self.framer
            .push(samples, &mut |frame| on_frame(self.fft.magnitudes(frame)));
    }

    /// Ends the input, and calls `on_frame` with the remaining frames.
    pub fn finish(mut self, mut on_frame: impl FnMut(&[f32])) {
        self.framer
            .finish(&mut |frame| on_frame(self.fft.magnitudes(frame)));
    }
}

impl fmt::Debug for StftStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StftStream")
            .field("hz_per_bin", &self.hz_per_bin)
            .finish_non_exhaustive()
    }
}
