//! Vorbis comments, which FLAC and Opus use too (Vorbis I specification, 5.2).

use crate::Error;
use crate::edit::splice;
use crate::fields::{Role, is_key_name};
use crate::source::{limit_parts, little_endian};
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
    let mut at = count_at + 4;
    for _ in 0..count {
        let comment = string(at)?;
        let range = at..at + 4 + comment.len();
        at = range.end;
        match comment
            .iter()
            .position(|&byte| byte == b'=')
            .map(|equals| comment.split_at(equals))
        {
            Some((name, value)) if is_key_name(name) => {
                let is_main = name.eq_ignore_ascii_case(MAIN);
                has_main |= is_main;
                let text = String::from_utf8_lossy(&value[1..]);
                if survey.is_stale(Role::main_if(is_main), &text, &bytes[range.clone()]) {
                    patches.push((range, encode(name, &survey.fields.text)));
                }
            }
            _ => survey.keep(&bytes[range]),
        }
    }
    survey.keep(&bytes[at..]);
    if !has_main {
        patches.insert(
            0,
            (
                count_at..count_at + 4,
                (count as u32 + 1).to_le_bytes().to_vec(),
            ),
        );
        patches.push((at..at, encode(MAIN, &survey.fields.text)));
    }
    Ok((!patches.is_empty()).then(|| splice(bytes, &patches)))
}

fn encode(name: &[u8], text: &str) -> Vec<u8> {
    let len = (name.len() + 1 + text.len()) as u32;
    [&len.to_le_bytes(), name, b"=", text.as_bytes()].concat()
}
