//! Sheets that parse, but would give other keys than their author meant.

use std::collections::HashSet;

use tonica_key::{Key, Mode};

use super::{Column, FILE, Field, KEY, Row, Sheet, row_error};
use crate::{
    Error, RowProblem,
    cell::{self, Tonality},
};

const MODE: Column = &["mode", "scale"];

impl Sheet {
    /// A quote that is not closed, as in `"Heroes`, takes the rows below it into its cell.
    pub(super) fn check_quotes(&self, separator: u8) -> Result<(), Error> {
        let [file, key] = [self.field(FILE)?, self.field(KEY)?];
        let is_row = |line: &str| {
            let row = Row {
                line: 0,
                cells: line.split(char::from(separator)).map(str::trim).collect(),
            };
            let is_key = |field| {
                row.optional(field)
                    .is_some_and(|text| cell::tonality(text).is_ok())
            };
            // A list of chords in a note has keys in both places.
            row.cells.len() > 1 && is_key(key) && !is_key(file)
        };
        let swallows = |row: &Row| {
            row.cells
                .iter()
                .any(|text| text.lines().skip(1).any(is_row))
        };
        self.parse(|row| {
            if swallows(row) {
                Err(RowProblem::OpenQuote)
            } else {
                Ok(())
            }
        })
        .map(drop)
    }

    /// Puts a separate column of modes, as Essentia gives them, into the keys.
    pub(super) fn join_modes(&mut self) -> Result<(), Error> {
        let (key, mode) = (self.field(KEY)?, self.field(MODE)?);
        for row in &mut self.rows {
            let (Some(text), Some(word)) = (row.optional(key), row.optional(mode)) else {
                continue;
            };
            let whole = with_mode(text, word)
                .map_err(|problem| row_error(&self.path, row.line, problem))?;
            row.replace(key, &whole);
        }
        Ok(())
    }

    /// Among times such as `12.5`, the time `1,230` is more likely twenty minutes than one second.
    pub(crate) fn check_decimal_marks(&self, columns: [Field; 2]) -> Result<(), Error> {
        let times = || {
            self.rows.iter().flat_map(|row| {
                let times = columns.into_iter().filter_map(|field| row.optional(field));
                times.map(|time| (row.line, time))
            })
        };
        let marks: HashSet<char> = times()
            .filter_map(|(_, time)| cell::decimal_mark(time))
            .collect();
        match times().find(|(_, time)| may_be_thousands(time)) {
            Some((line, time)) if marks.len() > 1 => {
                let problem = RowProblem::DecimalMark(time.to_owned());
                Err(row_error(&self.path, line, problem))
            }
            _ => Ok(()),
        }
    }

    /// Analysts write `a` for A minor beside `C` for C major.
    pub(super) fn check_letter_case(&self) -> Result<(), Error> {
        let key = self.field(KEY)?;
        let keys = || {
            self.rows
                .iter()
                .filter_map(|row| Some((row.line, row.optional(key)?)))
        };
        let bare = |case: fn(char) -> bool| {
            keys().find(|(_, text)| text.starts_with(case) && is_bare_tonic(text))
        };
        let names_minor =
            || keys().any(|(_, text)| text.parse::<Key>().is_ok_and(|key| key.mode == Mode::Minor));
        match bare(char::is_lowercase) {
            Some((line, text)) if bare(char::is_uppercase).is_some() && !names_minor() => Err(
                row_error(&self.path, line, RowProblem::LetterCase(text.to_owned())),
            ),
            _ => Ok(()),
        }
    }
}

/// The key cell `text`, completed or confirmed by the mode cell `word`.
fn with_mode(text: &str, word: &str) -> Result<String, RowProblem> {
    let word = match word {
        "1" | "1.0" => "major",
        "0" | "0.0" => "minor",
        word => word,
    };
    let whole = format!("{text} {word}");
    let on_c = cell::tonality(&format!("C {word}"));
    if is_bare_tonic(text) {
        return on_c
            .map(|_| whole)
            .map_err(|_| RowProblem::UnknownMode(word.to_owned()));
    }
    match (text.parse::<Key>(), on_c) {
        (Ok(key), Ok(Tonality::Key(named))) if named.mode != key.mode => {
            Err(RowProblem::OtherMode(whole))
        }
        _ => Ok(text.to_owned()),
    }
}

fn is_bare_tonic(text: &str) -> bool {
    cell::bare_tonic(text).is_some()
}

/// Whether a number has the shape of `1,230` or `1.230`.
fn may_be_thousands(number: &str) -> bool {
    number
        .split_once(['.', ','])
        .is_some_and(|(before, after)| {
            (1..=3).contains(&before.len()) && !before.starts_with('0') && after.len() == 3
        })
}
