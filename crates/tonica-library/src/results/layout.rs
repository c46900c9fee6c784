//! The three formats of a results file, behind one face.

use std::{io, path::Path};

use super::{
    lines,
    record::{Record, Records},
    rows,
    sheet::Sheet,
};
use crate::{Error, Format, Outcome, Report};

#[derive(Debug)]
pub(super) enum Layout {
    Csv(Sheet),
    Json(Report),
    Text(Report),
}

impl Layout {
    pub fn new(report: Report) -> Result<Self, Error> {
        if report.steps {
            return Err(Error::Steps);
        }
        match report.format {
            Format::Csv => Ok(Self::Csv(Sheet::new(report))),
            Format::Json => Ok(Self::Json(report)),
            Format::Text => Ok(Self::Text(report)),
            Format::Lab => Err(Error::Lab),
        }
    }

    /// Reads the results at `path`, and takes on their look. `stamps` is the companion of a text file.
    pub fn read(&mut self, path: &Path, bytes: &[u8], stamps: &str) -> Result<Records, Error> {
        let foreign = || Error::Foreign(path.to_owned());
        let damaged = |(line, cause)| Error::Damaged {
            path: path.to_owned(),
            line,
            cause,
        };
        // A run can be cut off in its heading.
        if self.head().is_ok_and(|head| head.starts_with(bytes)) {
            return Ok(Records {
                are_mended: true,
                ..Records::default()
            });
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let read = match self {
            Self::Json(report) => lines::read_json(&text, report).ok_or_else(foreign)?,
            Self::Text(report) => lines::read_text(&text, stamps, report).ok_or_else(foreign)?,
            Self::Csv(sheet) => {
                let has_mark = encoding_rs::Encoding::for_bom(bytes).is_some();
                let (saved, lines) =
                    Sheet::read(&text, has_mark, sheet.report).ok_or_else(foreign)?;
                *sheet = saved;
                rows::read(sheet, lines, text.ends_with(['\n', '\r'])).map_err(damaged)?
            }
        };
        // It can also be cut off within a character, and that record is dropped.
        let whole = text.trim_end_matches(char::REPLACEMENT_CHARACTER);
        if is_malformed && let Some((clean, _)) = whole.split_once(char::REPLACEMENT_CHARACTER) {
            let line = clean.split('\n').count();
            return Err(damaged((
                line,
                "the text is not UTF-8; in a spreadsheet, save it as CSV UTF-8",
            )));
        }
        Ok(read)
    }

    /// The record of an outcome, with only its key in the stamp. Text has none for a failure.
    pub fn record(&self, path: &Path, outcome: &Outcome) -> Option<Record> {
        let written = |report: &Report| {
            let mut bytes = Vec::new();
            report.write(&mut bytes, path, outcome).ok()?;
            String::from_utf8(bytes).ok()
        };
        match self {
            Self::Csv(sheet) => {
                let rows = sheet.report.rows(path, outcome).into_iter();
                Some(rows::record(
                    sheet,
                    rows.map(|row| sheet.arranged(row)).collect(),
                ))
            }
            Self::Json(report) => lines::read_json(&written(report)?, report)?.records.pop(),
            Self::Text(report) => lines::read_text(&written(report)?, "", report)?
                .records
                .pop(),
        }
    }

    pub fn head(&self) -> io::Result<Vec<u8>> {
        match self {
            Self::Csv(sheet) => sheet.head(),
            Self::Json(_) | Self::Text(_) => Ok(Vec::new()),
        }
    }

    pub fn body<'a>(&self, records: impl Iterator<Item = &'a Record>) -> io::Result<Vec<u8>> {
        match self {
            Self::Csv(sheet) => sheet.body(records),
            Self::Json(_) => Ok(records.map(lines::json_line).collect::<String>().into()),
            Self::Text(_) => Ok(records.map(lines::text_lines).collect::<String>().into()),
        }
    }

    /// What goes into the companion file, for the format that has one.
    pub fn stamps<'a>(&self, records: impl Iterator<Item = &'a Record>) -> Option<String> {
        matches!(self, Self::Text(_)).then(|| records.map(lines::stamp_line).collect())
    }
}
