//! The labelled music that a recipe asks for.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use tonica_data::Split;
use tonica_synth::{MidiSettings, Settings, Style};

use crate::{Error, Job, error::check_range};

/// The styles that loops and samples are made for.
const STEM_STYLES: [Style; 9] = [
    Style::House,
    Style::Techno,
    Style::Trance,
    Style::DrumAndBass,
    Style::Dubstep,
    Style::Electro,
    Style::HipHop,
    Style::Pop,
    Style::Soul,
];

/// The labelled music that a recipe renders. Only its features are kept in the cache, not its sound.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Music {
    /// Seeds the music. It is apart from the recipe's seed, so that several runs can share one rendering.
    pub seed: u64,
    /// The length of each piece. Stems and keyless pieces are half as long.
    pub seconds: f64,
    /// General MIDI SoundFonts. Without any, built-in voices play every part.
    #[serde(default)]
    pub soundfonts: Vec<PathBuf>,
    /// The number of generated pieces.
    pub generated: usize,
    /// The number of further generated pieces, which all change key.
    #[serde(default)]
    pub modulating: usize,
    /// The number of generated stems: loops, lone bass lines and unaccompanied songs.
    #[serde(default)]
    pub stems: usize,
    /// The number of generated pieces without a key. They are used as the recipe's `keyless` recordings are.
    #[serde(default)]
    pub keyless: usize,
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
    /// The number of further excerpts, each with a change of key in it.
    #[serde(default)]
    pub changes: usize,
    /// Pieces whose name holds any of these words are left out.
    #[serde(default)]
    pub exclude: Vec<String>,
}

impl Music {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let excerpts = self
            .midi
            .iter()
            .flat_map(|corpus| [corpus.excerpts, corpus.changes]);
        let counts = excerpts.chain([self.generated, self.modulating, self.stems, self.keyless]);
        check_range(
            "number of pieces",
            counts.map(|count| count as f64).sum(),
            0.0,
            1e6,
        )
    }

    /// The generated pieces, the stems, then the excerpts of each corpus. Paths are relative to `data`.
    pub(crate) fn jobs(&self, data: &Path) -> Result<Vec<Job>, Error> {
        let pieces = Settings::default().with_seconds(self.seconds)?;
        let stems = self
            .short_settings()?
            .with_styles(&STEM_STYLES)?
            .with_keyless_share(0.0)?
            .with_stem_share(1.0)?;
        let mut jobs: Vec<Job> = Job::generated(&pieces, self.seed)
            .take(self.generated)
            .collect();
        let modulating = pieces.with_keyless_share(0.0)?.with_key_change_share(1.0)?;
        jobs.extend(Job::numbered("modulating", &modulating, self.seed).take(self.modulating));
        jobs.extend(Job::numbered("stems", &stems, self.seed).take(self.stems));
        jobs.extend(self.excerpt_jobs(data)?);
        Ok(jobs)
    }

    pub(crate) fn keyless_jobs(&self) -> Result<Vec<Job>, Error> {
        let settings = self.short_settings()?.with_keyless_share(1.0)?;
        Ok(Job::numbered("keyless", &settings, self.seed)
            .take(self.keyless)
            .collect())
    }

    fn short_settings(&self) -> Result<Settings, Error> {
        Ok(Settings::default().with_seconds((self.seconds / 2.0).max(1.0))?)
    }

    fn excerpt_jobs(&self, data: &Path) -> Result<Vec<Job>, Error> {
        let settings = MidiSettings::default().with_excerpt(self.seconds)?;
        let pieces_of =
            |corpus: &MidiMusic| Job::midi(&data.join(&corpus.labels), &settings, self.seed);
        let corpora = self
            .midi
            .iter()
            .map(pieces_of)
            .collect::<Result<Vec<_>, _>>()?;

        // A song can be in two corpora, and be a test piece in only one of them.
        let mut splits: HashMap<String, Option<Split>> = HashMap::new();
        for job in corpora.iter().flatten() {
            let split = splits.entry(job.group.clone()).or_default();
            *split = job.split.max(*split);
        }

        let mut excerpts = Vec::new();
        for (corpus, mut pieces) in self.midi.iter().zip(corpora) {
            let excluded = |job: &Job| corpus.exclude.iter().any(|word| job.group.contains(word));
            pieces.retain(|job| splits[&job.group] != Some(Split::Test) && !excluded(job));
            excerpts.extend(Job::repeated(&pieces).take(corpus.excerpts));
            let changing: Vec<Job> = pieces.iter().filter_map(Job::around_a_change).collect();
            excerpts.extend(Job::repeated(&changing).take(corpus.changes));
        }
        Ok(excerpts)
    }
}
