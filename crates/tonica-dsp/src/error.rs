use std::ops::RangeInclusive;

/// Why a transform could not be planned or run.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is outside its range.
    #[error("{name} is {value}, but must be from {min} to {max}")]
    OutOfRange {
        /// The parameter.
        name: &'static str,
        /// What was given.
        value: f64,
        /// The least allowed value.
        min: f64,
        /// The greatest allowed value.
        max: f64,
    },
    /// The highest bin does not fit under half the sample rate.
    #[error(
        "the highest bin reaches {highest_hz:.0} Hz, which a sample rate of {sample_rate} Hz cannot hold"
    )]
    AboveNyquist {
        /// The upper edge of the highest bin.
        highest_hz: f64,
        /// The rate that was given.
        sample_rate: u32,
    },
    /// The window does not fit in the FFT.
    #[error("a window of {window_len} samples does not fit in an FFT of {fft_len}")]
    WindowTooLong {
        /// The window's length in samples.
        window_len: usize,
        /// The FFT's length in samples.
        fft_len: usize,
    },
    /// The sample rate changed within a stream, and the frames would change their size with it.
    #[error(
        "the sample rate changes to {sample_rate} Hz, where a frame has {after} bins instead of {before}"
    )]
    BinsChange {
        /// The new rate.
        sample_rate: u32,
        /// The number of bins so far.
        before: usize,
        /// The number of bins at the new rate.
        after: usize,
    },
    /// The system refused the memory for a whole clip's frames.
    #[error("there is not enough memory for {frames} frames of {bins} bins")]
    OutOfMemory {
        /// The number of frames.
        frames: usize,
        /// The number of bins in each.
        bins: usize,
    },
    /// The resampler refused the job.
    #[error("cannot resample from {from} Hz to {to} Hz: {cause}")]
    Resample {
        /// The input's rate.
        from: u32,
        /// The rate asked for.
        to: u32,
        /// The resampler's own words.
        cause: String,
    },
}

pub(crate) fn check_range(
    name: &'static str,
    value: f64,
    range: RangeInclusive<f64>,
) -> Result<(), Error> {
    if range.contains(&value) {
        Ok(())
    } else {
        Err(Error::OutOfRange {
            name,
            value,
            min: *range.start(),
            max: *range.end(),
        })
    }
}

pub(crate) fn check_sample_rate(sample_rate: u32) -> Result<(), Error> {
    check_range("the sample rate", sample_rate.into(), 100.0..=1_536_000.0)
}
