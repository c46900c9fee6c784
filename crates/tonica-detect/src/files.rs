//! Detection from encoded audio.

use std::{
    io::{Read, Seek},
    ops::ControlFlow,
    path::Path,
};

use tonica_audio::{Decoder, TimeRange};

use crate::{detector::Detector, error::Error, estimate::Estimate, feed};

/// How far a detection has come.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The audio that has been analysed, in seconds.
    pub seconds: f64,
    /// The audio that is to be analysed in all, if the file states its length.
    pub total_seconds: Option<f64>,
}

impl Progress {
    /// The share that is done, from 0 to 1, if the length is known.
    pub fn fraction(&self) -> Option<f64> {
        self.total_seconds
            .map(|total| (self.seconds / total).min(1.0))
    }
}

fn go_on(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

impl Detector {
    /// Decodes each file on a thread of its own while this one listens. With a file for every core, it only costs.
    #[must_use]
    pub fn decoding_ahead(mut self) -> Self {
        self.decodes_ahead = true;
        self
    }

    /// Analyses only this part of all encoded audio. The times in an estimate still count from the start of
    /// the file, and its [`duration`](Estimate::duration) is that of the part.
    #[must_use]
    pub fn within(mut self, part: TimeRange) -> Self {
        self.part = Some(part);
        self
    }

    /// The key of an audio file, which is decoded as it is analysed.
    ///
    /// # Errors
    ///
    /// [`Error::File`], with the path and the cause.
    pub fn detect_file(&self, path: impl AsRef<Path>) -> Result<Estimate, Error> {
        self.detect_file_with_progress(path, go_on)
    }

    /// As [`Self::detect_file`], with `on_progress` called as [`Self::detect_decoder`] calls it.
    pub fn detect_file_with_progress(
        &self,
        path: impl AsRef<Path>,
        on_progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Estimate, Error> {
        let path = path.as_ref();
        let detect = || self.detect_decoder(Decoder::open(path)?, on_progress);
        detect().map_err(|cause| match cause {
            Error::Cancelled => cause,
            _ => Error::File {
                path: path.to_owned(),
                cause: Box::new(cause),
            },
        })
    }

    /// The key of the bytes of an audio file. A `Vec` is moved, and a slice is copied.
    pub fn detect_bytes(&self, bytes: impl Into<Vec<u8>>) -> Result<Estimate, Error> {
        self.detect_decoder(Decoder::from_bytes(bytes)?, go_on)
    }

    /// The key of encoded audio from anything that can seek. No temporary file is made.
    pub fn detect_seekable(
        &self,
        reader: impl Read + Seek + Send + 'static,
    ) -> Result<Estimate, Error> {
        self.detect_decoder(Decoder::from_seekable(reader)?, go_on)
    }

    /// The key of encoded audio from a source that cannot seek, such as a pipe.
    pub fn detect_reader(&self, reader: impl Read + Send + 'static) -> Result<Estimate, Error> {
        self.detect_decoder(Decoder::from_reader(reader)?, go_on)
    }

    /// The key of what a new decoder gives. `on_progress` is called on this thread after every few thousand
    /// samples, or every 65,000 when [decoding ahead](Self::decoding_ahead).
    ///
    /// # Errors
    ///
    /// [`Error::Cancelled`] as soon as `on_progress` gives [`ControlFlow::Break`]. Otherwise, if the audio
    /// cannot be decoded or its rate is too low for the model.
    pub fn detect_decoder(
        &self,
        mut decoder: Decoder,
        mut on_progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Estimate, Error> {
        if let Some(part) = self.part {
            decoder = decoder.with_range(part);
        }
        let start = decoder.range().start();
        let mut progress = Progress {
            seconds: 0.0,
            total_seconds: decoder.expected_seconds(),
        };
        let first = decoder.next_chunk()?.ok_or(tonica_audio::Error::NoAudio)?;
        let mut stream = self.stream(first.sample_rate)?;
        let mut analyse = |samples: &[f32], sample_rate: u32| {
            stream.push_mono(samples, sample_rate)?;
            progress.seconds += samples.len() as f64 / f64::from(sample_rate);
            match on_progress(progress) {
                ControlFlow::Continue(()) => Ok(()),
                ControlFlow::Break(()) => Err(Error::Cancelled),
            }
        };
        analyse(first.samples, first.sample_rate)?;
        if self.decodes_ahead {
            feed::ahead(&mut decoder, analyse)?;
        } else {
            feed::in_turn(&mut decoder, analyse)?;
        }
        let mut estimate = stream.finish_from(start)?;
        estimate.warnings = decoder.warnings().to_vec();
        Ok(estimate)
    }
}
