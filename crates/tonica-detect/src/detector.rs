use std::{borrow::Cow, ffi::OsStr, path::Path, sync::Arc};

use tonica_infer::{Builtin, ModelFile, Network};

use crate::{
    checked_model::CheckedModel,
    error::Error,
    estimate::Estimate,
    live::Live,
    locator::Locator,
    model::KeyModel,
    profile::Profile,
    stream::{Stream, StreamOptions},
    timeline::Detail,
    verdict::Calibration,
};

/// The built-in models that are not neural.
const PROFILES: [(&str, Profile); 2] = [
    ("profile", Profile::FITTED),
    ("krumhansl", Profile::KRUMHANSL),
];

/// Tells the key of audio. Build it once: it is cheap to clone and can be shared between threads.
#[derive(Debug, Clone)]
pub struct Detector {
    model: CheckedModel,
    calibration: Calibration,
    options: StreamOptions,
    #[cfg(feature = "decoders")]
    pub(crate) decodes_ahead: bool,
    #[cfg(feature = "decoders")]
    pub(crate) part: Option<tonica_audio::TimeRange>,
}

impl Detector {
    /// The names that [`Self::load`] knows, besides `om1`, `om2` and `om3`. The first is the default.
    pub fn model_names() -> Vec<&'static str> {
        let runs = |model: &Builtin| cfg!(feature = "neural") || *model == Builtin::default();
        let neural = Builtin::ALL.into_iter().filter(runs).map(Builtin::name);
        neural.chain(PROFILES.map(|(name, _)| name)).collect()
    }

    /// A detector with the default model.
    pub fn new() -> Result<Self, Error> {
        Self::from_model_file(&ModelFile::builtin(Builtin::default())?)
    }

    /// A detector with one of [`Self::model_names`], or with the model file at a path.
    ///
    /// # Errors
    ///
    /// If there is no such model or its file is damaged. Without the feature `neural`, also for every
    /// architecture but `equivariant`.
    pub fn load(model: impl AsRef<OsStr>) -> Result<Self, Error> {
        let model = model.as_ref();
        if let Some((_, profile)) = PROFILES
            .iter()
            .find(|(name, _)| model.eq_ignore_ascii_case(name))
        {
            return Ok(Self::with_profile(*profile));
        }
        if model.to_str().and_then(Builtin::named).is_none() && !Path::new(model).exists() {
            return Err(Error::UnknownModel {
                name: model.to_string_lossy().into_owned(),
                known: Self::model_names(),
            });
        }
        Self::from_model_file(&ModelFile::open(model)?)
    }

    /// A detector with the model in the bytes of a model file. It fails as [`Self::load`] does.
    pub fn from_model_bytes<'a>(bytes: impl Into<Cow<'a, [u8]>>) -> Result<Self, Error> {
        Self::from_model_file(&ModelFile::from_bytes(bytes))
    }

    fn from_model_file(file: &ModelFile) -> Result<Self, Error> {
        match Network::from_file(file) {
            #[cfg(feature = "neural")]
            Err(tonica_infer::Error::NeedsCandle { .. }) => {
                Ok(Self::with_model(tonica_models::Model::from_file(file)?))
            }
            network => Ok(Self::with_network(network?)),
        }
    }

    /// A detector with an `equivariant` network, which needs no candle.
    pub fn with_network(network: Network) -> Self {
        let calibration = Calibration::of(network.spec());
        Self::assemble(CheckedModel::from_network(network), calibration)
    }

    /// A detector with a neural model, which runs on the device that its weights are on. On a CPU, the
    /// weights of an `equivariant` model are copied, so later training does not change the detector.
    #[cfg(feature = "neural")]
    pub fn with_model(model: tonica_models::Model) -> Self {
        if model.device().is_cpu()
            && let Ok(network) = model.to_network()
        {
            return Self::with_network(network);
        }
        let calibration = Calibration::of(model.spec());
        let axis = model.axis();
        Self::assemble(
            CheckedModel::on_axis(Arc::new(crate::neural::Uncalibrated(model)), axis),
            calibration,
        )
    }

    /// A detector that matches chroma against a key profile. It needs no neural network.
    pub fn with_profile(profile: Profile) -> Self {
        let model = CheckedModel::on_axis(Arc::new(profile), Profile::axis());
        Self::assemble(model, Calibration::default())
    }

    /// A detector with a model of your own.
    ///
    /// # Errors
    ///
    /// If the model's [transform](KeyModel::transform) is not one that a detector can use.
    pub fn with_key_model(model: impl KeyModel + 'static) -> Result<Self, Error> {
        let model = CheckedModel::new(Arc::new(model))?;
        Ok(Self::assemble(model, Calibration::default()))
    }

    fn assemble(model: CheckedModel, calibration: Calibration) -> Self {
        Self {
            model,
            calibration,
            options: StreamOptions::default(),
            #[cfg(feature = "decoders")]
            decodes_ahead: false,
            #[cfg(feature = "decoders")]
            part: None,
        }
    }

    /// Finds [`Estimate::segments`] with this locator, and not by decoding the model's steps. The key of the
    /// whole stays the same.
    #[must_use]
    pub fn locating(mut self, locator: Locator) -> Self {
        self.options.locator = Some(locator);
        self
    }

    /// Sets how closely [`Estimate::segments`] and live sections follow the key. The key of the whole stays
    /// the same.
    #[must_use]
    pub fn with_detail(mut self, detail: Detail) -> Self {
        self.options.detail = detail;
        self
    }

    /// Fills [`Estimate::steps`].
    #[must_use]
    pub fn keeping_steps(mut self) -> Self {
        self.options.keeps_steps = true;
        self
    }

    /// Fills [`Estimate::chroma`].
    #[must_use]
    pub fn keeping_chroma(mut self) -> Self {
        self.options.keeps_chroma = true;
        self
    }

    /// The key of mono samples.
    pub fn detect(&self, samples: &[f32], sample_rate: u32) -> Result<Estimate, Error> {
        let mut stream = self.stream(sample_rate)?;
        stream.push(samples)?;
        stream.finish()
    }

    /// Starts a detection that takes mono audio in chunks, and answers at its end.
    pub fn stream(&self, sample_rate: u32) -> Result<Stream, Error> {
        self.stream_interleaved(sample_rate, 1)
    }

    /// As [`Self::stream`], for audio with this many interleaved channels. They are mixed as a file's are.
    ///
    /// # Errors
    ///
    /// If the rate is too low for the model's notes, or the rate or the channels are outside tonica's limits.
    pub fn stream_interleaved(&self, sample_rate: u32, channels: usize) -> Result<Stream, Error> {
        Stream::new(
            &self.model,
            self.calibration,
            self.options,
            sample_rate,
            channels,
        )
    }

    /// Starts following the key of mono audio as it plays.
    pub fn live(&self, sample_rate: u32) -> Result<Live, Error> {
        self.live_interleaved(sample_rate, 1)
    }

    /// As [`Self::live`], for audio with this many interleaved channels. It fails as
    /// [`Self::stream_interleaved`] does.
    pub fn live_interleaved(&self, sample_rate: u32, channels: usize) -> Result<Live, Error> {
        Live::new(
            &self.model,
            self.calibration,
            self.options.detail,
            sample_rate,
            channels,
        )
    }
}
