//! Sound without a key: what a recipe names, and how it is drawn.

use std::path::{Path, PathBuf};

use rand::{RngExt, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;
use tonica_data::Clip;

use crate::{Error, sources::folder_audio};

/// A folder of recordings without a key, such as speech, drums or noise. The files may be short: those that
/// follow each other by name are played one after another.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct KeylessFolder {
    /// It is searched with all the folders below it.
    pub folder: PathBuf,
    /// How often it is drawn against the recipe's generated keyless pieces, which together count as 1.
    pub weight: f64,
    /// If there are any, a file's path below the folder must hold one of these words.
    #[serde(default)]
    pub include: Vec<String>,
    /// Files whose path below the folder holds any of these words are left out.
    #[serde(default)]
    pub exclude: Vec<String>,
}

impl KeylessFolder {
    pub(crate) fn files(&self, data: &Path) -> Result<Vec<PathBuf>, Error> {
        let folder = data.join(&self.folder);
        let mut files = folder_audio(&folder, &|_| ())?;
        files.retain(|file| {
            let below = file.strip_prefix(&folder).unwrap_or(file).to_string_lossy();
            let holds_any = |words: &[String]| words.iter().any(|word| below.contains(word));
            (self.include.is_empty() || holds_any(&self.include)) && !holds_any(&self.exclude)
        });
        Ok(files)
    }
}

/// The cached keyless sound of a run.
#[derive(Debug, Default)]
pub(crate) struct KeylessSound {
    /// Weights, each with at least one clip.
    collections: Vec<(f64, Vec<Clip>)>,
}

impl KeylessSound {
    pub fn add(&mut self, weight: f64, clips: Vec<Clip>) {
        if !clips.is_empty() {
            self.collections.push((weight, clips));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.collections.is_empty()
    }

    pub fn collections(&self) -> &[(f64, Vec<Clip>)] {
        &self.collections
    }

    /// Endless neighbouring clips from a random place in one collection, or none if there is no sound.
    pub fn draw<'a>(&'a self, rng: &mut ChaCha8Rng) -> impl Iterator<Item = &'a Clip> + use<'a> {
        let chosen = self.collections.choose_weighted(rng, |(weight, _)| *weight);
        let clips: &[Clip] = chosen.map_or(&[], |(_, clips)| clips);
        let first = rng.random_range(0..clips.len().max(1));
        clips[first..].iter().chain(clips.iter().cycle())
    }
}
