use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use crate::input::Input;
use crate::limits::CHUNK_FRAMES;
use crate::recording::Recording;
use crate::shape::AudioShape;
use crate::stream::Warnings;
use crate::{Downmix, Error, MAX_HOURS, TimeRange, Warning};

/// A run of mono samples.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Chunk<'a> {
    /// At least one sample and usually a few thousand. All are finite; full scale is ±1, unclipped.
    pub samples: &'a [f32],
    /// In Hz. It can differ between chunks where files were joined.
    pub sample_rate: u32,
}

/// Decodes a file or stream to mono, a chunk at a time.
pub struct Decoder {
    /// `None` after the end or an error.
    recording: Option<Recording>,
    stated_seconds: Option<f64>,
    range: TimeRange,
    /// Interleaved samples that wait to be mixed, and their shape.
    pending: Vec<f32>,
    pending_shape: Option<AudioShape>,
    downmix: Option<(AudioShape, Downmix)>,
    mono: Vec<f32>,
    /// How much has been decoded, whether inside `range` or before it.
    seconds: f64,
    has_delivered: bool,
    warnings: Warnings,
}

impl Decoder {
    /// Opens a file and reads its header. The content decides the format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let file = File::open(path)?;
        // A path can also name a pipe or a device.
        if file.metadata()?.is_file() {
            Self::from_seekable(file)
        } else {
            Self::from_reader(file)
        }
    }

    /// Reads the bytes of a file. A `Vec` is moved and a slice is copied; to share bytes instead,
    /// give a [`Cursor`] over them to [`Decoder::from_seekable`].
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        Self::from_seekable(Cursor::new(bytes.into()))
    }

    /// Reads from anything that can seek, starting at its present position. No temporary file is made.
    pub fn from_seekable(reader: impl Read + Seek + Send + 'static) -> Result<Self, Error> {
        Self::new(Input::seekable(reader)?)
    }

    /// Reads from a stream that cannot seek, such as standard input.
    ///
    /// MP4 and CAF are first copied to a temporary file, because their index can follow the audio.
    pub fn from_reader(reader: impl Read + Send + 'static) -> Result<Self, Error> {
        Self::new(Input::pipe(reader))
    }

    fn new(input: Input) -> Result<Self, Error> {
        let recording = contain_panic(|| Recording::new(input))?;
        Ok(Self {
            stated_seconds: recording.stated_seconds(),
            recording: Some(recording),
            range: TimeRange::default(),
            pending: Vec::new(),
            pending_shape: None,
            downmix: None,
            mono: Vec::new(),
            seconds: 0.0,
            has_delivered: false,
            warnings: Warnings::default(),
        })
    }

    /// Delivers only this part of the audio, and stops reading at its end.
    ///
    /// The samples are exactly those that a whole decode gives between the two times. If the audio
    /// ends before the part starts, the first [`Decoder::next_chunk`] gives
    /// [`Error::StartPastEnd`]. A part may end after the audio does.
    #[must_use]
    pub fn with_range(self, range: TimeRange) -> Self {
        Self { range, ..self }
    }

    /// The part that is delivered. Add its start to a time in the samples to get the time in the file.
    pub fn range(&self) -> TimeRange {
        self.range
    }

    /// How many seconds will be delivered in all, if the container states its length.
    ///
    /// This is for showing progress. A file that is cut off, joined or wrongly labelled gives less
    /// or more.
    pub fn expected_seconds(&self) -> Option<f64> {
        let stated = self.stated_seconds.filter(|&seconds| seconds > 0.0)?;
        let end = self.range.end().map_or(stated, |end| end.min(stated));
        Some((end - self.range.start()).max(0.0))
    }

    /// The next chunk, or `None` at the end and after an error.
    ///
    /// A stream with no samples at all is an error, so the first call never gives `None`.
    pub fn next_chunk(&mut self) -> Result<Option<Chunk<'_>>, Error> {
        match contain_panic(|| self.next_in_range()) {
            Ok(found) => Ok(found.map(|(frames, sample_rate)| Chunk {
                samples: &self.mono[frames],
                sample_rate,
            })),
            Err(error) => {
                self.stop();
                Err(error)
            }
        }
    }

    /// What has been wrong so far, at most one of each kind. Complete once the last chunk has been read.
    pub fn warnings(&self) -> &[Warning] {
        self.warnings.as_slice()
    }

    fn stop(&mut self) {
        self.recording = None;
        self.pending.clear();
    }

    /// Decodes until some of `mono` lies in the range, and returns those frames and their rate.
    fn next_in_range(&mut self) -> Result<Option<(Range<usize>, u32)>, Error> {
        if self.recording.is_none() && self.pending.is_empty() {
            return Ok(None);
        }
        while let Some((shape, len)) = self.gather()? {
            self.mix(shape, len)?;
            let rate = f64::from(shape.rate());
            // The cast turns a time before this chunk into 0.
            let frame_at = |seconds: f64| ((seconds - self.seconds) * rate).round() as usize;
            let start = frame_at(self.range.start());
            let end = self.range.end().map_or(usize::MAX, frame_at);
            if end <= self.mono.len() {
                self.stop();
            }
            self.seconds += self.mono.len() as f64 / rate;
            if self.seconds > f64::from(MAX_HOURS * 3600) {
                return Err(Error::TooLong);
            }
            let frames = start..end.min(self.mono.len());
            if !frames.is_empty() {
                self.has_delivered = true;
                return Ok(Some((frames, shape.rate())));
            }
        }
        if self.has_delivered {
            Ok(None)
        } else {
            Err(self.why_nothing_was_delivered())
        }
    }

    fn why_nothing_was_delivered(&self) -> Error {
        let start = self.range.start();
        match self.range.end() {
            _ if self.seconds == 0.0 && self.warnings().is_empty() => Error::NoAudio,
            _ if self.seconds == 0.0 => Error::Damaged("none of it can be decoded"),
            Some(end) if end < self.seconds => Error::EmptyRange { start, end },
            _ => Error::StartPastEnd {
                start,
                length: self.seconds,
            },
        }
    }

    /// Moves the first `len` samples of `pending` to `mono`.
    fn mix(&mut self, shape: AudioShape, len: usize) -> Result<(), Error> {
        let downmix = match &mut self.downmix {
            Some((current, downmix)) if *current == shape => downmix,
            stale => {
                let downmix = Downmix::new(shape.rate(), shape.channels())?;
                &mut stale.insert((shape, downmix)).1
            }
        };
        let invalid_before = downmix.invalid_samples();
        self.mono.clear();
        downmix.mix(&self.pending[..len], |part| {
            self.mono.extend_from_slice(part);
        });
        self.pending.drain(..len);
        if let count @ 1.. = downmix.invalid_samples() - invalid_before {
            self.warnings.add(Warning::InvalidSamples { count });
        }
        Ok(())
    }

    /// Decodes until the front of `pending` holds a chunk of one shape, and returns that shape and
    /// length.
    fn gather(&mut self) -> Result<Option<(AudioShape, usize)>, Error> {
        while let Some(recording) = &mut self.recording {
            let len = self.pending.len();
            let Some(shape) = recording.read(&mut self.pending, &mut self.warnings)? else {
                self.recording = None;
                break;
            };
            match self.pending_shape.replace(shape) {
                Some(earlier) if earlier != shape && len > 0 => return Ok(Some((earlier, len))),
                _ if self.pending.len() >= CHUNK_FRAMES * shape.channels() => break,
                _ => {}
            }
        }
        let shape = self.pending_shape.filter(|_| !self.pending.is_empty());
        Ok(shape.map(|shape| (shape, self.pending.len())))
    }
}

impl std::fmt::Debug for Decoder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Decoder")
            .field("seconds", &self.seconds)
            .finish_non_exhaustive()
    }
}

/// One bad file must not end a run over thousands, even if it finds a bug in a decoding library.
fn contain_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Error::DecoderPanicked))
}
