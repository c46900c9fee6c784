//! Shows Ogg pages in order, and stops where something else follows the last of them (RFC 3533).

use std::io::{self, Read};

use memchr::memmem;

use crate::input::Input;

const SIGNATURE: &[u8] = b"OggS";
const HEADER_BYTES: usize = 27;
/// A header with the longest table of segment sizes.
const MOST_HEADER_BYTES: usize = HEADER_BYTES + 255;
const END_OF_STREAM: u8 = 4;
const SEARCH_BYTES: usize = 64 * 1024;

#[derive(Default)]
pub(super) struct OggFilter {
    /// How much of the present page, or stretch of damage, is still to be shown.
    bytes_left: usize,
    /// Whether the latest page is the last of its stream.
    pub has_ended_stream: bool,
}

impl OggFilter {
    pub fn read(&mut self, input: &mut Input, out: &mut [u8]) -> io::Result<usize> {
        if self.bytes_left == 0 {
            self.bytes_left = self.next_stretch(input)?;
        }
        let len = input.take(self.bytes_left as u64).read(out)?;
        self.bytes_left -= len;
        Ok(len)
    }

    /// The length of the page or the damage that comes next, or zero at the end of the Ogg file.
    fn next_stretch(&mut self, input: &mut Input) -> io::Result<usize> {
        if let Some(page) = Page::parse(input.peek(MOST_HEADER_BYTES)?) {
            self.has_ended_stream = page.ends_stream;
            return Ok(page.len);
        }
        if self.has_ended_stream {
            return Ok(0);
        }
        let ahead = input.peek(SEARCH_BYTES)?;
        let next_page = memmem::find_iter(ahead, SIGNATURE).find(|&offset| offset > 0);
        Ok(next_page.unwrap_or(ahead.len()))
    }
}

struct Page {
    len: usize,
    ends_stream: bool,
}

impl Page {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let (header, rest) = bytes.split_first_chunk::<HEADER_BYTES>()?;
        let &[_version, flags, .., segments] = header.strip_prefix(SIGNATURE)? else {
            return None;
        };
        let sizes = rest.get(..usize::from(segments))?;
        let body_bytes: usize = sizes.iter().copied().map(usize::from).sum();
        Some(Self {
            len: HEADER_BYTES + sizes.len() + body_bytes,
            ends_stream: flags & END_OF_STREAM != 0,
        })
    }
}
