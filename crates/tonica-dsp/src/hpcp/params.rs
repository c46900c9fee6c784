use crate::{
    Hop, PitchAxis, StftParams,
    error::{Error, check_range},
};

/// How each frame is scaled. A frame without peaks stays at zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Normalisation {
    /// A sinusoid at a bin's centre reads as the square of its amplitude, at any sample rate.
    None,
    /// The greatest bin is 1.
    Max,
    /// The bins add up to 1.
    Sum,
    /// The squares of the bins add up to 1.
    Euclidean,
}

impl Normalisation {
    /// Scales one frame, of a profile or of a [`chroma`](crate::chroma).
    pub fn apply(self, frame: &mut [f32]) {
        let size = match self {
            Self::None => return,
            Self::Max => frame.iter().copied().fold(0.0, f32::max),
            Self::Sum => frame.iter().sum(),
            Self::Euclidean => frame
                .iter()
                .map(|&it| f64::from(it).powi(2))
                .sum::<f64>()
                .sqrt() as f32,
        };
        if size > 0.0 {
            frame.iter_mut().for_each(|value| *value /= size);
        }
    }
}

/// Settings of a harmonic pitch class profile that are yet to be checked.
///
/// | Setting | Default | Range |
/// |---|---|---|
/// | [`stft`](Self::stft) | [`StftParams::slides`] in seconds, as it is at 44.1 kHz | |
/// | [`bins`](Self::bins) | 36 | 12 to 360 |
/// | [`lowest_hz`](Self::lowest_hz) | 150 | 1 to 100,000 |
/// | [`highest_hz`](Self::highest_hz) | 4,000 | The lowest to 100,000 |
/// | [`peak_threshold`](Self::peak_threshold) | 0.00001 (-100 dB) | 0 to 1 |
/// | [`width`](Self::width) | 1 semitone | One bin to 12 semitones |
/// | [`harmonics`](Self::harmonics) | 0 | 0 to 16 |
/// | [`normalisation`](Self::normalisation) | [`Normalisation::Max`] | |
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[must_use]
pub struct HpcpBuilder {
    pub(super) stft: StftParams,
    pub(super) bins: usize,
    pub(super) lowest_hz: f64,
    pub(super) highest_hz: f64,
    pub(super) peak_threshold: f64,
    pub(super) width: f64,
    pub(super) harmonics: usize,
    pub(super) normalisation: Normalisation,
}

impl HpcpBuilder {
    /// The spectra whose peaks are counted. The FFT length is rounded up to one that is fast.
    pub fn stft(self, stft: StftParams) -> Self {
        Self { stft, ..self }
    }

    /// The number of bins in the octave. Bin 0 is C, with A at 440 Hz.
    pub fn bins(self, bins: usize) -> Self {
        Self { bins, ..self }
    }

    /// The lowest frequency of a peak.
    pub fn lowest_hz(self, lowest_hz: f64) -> Self {
        Self { lowest_hz, ..self }
    }

    /// The highest frequency of a peak. It is cut to half the sample rate.
    pub fn highest_hz(self, highest_hz: f64) -> Self {
        Self { highest_hz, ..self }
    }

    /// The amplitude that a peak must exceed, where a full-scale sinusoid is 1.
    pub fn peak_threshold(self, peak_threshold: f64) -> Self {
        Self {
            peak_threshold,
            ..self
        }
    }

    /// The width `l` of a peak in semitones. With amplitude `a`, it adds `a² cos²(π d / l)` to a bin that
    /// is `d` semitones away, up to `l / 2`.
    pub fn width(self, width: f64) -> Self {
        Self { width, ..self }
    }

    /// Also counts each peak for this many fundamentals below it, at 1/2, 1/3, ... of its frequency, with
    /// Essentia's weights.
    pub fn harmonics(self, harmonics: usize) -> Self {
        Self { harmonics, ..self }
    }

    /// How each frame is scaled.
    pub fn normalisation(self, normalisation: Normalisation) -> Self {
        Self {
            normalisation,
            ..self
        }
    }

    /// Checks the settings against the ranges in the table above.
    pub fn build(self) -> Result<HpcpParams, Error> {
        check_range("the number of bins", self.bins as f64, 12.0..=360.0)?;
        check_range("the lowest frequency", self.lowest_hz, 1.0..=100_000.0)?;
        check_range(
            "the highest frequency",
            self.highest_hz,
            self.lowest_hz..=100_000.0,
        )?;
        check_range("the peak threshold", self.peak_threshold, 0.0..=1.0)?;
        check_range(
            "the width in semitones",
            self.width,
            12.0 / self.bins as f64..=12.0,
        )?;
        check_range("the number of harmonics", self.harmonics as f64, 0.0..=16.0)?;
        Ok(HpcpParams(self))
    }
}

/// Checked settings of a harmonic pitch class profile.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "HpcpBuilder")
)]
pub struct HpcpParams(HpcpBuilder);

impl TryFrom<HpcpBuilder> for HpcpParams {
    type Error = Error;

    fn try_from(builder: HpcpBuilder) -> Result<Self, Error> {
        builder.build()
    }
}

impl HpcpParams {
    /// Starts from the settings of [`Self::slides`].
    pub fn builder() -> HpcpBuilder {
        Self::slides().0
    }

    /// Starts from these settings.
    pub fn to_builder(self) -> HpcpBuilder {
        self.0
    }

    /// The front end of Wang, Wu, Wang and Chen: 36 bins from the peaks between 150 and 4,000 Hz, scaled
    /// to a maximum of 1. Its lengths are in seconds, so it gives nearly the same frames from 8 kHz up.
    pub fn slides() -> Self {
        Self(HpcpBuilder {
            stft: StftParams::slides().in_seconds(44_100),
            bins: 36,
            lowest_hz: 150.0,
            highest_hz: 4_000.0,
            peak_threshold: 1e-5,
            width: 1.0,
            harmonics: 0,
            normalisation: Normalisation::Max,
        })
    }

    /// The number of bins in a frame.
    pub fn bins(&self) -> usize {
        self.0.bins
    }

    /// The distance between frames.
    pub fn hop(&self) -> Hop {
        self.0.stft.hop()
    }

    /// The spectra whose peaks are counted.
    pub fn stft(&self) -> StftParams {
        self.0.stft
    }

    /// The pitch classes of the bins.
    pub fn axis(&self) -> PitchAxis {
        PitchAxis::pitch_classes(self.0.bins)
    }
}
