//! Transforms and beats of whole arrays.

use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, ndarray::Axis};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use tonica::{
    PitchClass,
    dsp::{
        self, BeatTracker, CqtParams, HpcpParams, Length, Normalisation, StftParams,
        TransformStream, Window,
    },
};

use crate::{error::value_error, samples::SampleArray};

/// Folding works a column at a time, so it is given no more frames than the processor's cache holds.
const FOLDED_AT_ONCE: usize = 128;

/// Values of shape `(frames, bins)`.
type Frames<'py> = Bound<'py, PyArray2<f32>>;

/// A window's name, or the beta of a Kaiser window.
#[derive(FromPyObject)]
enum WindowChoice {
    Named(String),
    Kaiser(f64),
}

/// The window, its length and the FFT's length in samples, and the hop. A length of `None` is the preset's.
#[derive(FromPyObject)]
struct StftSettings(WindowChoice, Option<u32>, Option<u32>, u32);

impl StftSettings {
    fn applied_to(self, preset: StftParams) -> PyResult<StftParams> {
        let Self(window, window_len, fft_len, hop) = self;
        let window = match window {
            WindowChoice::Named(name) => by_name(&name)?,
            WindowChoice::Kaiser(beta) => Window::Kaiser(beta),
        };
        let mut builder = preset.to_builder().window(window).hop(Length::Samples(hop));
        if let Some(samples) = window_len {
            builder = builder.window_len(Length::Samples(samples));
        }
        if let Some(samples) = fft_len {
            builder = builder.fft_len(Length::Samples(samples));
        }
        builder.build().map_err(value_error)
    }
}

/// The variant of a setting that has this name in a model file.
fn by_name<T: DeserializeOwned>(name: &str) -> PyResult<T> {
    serde_json::from_value(name.into()).map_err(value_error)
}

/// Checked settings of a transform whose hop is in samples.
#[pyclass(module = "tonica._native", frozen)]
pub struct Transform {
    settings: dsp::Transform,
    hop: u32,
}

#[pymethods]
impl Transform {
    #[staticmethod]
    fn cqt(
        hop: u32,
        lowest_hz: Option<f64>,
        bins: usize,
        bins_per_octave: usize,
        filter_scale: f64,
        scaling: &str,
    ) -> PyResult<Self> {
        let c1_hz = CqtParams::paper().frequency(0);
        let builder = CqtParams::builder()
            .hop(Length::Samples(hop))
            .lowest_hz(lowest_hz.unwrap_or(c1_hz))
            .bins(bins)
            .bins_per_octave(bins_per_octave)
            .filter_scale(filter_scale)
            .scaling(by_name(scaling)?);
        let settings = builder.build().map_err(value_error)?.into();
        Ok(Self { settings, hop })
    }

    #[staticmethod]
    fn stft(spectra: StftSettings) -> PyResult<Self> {
        let StftSettings(.., hop) = spectra;
        let settings = spectra.applied_to(StftParams::slides())?.into();
        Ok(Self { settings, hop })
    }

    #[staticmethod]
    fn hpcp(
        spectra: StftSettings,
        bins: usize,
        range_hz: (f64, f64),
        peak_threshold: f64,
        width: f64,
        harmonics: usize,
        normalisation: &str,
    ) -> PyResult<Self> {
        let StftSettings(.., hop) = spectra;
        let (lowest_hz, highest_hz) = range_hz;
        let builder = HpcpParams::builder()
            .stft(spectra.applied_to(HpcpParams::slides().stft())?)
            .bins(bins)
            .lowest_hz(lowest_hz)
            .highest_hz(highest_hz)
            .peak_threshold(peak_threshold)
            .width(width)
            .harmonics(harmonics)
            .normalisation(by_name(normalisation)?);
        let settings = builder.build().map_err(value_error)?.into();
        Ok(Self { settings, hop })
    }

    /// The frames of the channels' mix.
    fn frames<'py>(
        &self,
        py: Python<'py>,
        samples: SampleArray<'py>,
        sample_rate: u32,
    ) -> PyResult<Frames<'py>> {
        let samples = samples.view();
        let (length, _) = samples.shape();
        let bins = self.settings.bins(sample_rate);
        let frames = empty_frames(py, 1 + length / self.hop as usize, bins)?;
        let mut writer = frames.readwrite();
        let mut rows = writer.as_slice_mut()?.chunks_exact_mut(bins);
        let mut keep = |_, frame: &[f32]| {
            let row = rows.next().expect("a row for each frame");
            row.copy_from_slice(frame);
        };
        py.detach(|| -> PyResult<()> {
            let mut stream = TransformStream::new(self.settings);
            samples.for_each_mono_block(sample_rate, |mono| {
                let pushed = stream.push(mono, sample_rate, &mut keep);
                pushed.map_err(|cause| self.with_remedy(cause))
            })?;
            stream.finish(keep);
            Ok(())
        })?;
        drop(writer);
        Ok(frames)
    }

    /// Those frames folded into 12 pitch classes, at the given tuning or else at their own.
    fn chroma<'py>(
        &self,
        py: Python<'py>,
        samples: SampleArray<'py>,
        sample_rate: u32,
        tuning_cents: Option<f32>,
        normalisation: &str,
    ) -> PyResult<Frames<'py>> {
        let normalisation: Normalisation = by_name(normalisation)?;
        let axis = self.settings.axis();
        let axis = axis.ok_or_else(|| value_error("an STFT has no pitch classes"))?;
        let reader = self.frames(py, samples, sample_rate)?.readonly();
        let frames = reader.as_array();
        let chroma = empty_frames(py, frames.nrows(), PitchClass::COUNT)?;
        let mut writer = chroma.readwrite();
        let values = writer.as_slice_mut()?;
        py.detach(|| {
            let cents = tuning_cents.or_else(|| dsp::estimate_tuning(frames, axis));
            let blocks = frames.axis_chunks_iter(Axis(0), FOLDED_AT_ONCE);
            let folded = blocks.flat_map(|block| dsp::chroma(block, axis, cents.unwrap_or(0.0)));
            for (slot, value) in values.iter_mut().zip(folded) {
                *slot = value;
            }
            for frame in values.chunks_exact_mut(PitchClass::COUNT) {
                normalisation.apply(frame);
            }
        });
        drop(writer);
        Ok(chroma)
    }
}

impl Transform {
    fn with_remedy(&self, cause: dsp::Error) -> PyErr {
        match (&cause, self.settings) {
            (dsp::Error::AboveNyquist { .. }, dsp::Transform::Cqt(_)) => value_error(format_args!(
                "{cause}; ask for fewer bins or octaves, or a lower fmin"
            )),
            _ => value_error(cause),
        }
    }
}

/// NumPy allocates them: it uses huge pages for a large array, and raises `MemoryError` for one too large.
fn empty_frames(py: Python<'_>, frames: usize, bins: usize) -> PyResult<Frames<'_>> {
    let array = py
        .import("numpy")?
        .call_method1("empty", ((frames, bins), "float32"))?;
    Ok(array.cast_into()?)
}

/// The tempo, and the times of the beats in seconds.
#[pyfunction]
pub fn beats<'py>(
    py: Python<'py>,
    samples: SampleArray<'py>,
    sample_rate: u32,
) -> PyResult<(Option<f64>, Bound<'py, PyArray1<f64>>)> {
    let samples = samples.view();
    let beats = py.detach(|| -> PyResult<_> {
        let mut tracker = BeatTracker::new();
        samples.for_each_mono_block(sample_rate, |mono| {
            tracker.push(mono, sample_rate).map_err(value_error)
        })?;
        Ok(tracker.finish())
    })?;
    Ok((beats.tempo, beats.times.into_pyarray(py)))
}
