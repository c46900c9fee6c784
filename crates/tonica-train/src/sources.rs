use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use tonica_data::{Dataset, Example, Split, audio_files};
use tonica_key::Segment;

use crate::{Error, Event, Observer};

/// The audio to train on, besides what the recipe names.
#[derive(Debug, Clone, Default)]
pub struct Sources {
    pub(crate) examples: Vec<Example>,
    pub(crate) segments: HashMap<PathBuf, Vec<Segment>>,
    pub(crate) unlabelled: Vec<PathBuf>,
}

impl Sources {
    /// Adds labelled files. Where a file has a timeline, each crop is labelled with the keys that it spans.
    pub fn add_labelled(&mut self, dataset: Dataset) {
        self.examples.extend(dataset.examples);
        let timelines = dataset.timelines.into_iter();
        self.segments
            .extend(timelines.map(|timeline| (timeline.path, timeline.segments)));
    }

    /// Adds audio files for self-training.
    pub fn add_unlabelled(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.unlabelled.extend(files);
    }

    /// Adds the audio in a folder, and in all those below it, for self-training.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn add_unlabelled_folder(&mut self, folder: &Path, observe: Observer) -> Result<(), Error> {
        self.add_unlabelled(folder_audio(folder, observe)?);
        Ok(())
    }

    /// The number of labelled files that are not set aside for testing.
    pub fn labelled_count(&self) -> usize {
        self.examples
            .iter()
            .filter(|example| example.split != Some(Split::Test))
            .count()
    }

    /// Whether any audio for self-training was added.
    pub fn has_unlabelled(&self) -> bool {
        !self.unlabelled.is_empty()
    }
}

/// The audio files below a folder, of which there must be some.
pub(crate) fn folder_audio(folder: &Path, observe: Observer) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for file in audio_files(folder) {
        match file {
            Ok(file) => files.push(file),
            Err(cause) => observe(Event::Skipped(&cause.into())),
        }
    }
    if files.is_empty() {
        return Err(Error::NoAudio(folder.to_owned()));
    }
    Ok(files)
}
