//! What a results file says of one audio file.

use tonica_data::NO_KEY;
use tonica_key::{Key, Notation};

use super::stamp::Stamp;

/// The cells of a CSV row, the fields of a text line, or a whole JSON line.
pub(super) type Row = Vec<String>;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Record {
    /// The path as the record spells it. It is empty for a row that a user added as a note.
    pub file: String,
    /// One, or more for a timeline.
    pub rows: Vec<Row>,
    pub stamp: Stamp,
}

impl Record {
    /// A record that does not say what it was made from, as the first release wrote them. `keys` are the
    /// model's answers, as far as it shows them.
    pub fn unstamped(file: String, rows: Vec<Row>, keys: &[&str]) -> Self {
        let stamp = Stamp {
            key: label(keys),
            ..Stamp::default()
        };
        Self { file, rows, stamp }
    }

    pub fn is_stamped(&self) -> bool {
        self.stamp.method.is_some() || self.stamp.state.is_some() || self.stamp.before.is_some()
    }
}

/// The keys of a record in one spelling, such as `F#m` or `C+G`. Text that is no key stays as it is.
pub(super) fn label(keys: &[&str]) -> String {
    let plain = |text: &&str| match text.parse::<Key>() {
        Ok(key) => key.name(Notation::Short),
        Err(_) if text.trim().eq_ignore_ascii_case(NO_KEY) => NO_KEY.to_owned(),
        Err(_) => text.trim().to_owned(),
    };
    keys.iter().map(plain).collect::<Vec<_>>().join("+")
}

/// The notation that tonica would write this very text in.
pub(super) fn notation_of(text: &str) -> Option<Notation> {
    let key: Key = text.parse().ok()?;
    Notation::ALL.into_iter().find(|&it| key.name(it) == text)
}

/// The records of a file.
#[derive(Debug, Default)]
pub(super) struct Records {
    pub records: Vec<Record>,
    /// The notations of the keys in records that have no stamp.
    pub notations: Vec<Notation>,
    /// Whether they differ from the file, as when a record was cut off or a correction was taken up.
    pub are_mended: bool,
}
