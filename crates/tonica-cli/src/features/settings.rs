//! The options of `tonica features`, and the transform that they stand for.

use anyhow::{Result, bail};
use clap::ValueEnum;
use tonica::dsp::{CqtParams, HpcpParams, Length, Normalisation, StftParams, Transform, Window};

use super::Kind;

#[derive(Debug, clap::Args)]
pub struct Settings {
    /// The distance between frames, in samples
    #[arg(long, value_name = "SAMPLES", conflicts_with = "hop_seconds")]
    hop: Option<u32>,
    /// The distance between frames, in seconds
    #[arg(long, value_name = "SECONDS")]
    hop_seconds: Option<f64>,
    /// The number of bins of a CQT or an HPCP
    #[arg(long, value_name = "N")]
    bins: Option<u16>,
    /// The first bin of a CQT, or the lowest peak of an HPCP
    #[arg(long, value_name = "HZ")]
    lowest_hz: Option<f64>,
    #[command(flatten, next_help_heading = "CQT and chroma")]
    cqt: CqtSettings,
    #[command(flatten, next_help_heading = "STFT and HPCP")]
    stft: StftSettings,
    #[command(flatten, next_help_heading = "HPCP")]
    hpcp: HpcpSettings,
}

#[derive(Debug, Default, PartialEq, clap::Args)]
struct CqtSettings {
    /// The settings to start from [default: paper]
    #[arg(long, value_enum)]
    preset: Option<Preset>,
    /// The range, in octaves
    #[arg(long, value_name = "N", conflicts_with = "bins")]
    octaves: Option<u8>,
    /// The number of bins in an octave
    #[arg(long, value_name = "N")]
    bins_per_octave: Option<u16>,
}

#[derive(Debug, Default, PartialEq, clap::Args)]
struct StftSettings {
    /// rectangular, bartlett, hann, hamming, blackman or blackman-harris (the default)
    #[arg(long, value_parser = by_name::<Window>)]
    window: Option<Window>,
    /// The length of the window [default: 4096; for an HPCP, as long as that is at 44.1 kHz]
    #[arg(long, value_name = "SAMPLES")]
    window_len: Option<u32>,
    /// The length of the window with its padding [default: three times the window]
    #[arg(long, value_name = "SAMPLES")]
    fft_len: Option<u32>,
}

#[derive(Debug, Default, PartialEq, clap::Args)]
struct HpcpSettings {
    /// The highest peak [default: 4000]
    #[arg(long, value_name = "HZ")]
    highest_hz: Option<f64>,
    /// The least amplitude of a peak, where full scale is 1 [default: 0.00001]
    #[arg(long, value_name = "AMPLITUDE")]
    peak_threshold: Option<f64>,
    /// The width of a peak's weighting [default: 1]
    #[arg(long, value_name = "SEMITONES")]
    width: Option<f64>,
    /// The fundamentals below a peak that it also counts for [default: 0]
    #[arg(long, value_name = "N")]
    harmonics: Option<usize>,
    /// none, max (the default), sum or euclidean
    #[arg(long, value_parser = by_name::<Normalisation>)]
    normalisation: Option<Normalisation>,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
enum Preset {
    /// Owers and McLeod's: 6 octaves from C1, 24 bins each, 5 frames a second
    Paper,
    /// The default model's: 7 octaves from A0, 36 bins each, 5 frames a second
    Equivariant,
}

fn by_name<T: serde::de::DeserializeOwned>(name: &str) -> serde_json::Result<T> {
    serde_json::from_value(name.to_lowercase().replace('-', "_").into())
}

/// Calls the builder's method for an option, if that was given.
fn with<B: Copy, T>(builder: B, option: Option<T>, set: fn(B, T) -> B) -> B {
    option.map_or(builder, |value| set(builder, value))
}

impl Settings {
    pub fn transform(&self, kind: Kind) -> Result<Transform> {
        let [cqt, stft, hpcp] = [
            self.cqt != CqtSettings::default(),
            self.stft != StftSettings::default(),
            self.hpcp != HpcpSettings::default(),
        ];
        let pitched = self.bins.is_some() || self.lowest_hz.is_some();
        let (foreign, transform) = match kind {
            Kind::Cqt | Kind::Chroma => (stft || hpcp, self.cqt()?.into()),
            Kind::Stft => (
                cqt || hpcp || pitched,
                self.stft(StftParams::slides())?.into(),
            ),
            Kind::Hpcp => (cqt, self.hpcp()?.into()),
            // Beats are drawn below this.
            Kind::Beats => (
                cqt || stft || hpcp || pitched || self.hop().is_some(),
                CqtParams::paper().into(),
            ),
        };
        if foreign {
            bail!(
                "an option was given that belongs to another feature; see `tonica help features`"
            );
        }
        Ok(transform)
    }

    fn hop(&self) -> Option<Length> {
        self.hop
            .map(Length::Samples)
            .or(self.hop_seconds.map(Length::Seconds))
    }

    fn cqt(&self) -> Result<CqtParams> {
        let preset = match self.cqt.preset {
            None | Some(Preset::Paper) => CqtParams::paper(),
            Some(Preset::Equivariant) => CqtParams::default_model(),
        };
        let per_octave = self
            .cqt
            .bins_per_octave
            .map_or(preset.bins_per_octave(), usize::from);
        let octaves = self
            .cqt
            .octaves
            .map_or(preset.bins() / preset.bins_per_octave(), usize::from);
        let builder = preset
            .to_builder()
            .lowest_hz(self.lowest_hz.unwrap_or(preset.frequency(0)))
            .bins_per_octave(per_octave)
            .bins(self.bins.map_or(octaves * per_octave, usize::from))
            .hop(self.hop().unwrap_or(preset.hop()));
        Ok(builder.build()?)
    }

    fn stft(&self, preset: StftParams) -> Result<StftParams> {
        let StftSettings {
            window,
            window_len,
            fft_len,
        } = self.stft;
        let fft_len = fft_len.or(window_len.map(|len| len.saturating_mul(3)));
        let builder = with(preset.to_builder(), window, |it, window| it.window(window));
        let builder = with(builder, window_len, |it, len| {
            it.window_len(Length::Samples(len))
        });
        let builder = with(builder, fft_len, |it, len| it.fft_len(Length::Samples(len)));
        Ok(builder.hop(self.hop().unwrap_or(preset.hop())).build()?)
    }

    fn hpcp(&self) -> Result<HpcpParams> {
        let HpcpSettings {
            highest_hz,
            peak_threshold,
            width,
            harmonics,
            normalisation,
        } = self.hpcp;
        let builder = HpcpParams::builder().stft(self.stft(HpcpParams::slides().stft())?);
        let builder = with(builder, self.bins, |it, bins| it.bins(bins.into()));
        let builder = with(builder, self.lowest_hz, |it, hz| it.lowest_hz(hz));
        let builder = with(builder, highest_hz, |it, hz| it.highest_hz(hz));
        let builder = with(builder, peak_threshold, |it, amplitude| {
            it.peak_threshold(amplitude)
        });
        let builder = with(builder, width, |it, semitones| it.width(semitones));
        let builder = with(builder, harmonics, |it, count| it.harmonics(count));
        Ok(with(builder, normalisation, |it, kind| it.normalisation(kind)).build()?)
    }
}
