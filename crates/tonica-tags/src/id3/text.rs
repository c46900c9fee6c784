//! Reads and rewrites text frames, in the encoding that they have.

use super::encoding::Encoding;
use super::frames::Layout;
use super::{to_syncsafe, unsync};
use crate::Error;
use crate::fields::{Role, values};
use crate::survey::Survey;

/// A frame that starts with an encoding, with its flags undone.
pub(super) struct TextFrame<'a> {
    layout: Layout,
    header: &'a [u8],
    is_unsynchronised: bool,
    group: Option<u8>,
    has_length: bool,
    pub encoding: Encoding,
    /// What follows the encoding.
    pub content: Vec<u8>,
}

impl<'a> TextFrame<'a> {
    /// `None` if the frame is compressed or encrypted.
    pub fn parse(raw: &'a [u8], layout: Layout) -> Option<Self> {
        let (header, stored) = raw.split_at(layout.header_len());
        let flag = |in_v3: u8, in_v4: u8| match layout.version {
            3 => header[9] & in_v3 != 0,
            4 => header[9] & in_v4 != 0,
            _ => false,
        };
        if flag(0xc0, 0x0c) {
            return None;
        }
        let is_grouped = flag(0x20, 0x40);
        let has_length = flag(0, 0x01);
        let is_unsynchronised = flag(0, 0x02) || layout.unsynchronises_frames;
        let mut body = if is_unsynchronised {
            unsync::decode(stored)
        } else {
            stored.to_vec()
        };
        let encoding_at = usize::from(is_grouped) + 4 * usize::from(has_length);
        // A frame too short for even its encoding is blank.
        body.resize(body.len().max(encoding_at + 1), 0);
        Some(Self {
            layout,
            header,
            is_unsynchronised,
            group: is_grouped.then_some(body[0]),
            has_length,
            encoding: Encoding::from_byte(body[encoding_at]),
            content: body.split_off(encoding_at + 1),
        })
    }

    /// The description that starts `skip` bytes into the content, and the bytes of the value after it.
    pub fn described(&self, skip: usize) -> Option<(String, &[u8])> {
        let rest = self.content.get(skip..)?;
        let (description, value) = self.encoding.split_first_string(rest)?;
        let description = self.encoding.decode(description);
        let description = values(&description).next().unwrap_or_default();
        Some((description.to_owned(), value))
    }

    /// The whole frame with `text` in place of `value`, which is the end of its content.
    fn with_value(&self, value: &[u8], text: &str) -> Vec<u8> {
        let mut data = vec![self.encoding as u8];
        data.extend(&self.content[..self.content.len() - value.len()]);
        data.extend(self.encoding.encode(text, value));
        if value.ends_with(self.encoding.terminator()) {
            data.extend(self.encoding.terminator());
        }

        let mut body = Vec::from_iter(self.group);
        if self.has_length {
            body.extend(to_syncsafe::<4>(data.len() as u64));
        }
        body.extend(data);
        if self.is_unsynchronised {
            body = unsync::encode(&body);
        }
        self.layout.frame(self.header, &body)
    }
}

/// The frame with the key in it, or `None` if it needs no change.
pub(super) fn rewrite(
    raw: &[u8],
    layout: Layout,
    is_home: bool,
    survey: &mut Survey,
) -> Result<Option<Vec<u8>>, Error> {
    let mut overwrite_if_stale = |frame: &TextFrame, role, value: &[u8]| {
        let is_stale = survey.is_stale(role, &frame.encoding.decode(value), raw);
        is_stale.then(|| frame.with_value(value, &survey.fields.text))
    };
    if raw.starts_with(layout.key_id()) {
        let frame = TextFrame::parse(raw, layout).ok_or(Error::Unsupported(
            "a compressed or encrypted ID3 key frame",
        ))?;
        let role = if is_home { Role::Main } else { Role::Side };
        return Ok(overwrite_if_stale(&frame, role, &frame.content));
    }
    if raw.starts_with(layout.user_text_id())
        && let Some(frame) = TextFrame::parse(raw, layout)
        && let Some((name, value)) = frame.described(0)
        && let Some(role) = Role::of_name(name.as_bytes())
    {
        return Ok(overwrite_if_stale(&frame, role, value));
    }
    survey.keep(raw);
    Ok(None)
}
