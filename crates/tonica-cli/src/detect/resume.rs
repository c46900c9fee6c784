//! Going on from the results of a run that was stopped.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use serde::Deserialize;
use tonica::{Key, data::NO_KEY};

use super::{Format, Report};
use crate::{
    Usage,
    batch::Input,
    console::{note, path_text, printable},
    output::{Guard, check_not_inputs, csv_text, write_file},
};

/// Room for some millions of results.
const LIMIT_MIB: u64 = 1024;

/// What was written for one file.
struct Record<'a> {
    /// As the format shows it.
    path: String,
    failed: bool,
    text: &'a [u8],
}

/// Drops the `inputs` that `results` has an answer for, and opens it for more. Files that failed are tried
/// again, and lose their earlier record.
pub fn open(
    results: &Path,
    guard: Guard,
    report: &Report,
    inputs: &mut Vec<Input>,
) -> Result<File> {
    if report.format == Format::Lab || inputs.iter().any(|input| matches!(input, Input::Stdin)) {
        bail!(Usage::new(
            "--resume takes named files, and the formats text, json and csv"
        ));
    }
    check_not_inputs([results], inputs.iter().map(Input::path))?;
    guard.check_place(results)?;
    let mut header = Vec::new();
    report.write_header(&mut header)?;
    let earlier = read(results).with_context(|| format!("cannot read {}", results.display()))?;
    let records = records(&earlier, &header, report).with_context(|| {
        format!(
            "{} is not as a run with these options would leave it; give those of the first run, or another name",
            results.display()
        )
    })?;

    let mut finished: HashMap<&str, usize> = HashMap::new();
    write_file(
        &fs::canonicalize(results).unwrap_or(results.to_owned()),
        |out| {
            out.write_all(&header)?;
            for record in records.iter().filter(|record| !record.failed) {
                *finished.entry(&record.path).or_default() += 1;
                out.write_all(record.text)?;
            }
            Ok(())
        },
    )?;
    let count = inputs.len();
    inputs.retain(|input| {
        let times = finished
            .get_mut(shown(input.path(), report.format).as_str())
            .filter(|times| **times > 0);
        times.map(|times| *times -= 1).is_none()
    });
    if count > inputs.len() {
        note(format_args!(
            "{} of {count} files are in {} already",
            count - inputs.len(),
            results.display()
        ));
    }
    Ok(File::options().append(true).open(results)?)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        file => _ = file?.take(LIMIT_MIB << 20).read_to_end(&mut bytes)?,
    }
    ensure!(
        (bytes.len() as u64) < LIMIT_MIB << 20,
        "it is over {LIMIT_MIB} MiB; split the run"
    );
    Ok(bytes)
}

fn shown(path: &Path, format: Format) -> String {
    let path = path_text(path);
    match format {
        Format::Json => path,
        Format::Csv => csv_text(&path),
        Format::Text | Format::Lab => printable(&path),
    }
}

/// The whole records, or `None` if the text is not that of such a report.
fn records<'a>(text: &'a [u8], header: &[u8], report: &Report) -> Option<Vec<Record<'a>>> {
    let body = if header.starts_with(text) {
        &[]
    } else {
        text.strip_prefix(header)?
    };
    let (whole, cut) = body.split_at(body.rfind_byte(b'\n').map_or(0, |last| last + 1));
    let mut records = match report.format {
        Format::Json => whole
            .lines_with_terminator()
            .map(|line| json_record(line, report))
            .collect(),
        Format::Csv => csv_records(whole, header, report),
        Format::Text | Format::Lab => text_records(whole, report),
    }?;
    if !cut.is_empty() {
        // Without a header or a whole record, nothing shows that the file is ours.
        let is_ours = !header.is_empty()
            || !records.is_empty()
            || cut.iter().zip(b"{\"path\":").all(|(a, b)| a == b);
        // The line that was cut may have been one of the last file's segments.
        records.truncate(
            records
                .len()
                .saturating_sub(usize::from(report.changes && report.format != Format::Json)),
        );
        return is_ours.then_some(records);
    }
    Some(records)
}

fn json_record<'a>(text: &'a [u8], report: &Report) -> Option<Record<'a>> {
    #[derive(Deserialize)]
    struct Line {
        path: String,
        key: Option<String>,
        error: Option<String>,
        probabilities: Option<serde::de::IgnoredAny>,
        duration: Option<f64>,
        segments: Option<serde::de::IgnoredAny>,
    }
    let Line {
        path,
        key,
        error,
        probabilities,
        duration,
        segments,
    } = serde_json::from_slice(text).ok()?;
    let has_same_parts =
        segments.is_some() == report.changes && probabilities.is_some() == report.probabilities;
    let fits =
        duration.is_some() && has_same_parts && key.is_none_or(|key| is_in_notation(&key, report));
    (error.is_some() || fits).then_some(Record {
        path,
        failed: error.is_some(),
        text,
    })
}

fn is_in_notation(text: &str, report: &Report) -> bool {
    matches!(text, "" | "no key" | NO_KEY)
        || text
            .parse::<Key>()
            .is_ok_and(|key| key.name(report.notation) == text)
}

fn csv_records<'a>(text: &'a [u8], header: &[u8], report: &Report) -> Option<Vec<Record<'a>>> {
    let column = |name: &[u8]| {
        header
            .trim_ascii_end()
            .split_str(",")
            .position(|column| column == name)
    };
    let (key, error) = (column(b"key")?, column(b"error")?);
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(text);
    let (mut row, mut start, mut records) = (csv::StringRecord::new(), 0, Vec::new());
    while reader.read_record(&mut row).ok()? {
        let end = reader.position().byte() as usize;
        is_in_notation(row.get(key)?, report).then_some(())?;
        let continues = report.changes && !matches!(row.get(1)?, "0" | "");
        add(
            &mut records,
            text,
            start..end,
            (!continues).then(|| (row[0].to_owned(), row.get(error) != Some(""))),
        )?;
        start = end;
    }
    Some(records)
}

fn text_records<'a>(text: &'a [u8], report: &Report) -> Option<Vec<Record<'a>>> {
    let (mut start, mut records) = (0, Vec::new());
    for line in text.lines_with_terminator() {
        let [path, _, key] = line.to_str().ok()?.split('\t').collect::<Vec<_>>()[..] else {
            return None;
        };
        is_in_notation(key.trim(), report).then_some(())?;
        let is_clock =
            |time: &str| time.contains(':') && time.chars().all(|c| c == ':' || c.is_ascii_digit());
        let continues = report.changes
            && path
                .strip_prefix("  ")
                .is_some_and(|span| span.split(" to ").all(is_clock));
        add(
            &mut records,
            text,
            start..start + line.len(),
            (!continues).then(|| (path.to_owned(), false)),
        )?;
        start += line.len();
    }
    let lacks_segments =
        |it: &Record| it.text.lines().count() == 1 && !it.text.ends_with(b"no key\n");
    if report.changes {
        records.retain(|record| !lacks_segments(record));
    }
    Some(records)
}

/// Adds a line that `begins` a record with a path and whether it failed, or else goes on with the last one.
fn add<'a>(
    records: &mut Vec<Record<'a>>,
    text: &'a [u8],
    line: std::ops::Range<usize>,
    begins: Option<(String, bool)>,
) -> Option<()> {
    match begins {
        Some((path, failed)) => records.push(Record {
            path,
            failed,
            text: &text[line],
        }),
        None => {
            let last = records.last_mut()?;
            last.text = &text[line.start - last.text.len()..line.end];
        }
    }
    Some(())
}
