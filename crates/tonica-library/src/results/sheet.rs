//! Results as CSV. A sheet is written back as a spreadsheet saved it: with its separator, line ends, decimal
//! mark, titles, order of columns, and the columns that the user added.

use std::{collections::HashMap, io};

use tonica_data::text_cell;
use tonica_key::Key;

use super::record::{Record, Row};
use crate::{Report, report::KEY_SHARE_COLUMN};

pub(super) const STAMP_COLUMN: &str = "made_from";
/// How many rows of titles and notes may stand above the heading.
const MOST_TITLE_ROWS: usize = 100;

#[derive(Debug)]
pub(super) struct Sheet {
    /// Excel reads UTF-8 only after a byte-order mark.
    has_mark: bool,
    separator: u8,
    line_end: csv::Terminator,
    has_decimal_commas: bool,
    titles: Vec<Row>,
    heading: Row,
    /// The places of the columns that tonica fills.
    ours: HashMap<String, usize>,
    pub(super) report: Report,
}

/// A row below the heading.
pub(super) struct Line {
    pub number: usize,
    pub cells: Row,
}

impl Sheet {
    pub fn new(report: Report) -> Self {
        let mut heading = report.columns();
        heading.push(STAMP_COLUMN.to_owned());
        Self::with_heading(heading, report)
    }

    fn with_heading(heading: Row, report: Report) -> Self {
        let plain = |name: &str| name.trim().to_lowercase().replace([' ', '-'], "_");
        let mut ours = HashMap::new();
        for name in report
            .columns()
            .into_iter()
            .chain([STAMP_COLUMN.to_owned()])
        {
            if let Some(place) = heading.iter().position(|it| plain(it) == plain(&name)) {
                ours.insert(name, place);
            }
        }
        Self {
            has_mark: false,
            separator: b',',
            line_end: csv::Terminator::Any(b'\n'),
            has_decimal_commas: false,
            titles: Vec::new(),
            heading,
            ours,
            report,
        }
    }

    /// The sheet and its rows, or `None` if no row is the heading of such a report.
    pub fn read(text: &str, has_mark: bool, report: Report) -> Option<(Self, Vec<Line>)> {
        b",;\t".iter().find_map(|&separator| {
            let mut lines = lines(text, separator);
            let mut titles = Vec::new();
            let mut sheet = loop {
                let line = lines.next().filter(|_| titles.len() <= MOST_TITLE_ROWS)?;
                let sheet = Self::with_heading(line.cells, report);
                if sheet.has_our_columns() {
                    break sheet;
                }
                titles.push(sheet.heading);
            };
            // Sheets that were joined end to end repeat their heading.
            let lines: Vec<_> = lines.filter(|line| line.cells != sheet.heading).collect();
            sheet.has_mark = has_mark;
            sheet.separator = separator;
            sheet.titles = titles;
            if text
                .lines()
                .next()
                .is_some_and(|first| text[first.len()..].starts_with("\r\n"))
            {
                sheet.line_end = csv::Terminator::CRLF;
            }
            sheet.has_decimal_commas = lines
                .iter()
                .any(|line| sheet.has_decimal_comma(&line.cells));
            Some((sheet, lines))
        })
    }

    /// A user may delete columns, but those that are left must show that this is not a sheet of labels.
    fn has_our_columns(&self) -> bool {
        let has_all = |names: &[&str]| names.iter().all(|&name| self.has(name));
        let is_timeline = |name: &String| name.trim().eq_ignore_ascii_case("start");
        let has_our_kind = if self.report.changes {
            has_all(&["start", "end"])
                && (self.has(STAMP_COLUMN) || has_all(&["confidence", "error"]))
        } else {
            (self.has(STAMP_COLUMN) && !self.heading.iter().any(is_timeline))
                || has_all(&["open_key", "confidence", "runner_up"])
        };
        let key_columns = self.heading.iter().filter(|it| it.parse::<Key>().is_ok());
        let has_our_probabilities = if self.report.probabilities {
            Key::ALL
                .iter()
                .all(|key| self.has(&key.name(self.report.notation)))
        } else {
            key_columns.count() < Key::COUNT
        };
        has_all(&["file", "key"]) && has_our_kind && has_our_probabilities
    }

    fn has_decimal_comma(&self, row: &Row) -> bool {
        let cells = ["confidence", "duration", "end"].map(|name| self.cell(row, name));
        cells.iter().any(|cell| cell.contains(','))
    }

    /// Adds the columns that the first release did not write, to the right of all that the `lines` hold.
    pub fn complete(&mut self, lines: &[Line]) {
        if self.has(STAMP_COLUMN) {
            return;
        }
        let widest = lines.iter().map(|line| line.cells.len()).max();
        self.heading
            .resize(widest.unwrap_or(0).max(self.width()), String::new());
        let columns = Self::new(self.report).heading;
        for name in [KEY_SHARE_COLUMN, "warnings", STAMP_COLUMN] {
            if !self.has(name) && columns.iter().any(|column| column == name) {
                self.ours.insert(name.to_owned(), self.width());
                self.heading.push(name.to_owned());
            }
        }
    }

    pub fn width(&self) -> usize {
        self.heading.len()
    }

    pub fn has(&self, column: &str) -> bool {
        self.ours.contains_key(column)
    }

    /// Empty if the sheet or the row lacks the column.
    pub fn cell<'a>(&self, row: &'a Row, column: &str) -> &'a str {
        let cell = self.ours.get(column).and_then(|&place| row.get(place));
        cell.map_or("", String::as_str)
    }

    pub fn number(&self, row: &Row, column: &str) -> Option<f64> {
        self.cell(row, column).trim().replace(',', ".").parse().ok()
    }

    /// Does nothing if the user deleted the column.
    pub fn set(&self, row: &mut Row, column: &str, text: String) {
        if let Some(&place) = self.ours.get(column) {
            row.resize(row.len().max(self.width()), String::new());
            row[place] = text;
        }
    }

    /// The path in a row, whether or not a spreadsheet kept the apostrophe that stops it being a formula.
    pub fn file<'a>(&self, row: &'a Row) -> &'a str {
        let cell = self.cell(row, "file");
        let bare = cell
            .strip_prefix('\'')
            .filter(|rest| text_cell(rest) == cell);
        bare.unwrap_or(cell)
    }

    /// A row of the report, in this sheet's order of columns and with its decimal mark.
    pub fn arranged(&self, cells: Row) -> Row {
        let mut row = Row::new();
        for (column, mut cell) in self.report.columns().iter().zip(cells) {
            if self.has_decimal_commas && column != "file" && cell.parse::<f64>().is_ok() {
                cell = cell.replace('.', ",");
            }
            self.set(&mut row, column, cell);
        }
        row
    }

    /// Copies what the user wrote in columns of their own, wherever the heir has nothing there.
    pub fn pass_on_user_cells(&self, earlier: &Record, heir: &mut Record) {
        let last = heir.rows.len() - 1;
        for (index, row) in earlier.rows.iter().enumerate() {
            let heir = &mut heir.rows[index.min(last)];
            heir.resize(heir.len().max(row.len()), String::new());
            for (place, cell) in row.iter().enumerate() {
                if heir[place].is_empty() && !self.ours.values().any(|&ours| ours == place) {
                    heir[place].clone_from(cell);
                }
            }
        }
    }

    /// All that stands above the records.
    pub fn head(&self) -> io::Result<Vec<u8>> {
        let mark = if self.has_mark { "\u{feff}" } else { "" };
        let mut out = self.writer(mark.into());
        for row in self.titles.iter().chain([&self.heading]) {
            out.write_record(row)?;
        }
        out.into_inner().map_err(csv::IntoInnerError::into_error)
    }

    pub fn body<'a>(&self, records: impl Iterator<Item = &'a Record>) -> io::Result<Vec<u8>> {
        let mut out = self.writer(Vec::new());
        for record in records {
            for mut row in record.rows.iter().cloned() {
                if !record.file.is_empty() {
                    self.set(&mut row, "file", text_cell(&record.file));
                    self.set(&mut row, STAMP_COLUMN, record.stamp.to_string());
                }
                out.write_record(&row)?;
            }
        }
        out.into_inner().map_err(csv::IntoInnerError::into_error)
    }

    fn writer(&self, start: Vec<u8>) -> csv::Writer<Vec<u8>> {
        csv::WriterBuilder::new()
            .delimiter(self.separator)
            .terminator(self.line_end)
            .flexible(true)
            .from_writer(start)
    }
}

/// The rows that are not blank. Text that is read with any number of cells in a row has no errors.
fn lines(text: &str, separator: u8) -> impl Iterator<Item = Line> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let line = |row: csv::StringRecord| Line {
        number: row.position().map_or(0, |at| at.line() as usize),
        cells: row.iter().map(String::from).collect(),
    };
    let lines = reader.into_records().flatten().map(line);
    lines.filter(|line| line.cells.iter().any(|cell| !cell.trim().is_empty()))
}
