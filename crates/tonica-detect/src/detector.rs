use std::{ffi::OsStr, io::Read, path::Path, sync::Arc};

use tonica_audio::Decoder;

use crate::{Error, Estimate, Profile, Stream, scorer::Scorer};

/// Tells the key of audio. Build it once: it is cheap to clone and can be shared between threads.
#[derive(Debug, Clone)]
pub struct Detector {
    scorer: Arc<dyn Scorer>,
}

impl Detector {
    /// The names that [`Self::load`] knows. The first is the default.
    pub const MODEL_NAMES: &[&str] = &[
        #[cfg(feature = "neural")]
        "equivariant",
        "profile",
        "krumhansl",
    ];

    /// A detector with the default model.
    pub fn new() -> Result<Self, Error> {
        Self::load(Self::MODEL_NAMES[0])
    }

    /// A detector with one of [`Self::MODEL_NAMES`], or with the model file at a path.
    pub fn load(model: impl AsRef<OsStr>) -> Result<Self, Error> {
        let model = model.as_ref();
        match model.to_str() {
            Some("profile") => Ok(Self::with_profile(Profile::default())),
            Some("krumhansl") => Ok(Self::with_profile(Profile::KRUMHANSL)),
            #[cfg(feature = "neural")]
            Some("equivariant") => Ok(Self::with_model(tonica_models::Model::embedded()?)),
            #[cfg(feature = "neural")]
            _ if Path::new(model).exists() => Ok(Self::with_model(tonica_models::Model::load(model)?)),
            _ => Err(Error::UnknownModel { name: model.to_string_lossy().into_owned() }),
        }
    }

    /// A detector with a neural model, which runs on the device that its weights are on.
    #[cfg(feature = "neural")]
    pub fn with_model(model: tonica_models::Model) -> Self {
        Self { scorer: Arc::new(model) }
    }

    /// A detector that matches chroma against a key profile. It needs no neural network.
    pub fn with_profile(profile: Profile) -> Self {
        Self { scorer: Arc::new(profile) }
    }

    /// Starts a detection that takes mono audio in chunks.
    pub fn stream(&self, sample_rate: u32) -> Result<Stream<'_>, Error> {
        Stream::new(self.scorer.as_ref(), sample_rate)
    }

    /// The key of mono samples.
    pub fn detect(&self, samples: &[f32], sample_rate: u32) -> Result<Estimate, Error> {
        let mut stream = self.stream(sample_rate)?;
        stream.push(samples)?;
        stream.finish()
    }

    /// The key of an audio file, which is decoded as it is analysed.
    pub fn detect_file(&self, path: impl AsRef<Path>) -> Result<Estimate, Error> {
        self.detect_decoded(Decoder::open(path)?)
    }

    /// The key of encoded audio from a source that cannot seek, such as a pipe.
    pub fn detect_reader(&self, reader: impl Read + Send + Sync + 'static) -> Result<Estimate, Error> {
        self.detect_decoded(Decoder::from_reader(reader)?)
    }

    fn detect_decoded(&self, mut decoder: Decoder) -> Result<Estimate, Error> {
        let first = decoder.next_chunk()?.ok_or(tonica_audio::Error::NoAudio)?;
        let mut stream = self.stream(first.sample_rate)?;
        stream.push(first.samples)?;
        while let Some(chunk) = decoder.next_chunk()? {
            stream.sample_rate = chunk.sample_rate;
            stream.push(chunk.samples)?;
        }
        let estimate = stream.finish()?;
        Ok(Estimate { warnings: decoder.warnings().to_vec(), ..estimate })
    }
}
