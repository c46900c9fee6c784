//! The keys of a results file, for writing into tags.

use std::path::Path;

use tonica_data::{KeySheet, RowOrigin, SheetKey, unescaped_path};

use super::{
    disk::{FileState, content_hash},
    stamp::Stamp,
};

/// Reads a sheet as [`KeySheet::from_csv`] does. In a results file, what each record was made from also tells
/// which keys were corrected since, and where its path starts. Ask [`is_outdated`] before writing a row's key.
///
/// # Errors
///
/// Those of [`KeySheet::from_csv`].
pub fn read_key_sheet(path: impl AsRef<Path>) -> Result<KeySheet, tonica_data::Error> {
    KeySheet::from_csv_with_origins(path, |cell| {
        let stamp = Stamp::parse(cell)?;
        let folder = stamp
            .from
            .map(|from| unescaped_path(&from).unwrap_or(from.into()));
        let label = stamp.corrected.unwrap_or(stamp.key);
        Some(RowOrigin {
            key: label.parse().ok(),
            folder,
        })
    })
}

/// Whether a row's file has changed since it was analysed, other than in its key tags. It may then be another
/// recording, with another key. Only a row of a results file can tell.
pub fn is_outdated(row: &SheetKey) -> bool {
    let Some(stamp) = row.made_from.as_deref().and_then(Stamp::parse) else {
        return false;
    };
    // A key that was typed for an unreadable file does not rest on an analysis.
    if stamp.has_failed() || stamp.state == FileState::at(&row.path) {
        return false;
    }
    stamp
        .content
        .is_some_and(|analysed| Some(analysed) != content_hash(&row.path))
}
