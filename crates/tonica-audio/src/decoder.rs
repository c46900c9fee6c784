use std::fs::File;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use symphonia::core::io::ReadOnlySource;

use crate::downmix::Downmix;
use crate::input::Input;
use crate::limits::Spec;
use crate::source::Source;
use crate::warning::Warnings;
use crate::{Error, MAX_HOURS, Warning, sniff};

/// Packets are gathered until a chunk has this many frames.
pub(crate) const CHUNK_FRAMES: usize = 4096;
/// Some float files use the scale of 32-bit integers. Anything larger is damage, and would overflow later.
const MAX_AMPLITUDE: f32 = 4e9;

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
    source: Option<Box<dyn Source>>,
    /// Interleaved samples that wait to be mixed, and their shape.
    pending: Vec<f32>,
    pending_spec: Option<Spec>,
    downmix: Downmix,
    seconds: f64,
    warnings: Warnings,
}

impl Decoder {
    /// Opens a file and reads its header. The content decides the format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(Input::new(File::open(path)?))
    }

    /// Reads from a stream that cannot seek, such as standard input.
    ///
    /// MP4 and CAF are first copied to a temporary file, because their index can follow the audio.
    pub fn from_reader(reader: impl Read + Send + Sync + 'static) -> Result<Self, Error> {
        Self::new(Input::new(ReadOnlySource::new(reader)))
    }

    fn new(input: Input) -> Result<Self, Error> {
        Ok(Self {
            source: Some(contain_panic(|| sniff::open(input))?),
            pending: Vec::new(),
            pending_spec: None,
            downmix: Downmix::default(),
            seconds: 0.0,
            warnings: Warnings::default(),
        })
    }

    /// The next chunk, or `None` at the end and after an error.
    ///
    /// A stream with no samples at all is an error, so the first call never gives `None`.
    pub fn next_chunk(&mut self) -> Result<Option<Chunk<'_>>, Error> {
        match contain_panic(|| self.mix_next()) {
            Ok(spec) => Ok(spec.map(|spec| Chunk {
                samples: self.downmix.mono(),
                sample_rate: spec.rate(),
            })),
            Err(error) => {
                self.source = None;
                self.pending.clear();
                Err(error)
            }
        }
    }

    /// What has been wrong so far, at most one of each kind. Complete once the last chunk has been read.
    pub fn warnings(&self) -> &[Warning] {
        self.warnings.as_slice()
    }

    fn mix_next(&mut self) -> Result<Option<Spec>, Error> {
        let Some((spec, len)) = self.gather()? else {
            return Ok(None);
        };
        self.seconds += (len / spec.channels()) as f64 / f64::from(spec.rate());
        if self.seconds > f64::from(MAX_HOURS * 3600) {
            return Err(Error::TooLong);
        }
        let samples = &mut self.pending[..len];
        silence_invalid(samples, &mut self.warnings);
        self.downmix.mix(samples, spec);
        self.pending.drain(..len);
        Ok(Some(spec))
    }

    /// Decodes until the front of `pending` holds a chunk of one shape, and returns that shape and length.
    fn gather(&mut self) -> Result<Option<(Spec, usize)>, Error> {
        while let Some(source) = &mut self.source {
            let len = self.pending.len();
            let Some(spec) = source.read(&mut self.pending, &mut self.warnings)? else {
                self.source = None;
                if len == 0 && self.seconds == 0.0 {
                    let sound = self.warnings().is_empty();
                    return Err(if sound {
                        Error::NoAudio
                    } else {
                        Error::Damaged("none of it can be decoded")
                    });
                }
                break;
            };
            match self.pending_spec.replace(spec) {
                Some(earlier) if earlier != spec && len > 0 => return Ok(Some((earlier, len))),
                _ if self.pending.len() >= CHUNK_FRAMES * spec.channels() => break,
                _ => {}
            }
        }
        Ok(self
            .pending_spec
            .filter(|_| !self.pending.is_empty())
            .map(|spec| (spec, self.pending.len())))
    }
}

impl std::fmt::Debug for Decoder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Decoder")
            .field("seconds", &self.seconds)
            .finish_non_exhaustive()
    }
}

fn silence_invalid(samples: &mut [f32], warnings: &mut Warnings) {
    let is_valid = |sample: f32| sample.abs() <= MAX_AMPLITUDE;
    // A fold with no early exit vectorises.
    if !samples
        .iter()
        .fold(true, |all, &sample| all & is_valid(sample))
    {
        let mut count = 0;
        for sample in samples.iter_mut().filter(|sample| !is_valid(**sample)) {
            *sample = 0.0;
            count += 1;
        }
        warnings.add(Warning::InvalidSamples { count });
    }
}

/// One bad file must not end a run over thousands, even if it finds a bug in a decoding library.
fn contain_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Error::DecoderPanicked))
}
