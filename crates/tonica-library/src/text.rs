//! Users' text and paths, written so that they stay text in a terminal, a spreadsheet and JSON.

use std::{
    io::{self, Read, Write},
    path::Path,
};

use serde::Serialize;
use tonica_data::text_cell;
pub use tonica_detect::record::rounded;

/// `text` with its control characters spelled out as JSON spells them, so that no terminal obeys them.
pub fn printable(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            plain += &format!("\\u{:04x}", u32::from(character));
        } else {
            plain.push(character);
        }
    }
    plain
}

/// A path with the bytes that are not UTF-8 spelled out, as `\xe9`, so that no two files look the same.
pub fn path_text(path: &Path) -> String {
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    chunks
        .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
        .collect()
}

/// Users' text as a cell that neither a spreadsheet nor a terminal runs. Quotes can hold a line break.
pub fn csv_text(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').map(printable).collect();
    text_cell(&lines.join("\n"))
}

/// Writes `value` as one line of JSON.
pub fn write_json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    // JSON allows DEL and the C1 controls as they are.
    writeln!(out, "{}", printable(&serde_json::to_string(value)?))
}

/// Writes one row of CSV. Users' text goes through [`csv_text`] first.
pub fn write_csv_row(
    out: &mut impl Write,
    cells: impl IntoIterator<Item = impl AsRef<[u8]>>,
) -> io::Result<()> {
    // By way of memory, because the csv crate's errors would hide a closed pipe.
    let mut row = csv::Writer::from_writer(Vec::new());
    row.write_record(cells)?;
    out.write_all(&row.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

/// All that `source` holds, unless that is more than the limit.
pub(crate) fn read_limited(source: impl Read, limit_mib: u64) -> io::Result<Vec<u8>> {
    let limit = limit_mib << 20;
    let mut bytes = Vec::new();
    if source.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        let message = format!("it is over {limit_mib} MiB; split it");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// As players show time: `3:07`, or `1:03:07`.
pub fn clock_time(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}
