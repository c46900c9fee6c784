//! Renders a recipe's music straight into the feature cache, where it takes a twelfth of the room of its sound.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tonica_data::FeatureCache;
use tonica_dsp::{BeatTracker, Beats};
use tonica_key::{Key, Segment};
use tonica_synth::Studio;
use xxhash_rust::xxh3::Xxh3;

use crate::{Error, Event, Job, Observer, item::Item, target::Target};

/// What is kept of a piece beside its features.
#[derive(Serialize, Deserialize)]
struct Labels {
    key: Option<Key>,
    segments: Vec<Segment>,
    beats: Option<Beats>,
}

pub(crate) struct MusicCache<'a> {
    features: &'a FeatureCache,
    labels_folder: PathBuf,
    tracks_beats: bool,
    soundfonts: Vec<PathBuf>,
    /// Has hashed the synthesiser's source and the SoundFonts.
    sound: Xxh3,
    /// Loading takes seconds, so it waits until a piece is missing.
    studio: OnceLock<Studio>,
}

impl<'a> MusicCache<'a> {
    pub fn open(
        root: &Path,
        features: &'a FeatureCache,
        soundfonts: Vec<PathBuf>,
        tracks_beats: bool,
    ) -> Result<Self, Error> {
        let labels_folder = root.join("music");
        fs::create_dir_all(&labels_folder).map_err(Error::io(&labels_folder))?;
        let mut sound = Xxh3::new();
        sound.update(tonica_synth::REVISION.as_bytes());
        for path in &soundfonts {
            sound.update(&tonica_data::fingerprint(path)?.to_le_bytes());
        }
        Ok(Self {
            features,
            labels_folder,
            tracks_beats,
            soundfonts,
            sound,
            studio: OnceLock::new(),
        })
    }

    /// An item for each job. Those that the cache does not hold yet are rendered.
    pub fn items(&self, jobs: &[Job], observe: Observer) -> Result<Vec<Item>, Error> {
        let names = jobs
            .par_iter()
            .map(|job| self.name(job))
            .collect::<Result<Vec<_>, _>>()?;
        let found: Vec<_> = names.par_iter().map(|&name| self.find(name)).collect();
        let missing = found.iter().filter(|item| item.is_none()).count();
        if missing == 0 {
            return Ok(found.into_iter().flatten().collect());
        }

        observe(Event::Started {
            task: "rendering",
            total: missing,
        });
        let studio = self.studio()?;
        let item = |(found, job, name): (Option<Item>, &Job, u128)| match found {
            Some(item) => Ok(item),
            None => self
                .render(studio, job, name)
                .inspect(|_| observe(Event::Advanced(1))),
        };
        (found, jobs, names).into_par_iter().map(item).collect()
    }

    fn studio(&self) -> Result<&Studio, Error> {
        if let Some(studio) = self.studio.get() {
            return Ok(studio);
        }
        let studio = Studio::new(&self.soundfonts, Studio::DEFAULT_SAMPLE_RATE)?;
        Ok(self.studio.get_or_init(|| studio))
    }

    fn name(&self, job: &Job) -> Result<u128, Error> {
        let mut name = self.sound.clone();
        name.update(format!("{job:?}").as_bytes());
        if let Some(path) = job.midi_path() {
            name.update(&tonica_data::fingerprint(path)?.to_le_bytes());
        }
        Ok(name.digest128())
    }

    fn labels_path(&self, name: u128) -> PathBuf {
        self.labels_folder.join(format!("{name:032x}.json"))
    }

    fn find(&self, name: u128) -> Option<Item> {
        let labels: Labels =
            serde_json::from_slice(&fs::read(self.labels_path(name)).ok()?).ok()?;
        if self.tracks_beats && labels.beats.is_none() {
            return None;
        }
        Some(labels.into_item(self.features.find(name)?))
    }

    fn render(&self, studio: &Studio, job: &Job, name: u128) -> Result<Item, Error> {
        let (mut piece, _) = job.play(studio)?;
        // As in a 16-bit file, a note dies away into silence and not into ever smaller numbers.
        for sample in &mut piece.samples {
            *sample = f32::from((*sample * 32768.0) as i16) / 32768.0;
        }
        let clip = self
            .features
            .store(name, &piece.samples, piece.sample_rate)?;
        let mut labels = Labels {
            key: piece.key,
            segments: piece.segments,
            beats: None,
        };
        if self.tracks_beats {
            let mut tracker = BeatTracker::new();
            tracker.push(&piece.samples, piece.sample_rate)?;
            labels.beats = Some(tracker.finish());
        }
        // A file that was cut off is not JSON, and its piece is then rendered again.
        let path = self.labels_path(name);
        let write = || -> io::Result<()> {
            fs::File::create(&path)?.write_all(&serde_json::to_vec(&labels)?)
        };
        write().map_err(Error::io(&path))?;
        Ok(labels.into_item(clip))
    }
}

impl Labels {
    fn into_item(self, clip: tonica_data::Clip) -> Item {
        Item {
            segments: self.segments,
            beats: self.beats.map(Arc::new),
            ..Item::new(clip, Target::certain(self.key))
        }
    }
}
