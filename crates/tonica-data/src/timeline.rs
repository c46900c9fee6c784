use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use tonica_key::{Key, Segment};

use crate::{
    Error, RowProblem, cell, file_name,
    sheet::{Column, FILE, KEY, Sheet, row_error},
};

const START: Column = &["start", "starts", "startseconds", "starttime"];
pub(crate) const END: Column = &["end", "ends", "endseconds", "endtime"];
/// Seconds by which rounded times may overlap.
const ROUNDING: f64 = 0.011;

/// The keys of one file over time.
#[derive(Debug, Clone, PartialEq)]
pub struct Timeline {
    /// The file as its example or sheet names it.
    pub file: String,
    /// Where the file lies. It need not exist.
    pub path: PathBuf,
    /// Its segments in order of time. Keyless stretches are gaps.
    pub segments: Vec<Segment>,
}

/// One row of timed labels.
pub(crate) struct Span {
    pub(crate) line: usize,
    pub(crate) start: f64,
    pub(crate) end: f64,
    pub(crate) key: Option<Key>,
}

impl Span {
    pub(crate) fn new(
        line: usize,
        start: f64,
        end: f64,
        key: Option<Key>,
    ) -> Result<Self, RowProblem> {
        if end < start {
            Err(RowProblem::Backwards { start, end })
        } else {
            Ok(Self {
                line,
                start,
                end,
                key,
            })
        }
    }
}

impl Timeline {
    /// Reads a sheet with the columns `file`, `start`, `end` (in seconds) and `key`, and gives one timeline per
    /// file in order of first mention. Segments that overlap are an error.
    pub fn from_csv(path: impl AsRef<Path>) -> Result<Vec<Self>, Error> {
        Self::from_sheet(&Sheet::read(path.as_ref(), &[FILE, START, END, KEY])?)
    }

    /// Whether a sheet of files and keys also gives times.
    pub(crate) fn is_in(sheet: &Sheet) -> Result<bool, Error> {
        Ok(sheet.fills(START)? && sheet.fills(END)?)
    }

    pub(crate) fn from_sheet(sheet: &Sheet) -> Result<Vec<Self>, Error> {
        let [file, start, end, key] = [
            sheet.field(FILE)?,
            sheet.field(START)?,
            sheet.field(END)?,
            sheet.field(KEY)?,
        ];

        let mut files: Vec<(String, Vec<Span>)> = Vec::new();
        let mut positions = HashMap::new();
        sheet.parse(|row| {
            let file = row.required(file)?;
            let (start, end) = (
                cell::seconds(row.required(start)?)?,
                cell::seconds(row.required(end)?)?,
            );
            let position = *positions
                .entry(file_name::portable(file))
                .or_insert_with(|| {
                    files.push((file.to_owned(), Vec::new()));
                    files.len() - 1
                });
            files[position].1.push(Span::new(
                row.line,
                start,
                end,
                cell::key(row.required(key)?)?,
            )?);
            Ok(())
        })?;
        let timeline = |(file, spans): (String, _)| {
            let segments =
                segments(spans).map_err(|(line, problem)| row_error(&sheet.path, line, problem))?;
            Ok(Self {
                path: file_name::beside(&sheet.path, &file),
                file,
                segments,
            })
        };
        files.into_iter().map(timeline).collect()
    }
}

/// The spans that have a key and a length, in order of time, or the line of one that overlaps another.
pub(crate) fn segments(mut spans: Vec<Span>) -> Result<Vec<Segment>, (usize, RowProblem)> {
    spans.retain(|span| span.end > span.start);
    spans.sort_by(|a, b| a.start.total_cmp(&b.start));
    if let Some(pair) = spans
        .windows(2)
        .find(|pair| pair[1].start < pair[0].end - ROUNDING)
    {
        return Err((pair[1].line, RowProblem::OverlappingSegment(pair[0].line)));
    }
    let keyed = spans.iter().filter_map(|span| {
        Some(Segment {
            start: span.start,
            end: span.end,
            key: span.key?,
        })
    });
    Ok(keyed.collect())
}
