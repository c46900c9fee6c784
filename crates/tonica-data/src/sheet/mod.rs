//! The one reader of CSV sheets, as people and spreadsheets save them.

mod ambiguities;

use std::{
    collections::HashMap,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use csv::StringRecord;

use crate::{
    Error, RowProblem, cell,
    file_name::{self, Finder},
};

const LIMIT_MIB: u64 = 512;
/// How many rows of titles and notes may stand above the header.
const MAX_TITLE_ROWS: usize = 100;

/// The headings that name a column, the usual one first.
pub(crate) type Column = &'static [&'static str];

pub(crate) const FILE: Column = &["file", "path", "filename", "filepath"];
pub(crate) const KEY: Column = &["key"];

pub(crate) struct Sheet {
    pub(crate) path: PathBuf,
    headings: Vec<String>,
    header_line: usize,
    rows: Vec<Row>,
}

pub(crate) struct Row {
    pub(crate) line: usize,
    cells: StringRecord,
}

impl Sheet {
    /// Reads the rows below the first one that names all the `required` columns.
    pub(crate) fn read(path: &Path, required: &[Column]) -> Result<Self, Error> {
        if tonica_audio::has_audio_extension(path) {
            return Err(Error::AudioForSheet {
                path: path.to_owned(),
            });
        }
        let text = read_text(path, LIMIT_MIB)?;
        let is_header = |row: &Row| {
            let headings = row.headings();
            required.iter().all(|column| {
                headings
                    .iter()
                    .any(|heading| column.contains(&heading.as_str()))
            })
        };
        let found = b",;\t".iter().find_map(|&separator| {
            let mut rows = rows(path, &text, separator);
            let header = rows
                .by_ref()
                .take(MAX_TITLE_ROWS + 1)
                .flatten()
                .find(is_header)?;
            Some((header, rows, separator))
        });
        let (header, rows, separator) = found.ok_or_else(|| Error::NoHeader {
            path: path.to_owned(),
            columns: required
                .iter()
                .map(|column| column[0])
                .collect::<Vec<_>>()
                .join(", "),
        })?;

        let mut rows = rows.collect::<Result<Vec<_>, _>>()?;
        // Sheets joined end to end repeat their header.
        rows.retain(|row| row.cells != header.cells);
        if rows.is_empty() {
            return Err(Error::NoRows {
                path: path.to_owned(),
            });
        }
        let expected = header.cells.len();
        if let Some(row) = rows
            .iter()
            .find(|row| row.cells.iter().skip(expected).any(|cell| !cell.is_empty()))
        {
            return Err(row_error(
                path,
                row.line,
                RowProblem::TooManyCells {
                    found: row.cells.len(),
                    expected,
                },
            ));
        }
        let mut sheet = Self {
            path: path.to_owned(),
            headings: header.headings(),
            header_line: header.line,
            rows,
        };
        sheet.check_quotes(separator)?;
        sheet.join_modes()?;
        sheet.check_letter_case()?;
        Ok(sheet)
    }

    /// Finds a column, which need not be there.
    pub(crate) fn field(&self, column: Column) -> Result<Field, Error> {
        let index = column
            .iter()
            .find_map(|name| self.headings.iter().position(|heading| heading == name));
        if index.is_some_and(|index| self.headings[index + 1..].contains(&self.headings[index])) {
            return Err(row_error(
                &self.path,
                self.header_line,
                RowProblem::DuplicateColumn(column[0]),
            ));
        }
        Ok(Field {
            name: column[0],
            index,
        })
    }

    /// Whether any row has a value in this column.
    pub(crate) fn fills(&self, column: Column) -> Result<bool, Error> {
        let field = self.field(column)?;
        Ok(self.rows.iter().any(|row| row.optional(field).is_some()))
    }

    /// Converts every row, adding the place to any problem.
    pub(crate) fn parse<T>(
        &self,
        mut parse: impl FnMut(&Row) -> Result<T, RowProblem>,
    ) -> Result<Vec<T>, Error> {
        self.rows
            .iter()
            .map(|row| self.at(row, parse(row)))
            .collect()
    }

    /// The rows of each file, in order of first mention, however its name is spelled.
    pub(crate) fn files(&self) -> Result<Vec<FileRows<'_>>, Error> {
        let field = self.field(FILE)?;
        let mut finder = Finder::default();
        let mut files: Vec<FileRows> = Vec::new();
        let mut positions: HashMap<PathBuf, usize> = HashMap::new();
        for row in &self.rows {
            let name = self.at(row, row.required(field))?;
            let path = finder.find(&file_name::beside(&self.path, name));
            let position = *positions
                .entry(file_name::identity(&path))
                .or_insert(files.len());
            match files.get_mut(position) {
                Some(file) => file.rows.push(row),
                None => files.push(FileRows {
                    name,
                    path,
                    rows: vec![row],
                }),
            }
        }
        Ok(files)
    }

    /// The row of a file that may have only one.
    pub(crate) fn only_row<'a>(&self, file: &FileRows<'a>) -> Result<&'a Row, Error> {
        let first = file.rows[0];
        let Some(second) = file.rows.get(1) else {
            return Ok(first);
        };
        let name = second.optional(self.field(FILE)?).unwrap_or_default();
        let problem = RowProblem::DuplicateFile {
            file: name.to_owned(),
            first: first.line,
        };
        self.at(second, Err(problem))
    }

    /// Adds the place of `row` to a problem with it.
    pub(crate) fn at<T>(&self, row: &Row, result: Result<T, RowProblem>) -> Result<T, Error> {
        result.map_err(|problem| row_error(&self.path, row.line, problem))
    }
}

/// The rows that name one file.
pub(crate) struct FileRows<'a> {
    /// The file as its first row names it.
    pub(crate) name: &'a str,
    /// Where it lies. It need not exist.
    pub(crate) path: PathBuf,
    /// Never empty.
    pub(crate) rows: Vec<&'a Row>,
}

/// A column's place in one sheet.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    name: &'static str,
    index: Option<usize>,
}

impl Row {
    /// The cell, unless it is empty or the sheet lacks the column.
    pub(crate) fn optional(&self, field: Field) -> Option<&str> {
        self.cells
            .get(field.index?)
            .filter(|cell| !cell.is_empty())
            .map(cell::text)
    }

    pub(crate) fn required(&self, field: Field) -> Result<&str, RowProblem> {
        self.optional(field).ok_or(RowProblem::Empty(field.name))
    }

    fn replace(&mut self, field: Field, text: &str) {
        let mut cells: Vec<&str> = self.cells.iter().collect();
        if let Some(cell) = field.index.and_then(|index| cells.get_mut(index)) {
            *cell = text;
        }
        self.cells = cells.into();
    }

    /// The cells without case, spaces or punctuation, so that `File Name` is `filename`.
    fn headings(&self) -> Vec<String> {
        self.cells
            .iter()
            .map(|cell| {
                cell.to_lowercase()
                    .replace(|c: char| !c.is_alphanumeric(), "")
            })
            .collect()
    }
}

pub(crate) fn row_error(path: &Path, line: usize, problem: RowProblem) -> Error {
    Error::Row {
        path: path.to_owned(),
        line,
        problem,
    }
}

/// The file's text, with `\n` for every line end so that lines can be counted.
pub(crate) fn read_text(path: &Path, limit_mib: u64) -> Result<String, Error> {
    let limit = limit_mib << 20;
    let mut bytes = Vec::new();
    let length = File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::Io {
            path: path.to_owned(),
            cause,
        })?;
    if length as u64 > limit {
        return Err(Error::TooLarge {
            path: path.to_owned(),
            limit_mib,
        });
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if malformed {
        let clean_lines = text
            .lines()
            .take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER))
            .count();
        return Err(row_error(path, clean_lines + 1, RowProblem::NotText));
    }
    Ok(text)
}

/// The rows that are not blank.
fn rows(path: &Path, text: &str, separator: u8) -> impl Iterator<Item = Result<Row, Error>> {
    let line_at = move |position: Option<&csv::Position>| {
        // A record's position is that of the empty lines before it.
        position.map_or(0, |position| {
            let from_there = &text.as_bytes()[position.byte() as usize..];
            position.line() as usize + from_there.iter().take_while(|&&byte| byte == b'\n').count()
        })
    };
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true);
    builder
        .from_reader(text.as_bytes())
        .into_records()
        .filter_map(move |record| match record {
            Ok(mut cells) => {
                let line = line_at(cells.position());
                cells.trim();
                cells
                    .iter()
                    .any(|cell| !cell.is_empty())
                    .then_some(Ok(Row { line, cells }))
            }
            Err(error) => Some(Err(row_error(
                path,
                line_at(error.position()),
                RowProblem::Malformed(error.to_string()),
            ))),
        })
}
