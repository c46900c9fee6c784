//! FLAC's metadata blocks (RFC 9639, section 8).

use crate::reader::{big_endian, limit_parts};
use crate::survey::Survey;
use crate::{Error, comments};

const STREAM_INFO: u8 = 0;
const COMMENTS: u8 = 4;
const LAST: u8 = 0x80;

/// Visits the blocks, and returns where the audio starts.
pub(crate) fn walk(survey: &mut Survey, start: u64) -> Result<u64, Error> {
    let reader = survey.reader;
    let mut blocks = Vec::new();
    let mut at = start + 4;
    while blocks.last().is_none_or(|(flags, _)| flags & LAST == 0) {
        let [flags, size @ ..] = reader.peek::<4>(at)?;
        let end = at + 4 + big_endian(&size);
        if end > reader.len {
            return Err(Error::CUT);
        }
        if (flags & !LAST == STREAM_INFO) != blocks.is_empty() {
            return Err(Error::Damaged("its FLAC blocks are out of order"));
        }
        blocks.push((flags, at..end));
        limit_parts(blocks.len())?;
        at = end;
    }
    if !matches!(reader.peek(at)?, [0xff, 0xf8 | 0xf9]) {
        return Err(Error::Damaged("no audio follows its FLAC blocks"));
    }

    let has_comments = blocks.iter().any(|(flags, _)| flags & !LAST == COMMENTS);
    for (flags, range) in &blocks {
        if flags & !LAST != COMMENTS {
            survey.keep(&[flags & !LAST]);
            survey.keep_range(range.start + 1..range.end)?;
        } else if let Some(new) =
            comments::rewrite(&reader.read(range.start + 4..range.end)?, survey)?
        {
            survey.replace(range.clone(), block(*flags, &new)?);
        }
        // A new block is visited where it will lie, so that the tagged copy has the same fingerprint.
        if !has_comments && flags & !LAST == STREAM_INFO {
            let new = comments::rewrite(comments::EMPTY, survey)?.unwrap_or_default();
            survey.replace(range.start..range.start + 1, [STREAM_INFO]);
            survey.replace(range.end..range.end, block(COMMENTS | flags & LAST, &new)?);
        }
    }
    Ok(at)
}

fn block(flags: u8, body: &[u8]) -> Result<Vec<u8>, Error> {
    match (body.len() as u32).to_be_bytes() {
        [0, size @ ..] => Ok([&[flags][..], &size, body].concat()),
        _ => Err(Error::NO_ROOM),
    }
}
