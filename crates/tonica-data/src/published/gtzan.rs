//! Alexander Lerch's keys for GTZAN: one number to a file.

use std::path::{Path, PathBuf};

use tonica_key::Key;

use super::{
    SkipReason, Skipped,
    kind::{Kind, Naming, root_above},
    label::{Entry, Label, read_line},
};

pub(super) const KIND: Kind = Kind {
    name: "gtzan",
    layout: "files such as gtzan_key/genres/blues/blues.00000.lerch.txt",
    is_label: |path| clip(path).is_some(),
    is_spare: |_, _| false,
    read: |path| vec![read(path)],
    naming: Naming::Id,
    labels_lie_apart: true,
    top_confidence: None,
};

/// `blues.00000`.
fn clip(label: &Path) -> Option<&str> {
    label
        .file_name()?
        .to_str()?
        .strip_suffix(".lerch.txt")
        .filter(|clip| !clip.is_empty())
}

fn read(path: &Path) -> Entry {
    let line = read_line(path)?;
    let number = line.trim();
    if number == "-1" {
        return Err(Skipped::new(path, SkipReason::UnknownKey, number));
    }
    match number.parse().ok().and_then(Key::with_index_from_a) {
        Some(key) => Ok(Label::new(path, key, places(path))),
        None => Err(Skipped::damaged(
            path,
            format!("{number:?} is not a number from -1 to 23"),
        )),
    }
}

fn places(label: &Path) -> Vec<PathBuf> {
    let clip = clip(label).unwrap_or_default();
    let genre = clip
        .split('.')
        .find(|part| !part.is_empty())
        .unwrap_or(clip);
    let root = root_above(label, &[genre, "genres", "genres_original", "gtzan_key"]);
    [
        ("genres", "au"),
        ("genres", "wav"),
        ("genres_original", "wav"),
    ]
    .map(|(folder, format)| {
        root.join(folder)
            .join(genre)
            .join(format!("{clip}.{format}"))
    })
    .into()
}
