//! The frames of a file, one at a time, so that memory does not grow with its length.

use std::{io, path::Path};

use anyhow::{Context, Result};
use clap::ValueEnum;
use tonica::{
    audio::{Decoder, Warning},
    dsp::{
        CqtParams, TuningEstimator, VariableRateCqt, chroma,
        ndarray::{ArrayView2, Axis, aview1},
    },
};

use crate::batch::tell_warnings;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    /// Constant-Q magnitudes, lowest bin first
    Cqt,
    /// The 12 pitch classes from C, corrected for the recording's tuning
    Chroma,
}

pub struct Frames<'a> {
    pub file: &'a Path,
    pub kind: Kind,
    pub params: CqtParams,
}

impl Frames<'_> {
    /// The number of values in a frame.
    pub fn width(&self) -> usize {
        match self.kind {
            Kind::Cqt => self.params.bins(),
            Kind::Chroma => tonica::PitchClass::COUNT,
        }
    }

    /// Calls `each` with the time of each frame's centre, in seconds, and its values. Gives the time that
    /// the frames span.
    pub fn for_each(&self, mut each: impl FnMut(f64, &[f32]) -> io::Result<()>) -> Result<f64> {
        let (seconds, warnings) = match self.kind {
            Kind::Cqt => self.transform(each)?,
            Kind::Chroma => {
                // The tuning is that of the whole file, so it takes a pass of its own.
                let mut tuning = TuningEstimator::new(&self.params);
                self.transform(|_, frame| {
                    tuning.add(one_row(frame));
                    Ok(())
                })?;
                let cents = tuning.cents().unwrap_or(0.0);
                self.transform(|time, frame| {
                    let classes = chroma(one_row(frame), &self.params, cents);
                    each(time, &classes.into_raw_vec_and_offset().0)
                })?
            }
        };
        tell_warnings(self.file, &warnings);
        Ok(seconds)
    }

    fn transform(&self, mut each: impl FnMut(f64, &[f32]) -> io::Result<()>) -> Result<(f64, Vec<Warning>)> {
        let name = || self.file.display().to_string();
        let mut decoder = Decoder::open(self.file).with_context(name)?;
        let mut written = Ok(());
        let mut emit = |time, frame: &[f32]| {
            if written.is_ok() {
                written = each(time, frame);
            }
        };
        let mut transform = VariableRateCqt::new(self.params);
        while let Some(chunk) = decoder.next_chunk().with_context(name)? {
            transform
                .push(chunk.samples, chunk.sample_rate, &mut emit)
                .with_context(|| format!("{}: use fewer --octaves or a lower --lowest-hz", name()))?;
        }
        let seconds = transform.finish(emit);
        written.context("cannot write the output")?;
        Ok((seconds, decoder.warnings().to_vec()))
    }
}

fn one_row(frame: &[f32]) -> ArrayView2<'_, f32> {
    aview1(frame).insert_axis(Axis(0))
}
