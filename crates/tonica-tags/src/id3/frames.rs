//! Finds the frames of a tag.

use std::ops::Range;

use super::{from_syncsafe, to_syncsafe, unsync};
use crate::Error;
use crate::reader::{big_endian, is_printable, limit_parts};

/// How a tag writes its frame headers.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub version: u8,
    /// Whether the tag's header says that each frame is unsynchronised, as only version 2.4 can.
    pub unsynchronises_frames: bool,
    has_syncsafe_sizes: bool,
}

impl Layout {
    pub fn new(version: u8, is_unsynchronised: bool) -> Self {
        Self {
            version,
            unsynchronises_frames: version == 4 && is_unsynchronised,
            has_syncsafe_sizes: version == 4,
        }
    }

    pub fn key_id(self) -> &'static [u8] {
        &b"TKEY"[..self.id_len()]
    }

    pub fn user_text_id(self) -> &'static [u8] {
        &b"TXXX"[..self.id_len()]
    }

    pub fn header_len(self) -> usize {
        if self.version == 2 { 6 } else { 10 }
    }

    pub fn key_frame(self, key: &str) -> Vec<u8> {
        self.new_frame(self.key_id(), &[b"\0", key.as_bytes()].concat())
    }

    pub fn new_frame(self, id: &[u8], body: &[u8]) -> Vec<u8> {
        let mut header = [id, &[0; 6]].concat();
        if self.unsynchronises_frames && body.contains(&0xff) {
            header[9] = 0x02;
            return self.frame(&header, &unsync::encode(body));
        }
        self.frame(&header, body)
    }

    /// A frame with the ID and flags of `header`.
    pub fn frame(self, header: &[u8], body: &[u8]) -> Vec<u8> {
        let (len, id) = (body.len() as u32, self.id_len());
        let size = if self.has_syncsafe_sizes {
            to_syncsafe(len.into())
        } else {
            len.to_be_bytes()
        };
        [
            &header[..id],
            &size[4 - id..],
            &header[2 * id..self.header_len()],
            body,
        ]
        .concat()
    }

    /// The length of an ID, and of the size after it.
    pub fn id_len(self) -> usize {
        if self.version == 2 { 3 } else { 4 }
    }

    fn frame_len(self, bytes: &[u8]) -> Option<usize> {
        let (header, rest) = bytes.split_at_checked(self.header_len())?;
        let size = &header[self.id_len()..2 * self.id_len()];
        let size = if self.has_syncsafe_sizes {
            from_syncsafe(size)?
        } else {
            big_endian(size) as usize
        };
        // Some taggers leave IDs of version 2.2 in later versions, with a NUL for the fourth letter.
        (is_printable(&header[..3]) && size <= rest.len()).then(|| header.len() + size)
    }

    fn frames(self, body: &[u8], mut at: usize) -> Result<(Vec<Range<usize>>, usize), Error> {
        let mut frames = Vec::new();
        while let Some(len) = self.frame_len(&body[at..]) {
            frames.push(at..at + len);
            limit_parts(frames.len())?;
            at += len;
        }
        Ok((frames, at))
    }
}

/// The frames from `start` on. Padding or junk may follow them.
pub(super) fn list(
    body: &[u8],
    start: usize,
    mut layout: Layout,
) -> Result<(Layout, Vec<Range<usize>>), Error> {
    let is_padding = |bytes: &[u8]| bytes.iter().all(|&byte| byte == 0);
    let (mut frames, mut end) = layout.frames(body, start)?;
    if layout.version == 4 && !is_padding(&body[end..]) {
        // Old iTunes wrote version 2.4 with the plain sizes of 2.3.
        let plain = Layout {
            has_syncsafe_sizes: false,
            ..layout
        };
        let (plain_frames, plain_end) = plain.frames(body, start)?;
        if is_padding(&body[plain_end..]) || plain_frames.len() > frames.len() {
            (layout, frames, end) = (plain, plain_frames, plain_end);
        }
    }
    // Every reader stops at padding, but some search on through junk.
    let rest = &body[end..];
    let hides_key = rest
        .windows(layout.id_len())
        .any(|id| id == layout.key_id() || id == layout.user_text_id());
    if hides_key && !rest.starts_with(&[0; 4]) {
        return Err(Error::Damaged(
            "a broken part of its ID3 tag may hold a key",
        ));
    }
    Ok((layout, frames))
}
