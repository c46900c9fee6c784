//! A sheet whose keys are to be written into the files that it names.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
};

use tonica_key::Key;

use crate::{
    Error, RowProblem, cell,
    file_name::{Finder, beside, portable},
    sheet::{Column, FILE, Field, KEY, Row, Sheet, row_error},
    timeline::TimedSheet,
};

const CONFIDENCE: Column = &["confidence"];
/// The columns in which a detector's sheet repeats its key, and which a correction leaves as they were.
const REPEATS: [Column; 2] = [&["camelot"], &["openkey"]];

/// A file and the key that a sheet gives it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SheetKey {
    /// Where the file lies. It need not exist.
    pub path: PathBuf,
    /// The key, or `None` for "no key".
    pub key: Option<Key>,
    /// The detector's confidence, from 0 to 1. A key that a person typed or corrected has none.
    pub confidence: Option<f32>,
}

impl SheetKey {
    /// Whether a person typed or corrected the key.
    pub fn is_corrected(&self) -> bool {
        self.key.is_some() && self.confidence.is_none()
    }
}

/// A detector's CSV results, perhaps corrected in a spreadsheet, or any sheet of files and keys.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct KeySheet {
    /// One for each file that has a key or `none`, in the sheet's order.
    pub keys: Vec<SheetKey>,
    /// How many rows have an empty key, as those of files that could not be analysed do.
    pub empty_rows: usize,
}

impl KeySheet {
    /// Reads a sheet with the columns `file` and `key`, and perhaps `confidence`.
    ///
    /// A key counts as corrected if its row has no confidence, or if its `camelot` or `open_key` cell names
    /// another key. A file is looked for from the sheet's folder and from the working directory, and never
    /// guessed at.
    ///
    /// # Errors
    ///
    /// An unknown key, a file with two keys, a name that fits two files, or a row for each segment.
    pub fn from_csv(path: impl AsRef<Path>) -> Result<Self, Error> {
        let sheet = Sheet::read(path.as_ref(), &[FILE, KEY])?;
        if TimedSheet::if_timed(&sheet)?.is_some() {
            return Err(Error::SegmentsForKeys { path: sheet.path });
        }
        let columns = Columns {
            file: sheet.field(FILE)?,
            key: sheet.field(KEY)?,
            confidence: sheet.field(CONFIDENCE)?,
            repeats: [sheet.field(REPEATS[0])?, sheet.field(REPEATS[1])?],
        };
        let mut finder = Finder::default();
        let rows = sheet.parse(|row| {
            let key = columns.read(row, &sheet.path, &mut finder)?;
            Ok(key.map(|key| (row.line, key)))
        })?;
        let empty_rows = rows.iter().filter(|row| row.is_none()).count();

        let mut keys: Vec<SheetKey> = Vec::new();
        let mut first_rows = HashMap::new();
        for (line, key) in rows.into_iter().flatten() {
            let real_path = key.path.canonicalize().unwrap_or(key.path.clone());
            match first_rows.entry(real_path) {
                Entry::Vacant(place) => {
                    place.insert((line, keys.len()));
                    keys.push(key);
                }
                Entry::Occupied(place) => {
                    let &(first, index) = place.get();
                    if keys[index].key != key.key {
                        let file = key.path.display().to_string();
                        let problem = RowProblem::DuplicateFile { file, first };
                        return Err(row_error(&sheet.path, line, problem));
                    }
                    if key.is_corrected() {
                        keys[index] = key;
                    }
                }
            }
        }
        Ok(Self { keys, empty_rows })
    }
}

struct Columns {
    file: Field,
    key: Field,
    confidence: Field,
    repeats: [Field; 2],
}

impl Columns {
    fn read(
        &self,
        row: &Row,
        sheet: &Path,
        finder: &mut Finder,
    ) -> Result<Option<SheetKey>, RowProblem> {
        let Some(text) = row.optional(self.key) else {
            return Ok(None);
        };
        let key = cell::tonality(text)?.key();
        // A cell that names no key is no sign of a correction: a spreadsheet may turn `8A` into a time.
        let was_changed = self
            .repeats
            .iter()
            .filter_map(|&field| row.optional(field)?.parse::<Key>().ok())
            .any(|detected| Some(detected) != key);
        let confidence = row.optional(self.confidence).filter(|_| !was_changed);
        Ok(Some(SheetKey {
            path: locate(sheet, row.required(self.file)?, finder)?,
            key,
            confidence: confidence.map(chance).transpose()?,
        }))
    }
}

/// A number from 0 to 1 with a decimal point or comma, or a percentage.
fn chance(cell: &str) -> Result<f32, RowProblem> {
    let (number, whole) = match cell.strip_suffix('%') {
        Some(number) => (number.trim_end(), 100.0),
        None => (cell, 1.0),
    };
    let number = number.replace(',', ".").parse::<f32>().ok();
    number
        .map(|number| number / whole)
        .filter(|chance| (0.0..=1.0).contains(chance))
        .ok_or_else(|| RowProblem::Confidence(cell.to_owned()))
}

/// Label sheets name files from their own folder, and a detector's from where it was run.
fn locate(sheet: &Path, name: &str, finder: &mut Finder) -> Result<PathBuf, RowProblem> {
    let spellings = [
        Some(portable(name)),
        Some(name.into()),
        unescaped_path(name),
    ];
    let mut look_in = |folder: &Path| {
        spellings.iter().flatten().find_map(|spelling| {
            let path = finder.find(&folder.join(spelling));
            Some((path.canonicalize().ok()?, path))
        })
    };
    let by_sheet = look_in(&sheet.with_file_name(""));
    let by_working_folder = look_in(Path::new(""));
    match (by_sheet, by_working_folder) {
        (Some((one, _)), Some((other, _))) if one != other => {
            Err(RowProblem::TwoFiles(name.to_owned()))
        }
        (Some((_, path)), _) | (None, Some((_, path))) => Ok(path),
        (None, None) => Ok(beside(sheet, name)),
    }
}

/// The name with what a detector's sheet spells out turned back: `\xe9` for a byte that is not UTF-8, and
/// `\u0009` for a control character.
#[cfg(unix)]
pub fn unescaped_path(name: &str) -> Option<PathBuf> {
    use std::{ffi::OsString, os::unix::ffi::OsStringExt};

    let (first, escapes) = name.split_once('\\')?;
    let mut bytes = Vec::from(first);
    for escape in escapes.split('\\') {
        let rest = if let Some(code) = escape.strip_prefix('x') {
            let (digits, rest) = code.split_at_checked(2)?;
            bytes.push(u8::from_str_radix(digits, 16).ok()?);
            rest
        } else {
            let (digits, rest) = escape.strip_prefix('u')?.split_at_checked(4)?;
            let character = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
            bytes.extend(character.to_string().bytes());
            rest
        };
        bytes.extend(rest.bytes());
    }
    Some(OsString::from_vec(bytes).into())
}

/// Names on other systems hold neither.
#[cfg(not(unix))]
pub fn unescaped_path(_: &str) -> Option<PathBuf> {
    None
}
