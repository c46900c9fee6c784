//! APE tags, in which a key is corrected but never added.

use std::iter;
use std::ops::Range;

use crate::Error;
use crate::edit::splice;
use crate::fields::Role;
use crate::reader::{limit_parts, little_endian};
use crate::survey::Survey;

const SIGNATURE: &[u8] = b"APETAGEX";
/// The length of the footer, and of the optional header that mirrors it.
const EDGE: usize = 32;
/// Where both hold the length of the items and the footer.
const SIZE: Range<usize> = 12..16;

pub(crate) fn tag_len(footer: &[u8; EDGE]) -> Option<u64> {
    let size = little_endian(&footer[SIZE]);
    let has_header = footer[23] & 0x80 != 0;
    let header_len = if has_header { EDGE as u64 } else { 0 };
    (footer.starts_with(SIGNATURE) && size >= EDGE as u64).then_some(size + header_len)
}

pub(crate) struct Tag<'a> {
    header: &'a [u8],
    body: &'a [u8],
    footer: &'a [u8],
}

pub(crate) struct Item<'a> {
    /// The value's length, the flags, the name, a NUL and the value.
    raw: &'a [u8],
    pub name: &'a [u8],
    pub value: &'a [u8],
}

impl<'a> Tag<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let (rest, footer) = bytes.split_last_chunk::<EDGE>().ok_or(Error::CUT)?;
        let body_len = (little_endian(&footer[SIZE]) as usize).wrapping_sub(EDGE);
        let header_len = rest.len().checked_sub(body_len).ok_or(Error::CUT)?;
        let (header, body) = rest.split_at(header_len);
        Ok(Self {
            header,
            body,
            footer,
        })
    }

    /// The items, up to the first that is broken.
    pub fn items(&self) -> impl Iterator<Item = Item<'a>> + use<'a> {
        let mut rest = self.body;
        iter::from_fn(move || {
            let item = Item::parse(rest)?;
            rest = &rest[item.raw.len()..];
            Some(item)
        })
    }
}

impl<'a> Item<'a> {
    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (head, rest) = bytes.split_at_checked(8)?;
        let name_len = rest.iter().position(|&byte| byte == 0)?;
        let value = rest[name_len + 1..].get(..little_endian(&head[..4]) as usize)?;
        Some(Self {
            raw: &bytes[..head.len() + name_len + 1 + value.len()],
            name: &rest[..name_len],
            value,
        })
    }

    pub fn is_text(&self) -> bool {
        self.raw[4] & 0b110 == 0
    }

    fn with_value(&self, value: &[u8]) -> Vec<u8> {
        let flags_and_name = &self.raw[4..self.raw.len() - self.value.len()];
        [&(value.len() as u32).to_le_bytes(), flags_and_name, value].concat()
    }
}

pub(crate) fn walk(survey: &mut Survey, range: Range<u64>) -> Result<(), Error> {
    let bytes = survey.reader.read(range.clone())?;
    let tag = Tag::parse(&bytes)?;

    let mut patches = Vec::new();
    let mut at = 0;
    for item in tag.items() {
        let place = at..at + item.raw.len();
        at = place.end;
        let Some(role) = Role::of_name(item.name).filter(|_| item.is_text()) else {
            survey.keep(item.raw);
            continue;
        };
        if survey.is_stale(role, &String::from_utf8_lossy(item.value), item.raw) {
            patches.push((place, item.with_value(survey.fields.text.as_bytes())));
            limit_parts(patches.len())?;
        }
    }
    survey.keep(&tag.body[at..]);

    let body = splice(tag.body, &patches);
    let size = ((body.len() + EDGE) as u32).to_le_bytes();
    let [header, footer] = [tag.header, tag.footer].map(|edge| {
        // A footer may announce a header that is not there, and those bytes are audio.
        if !edge.starts_with(SIGNATURE) {
            survey.keep(edge);
            return edge.to_vec();
        }
        survey.keep(&splice(edge, &[(SIZE, Vec::new())]));
        splice(edge, &[(SIZE, size.to_vec())])
    });
    if !patches.is_empty() {
        survey.replace(range, [header, body, footer].concat());
    }
    Ok(())
}
