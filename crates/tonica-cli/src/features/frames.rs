//! The frames of a file, one at a time, so that memory does not grow with its length.

use std::{io, path::Path};

use anyhow::{Context, Result};
use tonica::{
    PitchClass,
    audio::{self, Decoder, Warning},
    dsp::{
        Transform, TransformStream, TuningEstimator, chroma,
        ndarray::{ArrayView2, Axis, aview1},
    },
};

use crate::batch::tell_warnings;

pub struct Frames<'a> {
    pub file: &'a Path,
    pub transform: Transform,
    /// Folds the transform into chroma.
    pub folded: bool,
    /// At the start of the file.
    pub sample_rate: u32,
}

impl<'a> Frames<'a> {
    pub fn open(file: &'a Path, transform: Transform, folded: bool) -> Result<Self> {
        let rate = || {
            Ok::<_, audio::Error>(
                Decoder::open(file)?
                    .next_chunk()?
                    .ok_or(audio::Error::NoAudio)?
                    .sample_rate,
            )
        };
        Ok(Self {
            file,
            transform,
            folded,
            sample_rate: rate().with_context(|| file.display().to_string())?,
        })
    }

    /// The number of values in a frame.
    pub fn width(&self) -> usize {
        if self.folded {
            PitchClass::COUNT
        } else {
            self.transform.bins(self.sample_rate)
        }
    }

    /// Calls `each` with the time of each frame's centre, in seconds, and its values. Gives the time that
    /// the frames span.
    pub fn for_each(&self, mut each: impl FnMut(f64, &[f32]) -> io::Result<()>) -> Result<f64> {
        let (seconds, warnings) = match self.transform.axis().filter(|_| self.folded) {
            None => self.transform(each)?,
            Some(axis) => {
                // The tuning is that of the whole file, so it takes a pass of its own.
                let mut tuning = TuningEstimator::new(axis);
                self.transform(|_, frame| {
                    tuning.add(one_row(frame));
                    Ok(())
                })?;
                let cents = tuning.cents().unwrap_or(0.0);
                self.transform(|time, frame| {
                    each(
                        time,
                        &chroma(one_row(frame), axis, cents)
                            .into_raw_vec_and_offset()
                            .0,
                    )
                })?
            }
        };
        tell_warnings(self.file, &warnings);
        Ok(seconds)
    }

    fn transform(
        &self,
        mut each: impl FnMut(f64, &[f32]) -> io::Result<()>,
    ) -> Result<(f64, Vec<Warning>)> {
        let mut written = Ok(());
        let mut emit = |time, frame: &[f32]| {
            if written.is_ok() {
                written = each(time, frame);
            }
        };
        let mut transform = TransformStream::new(self.transform);
        let warnings = for_each_chunk(self.file, |samples, rate| {
            transform
                .push(samples, rate, &mut emit)
                .map_err(|cause| match cause {
                    tonica::dsp::Error::AboveNyquist { .. } => {
                        anyhow::anyhow!("{cause}; use fewer --octaves or a lower --lowest-hz")
                    }
                    other => other.into(),
                })
        })?;
        let seconds = transform.finish(emit);
        written.context("cannot write the output")?;
        Ok((seconds, warnings))
    }
}

/// Calls `each` with the samples and the rate of each chunk of a file.
pub fn for_each_chunk(
    file: &Path,
    mut each: impl FnMut(&[f32], u32) -> Result<()>,
) -> Result<Vec<Warning>> {
    let mut read = || -> Result<_> {
        let mut decoder = Decoder::open(file)?;
        while let Some(chunk) = decoder.next_chunk()? {
            each(chunk.samples, chunk.sample_rate)?;
        }
        Ok(decoder.warnings().to_vec())
    };
    read().with_context(|| file.display().to_string())
}

fn one_row(frame: &[f32]) -> ArrayView2<'_, f32> {
    aview1(frame).insert_axis(Axis(0))
}
