//! Frames as rows of numbers.

use std::io::{self, Seek, Write};

use anyhow::Result;
use tonica::{PitchClass, dsp::Transform};

use super::frames::Frames;
use crate::output::{File, rounded};

/// A float32 array of shape `(frames, values)`.
pub fn write_npy(out: &mut File, frames: &Frames) -> Result<()> {
    let mut rows = 0_u64;
    write_npy_header(out, "f4", &format!("{rows}, {}", frames.width()))?;
    frames.for_each(|_, frame| {
        rows += 1;
        out.write_all(
            &frame
                .iter()
                .flat_map(|value| value.to_le_bytes())
                .collect::<Vec<_>>(),
        )
    })?;
    out.rewind()?;
    Ok(write_npy_header(
        out,
        "f4",
        &format!("{rows}, {}", frames.width()),
    )?)
}

/// Always 128 bytes, so that it can be written again once the rows are counted.
pub fn write_npy_header(out: &mut File, kind: &str, shape: &str) -> io::Result<()> {
    const TEXT_BYTES: usize = 118;
    out.write_all(b"\x93NUMPY\x01\x00")?;
    out.write_all(&(TEXT_BYTES as u16).to_le_bytes())?;
    let layout = format!("{{'descr': '<{kind}', 'fortran_order': False, 'shape': ({shape})}}");
    writeln!(out, "{layout:width$}", width = TEXT_BYTES - 1)
}

/// The time in seconds, then a column for each pitch class, each frequency in Hz or, for an HPCP, each
/// number of semitones above C.
pub fn write_csv(out: &mut File, frames: &Frames) -> Result<()> {
    let heading = |column: usize| match frames.transform {
        _ if frames.folded => PitchClass::new(column as i32).to_string(),
        Transform::Cqt(cqt) => format!("{:.3}", cqt.frequency(column)),
        Transform::Stft(stft) => format!("{:.3}", stft.frequency(column, frames.sample_rate)),
        Transform::Hpcp(hpcp) => format!("{:.3}", 12.0 * column as f64 / hpcp.bins() as f64),
    };
    writeln!(
        out,
        "time,{}",
        (0..frames.width())
            .map(heading)
            .collect::<Vec<_>>()
            .join(",")
    )?;
    frames.for_each(|time, frame| {
        write!(out, "{}", rounded(time, 6))?;
        frame
            .iter()
            .try_for_each(|value| write!(out, ",{value:e}"))?;
        writeln!(out)
    })?;
    Ok(())
}
