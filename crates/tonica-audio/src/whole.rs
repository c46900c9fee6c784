//! Whole clips, read into memory and written from it.

use std::fs::File;
use std::io::{BufWriter, Cursor, Seek, Write};
use std::path::Path;

use crate::shape::AudioShape;
use crate::{Decoder, Error, MAX_SAMPLES_IN_MEMORY};

/// A whole mono clip.
#[derive(Debug, Clone, PartialEq)]
pub struct Audio {
    /// All finite; full scale is ±1.
    pub samples: Vec<f32>,
    /// In Hz.
    pub sample_rate: u32,
}

/// Decodes a whole file to mono. To see the warnings too, use [`Decoder::read_to_end`].
pub fn read_mono(path: impl AsRef<Path>) -> Result<Audio, Error> {
    Decoder::open(path)?.read_to_end()
}

impl Decoder {
    /// Decodes all that is left, which must keep one sample rate and fit [`MAX_SAMPLES_IN_MEMORY`].
    pub fn read_to_end(&mut self) -> Result<Audio, Error> {
        let first = self.next_chunk()?.ok_or(Error::NoAudio)?;
        let mut audio = Audio {
            samples: first.samples.to_vec(),
            sample_rate: first.sample_rate,
        };
        while let Some(chunk) = self.next_chunk()? {
            if chunk.sample_rate != audio.sample_rate {
                return Err(Error::SampleRateChanged {
                    from: audio.sample_rate,
                    to: chunk.sample_rate,
                });
            }
            if audio.samples.len() + chunk.samples.len() > MAX_SAMPLES_IN_MEMORY {
                return Err(Error::TooLongForMemory);
            }
            audio.samples.extend_from_slice(chunk.samples);
        }
        Ok(audio)
    }
}

impl Audio {
    /// The bytes of the file that [`write_wav`] would write.
    pub fn to_wav(&self) -> Result<Vec<u8>, Error> {
        let spec = wav_spec(&self.samples, self.sample_rate)?;
        let mut bytes = Cursor::new(Vec::new());
        write_samples(&mut bytes, spec, &self.samples)?;
        Ok(bytes.into_inner())
    }
}

/// Writes mono samples as a 16-bit WAV file, replacing any file at `path`. Samples beyond ±1 are clipped.
pub fn write_wav(path: impl AsRef<Path>, samples: &[f32], sample_rate: u32) -> Result<(), Error> {
    let spec = wav_spec(samples, sample_rate)?;
    write_samples(BufWriter::new(File::create(path)?), spec, samples)
}

/// The header for these samples, if they are within the limits.
fn wav_spec(samples: &[f32], sample_rate: u32) -> Result<hound::WavSpec, Error> {
    let sample_rate = AudioShape::new(sample_rate, 1)?.rate();
    if samples.len() > MAX_SAMPLES_IN_MEMORY {
        return Err(Error::TooLongForMemory);
    }
    Ok(hound::WavSpec {
        channels: 1,
        sample_rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    })
}

fn write_samples(
    out: impl Write + Seek,
    spec: hound::WavSpec,
    samples: &[f32],
) -> Result<(), Error> {
    let write = || {
        let mut writer = hound::WavWriter::new(out, spec)?;
        for sample in samples {
            // The cast saturates, and turns NaN into silence.
            writer.write_sample((sample * 32768.0).round() as i16)?;
        }
        writer.finalize()
    };
    write().map_err(|error| match error {
        hound::Error::IoError(error) => Error::Io(error),
        other => Error::Io(std::io::Error::other(other)),
    })
}
