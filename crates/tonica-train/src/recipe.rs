use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use toml::Table;
use tonica_data::{Augmentation, Balancing};
use tonica_dsp::Transform;
use tonica_models::{Architecture, Builtin, FrontEnd};

use crate::{Error, KeylessFolder, Music, Stage, Surroundings, error::check_range};

/// The recipes that are part of this crate, by the name of their file.
const BUILT_IN: [(&str, &str); 10] = [
    ("equivariant", include_str!("../recipes/equivariant.toml")),
    ("logistic", include_str!("../recipes/logistic.toml")),
    ("cnn", include_str!("../recipes/cnn.toml")),
    ("cnn-gru", include_str!("../recipes/cnn-gru.toml")),
    ("transformer", include_str!("../recipes/transformer.toml")),
    ("fine-tune", include_str!("../recipes/fine-tune.toml")),
    ("paper-om1", include_str!("../recipes/paper-om1.toml")),
    ("paper-om2", include_str!("../recipes/paper-om2.toml")),
    ("paper-om3", include_str!("../recipes/paper-om3.toml")),
    ("slides", include_str!("../recipes/slides.toml")),
];

/// Everything that decides a trained model, apart from the user's own data. It is read from TOML.
///
/// With `base = "NAME"`, the top-level entries that a file leaves out are those of a [built-in recipe](Self::named).
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Recipe {
    /// Seeds the first weights, the validation split and every example.
    pub seed: u64,
    /// The share of the recordings held out, of those whose sheet names no split. Without recordings, it is the
    /// share of the rendered music.
    pub validation_share: f64,
    /// The network to start afresh. Without one, training needs a model to start from.
    pub architecture: Option<Architecture>,
    /// The new network's input.
    #[serde(default)]
    pub front_end: FrontEnd,
    /// Labelled music to render.
    pub music: Option<Music>,
    /// Datasets of labelled recordings.
    #[serde(default)]
    pub labelled: Vec<PathBuf>,
    /// Recordings that have no key.
    #[serde(default)]
    pub keyless: Vec<KeylessFolder>,
    /// Folders of audio for self-training.
    #[serde(default)]
    pub unlabelled: Vec<PathBuf>,
    /// A built-in model or a model file that labels that audio, in place of the model that is being trained.
    pub teacher: Option<PathBuf>,
    /// The transposed copies that are added to the training pieces.
    #[serde(default)]
    pub balancing: Balancing,
    /// Makes those copies by shifting the pitch of the audio, and not by moving its features.
    #[serde(default)]
    pub shift_audio: bool,
    /// Computes a CQT this much wider at both ends, so that a transposition moves real sound into range.
    #[serde(default)]
    pub widen_semitones: u8,
    /// How examples are varied.
    #[serde(default)]
    pub augmentation: Augmentation,
    /// What is mixed into them.
    #[serde(default)]
    pub surroundings: Surroundings,
    /// The stages, each of which goes on from the one before.
    pub stages: Vec<Stage>,
}

impl Recipe {
    /// The names of the built-in recipes.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.into_iter().map(|(name, _)| name)
    }

    /// One of the recipes of [`Self::names`].
    pub fn named(name: &str) -> Option<Self> {
        Self::parse(&format!("base = {name:?}")).ok()
    }

    /// The recipe that a built-in model was trained by.
    pub fn of(model: Builtin) -> Self {
        Self::named(model.name()).expect("a test reads every built-in recipe")
    }

    /// A short, gentle recipe for adapting a trained model to other music.
    pub fn fine_tuning() -> Self {
        Self::named("fine-tune").expect("a test reads every built-in recipe")
    }

    /// Reads a recipe.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = fs::read_to_string(path).map_err(Error::io(path))?;
        Self::parse(&text).map_err(|cause| Error::Recipe {
            path: path.to_owned(),
            cause: cause.into(),
        })
    }

    fn parse(text: &str) -> Result<Self, toml::de::Error> {
        let mut table: Table = text.parse()?;
        while let Some(base) = table.remove("base") {
            let (_, text) = BUILT_IN
                .iter()
                .find(|(name, _)| base.as_str() == Some(name))
                .ok_or_else(|| {
                    let names = Self::names().collect::<Vec<_>>().join(", ");
                    <toml::de::Error as serde::de::Error>::custom(format!(
                        "the base {base} is none of {names}"
                    ))
                })?;
            table = text.parse::<Table>()?.into_iter().chain(table).collect();
        }
        table.try_into()
    }

    /// The transform to cache for a model with this front end.
    pub(crate) fn widened(&self, front_end: &FrontEnd) -> Result<Transform, Error> {
        let Transform::Cqt(cqt) = front_end.transform else {
            return Ok(front_end.transform);
        };
        let per_octave = cqt.bins_per_octave();
        let margin = usize::from(self.widen_semitones) * per_octave / 12;
        let lowest_hz = cqt.frequency(0) * (-(margin as f64) / per_octave as f64).exp2();
        Ok(cqt
            .to_builder()
            .lowest_hz(lowest_hz)
            .bins(cqt.bins() + 2 * margin)
            .build()?
            .into())
    }

    /// Checks that every number is within its range.
    pub fn check(&self) -> Result<(), Error> {
        let varied = &self.augmentation;
        let mut ranges = vec![
            ("validation_share", self.validation_share, 0.0, 0.9),
            ("number of stages", self.stages.len() as f64, 1.0, 100.0),
            ("shift_semitones", varied.shift_semitones.into(), 0.0, 12.0),
            ("widen_semitones", self.widen_semitones.into(), 0.0, 12.0),
            ("detune_cents", varied.detune_cents.into(), 0.0, 50.0),
            ("tempo_octaves", varied.tempo_octaves.into(), 0.0, 2.0),
            ("equaliser_db", varied.equaliser_db.into(), 0.0, 20.0),
            ("gain_db", varied.gain_db.into(), 0.0, 40.0),
            ("band_cut_chance", varied.band_cut_chance.into(), 0.0, 1.0),
        ];
        ranges.extend(
            self.surroundings
                .chances()
                .map(|(name, chance)| (name, chance, 0.0, 1.0)),
        );
        ranges.extend(
            self.keyless
                .iter()
                .map(|folder| ("weight", folder.weight, 1e-6, 1e6)),
        );
        if let Some(music) = &self.music {
            music.check()?;
        }
        for stage in &self.stages {
            let self_training = stage.self_training.unwrap_or_default();
            ranges.extend([
                ("steps", stage.steps as f64, 1.0, 1e9),
                ("rounds", stage.rounds as f64, 1.0, 100.0),
                ("batch", stage.batch as f64, 1.0, 4096.0),
                ("part", stage.part as f64, 1.0, 4096.0),
                (
                    "clip_beats",
                    stage.clip_beats.unwrap_or(2) as f64,
                    2.0,
                    256.0,
                ),
                ("crop_seconds", stage.crop_seconds, 2.0, 300.0),
                ("learning_rate", stage.learning_rate, 0.0, 1.0),
                ("weight_decay", stage.weight_decay, 0.0, 1.0),
                ("label_smoothing", stage.label_smoothing.into(), 0.0, 1.0),
                ("step_share", stage.step_share, 0.0, 1.0),
                ("label_errors", stage.label_errors, 0.0, 0.9),
                ("averaging", stage.averaging, 0.0, 1.0),
                (
                    "recorded_share",
                    stage.recorded_share.unwrap_or(0.0),
                    0.0,
                    1.0,
                ),
                ("keyless_share", stage.keyless_share, 0.0, 1.0),
                ("share", self_training.share, 0.0, 1.0),
                (
                    "minor_share",
                    self_training.minor_share.unwrap_or(0.0),
                    0.0,
                    1.0,
                ),
                ("keep", self_training.keep, 0.01, 1.0),
                ("sharpen", self_training.sharpen.into(), 0.1, 100.0),
            ]);
        }
        ranges
            .into_iter()
            .try_for_each(|(name, value, least, most)| check_range(name, value, least, most))
    }
}
