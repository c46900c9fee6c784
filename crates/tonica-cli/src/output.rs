//! Writing results: whole files, JSON lines and CSV rows.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
};

use anyhow::{Context, Result, bail};
use atomic_write_file::AtomicWriteFile;
use serde::Serialize;
use tonica::data::text_cell;

use crate::{Usage, console::printable};

pub type File = BufWriter<AtomicWriteFile>;

/// Fails now, and not after the work, if `path` cannot be written or is one of the command's `inputs`.
pub fn check_writable(
    path: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    if path.exists() && !path.is_file() {
        bail!(Usage(format!(
            "{} is not a plain file; name a file to write",
            path.display()
        )));
    }
    check_not_an_input(path, inputs)?;
    AtomicWriteFile::open(path)
        .and_then(AtomicWriteFile::discard)
        .with_context(|| cannot_write(path))
}

pub fn check_not_an_input(
    path: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    if let Ok(real) = path.canonicalize()
        && inputs.into_iter().any(|input| {
            input
                .as_ref()
                .canonicalize()
                .is_ok_and(|input| input == real)
        })
    {
        bail!(Usage(format!(
            "{} is also an input; choose another name for the output",
            path.display()
        )));
    }
    Ok(())
}

pub fn create_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path)
        .with_context(|| format!("cannot make the folder {}", path.display()))
}

/// Writes a file in one step: a failure leaves the earlier file, or none.
pub fn write_file(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let mut file = BufWriter::new(AtomicWriteFile::open(path).with_context(|| cannot_write(path))?);
    fill(&mut file)?;
    file.into_inner()
        .map_err(io::Error::from)
        .and_then(AtomicWriteFile::commit)
        .with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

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
