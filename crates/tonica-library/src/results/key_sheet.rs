//! The keys of a results file, for writing into tags.

use std::path::Path;

use tonica_data::{KeySheet, RowOrigin, unescaped_path};

use super::stamp::Stamp;

/// Reads a sheet as [`KeySheet::from_csv`] does. In a results file, what each record was made from also tells
/// which keys were corrected since, and where its path starts.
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
