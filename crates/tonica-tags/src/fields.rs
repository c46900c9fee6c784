//! Which fields hold a key, and which of them a write changes.

use tonica_key::{Key, Notation};

const NAMES: [&str; 5] = ["INITIALKEY", "KEY", "INITIAL KEY", "INITIAL_KEY", "TKEY"];
/// Longer text under a name as common as `KEY` is some program's own data.
const MAX_KEY_CHARS: usize = 24;

/// A key found in a file's tags.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeyTag {
    /// The text as the file has it, such as `Am`, `04B` or `o`.
    pub text: String,
    /// The key that the text names, if it names one.
    pub key: Option<Key>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// The format's own key field.
    Main,
    /// Another field in which programs keep a key.
    Other,
}

impl Role {
    pub fn main_if(is_main: bool) -> Self {
        if is_main { Self::Main } else { Self::Other }
    }
}

pub(crate) enum Verdict {
    NotAKey,
    Leave,
    Overwrite,
}

pub(crate) fn is_key_name(name: &[u8]) -> bool {
    NAMES
        .iter()
        .any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
}

/// The key to write, and the keys met so far.
#[derive(Clone)]
pub(crate) struct Fields {
    pub text: String,
    key: Option<Key>,
    main: Option<String>,
    other: Option<String>,
}

impl Fields {
    pub fn writing(key: Key, notation: Notation) -> Self {
        Self {
            text: key.name(notation),
            key: Some(key),
            main: None,
            other: None,
        }
    }

    /// Overwrites every field with text as long as any key's, so as to meet whatever a write would meet.
    pub fn rehearsal() -> Self {
        Self {
            text: "?".repeat("F# minor".len()),
            key: None,
            main: None,
            other: None,
        }
    }

    /// Notes a field, whose values are separated by NULs.
    pub fn judge(&mut self, role: Role, text: &str) -> Verdict {
        let values = || {
            text.split('\0')
                .map(|it| it.trim_matches('\u{feff}'))
                .filter(|it| !it.trim().is_empty())
        };
        let first = values().next();
        if role == Role::Other && first.is_none_or(|it| it.trim().chars().count() > MAX_KEY_CHARS) {
            return Verdict::NotAKey;
        }
        let (found, agrees) = match role {
            Role::Main => (
                &mut self.main,
                first.is_some() && values().all(|it| it == self.text),
            ),
            Role::Other => (
                &mut self.other,
                values().all(|it| it.parse().ok() == self.key),
            ),
        };
        if found.is_none() {
            *found = first.map(str::to_owned);
        }
        if agrees && self.key.is_some() {
            Verdict::Leave
        } else {
            Verdict::Overwrite
        }
    }

    pub fn found(self) -> Option<KeyTag> {
        self.main.or(self.other).map(|text| KeyTag {
            key: text.parse().ok(),
            text,
        })
    }
}
