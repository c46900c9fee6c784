//! Sheets that parse, but would give other keys than their author meant.

use tonica_key::{Key, Mode};

use super::{Column, FILE, KEY, Row, Sheet, row_error};
use crate::{Error, RowProblem, cell};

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
                    .is_some_and(|text| cell::key(text).is_ok())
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
            let (Some(tonic), Some(word)) = (row.optional(key), row.optional(mode)) else {
                continue;
            };
            let word = match word {
                "1" | "1.0" => "major",
                "0" | "0.0" => "minor",
                word => word,
            };
            let (whole, named) = (
                format!("{tonic} {word}"),
                format!("C {word}").parse::<Key>(),
            );
            if is_bare_tonic(tonic) && named.is_err() {
                return Err(row_error(
                    &self.path,
                    row.line,
                    RowProblem::UnknownMode(word.to_owned()),
                ));
            } else if is_bare_tonic(tonic) {
                let cells = row.cells.iter().enumerate();
                row.cells = cells
                    .map(|(index, text)| {
                        if key.index == Some(index) {
                            &whole
                        } else {
                            text
                        }
                    })
                    .collect();
            } else if tonic
                .parse::<Key>()
                .is_ok_and(|key| named.is_ok_and(|named| named.mode != key.mode))
            {
                return Err(row_error(
                    &self.path,
                    row.line,
                    RowProblem::OtherMode(whole),
                ));
            }
        }
        Ok(())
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

fn is_bare_tonic(text: &str) -> bool {
    format!("{text} minor").parse::<Key>().is_ok()
}
