use crate::{
    Hop, Length, Window,
    error::{Error, check_range},
};

/// The most samples in a window or an FFT.
pub(super) const LONGEST: f64 = 1_048_576.0;

/// Settings of a short-time Fourier transform that are yet to be checked.
///
/// | Setting | Default | Range |
/// |---|---|---|
/// | [`window`](Self::window) | [`Window::BlackmanHarris`] | |
/// | [`window_len`](Self::window_len) | 4,096 samples | 1 to 1,048,576 samples, or 0.0001 to 10 s |
/// | [`fft_len`](Self::fft_len) | 12,288 samples | The same, and no less than the window |
/// | [`hop`](Self::hop) | 512 samples | 1 to 10,000,000 samples, or 0.0001 to 10 s |
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[must_use]
pub struct StftBuilder {
    window: Window,
    window_len: Length,
    fft_len: Length,
    hop: Hop,
}

impl StftBuilder {
    /// The shape of the window.
    pub fn window(self, window: Window) -> Self {
        Self { window, ..self }
    }

    /// The length of the window. Seconds are rounded to the nearest sample.
    pub fn window_len(self, window_len: Length) -> Self {
        Self { window_len, ..self }
    }

    /// The length of the window with its zero padding. Seconds are rounded up to a length that is fast.
    pub fn fft_len(self, fft_len: Length) -> Self {
        Self { fft_len, ..self }
    }

    /// The distance between frames.
    pub fn hop(self, hop: Hop) -> Self {
        Self { hop, ..self }
    }

    /// Checks the settings against the ranges in the table above. Lengths in different units are compared
    /// when the transform is planned.
    pub fn build(self) -> Result<StftParams, Error> {
        if let Window::Kaiser(beta) = self.window {
            check_range("the Kaiser window's beta", beta, 0.0..=20.0)?;
        }
        self.window_len.check(
            [
                "the window length in samples",
                "the window length in seconds",
            ],
            LONGEST,
        )?;
        self.fft_len.check(
            ["the FFT length in samples", "the FFT length in seconds"],
            LONGEST,
        )?;
        self.hop.check_as_hop()?;
        match (self.window_len, self.fft_len) {
            (Length::Samples(window), Length::Samples(fft)) => {
                check_lengths(window as usize, fft as usize)?
            }
            (Length::Seconds(window), Length::Seconds(fft)) => {
                check_range("the FFT length in seconds", fft, window..=10.0)?;
            }
            _ => {}
        }
        Ok(StftParams(self))
    }
}

/// Checked settings of a short-time Fourier transform.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "StftBuilder")
)]
pub struct StftParams(StftBuilder);

impl TryFrom<StftBuilder> for StftParams {
    type Error = Error;

    fn try_from(builder: StftBuilder) -> Result<Self, Error> {
        builder.build()
    }
}

impl StftParams {
    /// Starts from the settings of [`Self::slides`].
    pub fn builder() -> StftBuilder {
        Self::slides().0
    }

    /// Starts from these settings.
    pub fn to_builder(self) -> StftBuilder {
        self.0
    }

    /// The front end of Wang, Wu, Wang and Chen: a Blackman-Harris window of 4,096 samples, padded to
    /// 12,288, every 512 samples.
    pub fn slides() -> Self {
        let [window_len, fft_len, hop] = [4_096, 12_288, 512].map(Length::Samples);
        Self(StftBuilder {
            window: Window::BlackmanHarris,
            window_len,
            fft_len,
            hop,
        })
    }

    /// The distance between frames.
    pub fn hop(&self) -> Hop {
        self.0.hop
    }

    /// The number of bins in a frame, from 0 Hz to half of `sample_rate`.
    pub fn bins(&self, sample_rate: u32) -> usize {
        self.fft_len(sample_rate) / 2 + 1
    }

    /// The centre frequency of a bin, in Hz.
    pub fn frequency(&self, bin: usize, sample_rate: u32) -> f64 {
        bin as f64 * f64::from(sample_rate) / self.fft_len(sample_rate) as f64
    }

    /// The same lengths in seconds, as they are at `sample_rate`.
    pub(crate) fn in_seconds(self, sample_rate: u32) -> Self {
        let StftBuilder {
            window,
            window_len,
            fft_len,
            hop,
        } = self.0;
        let [window_len, fft_len, hop] =
            [window_len, fft_len, hop].map(|it| Length::Seconds(it.seconds(sample_rate)));
        Self(StftBuilder {
            window,
            window_len,
            fft_len,
            hop,
        })
    }

    pub(super) fn window(&self) -> Window {
        self.0.window
    }

    pub(super) fn window_len(&self, sample_rate: u32) -> usize {
        (self.0.window_len.samples(sample_rate).round() as usize).max(1)
    }

    pub(super) fn fft_len(&self, sample_rate: u32) -> usize {
        match self.0.fft_len {
            Length::Samples(samples) => samples as usize,
            seconds => fast_len(seconds.samples(sample_rate).round() as usize),
        }
    }
}

pub(super) fn check_lengths(window_len: usize, fft_len: usize) -> Result<(), Error> {
    check_range(
        "the window length in samples",
        window_len as f64,
        1.0..=LONGEST,
    )?;
    check_range("the FFT length in samples", fft_len as f64, 1.0..=LONGEST)?;
    if window_len > fft_len {
        Err(Error::WindowTooLong {
            window_len,
            fft_len,
        })
    } else {
        Ok(())
    }
}

/// The next length of the form 2^n times 1, 3, 9 or 27. It is at most 19% more, but for the shortest.
pub(super) fn fast_len(least: usize) -> usize {
    [1, 3, 9, 27]
        .map(|odd| odd * least.div_ceil(odd).next_power_of_two().max(16))
        .into_iter()
        .fold(usize::MAX, usize::min)
}
