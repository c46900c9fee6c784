use std::{ffi::OsStr, io::Read, path::Path, sync::Arc};

use tonica_audio::Decoder;
#[cfg(feature = "neural")]
use tonica_models::{Builtin, Model};

use crate::{Error, Estimate, Live, Locator, Profile, Stream, feed, scorer::Scorer};

/// Tells the key of audio. Build it once: it is cheap to clone and can be shared between threads.
#[derive(Debug, Clone)]
pub struct Detector {
    pub(crate) scorer: Arc<dyn Scorer>,
    pub(crate) locator: Option<Locator>,
    pub(crate) keeps_steps: bool,
    decodes_ahead: bool,
}

impl Detector {
    /// The names that [`Self::load`] knows, besides `om1`, `om2` and `om3`. The first is the default.
    pub fn model_names() -> Vec<&'static str> {
        let mut names = Vec::new();
        #[cfg(feature = "neural")]
        names.extend(Builtin::ALL.map(Builtin::name));
        names.extend(["profile", "krumhansl"]);
        names
    }

    /// A detector with the default model.
    pub fn new() -> Result<Self, Error> {
        Self::load(Self::model_names()[0])
    }

    /// A detector with one of [`Self::model_names`], or with the model file at a path.
    pub fn load(model: impl AsRef<OsStr>) -> Result<Self, Error> {
        let model = model.as_ref();
        match model.to_ascii_lowercase().to_str() {
            Some("profile") => Ok(Self::with_profile(Profile::default())),
            Some("krumhansl") => Ok(Self::with_profile(Profile::KRUMHANSL)),
            #[cfg(feature = "neural")]
            name if name.and_then(Builtin::named).is_some() || Path::new(model).exists() => {
                Ok(Self::with_model(Model::open(model)?))
            }
            _ => Err(Error::UnknownModel {
                name: model.to_string_lossy().into_owned(),
            }),
        }
    }

    /// A detector with a neural model, which runs on the device that its weights are on.
    #[cfg(feature = "neural")]
    pub fn with_model(model: Model) -> Self {
        Self::with_scorer(Arc::new(model))
    }

    /// A detector that matches chroma against a key profile. It needs no neural network.
    pub fn with_profile(profile: Profile) -> Self {
        Self::with_scorer(Arc::new(profile))
    }

    fn with_scorer(scorer: Arc<dyn Scorer>) -> Self {
        Self {
            scorer,
            locator: None,
            keeps_steps: false,
            decodes_ahead: false,
        }
    }

    /// Decodes each file on a thread of its own while this one listens. With a file for every core, it only costs.
    #[must_use]
    pub fn decoding_ahead(self) -> Self {
        Self {
            decodes_ahead: true,
            ..self
        }
    }

    /// Finds [`Estimate::segments`] with this locator, and not by decoding the model's steps. The key of the
    /// whole stays the same.
    #[must_use]
    pub fn locating(self, locator: Locator) -> Self {
        Self {
            locator: Some(locator),
            ..self
        }
    }

    /// Fills [`Estimate::steps`].
    #[must_use]
    pub fn keeping_steps(self) -> Self {
        Self {
            keeps_steps: true,
            ..self
        }
    }

    /// Starts a detection that takes mono audio in chunks, and answers at its end.
    pub fn stream(&self, sample_rate: u32) -> Result<Stream<'_>, Error> {
        Stream::new(self, sample_rate)
    }

    /// Starts following the key of mono audio as it plays.
    pub fn live(&self, sample_rate: u32) -> Result<Live<'_>, Error> {
        Live::new(self.scorer.as_ref(), sample_rate)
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
    pub fn detect_reader(
        &self,
        reader: impl Read + Send + Sync + 'static,
    ) -> Result<Estimate, Error> {
        self.detect_decoded(Decoder::from_reader(reader)?)
    }

    fn detect_decoded(&self, mut decoder: Decoder) -> Result<Estimate, Error> {
        let first = decoder.next_chunk()?.ok_or(tonica_audio::Error::NoAudio)?;
        let mut stream = self.stream(first.sample_rate)?;
        stream.push(first.samples)?;
        let listen = |samples: &[f32], sample_rate| {
            stream.sample_rate = sample_rate;
            stream.push(samples)
        };
        if self.decodes_ahead {
            feed::ahead(&mut decoder, listen)
        } else {
            feed::in_turn(&mut decoder, listen)
        }?;
        let estimate = stream.finish()?;
        Ok(Estimate {
            warnings: decoder.warnings().to_vec(),
            ..estimate
        })
    }
}
