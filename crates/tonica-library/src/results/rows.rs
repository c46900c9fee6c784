//! From the rows of a sheet to records.

use std::collections::HashMap;

use tonica_data::NO_KEY;
use tonica_key::Key;

use super::{
    correction,
    record::{Record, Records, Row, notation_of},
    sheet::{Line, STAMP_COLUMN, Sheet},
    stamp::Stamp,
};

/// A line of the sheet, and what is wrong with it.
pub(super) type Damage = (usize, &'static str);

pub(super) fn read(
    sheet: &mut Sheet,
    mut lines: Vec<Line>,
    has_last_line_end: bool,
) -> Result<Records, Damage> {
    let mut read = Records::default();
    // A spreadsheet may leave out the last line end. Otherwise the run was cut off there.
    let is_cut = !has_last_line_end
        && lines
            .pop_if(|last| is_partial(sheet, &last.cells))
            .is_some();
    read.are_mended = !has_last_line_end;
    for line in &lines {
        check(sheet, line)?;
    }
    sheet.complete(&lines);

    for rows in grouped(sheet, lines) {
        let mut record = record(sheet, rows);
        if !record.file.is_empty() {
            read.are_mended |= correction::take_up(sheet, &mut record);
            if !record.is_stamped() && record.stamp.corrected.is_none() {
                read.notations
                    .extend(notation_of(sheet.cell(&record.rows[0], "key")));
            }
        }
        read.records.push(record);
    }
    if sheet.report.changes {
        let cut = read
            .records
            .pop_if(|last| lacks_last_segments(&last.stamp, is_cut));
        read.are_mended |= cut.is_some();
    }
    Ok(read)
}

/// Whether the last timeline of a sheet may have lost rows. A stamp lists the keys that it had, so missing
/// rows look like a correction to only the first of them.
fn lacks_last_segments(stamp: &Stamp, is_cut: bool) -> bool {
    match &stamp.corrected {
        Some(keys) => stamp.key.starts_with(&format!("{keys}+")),
        None => is_cut,
    }
}

fn is_partial(sheet: &Sheet, row: &Row) -> bool {
    let is_whole = if sheet.has(STAMP_COLUMN) {
        Stamp::parse(sheet.cell(row, STAMP_COLUMN)).is_some()
    } else {
        row.len() >= sheet.width()
    };
    // What tonica writes cannot be cut so that the key differs from its code, or stands without one.
    let code = sheet.cell(row, "camelot");
    let is_typed = sheet.has("camelot")
        && (!sheet.cell(row, "duration").is_empty()
            || (code.is_empty() && row.len() >= sheet.width()))
        && sheet.cell(row, "key").parse::<Key>().ok() != code.parse().ok();
    !is_whole && !is_typed
}

/// Rows that were shifted or swallowed would be taken for corrections, or hide them.
fn check(sheet: &Sheet, line: &Line) -> Result<(), Damage> {
    let holds_rows = |cell: &String| {
        let later_lines = cell.lines().skip(1);
        later_lines
            .into_iter()
            .any(|text| text.split([',', ';', '\t']).count() >= sheet.width())
    };
    if line.cells.iter().any(holds_rows) {
        return Err((
            line.number,
            "a quote is not closed, and takes in the rows below it",
        ));
    }
    let is_stamp = |cell: &String| cell.starts_with("model=") && Stamp::parse(cell).is_some();
    if !sheet
        .cell(&line.cells, STAMP_COLUMN)
        .trim_start()
        .starts_with("model=")
        && sheet.has(STAMP_COLUMN)
        && line.cells.iter().any(is_stamp)
    {
        return Err((
            line.number,
            "the cells are not under their headings; look for a separator too many or too few",
        ));
    }
    Ok(())
}

/// The rows of each record. Those of a timeline come together again, wherever sorting put them.
fn grouped(sheet: &Sheet, lines: Vec<Line>) -> Vec<Vec<Row>> {
    let mut groups: Vec<Vec<Row>> = Vec::new();
    let mut places = HashMap::new();
    for Line { cells, .. } in lines {
        let file = sheet.file(&cells);
        let place = if sheet.report.changes && !file.is_empty() {
            *places.entry(file.to_owned()).or_insert(groups.len())
        } else {
            groups.len()
        };
        groups.resize(groups.len().max(place + 1), Vec::new());
        groups[place].push(cells);
    }
    for rows in &mut groups {
        let start = |row: &Row| sheet.number(row, "start").unwrap_or(0.0);
        rows.sort_by(|a, b| start(a).total_cmp(&start(b)));
        // The first release wrote a file that was named twice two times.
        rows.dedup();
    }
    groups
}

pub(super) fn record(sheet: &Sheet, rows: Vec<Row>) -> Record {
    let file = sheet.file(&rows[0]).to_owned();
    let stamp = rows
        .iter()
        .find_map(|row| Stamp::parse(sheet.cell(row, STAMP_COLUMN)));
    if let Some(stamp) = stamp {
        return Record { file, rows, stamp };
    }
    let keys: Vec<_> = rows.iter().map(|row| model_key(sheet, row)).collect();
    Record::unstamped(file, rows.clone(), &keys)
}

/// The model's answer in a row without a stamp. People correct the key and leave its codes.
fn model_key<'a>(sheet: &Sheet, row: &'a Row) -> &'a str {
    let codes = ["open_key", "camelot"].map(|column| sheet.cell(row, column));
    if let Some(code) = codes.iter().find(|code| code.parse::<Key>().is_ok()) {
        return code;
    }
    if !sheet.cell(row, "reason").is_empty() {
        return NO_KEY;
    }
    let lacks_codes = sheet.has("open_key") && codes.iter().all(|code| code.is_empty());
    if lacks_codes || !sheet.cell(row, "error").is_empty() {
        return "";
    }
    sheet.cell(row, "key")
}
