//! Vorbis comments, which FLAC and Opus use too (Vorbis I specification, 5.2).

use crate::Error;
use crate::edit::splice;
use crate::fields::Role;
use crate::masked::{Masked, genre_name};
use crate::reader::{limit_parts, little_endian};
use crate::survey::Survey;

const MAIN: &[u8] = b"INITIALKEY";
/// No vendor string and no comments.
pub(crate) const EMPTY: &[u8] = &[0; 8];

/// The comments with the key in them, or `None` if they need no change.
pub(crate) fn rewrite(bytes: &[u8], survey: &mut Survey) -> Result<Option<Vec<u8>>, Error> {
    const BROKEN: Error = Error::Damaged("its Vorbis comments are shorter than they claim");
    let number = |at: usize| {
        bytes[at..]
            .get(..4)
            .map(|it| little_endian(it) as usize)
            .ok_or(BROKEN)
    };
    let string = |at: usize| number(at).and_then(|len| bytes[at + 4..].get(..len).ok_or(BROKEN));

    let vendor = string(0)?;
    survey.keep(vendor);
    let count_at = 4 + vendor.len();
    let count = number(count_at)?;
    limit_parts(count)?;

    let mut patches = Vec::new();
    let mut has_main = false;
    let mut has_text = false;
    let mut at = count_at + 4;
    for _ in 0..count {
        let comment = string(at)?;
        let range = at..at + 4 + comment.len();
        at = range.end;
        let (name, value) = name_and_value(comment).unwrap_or_default();
        has_text |= !value.is_empty();
        let role = if name.eq_ignore_ascii_case(MAIN) {
            has_main = true;
            Role::Main
        } else if let Some(role) = Role::of_name(name) {
            role
        } else {
            survey.keep(&bytes[range]);
            continue;
        };
        if survey.is_stale(role, &String::from_utf8_lossy(value), &bytes[range.clone()]) {
            patches.push((range, encode(name, &survey.fields.text)));
        }
    }

    let mut added = Vec::new();
    if !has_text {
        added = carried(&survey.take_masked()?);
        survey.keep(&added.concat());
    }
    if !has_main {
        added.push(encode(MAIN, &survey.fields.text));
    }
    survey.keep(&bytes[at..]);
    if !added.is_empty() {
        let count = count + added.len();
        limit_parts(count)?;
        let count = (count as u32).to_le_bytes().to_vec();
        patches.insert(0, (count_at..count_at + 4, count));
        patches.push((at..at, added.concat()));
    }
    Ok((!patches.is_empty()).then(|| splice(bytes, &patches)))
}

fn name_and_value(comment: &[u8]) -> Option<(&[u8], &[u8])> {
    let equals = comment.iter().position(|&byte| byte == b'=')?;
    Some((&comment[..equals], &comment[equals + 1..]))
}

/// A comment for each masked value whose name a comment can have.
fn carried(masked: &Masked) -> Vec<Vec<u8>> {
    let is_allowed = |byte: u8| (b' '..=b'}').contains(&byte) && byte != b'=';
    let mut comments = Vec::new();
    for (name, values) in &masked.texts {
        if !name.bytes().all(is_allowed) {
            continue;
        }
        for value in values {
            let genre = genre_name(value).filter(|_| name == "GENRE");
            comments.push(encode(name.as_bytes(), genre.unwrap_or(value)));
        }
    }
    comments
}

fn encode(name: &[u8], text: &str) -> Vec<u8> {
    let len = (name.len() + 1 + text.len()) as u32;
    [&len.to_le_bytes(), name, b"=", text.as_bytes()].concat()
}
