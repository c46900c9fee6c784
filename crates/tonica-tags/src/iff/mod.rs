//! WAV and AIFF, which are lists of chunks and keep an ID3v2 tag in one of them.

mod chunks;

use std::ops::Range;

use crate::masked::{Fallback, is_aiff_text};
use crate::reader::FileReader;
use crate::survey::Survey;
use crate::trailers::Trailers;
use crate::{Error, id3};
use chunks::{Chunk, Form};

/// Visits the chunks, and returns where they end.
pub(crate) fn walk(survey: &mut Survey, start: u64, trailers: &mut Trailers) -> Result<u64, Error> {
    let reader = survey.reader;
    let form = Form::read(reader, start)?;
    let chunks = form.chunks(trailers)?;
    survey.fallbacks = fallbacks(reader, &chunks, form.is_aiff)?;
    survey.keep_range(start..start + 4)?;
    survey.keep_range(start + 8..start + 12)?;

    let edits_before = survey.edits.len();
    let mut growth = 0;
    let mut has_tag = false;
    let mut missing_pads = Vec::new();
    for chunk in &chunks {
        if chunk.name.eq_ignore_ascii_case(b"id3 ") {
            let body = reader.read(chunk.body.clone())?;
            // Some programs make room for a tag and write none.
            let is_empty = body.iter().all(|&byte| byte == 0);
            let old = if is_empty { id3::EMPTY } else { &body };
            let is_home = !has_tag;
            has_tag = true;
            if let Some(tag) = id3::rewrite(old, is_home, survey)? {
                let range = chunk.start()..chunk.end;
                growth += survey.replace(range, form.encode(&chunk.name, &tag)?);
                continue;
            }
        } else if form.is_wide() && chunk.body.start == start + 20 {
            // The `ds64` chunk starts with the size of the file.
            survey.keep_range(chunk.body.start + 8..chunk.body.end)?;
        } else {
            survey.keep_range(chunk.start()..chunk.body.end)?;
        }
        if chunk.lacks_pad() {
            missing_pads.push(chunk.end);
        }
    }
    let end = chunks.last().map_or(start, |chunk| chunk.end);
    if has_tag && survey.edits.len() == edits_before {
        return Ok(end);
    }

    // Readers lose their way at a missing pad byte, and would not reach the tag.
    for at in missing_pads {
        growth += survey.replace(at..at, [0]);
    }
    if !has_tag && let Some(tag) = id3::rewrite(id3::EMPTY, true, survey)? {
        let name = if form.is_aiff { b"ID3 " } else { b"id3 " };
        growth += survey.replace(end..end, form.encode(name, &tag)?);
    }
    // The old outer size is often wrong, and readers look for the tag only inside it.
    let len = (end - start - 8).saturating_add_signed(growth);
    if form.is_wide() {
        survey.replace(start + 20..start + 28, len.to_le_bytes());
    } else {
        survey.replace(start + 4..start + 8, form.encode_size(len)?);
    }
    Ok(end)
}

/// The chunks whose text programs show for want of an ID3 tag.
fn fallbacks(
    reader: FileReader,
    chunks: &[Chunk],
    is_aiff: bool,
) -> Result<Vec<(Fallback, Range<u64>)>, Error> {
    let mut found = Vec::new();
    for Chunk { name, body, .. } in chunks {
        let content = body.start + 4..body.end;
        if is_aiff && is_aiff_text(*name) {
            found.push((Fallback::AiffText(*name), body.clone()));
        } else if name == b"LIST" && !content.is_empty() && reader.peek(body.start)? == *b"INFO" {
            found.push((Fallback::RiffInfo, content));
        }
    }
    if is_aiff {
        // Of two chunks with one name, ffmpeg shows the later.
        found.reverse();
    }
    Ok(found)
}
