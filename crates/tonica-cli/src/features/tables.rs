//! Frames as rows of numbers.

use std::io::{self, Seek, Write};

use anyhow::Result;
use tonica::PitchClass;

use super::frames::{Frames, Kind};
use crate::output::{File, rounded};

/// A float32 array of shape `(frames, values)`.
pub fn write_npy(out: &mut File, frames: &Frames) -> Result<()> {
    let mut rows = 0;
    write_npy_header(out, rows, frames.width())?;
    frames.for_each(|_, frame| {
        rows += 1;
        frame.iter().try_for_each(|value| out.write_all(&value.to_le_bytes()))
    })?;
    out.rewind()?;
    Ok(write_npy_header(out, rows, frames.width())?)
}

/// Always 128 bytes, so that it can be written again once the rows are counted.
fn write_npy_header(out: &mut File, rows: u64, columns: usize) -> io::Result<()> {
    const TEXT_BYTES: usize = 118;
    out.write_all(b"\x93NUMPY\x01\x00")?;
    out.write_all(&(TEXT_BYTES as u16).to_le_bytes())?;
    let layout = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {columns})}}");
    writeln!(out, "{layout:width$}", width = TEXT_BYTES - 1)
}

/// The time in seconds, then a column for each frequency in Hz or each pitch class.
pub fn write_csv(out: &mut File, frames: &Frames) -> Result<()> {
    let heading = |column: usize| match frames.kind {
        Kind::Cqt => format!("{:.3}", frames.params.frequency(column)),
        Kind::Chroma => PitchClass::new(column as i32).to_string(),
    };
    writeln!(out, "time,{}", (0..frames.width()).map(heading).collect::<Vec<_>>().join(","))?;
    frames.for_each(|time, frame| {
        write!(out, "{}", rounded(time, 6))?;
        frame.iter().try_for_each(|value| write!(out, ",{value:e}"))?;
        writeln!(out)
    })?;
    Ok(())
}
