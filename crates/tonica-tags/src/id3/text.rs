//! Reads and rewrites the text of `TKEY` and `TXXX` frames, in the encoding that they have.

use super::frames::Layout;
use super::{to_syncsafe, unsync};
use crate::Error;
use crate::fields::{Role, is_key_name};
use crate::survey::Survey;

/// The frame with the key in it, or `None` if it needs no change.
pub(super) fn rewrite(
    raw: &[u8],
    layout: Layout,
    tag_is_unsynchronised: bool,
    is_home: bool,
    survey: &mut Survey,
) -> Result<Option<Vec<u8>>, Error> {
    let (header, stored) = raw.split_at(layout.header_len());
    let flag = |in_v3: u8, in_v4: u8| match layout.version {
        3 => header[9] & in_v3 != 0,
        4 => header[9] & in_v4 != 0,
        _ => false,
    };
    let (is_packed, is_grouped, has_length) = (flag(0xc0, 0x0c), flag(0x20, 0x40), flag(0, 0x01));
    let is_unsynchronised = flag(0, 0x02) || (layout.version == 4 && tag_is_unsynchronised);
    let is_key = raw.starts_with(layout.key_id());
    if is_key && is_packed {
        return Err(Error::Unsupported(
            "a compressed or encrypted ID3 key frame",
        ));
    }
    if !is_key && (is_packed || !raw.starts_with(layout.user_text_id())) {
        survey.keep(raw);
        return Ok(None);
    }

    let mut body = if is_unsynchronised {
        unsync::decode(stored)
    } else {
        stored.to_vec()
    };
    let extras = usize::from(is_grouped) + 4 * usize::from(has_length);
    // A frame too short for even its encoding is blank.
    body.resize(body.len().max(extras + 1), 0);
    let (encoding, content) = (body[extras], &body[extras + 1..]);
    let nul = &[0, 0][..if matches!(encoding, 1 | 2) { 2 } else { 1 }];
    let name_len = if is_key {
        Some(0)
    } else {
        key_name_len(encoding, nul, content)
    };
    let Some((name, value)) = name_len.map(|len| content.split_at(len)) else {
        survey.keep(raw);
        return Ok(None);
    };
    if !survey.is_stale(
        Role::main_if(is_key && is_home),
        &decode(encoding, value),
        raw,
    ) {
        return Ok(None);
    }

    let terminator = if value.ends_with(nul) { nul } else { &[] };
    let encoding = if encoding > 3 { 0 } else { encoding };
    let data = [
        &[encoding],
        name,
        &encode(encoding, value, &survey.fields.text),
        terminator,
    ]
    .concat();
    let length = to_syncsafe::<4>(data.len() as u64);
    let body = [
        &body[..usize::from(is_grouped)],
        if has_length { &length } else { &[] },
        &data,
    ]
    .concat();
    Ok(Some(layout.frame(
        header,
        &if is_unsynchronised {
            unsync::encode(&body)
        } else {
            body
        },
    )))
}

/// The length of a `TXXX` frame's description with its terminator, if it names a key.
fn key_name_len(encoding: u8, nul: &[u8], content: &[u8]) -> Option<usize> {
    let len = nul.len() * content.chunks(nul.len()).position(|unit| unit == nul)?;
    let name = decode(encoding, &content[..len]);
    is_key_name(name.trim_start_matches('\u{feff}').as_bytes()).then_some(len + nul.len())
}

fn is_big_endian(encoding: u8, text: &[u8]) -> bool {
    encoding == 2 || text.starts_with(b"\xfe\xff")
}

fn decode(encoding: u8, text: &[u8]) -> String {
    match encoding {
        1 | 2 => {
            let unit = if is_big_endian(encoding, text) {
                u16::from_be_bytes
            } else {
                u16::from_le_bytes
            };
            String::from_utf16_lossy(
                &text
                    .as_chunks()
                    .0
                    .iter()
                    .copied()
                    .map(unit)
                    .collect::<Vec<_>>(),
            )
        }
        3 => String::from_utf8_lossy(text).into_owned(),
        _ => text.iter().copied().map(char::from).collect(),
    }
}

/// Encodes `key`, which is ASCII, in the byte order of the `old` text.
fn encode(encoding: u8, old: &[u8], key: &str) -> Vec<u8> {
    if !matches!(encoding, 1 | 2) {
        return key.into();
    }
    let bytes = if is_big_endian(encoding, old) {
        u16::to_be_bytes
    } else {
        u16::to_le_bytes
    };
    (encoding == 1)
        .then_some(0xfeff)
        .into_iter()
        .chain(key.encode_utf16())
        .flat_map(bytes)
        .collect()
}
