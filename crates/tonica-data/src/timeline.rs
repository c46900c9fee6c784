use std::path::{Path, PathBuf};

use tonica_key::{Key, Segment};

use crate::{
    Error, RowProblem, cell,
    sheet::{Column, FILE, Field, FileRows, KEY, Row, Sheet, row_error},
};

const START: Column = &["start", "starts", "startseconds", "starttime"];
const END: Column = &["end", "ends", "endseconds", "endtime"];
/// Seconds by which rounded times may overlap.
const ROUNDING: f64 = 0.011;

/// The keys of one file over time.
#[derive(Debug, Clone, PartialEq)]
pub struct Timeline {
    /// The file as its example or sheet names it.
    pub file: String,
    /// Where the file lies. It need not exist.
    pub path: PathBuf,
    /// Its segments in order of time. Stretches without a major or minor key are gaps.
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
        let sheet = Sheet::read(path.as_ref(), &[FILE, START, END, KEY])?;
        let times = TimedSheet::new(&sheet)?;
        let files = sheet.files()?;
        files.iter().map(|file| times.timeline(file)).collect()
    }
}

/// A sheet with a row for each segment.
pub(crate) struct TimedSheet<'a> {
    sheet: &'a Sheet,
    start: Field,
    end: Field,
    key: Field,
}

impl<'a> TimedSheet<'a> {
    fn new(sheet: &'a Sheet) -> Result<Self, Error> {
        let start = sheet.field(START)?;
        let end = sheet.field(END)?;
        sheet.check_decimal_marks([start, end])?;
        Ok(Self {
            sheet,
            start,
            end,
            key: sheet.field(KEY)?,
        })
    }

    /// `None` for a sheet of files and keys that gives no times.
    pub(crate) fn if_timed(sheet: &'a Sheet) -> Result<Option<Self>, Error> {
        let is_timed = sheet.fills(START)? && sheet.fills(END)?;
        is_timed.then(|| Self::new(sheet)).transpose()
    }

    pub(crate) fn timeline(&self, file: &FileRows) -> Result<Timeline, Error> {
        Ok(Timeline {
            file: file.name.to_owned(),
            path: file.path.clone(),
            segments: self.segments(self.spans(&file.rows)?)?,
        })
    }

    pub(crate) fn spans(&self, rows: &[&Row]) -> Result<Vec<Span>, Error> {
        let span = |row: &Row| {
            let start = cell::seconds(row.required(self.start)?)?;
            let end = cell::seconds(row.required(self.end)?)?;
            let tonality = cell::tonality(row.required(self.key)?)?;
            Span::new(row.line, start, end, tonality.key())
        };
        rows.iter()
            .map(|row| self.sheet.at(row, span(row)))
            .collect()
    }

    pub(crate) fn segments(&self, spans: Vec<Span>) -> Result<Vec<Segment>, Error> {
        segments(spans).map_err(|(line, problem)| row_error(&self.sheet.path, line, problem))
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
