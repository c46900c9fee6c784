//! WAV and AIFF, which are lists of chunks and keep an ID3v2 tag in one of them.

use std::ops::Range;

use crate::source::{Source, big_endian, is_printable, limit_parts, little_endian};
use crate::survey::Survey;
use crate::trailers::Trailers;
use crate::{Error, id3};

/// Some programs fill the file up to a disk block.
const MAX_ZEROS: u64 = 4096;

struct Chunk {
    name: [u8; 4],
    body: Range<u64>,
    /// The end with the pad byte of an odd size, which the last chunk may lack.
    end: u64,
}

/// Visits the chunks, and returns where they end.
pub(crate) fn walk(survey: &mut Survey, start: u64, trailers: &mut Trailers) -> Result<u64, Error> {
    let source = survey.source;
    let head = source.peek::<36>(start)?;
    let is_aiff = head.starts_with(b"FORM");
    // RF64 (EBU Tech 3306) has the sizes of the file and of the audio in its first chunk.
    let is_wide = !is_aiff && !head.starts_with(b"RIFF");
    if is_wide && (&head[12..16] != b"ds64" || little_endian(&head[16..20]) < 16) {
        return Err(Error::Damaged("it is RF64 without a ds64 chunk"));
    }
    let chunks = chunks(
        source,
        start,
        is_aiff,
        is_wide.then(|| little_endian(&head[28..])),
        trailers,
    )?;
    let size = |len: u64| {
        let len = u32::try_from(len).map_err(|_| Error::NO_ROOM)?;
        Ok::<_, Error>(if is_aiff {
            len.to_be_bytes()
        } else {
            len.to_le_bytes()
        })
    };
    let encode = |name: &[u8], body: &[u8]| {
        Ok::<_, Error>(
            [
                name,
                &size(body.len() as u64)?,
                body,
                &[0][..body.len() % 2],
            ]
            .concat(),
        )
    };

    survey.keep(&[&head[..4], &head[8..12]].concat());
    let edits_before = survey.edits.len();
    let (mut growth, mut has_tag) = (0, false);
    let (mut end, mut lacks_pad) = (start, false);
    for Chunk {
        name,
        body,
        end: chunk_end,
    } in chunks
    {
        (end, lacks_pad) = (chunk_end, (chunk_end - body.start) % 2 == 1);
        if name.eq_ignore_ascii_case(b"id3 ") {
            if let Some(tag) = id3::rewrite(&source.read(body.clone())?, !has_tag, survey)? {
                growth += survey.replace(body.start - 8..end, encode(&name, &tag)?);
            }
            has_tag = true;
        } else if is_wide && body.start == start + 20 {
            survey.keep_range(body.start + 8..body.end)?;
        } else {
            survey.keep_range(body.start - 8..body.end)?;
        }
    }
    if !has_tag {
        let chunk = encode(
            if is_aiff { b"ID3 " } else { b"id3 " },
            &id3::new_tag(&survey.fields.text),
        )?;
        growth += survey.replace(end..end, [&[0][..usize::from(lacks_pad)], &chunk].concat());
    }
    // The old outer size is often wrong, and readers look for the tag only inside it.
    if survey.edits.len() > edits_before {
        let len = (end - start - 8).saturating_add_signed(growth);
        if is_wide {
            survey.replace(start + 20..start + 28, len.to_le_bytes());
        } else {
            survey.replace(start + 4..start + 8, size(len)?);
        }
    }
    Ok(end)
}

/// Lists the chunks, which must account for the whole file: a tag put among stray bytes could split audio.
fn chunks(
    source: Source,
    start: u64,
    is_aiff: bool,
    wide_audio_len: Option<u64>,
    trailers: &mut Trailers,
) -> Result<Vec<Chunk>, Error> {
    let audio = if is_aiff { b"SSND" } else { b"data" };
    let mut chunks = Vec::new();
    let mut at = start + 12;
    while at + 8 <= trailers.start() {
        let (name, size) = (source.peek::<4>(at)?, source.peek::<4>(at + 4)?);
        if !is_printable(&name) {
            break;
        }
        let len = if is_aiff {
            big_endian(&size)
        } else {
            little_endian(&size)
        };
        let len = wide_audio_len
            .filter(|_| &name == audio && size == [0xff; 4])
            .unwrap_or(len);
        let body = at + 8..(at + 8).saturating_add(len);
        if body.end > source.len {
            return Err(if &name == audio {
                WRONG_AUDIO_LEN
            } else {
                Error::CUT
            });
        }
        trailers.drop_before(body.end);
        at = trailers.start().min(body.end + len % 2);
        chunks.push(Chunk {
            name,
            body,
            end: at,
        });
        limit_parts(chunks.len())?;
    }
    let rest = at..trailers.start();
    if chunks.iter().all(|chunk| &chunk.name != audio) {
        Err(Error::Damaged("it has no audio chunk"))
    } else if rest.end - rest.start <= MAX_ZEROS && source.read(rest)?.iter().all(|&byte| byte == 0)
    {
        Ok(chunks)
    } else {
        Err(Error::Damaged(
            "it has bytes outside its chunks, as after an unfinished recording",
        ))
    }
}

const WRONG_AUDIO_LEN: Error = Error::Damaged(
    "the length of its audio is wrong, as when a file is cut off or was written to a pipe",
);
