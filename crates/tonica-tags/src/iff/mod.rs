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

    let end = chunks.last().map_or(start, |chunk| chunk.end);
    let home = chunks.iter().find(|chunk| chunk.is_id3());
    // TagLib does not look past the audio of RF64, whose size it cannot read.
    let new_tag_at = match chunks.iter().find(|chunk| &chunk.name == b"data") {
        Some(audio) if form.is_wide() => audio.start(),
        _ => end,
    };
    let mut tags = Vec::new();
    let mut missing_pads = Vec::new();
    for chunk in &chunks {
        let mut new_tag = None;
        if chunk.is_id3() {
            let body = reader.read(chunk.body.clone())?;
            // Some programs make room for a tag and write none.
            let is_empty = body.iter().all(|&byte| byte == 0);
            let old = if is_empty { id3::EMPTY } else { &body };
            let is_home = home.is_some_and(|home| home.body == chunk.body);
            new_tag = id3::rewrite(old, is_home, survey)?;
        } else if form.is_wide() && chunk.body.start == start + 20 {
            // The `ds64` chunk starts with the size of the file.
            survey.keep_range(chunk.body.start + 8..chunk.body.end)?;
        } else {
            survey.keep_range(chunk.start()..chunk.body.end)?;
        }
        if let Some(tag) = new_tag {
            tags.push((chunk.start()..chunk.end, form.encode(&chunk.name, &tag)?));
        } else if chunk.lacks_pad() {
            missing_pads.push(chunk.end);
        }
        if home.is_none()
            && chunk.end == new_tag_at
            && let Some(tag) = id3::rewrite(id3::EMPTY, true, survey)?
        {
            let name = if form.is_aiff { b"ID3 " } else { b"id3 " };
            tags.push((new_tag_at..new_tag_at, form.encode(name, &tag)?));
        }
    }
    if tags.is_empty() {
        return Ok(end);
    }

    let mut growth = 0;
    // Readers lose their way at a missing pad byte, and would not reach the tag.
    for at in missing_pads {
        growth += survey.replace(at..at, [0]);
    }
    for (range, chunk) in tags {
        growth += survey.replace(range, chunk);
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
