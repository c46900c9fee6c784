use ndarray::aview1;

use super::{Spectrogram, StftParams, StftStream, params::check_lengths};
use crate::{
    error::{Error, check_sample_rate},
    framer::frame_count,
};

/// A short-time Fourier transform, planned for one sample rate. Plan it once and share it between threads.
///
/// Frame `i` is centred on sample `i * hop`, with silence beyond both ends, so `n` samples give
/// `1 + n / hop` frames. The values are the magnitudes of librosa's `stft`, with no scaling: a sinusoid
/// reads as its amplitude times half the sum of the window.
#[derive(Debug, Clone)]
pub struct Stft {
    params: StftParams,
    sample_rate: u32,
    unused_stream: StftStream,
}

impl Stft {
    /// Plans the transform. Fails if, at `sample_rate`, the FFT is too long or the window does not fit in it.
    pub fn new(params: StftParams, sample_rate: u32) -> Result<Self, Error> {
        check_sample_rate(sample_rate)?;
        let window_len = params.window_len(sample_rate);
        check_lengths(window_len, params.fft_len(sample_rate))?;
        Self::with_window(params, sample_rate, &params.window().samples(window_len))
    }

    /// Plans the transform with the samples of `window`, in place of the shape and length in `params`.
    pub fn with_window(
        params: StftParams,
        sample_rate: u32,
        window: &[f32],
    ) -> Result<Self, Error> {
        check_sample_rate(sample_rate)?;
        check_lengths(window.len(), params.fft_len(sample_rate))?;
        Ok(Self {
            params,
            sample_rate,
            unused_stream: StftStream::full_band(params, sample_rate, window),
        })
    }

    /// The settings that this was planned from.
    pub fn params(&self) -> &StftParams {
        &self.params
    }

    /// The distance between bins, in Hz.
    pub fn hz_per_bin(&self) -> f64 {
        self.unused_stream.hz_per_bin()
    }

    /// Starts a transform that takes its input in chunks.
    pub fn stream(&self) -> StftStream {
        self.unused_stream.clone()
    }

    /// Transforms a whole clip. Fails if the system refuses the memory for it.
    pub fn process(&self, samples: &[f32]) -> Result<Spectrogram, Error> {
        let frames = frame_count(
            samples.len() as u64,
            self.params.hop().samples(self.sample_rate),
        );
        let mut spectrogram =
            Spectrogram::zeros(frames as usize, self.params.bins(self.sample_rate))?;
        let mut rows = spectrogram.view_mut().into_outer_iter_mut();
        let mut keep = |frame: &[f32]| {
            rows.next()
                .expect("a row for each frame")
                .assign(&aview1(frame))
        };
        let mut stream = self.stream();
        stream.push(samples, &mut keep);
        stream.finish(keep);
        Ok(spectrogram)
    }
}
