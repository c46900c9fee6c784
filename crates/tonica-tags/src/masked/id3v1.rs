//! ID3v1, which is 128 bytes of Latin-1 text at fixed places.

use std::ops::Range;

use super::{Text, before_nul};
use crate::reader::latin1;

const TEXTS: [(&str, Range<usize>); 5] = [
    ("TITLE", 3..33),
    ("ARTIST", 33..63),
    ("ALBUM", 63..93),
    ("DATE", 93..97),
    ("COMMENT", 97..127),
];
/// The genres of ID3v1 and Winamp's additions, in the order of their numbers.
const GENRES: &str = include_str!("genres.txt");

pub(super) fn read(tag: &[u8]) -> Vec<Text> {
    let Some(tag @ [.., comment_end, track, genre]) = tag.first_chunk::<128>() else {
        return Vec::new();
    };
    let mut texts = Vec::new();
    for (name, place) in TEXTS {
        let text = latin1(before_nul(&tag[place]).trim_ascii());
        texts.push((name.to_owned(), text));
    }
    // Version 1.1 gives the comment's last byte to the track.
    if *comment_end == 0 && *track != 0 {
        texts.push(("TRACKNUMBER".to_owned(), track.to_string()));
    }
    // Programs spell some genres differently, so the number is passed on, as ID3v2 writes it.
    let genre = format!("({genre})");
    if genre_name(&genre).is_some() {
        texts.push(("GENRE".to_owned(), genre));
    }
    texts
}

/// The name for a genre's number, such as `Jazz` for `(8)` or `8`.
pub(crate) fn genre_name(text: &str) -> Option<&'static str> {
    let number = text.trim_matches(['(', ')']).parse().ok()?;
    GENRES.lines().nth(number)
}
