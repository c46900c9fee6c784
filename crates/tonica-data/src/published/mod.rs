//! Readers of published datasets, in the layouts that they are published in.

mod audio;
mod faraldo;
mod fmak;
mod giantsteps;
mod gtzan;
mod isophonics;
mod jams;
mod kind;
mod label;
mod listing;
#[cfg(feature = "hdf5")]
mod msd;
mod path;
mod pop909;
mod skipped;
mod timed;

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

pub(crate) use path::{PublishedPath, kinds};
pub use skipped::{SkipReason, Skipped};

use self::{audio::AudioIndex, label::Label, listing::Listing};
use crate::{Dataset, Error, Example, Timeline, file_name};

pub(crate) fn read(published: &PublishedPath) -> Result<Dataset, Error> {
    let PublishedPath {
        kind,
        path,
        least_confidence,
    } = published;
    let listing = Listing::new(path, kind)?;
    let entries = listing.labels.iter().flat_map(|file| (kind.read)(file));

    let mut labels = Vec::new();
    let mut skipped = Vec::new();
    let mut sources: HashMap<PathBuf, PathBuf> = HashMap::new();
    for entry in entries {
        let entry = entry
            .and_then(|label| label.at_least(*least_confidence))
            .and_then(|label| match sources.get(kind.recording(&label)) {
                Some(first) => {
                    Err(label.skip(SkipReason::Duplicate, format!("see {}", first.display())))
                }
                None => Ok(label),
            });
        match entry {
            Ok(label) => {
                sources.insert(kind.recording(&label).to_owned(), label.source.clone());
                labels.push(label);
            }
            Err(skip) => skipped.push(skip),
        }
    }

    let audio = AudioIndex::new(&listing, kind.naming).find_all(&labels);
    skipped.extend(listing.skipped);
    if labels.is_empty() {
        let path = path.clone();
        let layout = kind.layout;
        let kind = kind.name;
        let count = skipped.len();
        return Err(match skipped.into_iter().next() {
            Some(first) => Error::AllSkipped {
                path,
                kind,
                layout,
                count,
                first: first.into(),
            },
            None => Error::NoLabels { path, kind, layout },
        });
    }

    let mut dataset = Dataset {
        skipped,
        ..Dataset::default()
    };
    for ((file, path), Label { key, segments, .. }) in
        short_names(&audio).into_iter().zip(audio).zip(labels)
    {
        if !segments.is_empty() {
            dataset.timelines.push(Timeline {
                file: file.clone(),
                path: path.clone(),
                segments,
            });
        }
        let name = Some(kind.name.to_owned());
        dataset.examples.push(Example {
            file,
            path,
            key: Some(key),
            dataset: name,
            split: None,
            group: None,
        });
    }
    Ok(dataset)
}

/// The shortest end of each path that tells it from the others in any audio format. The shorter a name is,
/// the more ways of writing it in a sheet of predictions end with it.
fn short_names(paths: &[PathBuf]) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut shared = HashSet::new();
    for tail in paths
        .iter()
        .flat_map(|path| file_name::tails(path))
        .map(|tail| tail.with_extension(""))
    {
        shared.extend(seen.replace(tail));
    }
    let shortest = |path: &Path| {
        let own =
            file_name::tails(path).take_while(|tail| !shared.contains(&tail.with_extension("")));
        own.last().unwrap_or(path).to_string_lossy().into_owned()
    };
    paths.iter().map(|path| shortest(path)).collect()
}
