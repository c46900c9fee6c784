//! Which fields hold a key, and which of them a write changes.

use tonica_key::{Key, Notation};

const NAMES: [&str; 5] = ["INITIALKEY", "KEY", "INITIAL KEY", "INITIAL_KEY", "TKEY"];
/// Longer text in a side field is some program's own data.
const MAX_KEY_CHARS: usize = 24;
/// These mark a key whose tonic is in another language, as in `Es-Dur` and `La mineur`.
const MODE_WORDS: [&str; 10] = [
    "major", "minor", "dur", "moll", "majeur", "mineur", "mayor", "menor", "maggiore", "minore",
];

/// A key found in a file's tags.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeyTag {
    /// The text as the file has it, such as `Am`, `04B` or `o`.
    pub text: String,
    /// The key that the text names, if it names one.
    pub key: Option<Key>,
}

impl KeyTag {
    /// Whether the text says something about the key. `Am`, `A dorian` and `8A/9A` do, although only the
    /// first names a [`Key`]. `Unknown` and `o` do not.
    pub fn mentions_key(&self) -> bool {
        mentions_key(&self.text)
    }

    fn usefulness(&self) -> impl Ord + use<> {
        (self.key.is_some(), self.mentions_key())
    }
}

fn mentions_key(text: &str) -> bool {
    let is_key = |text: &str| text.parse::<Key>().is_ok();
    let is_separator = |it: char| !it.is_alphanumeric() && !"#♯♭".contains(it);
    let words = text.split(is_separator).filter(|word| !word.is_empty());
    is_key(text)
        || words.enumerate().any(|(index, word)| {
            // A lone letter further on is seldom a tonic: `N/A`, `not a key`.
            let may_be_key = index == 0 || word.len() > 1;
            let is_mode = MODE_WORDS.iter().any(|it| word.eq_ignore_ascii_case(it));
            is_mode || (may_be_key && is_key(word))
        })
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// The format's own key field.
    Main,
    /// Another field in which programs keep a key.
    Side,
    /// A field named `KEY`, which is a side field only if its text is about a musical key.
    Ambiguous,
}

impl Role {
    /// The role of a field that is not the main one, or `None` if its name is not that of a key.
    pub fn of_name(name: &[u8]) -> Option<Self> {
        let is_named = |known: &str| name.eq_ignore_ascii_case(known.as_bytes());
        if is_named("KEY") {
            Some(Self::Ambiguous)
        } else {
            NAMES.into_iter().any(is_named).then_some(Self::Side)
        }
    }
}

pub(crate) enum Verdict {
    NotAKey,
    Leave,
    Overwrite,
}

/// Which of the fields that are there a write changes. Each adds the main field if there is none.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    /// Every main field, and the side fields that contradict the key.
    Replace,
    /// The main fields that mention no key.
    Fill,
    /// Those, and every field that names the same key in other words.
    Renotate,
}

/// The most useful text of the main fields, and that of the side fields.
#[derive(Clone, Default)]
pub(crate) struct Found {
    pub main: Option<KeyTag>,
    pub side: Option<KeyTag>,
}

impl Found {
    pub fn has_main_key(&self) -> bool {
        self.main.as_ref().is_some_and(KeyTag::mentions_key)
    }

    /// The main field, unless only a side field mentions a key.
    pub fn best(self) -> Option<KeyTag> {
        if !self.has_main_key() && self.side.as_ref().is_some_and(KeyTag::mentions_key) {
            self.side
        } else {
            self.main.or(self.side)
        }
    }

    fn note(&mut self, role: Role, text: &str) {
        let best = match role {
            Role::Main => &mut self.main,
            Role::Side | Role::Ambiguous => &mut self.side,
        };
        let tag = KeyTag {
            text: text.to_owned(),
            key: text.parse().ok(),
        };
        if best
            .as_ref()
            .is_none_or(|best| tag.usefulness() > best.usefulness())
        {
            *best = Some(tag);
        }
    }
}

/// The key to write, and the keys met so far.
#[derive(Clone)]
pub(crate) struct Fields {
    pub text: String,
    /// `None` in a rehearsal.
    pub key: Option<Key>,
    scope: Scope,
    pub found: Found,
}

impl Fields {
    pub fn writing(key: Key, notation: Notation, scope: Scope) -> Self {
        Self {
            text: key.name(notation),
            key: Some(key),
            scope,
            found: Found::default(),
        }
    }

    /// Overwrites every field with text as long as any key's, so as to meet whatever a write would meet.
    pub fn rehearsal() -> Self {
        Self {
            text: "?".repeat("F# minor".len()),
            key: None,
            scope: Scope::Replace,
            found: Found::default(),
        }
    }

    /// Notes a field, whose values are separated by NULs.
    pub fn judge(&mut self, role: Role, text: &str) -> Verdict {
        let values = || values(text);
        let is_short = |value: &str| value.trim().chars().count() <= MAX_KEY_CHARS;
        let is_key_field = match role {
            Role::Main => true,
            Role::Side => values().next().is_some_and(is_short),
            Role::Ambiguous => values()
                .next()
                .is_some_and(|first| is_short(first) && mentions_key(first)),
        };
        if !is_key_field {
            return Verdict::NotAKey;
        }
        for value in values() {
            self.found.note(role, value);
        }
        if self.key.is_none() {
            return Verdict::Overwrite;
        }

        let is_main = role == Role::Main;
        let is_vacant = !values().any(mentions_key);
        let has_same_key = !is_vacant && values().all(|value| value.parse().ok() == self.key);
        let has_same_text = !is_vacant && values().all(|value| value == self.text);
        let is_stale = match self.scope {
            Scope::Replace if is_main => !has_same_text,
            Scope::Replace => !has_same_key,
            Scope::Fill => is_main && is_vacant,
            Scope::Renotate => (is_main && is_vacant) || (has_same_key && !has_same_text),
        };
        if is_stale {
            Verdict::Overwrite
        } else {
            Verdict::Leave
        }
    }
}

/// The values of a field that are not blank. ID3 and APE separate them by NULs.
pub(crate) fn values(text: &str) -> impl Iterator<Item = &str> {
    text.split('\0')
        .map(|value| value.trim_matches('\u{feff}'))
        .filter(|value| !value.trim().is_empty())
}
