//! Writing results: whole files, JSON lines and CSV rows.

mod file;
mod guard;
mod kind;

use std::io::{self, Write};

use serde::Serialize;
use tonica::data::text_cell;

pub use self::{
    file::{File, create_folder, write_file},
    guard::{Guard, check_not_inputs},
    kind::{Kind, mirex_answer},
};
use crate::console::printable;

pub fn write_json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    // JSON allows DEL and the C1 controls as they are.
    writeln!(out, "{}", printable(&serde_json::to_string(value)?))
}

pub fn write_csv_row(
    out: &mut impl Write,
    cells: impl IntoIterator<Item = impl AsRef<[u8]>>,
) -> io::Result<()> {
    // By way of memory, because the csv crate's errors would hide a closed pipe.
    let mut row = csv::Writer::from_writer(Vec::new());
    row.write_record(cells)?;
    out.write_all(&row.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

/// Users' text as a cell that neither a spreadsheet nor a terminal runs. Quotes can hold a line break.
pub fn csv_text(text: &str) -> String {
    text_cell(
        &text
            .split('\n')
            .map(printable)
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

/// `value` to a number of decimal places, and never a negative zero.
pub fn rounded(value: impl Into<f64>, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (value.into() * scale).round() / scale + 0.0
}
