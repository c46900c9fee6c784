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
/// A detector's sheet repeats its key in these two columns.
const CAMELOT: Column = &["camelot"];
const OPEN_KEY: Column = &["openkey"];
const ORIGIN: Column = &["madefrom"];

/// What the program that wrote a row noted in its `made_from` cell.
#[derive(Debug, Clone, PartialEq)]
pub struct RowOrigin {
    /// The key that it wrote in the row.
    pub key: Option<Key>,
    /// The folder that a relative path starts from, unless that is the sheet's.
    pub folder: Option<PathBuf>,
}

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
    /// The row's `made_from` cell, in which a results file describes the file that was analysed.
    pub made_from: Option<String>,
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
    /// A key counts as corrected if its row has no confidence, or if its `open_key` cell, or else its `camelot`
    /// cell, names another key. A file is looked for from the sheet's folder and from the working directory,
    /// and never guessed at.
    ///
    /// # Errors
    ///
    /// An unknown key, a file with two keys, a name that fits two files, or a row for each segment.
    pub fn from_csv(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_csv_with_origins(path, |_| None)
    }

    /// Like [`KeySheet::from_csv`], with `read_origin` to interpret the cells of a `made_from` column. A row
    /// whose origin is known may be corrected in any of the three columns that name its key.
    ///
    /// # Errors
    ///
    /// Those of [`KeySheet::from_csv`].
    pub fn from_csv_with_origins(
        path: impl AsRef<Path>,
        read_origin: impl Fn(&str) -> Option<RowOrigin>,
    ) -> Result<Self, Error> {
        let sheet = Sheet::read(path.as_ref(), &[FILE, KEY])?;
        if TimedSheet::if_timed(&sheet)?.is_some() {
            return Err(Error::SegmentsForKeys { path: sheet.path });
        }
        let columns = Columns {
            file: sheet.field(FILE)?,
            key: sheet.field(KEY)?,
            confidence: sheet.field(CONFIDENCE)?,
            camelot: sheet.field(CAMELOT)?,
            open_key: sheet.field(OPEN_KEY)?,
            origin: sheet.field(ORIGIN)?,
        };
        let mut finder = Finder::default();
        let rows = sheet.parse(|row| {
            let origin = row.optional(columns.origin).and_then(&read_origin);
            let key = columns.read(row, origin, &sheet.path, &mut finder)?;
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
    camelot: Field,
    open_key: Field,
    origin: Field,
}

impl Columns {
    fn read(
        &self,
        row: &Row,
        origin: Option<RowOrigin>,
        sheet: &Path,
        finder: &mut Finder,
    ) -> Result<Option<SheetKey>, RowProblem> {
        let Some(text) = row.optional(self.key) else {
            return Ok(None);
        };
        let (key, was_changed) = self.key(row, cell::tonality(text)?.key(), origin.as_ref())?;
        let confidence = row.optional(self.confidence).filter(|_| !was_changed);
        let name = row.required(self.file)?;
        let by_origin = origin.and_then(|origin| {
            let folder = origin.folder.unwrap_or(sheet.with_file_name(""));
            find_in(&folder, name, finder)
        });
        Ok(Some(SheetKey {
            path: by_origin.map_or_else(|| locate(sheet, name, finder), Ok)?,
            key,
            confidence: confidence.map(chance).transpose()?,
            made_from: row.optional(self.origin).map(str::to_owned),
        }))
    }

    /// The key of a row whose key cell says `stated`, and whether a person changed it.
    fn key(
        &self,
        row: &Row,
        stated: Option<Key>,
        origin: Option<&RowOrigin>,
    ) -> Result<(Option<Key>, bool), RowProblem> {
        // A code that names no key is no sign of a correction: a spreadsheet may turn `8A` into a time.
        let code = |field| row.optional(field)?.parse::<Key>().ok();
        let camelot = code(self.camelot);
        let open_key = code(self.open_key);
        if let Some(origin) = origin {
            let mut cells = [stated]
                .into_iter()
                .chain(camelot.map(Some))
                .chain(open_key.map(Some));
            let changed = cells.find(|&key| key != origin.key);
            return Ok((changed.unwrap_or(stated), changed.is_some()));
        }
        let was_changed = open_key.or(camelot).is_some_and(|key| Some(key) != stated);
        if !was_changed && camelot.is_some() && camelot != stated {
            return Err(RowProblem::CamelotDisagrees);
        }
        Ok((stated, was_changed))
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
    let by_sheet = find_in(&sheet.with_file_name(""), name, finder);
    let by_working_folder = find_in(Path::new(""), name, finder);
    match (by_sheet, by_working_folder) {
        (Some(one), Some(other)) if one.canonicalize().ok() != other.canonicalize().ok() => {
            Err(RowProblem::TwoFiles(name.to_owned()))
        }
        (Some(path), _) | (None, Some(path)) => Ok(path),
        (None, None) => Ok(beside(sheet, name)),
    }
}

/// The file that `name` leads to from `folder`, if there is one.
fn find_in(folder: &Path, name: &str, finder: &mut Finder) -> Option<PathBuf> {
    let spellings = [
        Some(portable(name)),
        Some(name.into()),
        unescaped_path(name),
    ];
    spellings
        .into_iter()
        .flatten()
        .map(|spelling| finder.find(&folder.join(spelling)))
        .find(|path| path.exists())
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
