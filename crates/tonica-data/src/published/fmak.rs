//! FMAK: one sheet of keys for tracks of the Free Music Archive.

use std::path::{Path, PathBuf};

use super::{
    SkipReason, Skipped,
    kind::{Kind, Naming, has_extension},
    label::{Entry, Label},
};
use crate::{
    Error,
    sheet::{Column, Sheet},
};

const TRACK: Column = &["track_id", "trackid"];
const KEY: Column = &["key_and_mode", "keyandmode"];

pub(super) const KIND: Kind = Kind {
    name: "fmak",
    layout: "fma_keys_metadata.csv, fmakv2.csv or keys.csv, with the columns track_id and key_and_mode",
    is_label,
    is_spare: |_, _| false,
    read: |path| read(path).unwrap_or_else(|error| vec![Err(Skipped::from_error(path, error))]),
    naming: Naming::Id,
    labels_lie_apart: false,
    top_confidence: None,
};

/// Takes `keys`, `fma_keys_metadata`, `fmakv2` and the like. It goes by name, because
/// the archive's own sheets may lie in the same download and are huge.
fn is_label(path: &Path) -> bool {
    let name = path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let letters = name.replace(['_', '-', ' '], "");
    has_extension(path, "csv") && (letters.starts_with("keys") || letters.contains("fmak"))
}

fn read(path: &Path) -> Result<Vec<Entry>, Error> {
    // The first of the two headers of `keys.csv` lacks `track_id`, so it passes as a title.
    let sheet = Sheet::read(path, &[TRACK, KEY])?;
    let (track, key) = (sheet.field(TRACK)?, sheet.field(KEY)?);
    sheet.parse(|row| {
        let label = label(
            path,
            row.optional(track).unwrap_or_default(),
            row.optional(key),
        );
        Ok(label
            .map(|label| Label {
                line: Some(row.line),
                ..label
            })
            .map_err(|skip| skip.on_line(row.line)))
    })
}

fn label(path: &Path, track: &str, key: Option<&str>) -> Entry {
    let track = track
        .parse()
        .map_err(|_| Skipped::damaged(path, format!("{track:?} is not a track number")))?;
    let key = key.ok_or_else(|| Skipped::new(path, SkipReason::UnknownKey, ""))?;
    let key = key
        .parse()
        .map_err(|error: tonica_key::Error| Skipped::damaged(path, error))?;
    Ok(Label::new(path, key, places(path, track)))
}

fn places(sheet: &Path, track: u32) -> Vec<PathBuf> {
    let (folder, file) = (format!("{:03}", track / 1000), format!("{track:06}.mp3"));
    ["", "fma_full", "fma_large", "fma_medium", "fma_small"]
        .map(|subset| sheet.with_file_name(subset).join(&folder).join(&file))
        .into()
}
