use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use tonica_data::{Dataset, Split};
use tonica_synth::{MidiSettings, Settings, Studio};
use xxhash_rust::xxh3::Xxh3;

use crate::{Error, Event, Job, Observer, Sources, render::render};

/// Pieces in each folder of the cache. An interrupted run loses at most one folder's work.
const SHARD: usize = 250;

/// The labelled music that a recipe renders.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Music {
    /// Seeds the music. It is apart from the recipe's seed, so that several runs can share one rendering.
    pub seed: u64,
    /// The length of each piece.
    pub seconds: f64,
    /// General MIDI SoundFonts. Without any, built-in voices play every part.
    #[serde(default)]
    pub soundfonts: Vec<PathBuf>,
    /// The number of generated pieces.
    pub generated: usize,
    /// Corpora to take excerpts from.
    #[serde(default)]
    pub midi: Vec<MidiMusic>,
}

/// Excerpts of one MIDI corpus. Its test split is never rendered.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MidiMusic {
    /// The corpus's label sheet.
    pub labels: PathBuf,
    /// The number of excerpts.
    pub excerpts: usize,
    /// Pieces whose name holds any of these words are left out.
    #[serde(default)]
    pub exclude: Vec<String>,
}

impl Music {
    /// Renders what `cache` does not hold yet, and adds it all to `sources`. Paths are relative to `data`.
    pub fn add_to(
        &self,
        sources: &mut Sources,
        data: &Path,
        cache: &Path,
        observe: Observer,
    ) -> Result<(), Error> {
        let soundfonts: Vec<PathBuf> = self.soundfonts.iter().map(|path| data.join(path)).collect();
        let mut sound = Xxh3::new();
        sound.update(env!("CARGO_PKG_VERSION").as_bytes());
        soundfonts
            .iter()
            .try_for_each(|path| hash_file(&mut sound, path))?;

        let parts = self.jobs(data)?;
        observe(Event::Started {
            task: "rendering",
            total: parts.iter().map(Vec::len).sum(),
        });
        let mut loaded = None;
        for jobs in parts.iter().flat_map(|part| part.chunks(SHARD)) {
            let mut name = sound.clone();
            name.update(format!("{jobs:?}").as_bytes());
            jobs.iter()
                .filter_map(Job::midi_path)
                .try_for_each(|path| hash_file(&mut name, path))?;
            let folder = cache.join("music").join(format!("{:016x}", name.digest()));
            if folder.join(Dataset::LABELS).exists() {
                observe(Event::Advanced(jobs.len()));
            } else {
                let studio = match &loaded {
                    Some(studio) => studio,
                    None => loaded.insert(Studio::new(&soundfonts, Studio::DEFAULT_SAMPLE_RATE)?),
                };
                render(studio, jobs, &folder, observe)?;
            }
            sources.add_labelled(Dataset::from_csv(folder.join(Dataset::LABELS))?);
        }
        Ok(())
    }

    /// The generated pieces, then each corpus.
    fn jobs(&self, data: &Path) -> Result<Vec<Vec<Job>>, Error> {
        let total = self
            .midi
            .iter()
            .fold(self.generated as f64, |total, corpus| {
                total + corpus.excerpts as f64
            });
        crate::recipe::check_range("number of pieces", total, 0.0, 1e6)?;
        let excerpts = MidiSettings::default().with_excerpt(self.seconds)?;
        let corpora = self
            .midi
            .iter()
            .map(|corpus| Job::midi(&data.join(&corpus.labels), &excerpts, self.seed));
        let corpora = corpora.collect::<Result<Vec<_>, _>>()?;

        // A song can be in two corpora, and be a test piece in only one of them.
        let mut splits: HashMap<String, Option<Split>> = HashMap::new();
        for job in corpora.iter().flatten() {
            let split = splits.entry(job.group.clone()).or_default();
            *split = job.split.max(*split);
        }

        let settings = Settings::default().with_seconds(self.seconds)?;
        let mut parts = vec![
            Job::generated(&settings, self.seed)
                .take(self.generated)
                .collect(),
        ];
        for (corpus, mut jobs) in self.midi.iter().zip(corpora) {
            let excluded = |job: &Job| corpus.exclude.iter().any(|word| job.group.contains(word));
            jobs.retain(|job| splits[&job.group] != Some(Split::Test) && !excluded(job));
            parts.push(Job::repeated(&jobs).take(corpus.excerpts).collect());
        }
        Ok(parts)
    }
}

fn hash_file(hasher: &mut Xxh3, path: &Path) -> Result<(), Error> {
    hasher.update(&fs::read(path).map_err(Error::io(path))?);
    Ok(())
}
