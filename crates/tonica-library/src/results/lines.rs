//! Results as JSON lines or as text.

use std::collections::HashMap;

use serde::{Deserialize, de::IgnoredAny};
use tonica_data::NO_KEY;
use tonica_key::Key;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    record::{Record, Records, notation_of},
    stamp::Stamp,
};
use crate::{Report, report::NO_KEY_TEXT};

/// The lines that are not blank, and what follows the last line end.
fn split(text: &str) -> (impl Iterator<Item = &str>, &str) {
    let (whole, rest) = text.rsplit_once('\n').unwrap_or(("", text));
    (
        whole
            .lines()
            .map(|line| line.trim_end_matches('\r'))
            .filter(|line| !line.trim().is_empty()),
        rest.trim_end(),
    )
}

#[derive(Deserialize)]
struct JsonLine {
    path: String,
    key: Option<String>,
    error: Option<IgnoredAny>,
    duration: Option<IgnoredAny>,
    segments: Option<IgnoredAny>,
    probabilities: Option<IgnoredAny>,
    made_from: Option<String>,
}

/// `None` if the text is not that of such a report.
pub(super) fn read_json(text: &str, report: &Report) -> Option<Records> {
    let (lines, rest) = split(text);
    let mut read = Records::default();
    for line in lines {
        add_json(&mut read, line, report)?;
    }
    read.are_mended = !rest.is_empty();
    // An editor may leave out the last line end. Otherwise the run was cut off there.
    if read.are_mended && add_json(&mut read, rest, report).is_none() {
        let starts_as_ours = rest.bytes().zip(*b"{\"path\":").all(|(a, b)| a == b);
        let is_cut = starts_as_ours && serde_json::from_str::<IgnoredAny>(rest).is_err();
        return is_cut.then_some(read);
    }
    Some(read)
}

fn add_json(read: &mut Records, text: &str, report: &Report) -> Option<()> {
    let line: JsonLine = serde_json::from_str(text).ok()?;
    let has_our_fields = line.duration.is_some()
        && line.segments.is_some() == report.changes
        && line.probabilities.is_some() == report.probabilities;
    let key = match line.error {
        Some(_) => "",
        None if has_our_fields => line.key.as_deref().unwrap_or(NO_KEY),
        None => return None,
    };
    let mut record = Record::unstamped(line.path, vec![vec![text.trim().to_owned()]], &[key]);
    match line.made_from.as_deref().and_then(Stamp::parse) {
        Some(stamp) => record.stamp = stamp,
        None => read.notations.extend(notation_of(key)),
    }
    read.records.push(record);
    Some(())
}

/// The line as it was read, with whatever fields were added to it, but for its stamp.
pub(super) fn json_line(record: &Record) -> String {
    let line = &record.rows[0][0];
    let around_stamp = || {
        let (head, rest) = line.rsplit_once("\"made_from\":")?;
        let (_, tail) = rest.trim_start().strip_prefix('"')?.split_once('"')?;
        Some((head, tail))
    };
    let field = format!("\"made_from\":\"{}\"", record.stamp);
    match around_stamp() {
        Some((head, tail)) => format!("{head}{field}{tail}\n"),
        None => format!("{},{field}}}\n", line.strip_suffix('}').unwrap_or(line)),
    }
}

/// A line of text ends with the key, and scripts rely on that. So its stamp is kept in a file of its own, under a
/// hash of the record. `None` if the text is not that of such a report.
pub(super) fn read_text(text: &str, stamps: &str, report: &Report) -> Option<Records> {
    let (lines, rest) = split(text);
    let mut read = Records::default();
    for line in lines {
        let [path, _, key] = line.split('\t').collect::<Vec<_>>()[..] else {
            return None;
        };
        let key = if key == NO_KEY_TEXT {
            NO_KEY
        } else {
            key.parse::<Key>().map(|_| key).ok()?
        };
        let row = vec![line.to_owned()];
        if is_time_span(path) {
            read.records
                .last_mut()
                .filter(|_| report.changes)?
                .rows
                .push(row);
        } else {
            read.records
                .push(Record::unstamped(path.to_owned(), vec![row], &[key]));
        }
    }
    if !rest.is_empty() {
        // Without a whole record, nothing shows that the file is ours.
        read.records.last()?;
        read.are_mended = true;
        // The line that was cut off may have been one of the last file's segments.
        if report.changes {
            read.records.pop();
        }
    }
    if report.changes {
        read.records
            .retain(|it| it.rows.len() > 1 || it.stamp.key == NO_KEY);
    }

    let stamps: HashMap<_, _> = stamps
        .lines()
        .filter_map(|line| line.split_once(' '))
        .collect();
    for record in &mut read.records {
        match stamps
            .get(text_hash(record).as_str())
            .and_then(|text| Stamp::parse(text))
        {
            Some(stamp) => record.stamp = stamp,
            None => read
                .notations
                .extend(record.rows[0][0].rsplit('\t').next().and_then(notation_of)),
        }
    }
    // Among records with stamps, a last timeline that fits none has lost lines.
    if report.changes && read.records.iter().any(Record::is_stamped) {
        let cut = read.records.pop_if(|last| !last.is_stamped());
        read.are_mended |= cut.is_some();
    }
    Some(read)
}

/// Such as `  0:00 to 3:07`.
fn is_time_span(field: &str) -> bool {
    let is_clock =
        |time: &str| time.contains(':') && time.chars().all(|c| c == ':' || c.is_ascii_digit());
    let span = field.strip_prefix("  ");
    span.is_some_and(|span| span.split(" to ").all(is_clock))
}

pub(super) fn text_lines(record: &Record) -> String {
    record
        .rows
        .iter()
        .map(|row| format!("{}\n", row[0]))
        .collect()
}

pub(super) fn stamp_line(record: &Record) -> String {
    format!("{} {}\n", text_hash(record), record.stamp)
}

fn text_hash(record: &Record) -> String {
    format!("{:016x}", xxh3_64(text_lines(record).as_bytes()))
}
