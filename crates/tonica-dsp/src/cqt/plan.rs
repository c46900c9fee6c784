use std::{fmt, sync::Arc};

use ndarray::Array2;

use super::{CqtParams, CqtStream, Scaling, kernel::Kernel, octave::Octave};
use crate::{
    error::{Error, check_sample_rate},
    framer::collect_frames,
    halfband::{Halfband, halvings_that_keep},
    planner::Planner,
};

/// A constant-Q transform, planned for one sample rate. Plan it once and share it between threads.
///
/// Frame `i` is centred on sample `i * hop`, with silence beyond both ends, so `n` samples give
/// `1 + n / hop` frames. The values are magnitudes.
///
/// They agree with librosa's `cqt` within 1% of the frame's strongest bin, and within 7% in the frames
/// where the signal is cut off at its ends.
#[derive(Clone)]
pub struct Cqt {
    params: CqtParams,
    sample_rate: u32,
    unused_stream: CqtStream,
}

impl Cqt {
    /// Plans the transform. Fails if the highest bin does not fit under half of `sample_rate`.
    pub fn new(params: CqtParams, sample_rate: u32) -> Result<Self, Error> {
        check_sample_rate(sample_rate)?;
        let rate = f64::from(sample_rate);
        let highest_hz = params.upper_edge(params.bins() - 1);
        if highest_hz > rate / 2.0 {
            return Err(Error::AboveNyquist {
                highest_hz,
                sample_rate,
            });
        }
        let hop = params.hop().samples(sample_rate);
        let octaves = plan_octaves(&params, rate, hop);
        let halvings = plan_halvings(&params, rate, &octaves);
        let unused_stream = CqtStream::new(params.bins(), hop, halvings, octaves);
        Ok(Self {
            params,
            sample_rate,
            unused_stream,
        })
    }

    /// The settings that this was planned from.
    pub fn params(&self) -> &CqtParams {
        &self.params
    }

    /// The sample rate that this was planned for, in Hz.
    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    /// The time between frames, in seconds.
    pub fn hop_seconds(&self) -> f64 {
        self.params.hop().seconds(self.sample_rate)
    }

    /// Starts a transform that takes its input in chunks.
    pub fn stream(&self) -> CqtStream {
        self.unused_stream.clone().reserved()
    }

    /// Transforms a whole clip into magnitudes of shape `(frames, bins)`.
    pub fn process(&self, samples: &[f32]) -> Array2<f32> {
        let mut stream = self.stream();
        collect_frames(
            samples.len(),
            self.params.hop().samples(self.sample_rate),
            self.params.bins(),
            |keep| {
                stream.push(samples, &mut *keep);
                stream.finish(keep);
            },
        )
    }
}

impl fmt::Debug for Cqt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cqt")
            .field("params", &self.params)
            .field("sample_rate", &self.sample_rate)
            .finish()
    }
}

/// The octaves from the highest down. The lowest may have fewer bins.
fn plan_octaves(params: &CqtParams, rate: f64, hop: f64) -> Vec<Octave> {
    let mut planner = Planner::new();
    let mut octaves: Vec<Octave> = Vec::new();
    let mut kernel_above = None;
    let window_len = |bin| params.quality() * rate / params.frequency(bin);

    for top in (0..params.bins()).rev().step_by(params.bins_per_octave()) {
        let bins = (top + 1).saturating_sub(params.bins_per_octave())..top + 1;
        let level = halvings_that_keep(params.upper_edge(top), rate);
        // An octave down at half the rate is the same kernel.
        let same_as_above = octaves
            .last()
            .is_some_and(|it| it.level + 1 == level && it.bins.len() == bins.len());
        let kernel = kernel_above.filter(|_| same_as_above).unwrap_or_else(|| {
            let level_rate = rate / f64::from(1 << level);
            let frequencies: Vec<f64> = bins
                .clone()
                .map(|bin| params.frequency(bin) / level_rate)
                .collect();
            Arc::new(Kernel::new(&frequencies, params.quality(), &mut planner))
        });
        kernel_above = Some(Arc::clone(&kernel));

        let subframes = ((hop / window_len(top)).ceil() as usize).clamp(1, params.subframes());
        let gains = bins.clone().map(|bin| match params.scaling() {
            Scaling::Amplitude => 1.0,
            Scaling::Energy => window_len(bin).sqrt() / 2.0,
        });
        octaves.push(Octave::new(level, bins, kernel, hop, subframes, gains));
    }
    octaves
}

/// Each halving protects only what the octaves below it hear, so the first ones, which see the most
/// samples, are the shortest.
fn plan_halvings(params: &CqtParams, rate: f64, octaves: &[Octave]) -> Vec<Halfband> {
    (0..)
        .map_while(|level| {
            let highest_below = octaves.iter().find(|octave| octave.level > level)?;
            Some(Halfband::new(
                params.upper_edge(highest_below.bins.end - 1) * f64::from(1 << level) / rate,
            ))
        })
        .collect()
}
