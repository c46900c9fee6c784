//! APE tags, in which a key is corrected but never added.

use std::ops::Range;

use crate::Error;
use crate::edit::splice;
use crate::fields::{Role, is_key_name};
use crate::source::{limit_parts, little_endian};
use crate::survey::Survey;

const SIGNATURE: &[u8] = b"APETAGEX";
/// The length of the footer, and of the optional header that mirrors it.
const EDGE: usize = 32;
/// Where both hold the length of the items and the footer.
const SIZE: Range<usize> = 12..16;

pub(crate) fn tag_len(footer: &[u8; EDGE]) -> Option<u64> {
    let size = little_endian(&footer[SIZE]);
    let header = if footer[23] & 0x80 == 0 {
        0
    } else {
        EDGE as u64
    };
    (footer.starts_with(SIGNATURE) && size >= EDGE as u64).then_some(size + header)
}

pub(crate) fn walk(survey: &mut Survey, range: Range<u64>) -> Result<(), Error> {
    let tag = survey.source.read(range.clone())?;
    let (rest, footer) = tag.split_last_chunk::<EDGE>().ok_or(Error::CUT)?;
    let items_len = (little_endian(&footer[SIZE]) as usize).wrapping_sub(EDGE);
    let (header, items) = rest.split_at(rest.len().checked_sub(items_len).ok_or(Error::CUT)?);

    let mut patches = Vec::new();
    let mut at = 0;
    while let Some((name, value)) = item(&items[at..]) {
        let raw = &items[at..at + 9 + name.len() + value.len()];
        let is_text = raw[4] & 0b110 == 0;
        if !is_text || !is_key_name(name) {
            survey.keep(raw);
        } else if survey.is_stale(Role::Other, &String::from_utf8_lossy(value), raw) {
            let text = survey.fields.text.as_bytes();
            let new = [
                &(text.len() as u32).to_le_bytes(),
                &raw[4..9 + name.len()],
                text,
            ]
            .concat();
            patches.push((at..at + raw.len(), new));
            limit_parts(patches.len())?;
        }
        at += raw.len();
    }
    survey.keep(&items[at..]);

    let items = splice(items, &patches);
    let size = ((items.len() + EDGE) as u32).to_le_bytes();
    let [header, footer] = [header, footer].map(|edge| {
        // A footer may announce a header that is not there, and those bytes are audio.
        let is_edge = edge.starts_with(SIGNATURE);
        survey.keep(&if is_edge {
            splice(edge, &[(SIZE, Vec::new())])
        } else {
            edge.to_vec()
        });
        if is_edge {
            splice(edge, &[(SIZE, size.to_vec())])
        } else {
            edge.to_vec()
        }
    });
    if !patches.is_empty() {
        survey.replace(range, [header, items, footer].concat());
    }
    Ok(())
}

/// The name and value of the item that `bytes` start with.
fn item(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (head, rest) = bytes.split_at_checked(8)?;
    let name_len = rest.iter().position(|&byte| byte == 0)?;
    Some((
        &rest[..name_len],
        rest[name_len + 1..].get(..little_endian(&head[..4]) as usize)?,
    ))
}
