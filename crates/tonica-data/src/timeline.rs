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
const END: Column = &["end", "ends", "endseconds", "endtime"];
/// Seconds by which rounded times may overlap.
const ROUNDING: f64 = 0.011;

/// The keys of one file over time.
#[derive(Debug, Clone, PartialEq)]
pub struct Timeline {
    /// The file as the sheet names it.
    pub file: String,
    /// Where the file lies. It need not exist.
    pub path: PathBuf,
    /// Its segments in order of time. Keyless stretches are gaps.
    pub segments: Vec<Segment>,
}

struct Span {
    line: usize,
    start: f64,
    end: f64,
    key: Option<Key>,
}

impl Timeline {
    /// Reads a sheet with the columns `file`, `start`, `end` (in seconds) and `key`, and gives one timeline per
    /// file in order of first mention. Segments that overlap are an error.
    pub fn from_csv(path: impl AsRef<Path>) -> Result<Vec<Self>, Error> {
        let path = path.as_ref();
        let sheet = Sheet::read(path, &[FILE, START, END, KEY])?;
        let [file, start, end, key] =
            [sheet.field(FILE)?, sheet.field(START)?, sheet.field(END)?, sheet.field(KEY)?];

        let mut files: Vec<(String, Vec<Span>)> = Vec::new();
        let mut positions = HashMap::new();
        sheet.parse(|row| {
            let file = row.required(file)?;
            let (start, end) = (cell::seconds(row.required(start)?)?, cell::seconds(row.required(end)?)?);
            if end < start {
                return Err(RowProblem::Backwards { start, end });
            }
            let position = *positions.entry(file_name::portable(file)).or_insert_with(|| {
                files.push((file.to_owned(), Vec::new()));
                files.len() - 1
            });
            files[position].1.push(Span { line: row.line, start, end, key: cell::key(row.required(key)?)? });
            Ok(())
        })?;
        files.into_iter().map(|(file, spans)| Self::from_spans(path, file, spans)).collect()
    }

    fn from_spans(sheet: &Path, file: String, mut spans: Vec<Span>) -> Result<Self, Error> {
        spans.retain(|span| span.end > span.start);
        spans.sort_by(|a, b| a.start.total_cmp(&b.start));
        if let Some(pair) = spans.windows(2).find(|pair| pair[1].start < pair[0].end - ROUNDING) {
            return Err(row_error(sheet, pair[1].line, RowProblem::OverlappingSegment(pair[0].line)));
        }
        let segments = spans
            .iter()
            .filter_map(|span| Some(Segment { start: span.start, end: span.end, key: span.key? }));
        Ok(Self { path: file_name::beside(sheet, &file), file, segments: segments.collect() })
    }
}
