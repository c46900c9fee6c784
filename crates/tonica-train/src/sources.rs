use std::{collections::HashMap, path::PathBuf};

use tonica_data::{Dataset, Example};
use tonica_key::Segment;

/// The audio to train on.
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
        self.segments.extend(
            dataset
                .timelines
                .into_iter()
                .map(|timeline| (timeline.path, timeline.segments)),
        );
    }

    /// Adds audio files for self-training.
    pub fn add_unlabelled(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.unlabelled.extend(files);
    }
}
