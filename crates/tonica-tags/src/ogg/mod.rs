//! Ogg Vorbis and Opus, whose second packet holds the comments.

mod page;

use std::io::Write;
use std::ops::Range;

use crate::edit::{Change, Edit};
use crate::reader::{FileReader, limit_bytes, limit_parts};
use crate::survey::Survey;
use crate::trailers::Trailers;
use crate::{Error, comments};
use page::{CONTINUED, FIRST, LAST, NO_GRANULE, Page, data_len};

const BAD_HEADERS: Error = Error::Damaged("its first Ogg pages are corrupt or out of order");

/// Visits the first stream, and returns how far it has been accounted for.
pub(crate) fn walk(survey: &mut Survey, start: u64, trailers: &Trailers) -> Result<u64, Error> {
    let first = Page::read(survey.reader, start)?.ok_or(Error::CUT)?;
    let signature: &[u8] = match &first.data[..] {
        _ if first.flags & FIRST == 0 || first.checksum_error != 0 => return Err(BAD_HEADERS),
        data if data.starts_with(b"\x01vorbis") => b"\x03vorbis",
        data if data.starts_with(b"OpusHead") => b"OpusTags",
        _ => {
            return Err(Error::Unsupported(
                "Ogg with anything but Vorbis or Opus in it",
            ));
        }
    };
    survey.keep(&first.encode());
    let run = Run::read(survey.reader, &first, start + first.len())?;
    let old = run.packet.strip_prefix(signature).ok_or(BAD_HEADERS)?;
    let mut added_pages = 0;
    if let Some(new) = comments::rewrite(old, survey)? {
        let pages = run.paginate(&[signature, &new].concat());
        added_pages = pages.len() as i32 - run.count as i32;
        survey.replace(run.range.clone(), pages.concat());
    }
    survey.keep(&run.rest.lacing);
    survey.keep(&run.rest.data);
    if added_pages == 0 && !survey.is_thorough() {
        return Ok(run.range.end);
    }

    let (end, is_unbroken) = later_pages(survey, &run)?;
    if added_pages != 0 {
        if !is_unbroken && end < trailers.start() {
            return Err(Error::Damaged("its Ogg pages break off before the end"));
        }
        survey.edits.push(Edit {
            range: run.range.end..end,
            change: Change::PageNumbers(added_pages),
        });
    }
    Ok(end)
}

pub(crate) fn renumber(
    reader: FileReader,
    range: Range<u64>,
    by: i32,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let mut at = range.start;
    while at < range.end {
        let page = Page::read(reader, at)?.ok_or(Error::Changed)?;
        at += page.len();
        out.write_all(
            &Page {
                number: page.number.wrapping_add_signed(by),
                ..page
            }
            .encode(),
        )?;
    }
    Ok(())
}

/// Visits the rest of the stream. Returns its end, and whether it is sure that no more of it follows.
fn later_pages(survey: &mut Survey, run: &Run) -> Result<(u64, bool), Error> {
    let (mut at, mut has_ended) = (run.range.end, false);
    while let Some(page) = Page::read(survey.reader, at)? {
        if page.flags & FIRST != 0 || page.serial != run.rest.serial {
            return Ok((at, page.flags & FIRST != 0));
        }
        at += page.len();
        has_ended = page.flags & LAST != 0;
        survey.keep(
            &Page {
                number: page.number.wrapping_sub(run.rest.number),
                ..page
            }
            .encode(),
        );
    }
    let is_cut_off = survey.reader.peek(at)? == *b"OggS\0";
    Ok((at, has_ended || is_cut_off))
}

/// The pages that hold the comment packet.
struct Run {
    range: Range<u64>,
    count: usize,
    packet: Vec<u8>,
    /// The last of them without its part of the packet. Vorbis goes on there with its codebooks.
    rest: Page,
}

impl Run {
    fn read(reader: FileReader, first: &Page, start: u64) -> Result<Self, Error> {
        let (mut at, mut count, mut packet) = (start, 0, Vec::new());
        loop {
            let mut page = Page::read(reader, at)?.ok_or(Error::CUT)?;
            at += page.len();
            count += 1;
            if page.serial != first.serial {
                return Err(Error::Unsupported(
                    "Ogg with several streams at once, such as video",
                ));
            }
            let is_next = page.number == first.number.wrapping_add(count as u32);
            let has_audio = !matches!(page.granule, 0 | NO_GRANULE);
            if page.checksum_error != 0 || !is_next || has_audio || page.flags & !CONTINUED != 0 {
                return Err(BAD_HEADERS);
            }
            let last_segment = page.lacing.iter().position(|&len| len < 255);
            let lacing: Vec<_> = page
                .lacing
                .drain(..last_segment.map_or(page.lacing.len(), |it| it + 1))
                .collect();
            packet.extend(page.data.drain(..data_len(&lacing)));
            limit_parts(count)?;
            limit_bytes(packet.len() as u64)?;
            if last_segment.is_some() {
                return Ok(Self {
                    range: start..at,
                    count,
                    packet,
                    rest: page,
                });
            }
        }
    }

    /// Spreads `packet` over as many pages as before if it can, so that the audio pages keep their numbers.
    fn paginate(&self, packet: &[u8]) -> Vec<Vec<u8>> {
        let lacing = [
            &vec![255; packet.len() / 255][..],
            &[(packet.len() % 255) as u8],
            &self.rest.lacing,
        ]
        .concat();
        let count = self.count.clamp(lacing.len().div_ceil(255), lacing.len());
        let first_number = self.rest.number.wrapping_sub(self.count as u32 - 1);
        let mut data = packet.iter().chain(&self.rest.data).copied();
        let boundary = |index: usize| (lacing.len() as u64 * index as u64 / count as u64) as usize;
        let page = |index: usize| {
            let (before, lacing) = lacing[..boundary(index + 1)].split_at(boundary(index));
            Page {
                flags: if before.last() == Some(&255) {
                    CONTINUED
                } else {
                    0
                },
                granule: if lacing.iter().all(|&len| len == 255) {
                    NO_GRANULE
                } else {
                    0
                },
                number: first_number.wrapping_add(index as u32),
                data: data.by_ref().take(data_len(lacing)).collect(),
                lacing: lacing.to_vec(),
                ..self.rest
            }
            .encode()
        };
        (0..count).map(page).collect()
    }
}
