use ndarray::Array2;

use super::{HpcpParams, profile::Profiler};
use crate::{Error, StftStream, framer::collect_frames};

/// A harmonic pitch class profile, planned for one sample rate. Plan it once and share it between threads.
///
/// Frame `i` is centred on sample `i * hop`, with silence beyond both ends, so `n` samples give
/// `1 + n / hop` frames. Bin 0 is C, where Essentia's is A.
#[derive(Debug, Clone)]
pub struct Hpcp {
    params: HpcpParams,
    sample_rate: u32,
    unused_stream: HpcpStream,
}

impl Hpcp {
    /// Plans the transform. Fails as [`Stft::new`](crate::Stft::new) does, or if none of the range lies
    /// under half of `sample_rate`.
    pub fn new(params: HpcpParams, sample_rate: u32) -> Result<Self, Error> {
        let settings = params.to_builder();
        let spectra = StftStream::low_band(settings.stft, sample_rate, settings.highest_hz)?;
        if settings.lowest_hz >= f64::from(sample_rate) / 2.0 {
            return Err(Error::AboveNyquist {
                highest_hz: settings.highest_hz,
                sample_rate,
            });
        }
        let profiler = Profiler::new(settings, spectra.hz_per_bin());
        Ok(Self {
            params,
            sample_rate,
            unused_stream: HpcpStream { spectra, profiler },
        })
    }

    /// The settings that this was planned from.
    pub fn params(&self) -> &HpcpParams {
        &self.params
    }

    /// Starts a transform that takes its input in chunks.
    pub fn stream(&self) -> HpcpStream {
        self.unused_stream.clone()
    }

    /// Transforms a whole clip into profiles of shape `(frames, bins)`.
    pub fn process(&self, samples: &[f32]) -> Array2<f32> {
        let mut stream = self.stream();
        let hop = self.params.hop().samples(self.sample_rate);
        collect_frames(samples.len(), hop, self.params.bins(), |keep| {
            stream.push(samples, &mut *keep);
            stream.finish(keep);
        })
    }
}

/// Harmonic pitch class profiles in progress, from [`Hpcp::stream`].
///
/// Its memory is bounded, and the frames are the same to the bit however the input is cut into chunks.
#[derive(Debug, Clone)]
pub struct HpcpStream {
    spectra: StftStream,
    profiler: Profiler,
}

impl HpcpStream {
    /// Takes more samples, and calls `on_frame` with the bins of each frame that they complete.
    pub fn push(&mut self, samples: &[f32], mut on_frame: impl FnMut(&[f32])) {
        self.spectra.push(samples, |spectrum| {
            on_frame(self.profiler.profile(spectrum))
        });
    }

    /// Ends the input, and calls `on_frame` with the remaining frames.
    pub fn finish(mut self, mut on_frame: impl FnMut(&[f32])) {
        self.spectra
            .finish(|spectrum| on_frame(self.profiler.profile(spectrum)));
    }
}
