use crate::{
    Hop, PitchAxis,
    axis::C1_HZ,
    error::{Error, check_range},
};

const A0_HZ: f64 = 27.5;

/// What a magnitude means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Scaling {
    /// A sinusoid at a bin's centre reads as its amplitude, at any sample rate.
    Amplitude,
    /// White noise reads the same in every bin. This is librosa's `scale=True`.
    Energy,
}

/// Settings of a constant-Q transform that are yet to be checked.
///
/// | Setting | Default | Range |
/// |---|---|---|
/// | [`lowest_hz`](Self::lowest_hz) | 32.70 (C1) | 1 to 100,000 |
/// | [`bins`](Self::bins) | 144 | 1 to 2,048 |
/// | [`bins_per_octave`](Self::bins_per_octave) | 24 | 1 to 192 |
/// | [`hop`](Self::hop) | 0.2 s | 1 to 10,000,000 samples, or 0.0001 to 10 s |
/// | [`filter_scale`](Self::filter_scale) | 1 | 0.25 to 4 |
/// | [`subframes`](Self::subframes) | 1 | 1 to 64 |
/// | [`scaling`](Self::scaling) | [`Scaling::Energy`] | |
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[must_use]
pub struct CqtBuilder {
    lowest_hz: f64,
    bins: usize,
    bins_per_octave: usize,
    hop: Hop,
    filter_scale: f64,
    subframes: usize,
    scaling: Scaling,
}

impl CqtBuilder {
    /// The centre frequency of the first bin.
    pub fn lowest_hz(self, lowest_hz: f64) -> Self {
        Self { lowest_hz, ..self }
    }

    /// The number of bins, which need not make whole octaves.
    pub fn bins(self, bins: usize) -> Self {
        Self { bins, ..self }
    }

    /// The number of bins in an octave.
    pub fn bins_per_octave(self, bins_per_octave: usize) -> Self {
        Self {
            bins_per_octave,
            ..self
        }
    }

    /// The distance between frames.
    pub fn hop(self, hop: Hop) -> Self {
        Self { hop, ..self }
    }

    /// Multiplies the length of every window. Below 1, neighbouring bins overlap more.
    pub fn filter_scale(self, filter_scale: f64) -> Self {
        Self {
            filter_scale,
            ..self
        }
    }

    /// Where a window is shorter than the hop, averages the magnitudes of up to this many windows spread
    /// across the hop. With 1, the sound between the short windows of the high bins goes unheard.
    pub fn subframes(self, subframes: usize) -> Self {
        Self { subframes, ..self }
    }

    /// What a magnitude means.
    pub fn scaling(self, scaling: Scaling) -> Self {
        Self { scaling, ..self }
    }

    /// Checks the settings against the ranges in the table above.
    pub fn build(self) -> Result<CqtParams, Error> {
        check_range("the lowest frequency", self.lowest_hz, 1.0..=100_000.0)?;
        check_range("the number of bins", self.bins as f64, 1.0..=2048.0)?;
        check_range(
            "the number of bins per octave",
            self.bins_per_octave as f64,
            1.0..=192.0,
        )?;
        check_range("the filter scale", self.filter_scale, 0.25..=4.0)?;
        check_range("the number of subframes", self.subframes as f64, 1.0..=64.0)?;
        self.hop.check_as_hop()?;
        Ok(CqtParams(self))
    }
}

/// Checked settings of a constant-Q transform. They hold for any sample rate.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "CqtBuilder")
)]
pub struct CqtParams(CqtBuilder);

impl TryFrom<CqtBuilder> for CqtParams {
    type Error = Error;

    fn try_from(builder: CqtBuilder) -> Result<Self, Error> {
        builder.build()
    }
}

impl CqtParams {
    /// Starts from the settings of [`Self::paper`].
    pub fn builder() -> CqtBuilder {
        Self::paper().0
    }

    /// Starts from these settings.
    pub fn to_builder(self) -> CqtBuilder {
        self.0
    }

    /// The front end of Owers and McLeod (2018): six octaves from C1, 24 bins each, 5 frames a second.
    pub fn paper() -> Self {
        Self(CqtBuilder {
            lowest_hz: C1_HZ,
            bins: 144,
            bins_per_octave: 24,
            hop: Hop::Seconds(0.2),
            filter_scale: 1.0,
            subframes: 1,
            scaling: Scaling::Energy,
        })
    }

    /// The front end of tonica's default model: the 84 semitones from A0 with three bins each (a third
    /// flat, in tune, a third sharp), 5 frames a second. The windows are those of 24 bins per octave, so
    /// the bins overlap enough to be interpolated to any tuning. It needs a sample rate of 7,200 Hz.
    pub fn default_model() -> Self {
        Self(CqtBuilder {
            lowest_hz: A0_HZ * (-1.0_f64 / 36.0).exp2(),
            bins: 252,
            bins_per_octave: 36,
            hop: Hop::Seconds(0.2),
            filter_scale: 2.0 / 3.0,
            subframes: 8,
            scaling: Scaling::Amplitude,
        })
    }

    /// The number of bins in a frame.
    pub fn bins(&self) -> usize {
        self.0.bins
    }

    /// The number of bins in an octave.
    pub fn bins_per_octave(&self) -> usize {
        self.0.bins_per_octave
    }

    /// The distance between frames.
    pub fn hop(&self) -> Hop {
        self.0.hop
    }

    /// The centre frequency of a bin, in Hz.
    pub fn frequency(&self, bin: usize) -> f64 {
        self.axis().frequency(bin)
    }

    /// The pitch of a bin as a MIDI note number: A4 at 440 Hz is 69, and a semitone is 1.
    pub fn pitch(&self, bin: usize) -> f64 {
        self.axis().pitch(bin)
    }

    /// The pitches of the bins.
    pub fn axis(&self) -> PitchAxis {
        PitchAxis::rising(self.0.lowest_hz, self.0.bins, self.0.bins_per_octave)
    }

    /// The number of cycles in a window, as librosa defines it.
    pub(super) fn quality(&self) -> f64 {
        let ratio_squared = (2.0 / self.0.bins_per_octave as f64).exp2();
        self.0.filter_scale * (ratio_squared + 1.0) / (ratio_squared - 1.0)
    }

    /// Where the main lobe of a bin's Hann window ends, in Hz.
    pub(super) fn upper_edge(&self, bin: usize) -> f64 {
        self.frequency(bin) * (1.0 + 2.0 / self.quality())
    }

    pub(super) fn subframes(&self) -> usize {
        self.0.subframes
    }

    pub(super) fn scaling(&self) -> Scaling {
        self.0.scaling
    }
}
