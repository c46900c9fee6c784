use std::str::FromStr;

use crate::{Error, Key, Mode, PitchClass};

const LETTERS: [(&str, i32); 7] = [
    ("c", 0),
    ("d", 2),
    ("e", 4),
    ("f", 5),
    ("g", 7),
    ("a", 9),
    ("b", 11),
];
const ACCIDENTALS: [(&str, i32); 9] = [
    ("#", 1),
    ("♯", 1),
    ("＃", 1),
    ("sharp", 1),
    ("b", -1),
    ("♭", -1),
    ("flat", -1),
    ("♮", 0),
    ("natural", 0),
];

/// How often a text may be halved. Mixxx's `2A (D♯m/E♭m)` takes two.
const MOST_SPLITS: usize = 2;

/// Whether a label says that there is no key: tonica's `none`, mir_eval's `X` or the `N` of JAMS.
pub fn means_no_key(text: &str) -> bool {
    ["none", "X", "N"]
        .iter()
        .any(|word| text.trim().eq_ignore_ascii_case(word))
}

/// Reads any [`Notation`](crate::Notation), in any letter case and spacing. A tonic alone is major.
/// A key may be written twice, as in `8A (Am)`, if both spellings agree.
impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        spellings(text, MOST_SPLITS).map_err(|fault| {
            let text = text.to_owned();
            match fault {
                Fault::Unknown => Error::UnknownKey(text),
                Fault::AmbiguousMode => Error::AmbiguousMode(text),
                Fault::TwoKeys(first, second) => Error::TwoKeys {
                    text,
                    first,
                    second,
                },
            }
        })
    }
}

/// An [`Error`] about a part of the text, before the whole text is attached.
enum Fault {
    Unknown,
    AmbiguousMode,
    TwoKeys(Key, Key),
}

/// Reads one spelling, or several of the same key.
fn spellings(text: &str, splits_left: usize) -> Result<Key, Fault> {
    let whole = spelling(text);
    if whole.is_ok() || splits_left == 0 {
        return whole;
    }
    let Some((first, second)) = halves(text.trim()) else {
        return whole;
    };
    let first = spellings(first, splits_left - 1)?;
    let second = spellings(second, splits_left - 1)?;
    if first == second {
        Ok(first)
    } else {
        Err(Fault::TwoKeys(first, second))
    }
}

/// Splits `8A (Am)`, `Am [8A]`, `8A - Am`, `8A Am`, `Am 8A` or `D♯m/E♭m`, at the loosest joint first.
fn halves(text: &str) -> Option<(&str, &str)> {
    let bracketed = |open, close| text.strip_suffix(close)?.split_once(open);
    let is_code = |word: &str| wheel_code(&word.to_lowercase()).is_some();
    // A space also parts a tonic from its mode, so it is a joint only beside a code.
    let beside_code = || {
        let code_first = text.split_once(' ').filter(|(word, _)| is_code(word));
        let code_last = text.rsplit_once(' ').filter(|(_, word)| is_code(word));
        code_first.or(code_last)
    };
    bracketed('(', ')')
        .or_else(|| bracketed('[', ']'))
        .or_else(|| text.split_once(" - "))
        .or_else(|| text.split_once(" / "))
        .or_else(beside_code)
        .or_else(|| text.split_once('/'))
}

fn spelling(text: &str) -> Result<Key, Fault> {
    let words = without_cents(text.trim());
    // Phones add a variation selector after ♯ and ♭.
    let lower = words.to_lowercase().replace(['\u{fe0e}', '\u{fe0f}'], "");
    if let Some(key) = wheel_code(&lower) {
        return Ok(key);
    }
    let (tonic, rest) = tonic(&lower).ok_or(Fault::Unknown)?;
    let mode = match skip_separator(rest) {
        "m" if words.ends_with('M') => return Err(Fault::AmbiguousMode),
        "" | "maj" | "maj." | "major" | "ionian" => Mode::Major,
        "m" | "min" | "min." | "minor" | "aeolian" => Mode::Minor,
        _ => return Err(Fault::Unknown),
    };
    Ok(Key::new(tonic, mode))
}

/// Drops the tuning that some taggers append, as in `A#m +50`.
fn without_cents(text: &str) -> &str {
    let is_cents = |word: &str| {
        word.strip_prefix(['+', '-', '−'])
            .is_some_and(|n| n.parse::<u8>().is_ok())
    };
    match text.rsplit_once(char::is_whitespace) {
        Some((key, last)) if is_cents(last) => key.trim_end(),
        _ => text,
    }
}

/// Reads Camelot and Open Key codes, which share no letter.
fn wheel_code(text: &str) -> Option<Key> {
    let (number, letter) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let code = format!(
        "{}{}",
        number.parse::<u8>().ok()?,
        letter.trim_start().parse::<char>().ok()?
    );
    Key::ALL
        .into_iter()
        .find(|key| key.camelot().eq_ignore_ascii_case(&code) || key.open_key() == code)
}

/// Reads a note, or two spellings of it such as `c#/db`, and returns it with the text that follows.
fn tonic(text: &str) -> Option<(PitchClass, &str)> {
    let (first, rest) = note(text)?;
    let Some(respelled) = rest.trim_start().strip_prefix('/').map(str::trim_start) else {
        return Some((first, rest));
    };
    // With the same letter twice, as in `c/cm`, the text names two keys.
    note(respelled).filter(|&(second, _)| second == first && respelled[..1] != text[..1])
}

fn note(text: &str) -> Option<(PitchClass, &str)> {
    let (letter, rest) = take(&LETTERS, text)?;
    let (accidental, rest) = take(&ACCIDENTALS, skip_separator(rest)).unwrap_or((0, rest));
    Some((PitchClass::new(letter + accidental), rest))
}

/// The semitones of the entry that `text` starts with, and the text after it.
fn take<'a>(table: &[(&str, i32)], text: &'a str) -> Option<(i32, &'a str)> {
    table
        .iter()
        .find_map(|&(word, semitones)| Some((semitones, text.strip_prefix(word)?)))
}

/// Skips spaces, or a mark that joins two words. A loose hyphen stays and so is refused: `c-` is minor in
/// jazz charts and `b- major` is B flat in music21.
fn skip_separator(text: &str) -> &str {
    let text = text.trim_start();
    let joined = text
        .strip_prefix(['-', '_'])
        .or_else(|| text.strip_prefix(':').map(str::trim_start));
    joined
        .filter(|rest| rest.starts_with(char::is_alphabetic))
        .unwrap_or(text)
}
