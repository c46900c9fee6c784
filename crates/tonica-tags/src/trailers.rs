//! The tags that follow the audio: APE, ID3v1, Lyrics3 and an appended ID3v2.

use std::ops::Range;

use crate::source::{Source, limit_parts};
use crate::survey::Survey;
use crate::{Error, ape, id3};

enum Kind {
    Ape,
    Id3,
    Keyless,
}

pub(crate) struct Trailers {
    /// From the last in the file to the first.
    tags: Vec<(Kind, Range<u64>)>,
    file_len: u64,
}

impl Trailers {
    pub fn find(source: Source, floor: u64) -> Result<Self, Error> {
        let mut found = Self {
            tags: Vec::new(),
            file_len: source.len,
        };
        loop {
            let end = found.start();
            let last = source.read(end.saturating_sub(128).max(floor)..end)?;
            match identify(&last).filter(|(_, len)| *len <= end - floor) {
                Some((kind, len)) => found.tags.push((kind, end - len..end)),
                None => return Ok(found),
            }
            limit_parts(found.tags.len())?;
        }
    }

    pub fn start(&self) -> u64 {
        self.tags
            .last()
            .map_or(self.file_len, |(_, range)| range.start)
    }

    /// Forgets what looked like trailers but lies inside the container, which reaches at least to `end`.
    pub fn drop_before(&mut self, end: u64) {
        while self.tags.pop_if(|(_, range)| range.start < end).is_some() {}
    }

    pub fn walk(self, survey: &mut Survey) -> Result<(), Error> {
        self.tags
            .into_iter()
            .rev()
            .try_for_each(|(kind, range)| match kind {
                Kind::Ape => ape::walk(survey, range),
                Kind::Id3
                    if id3::tag_len(&survey.source.peek::<10>(range.start)?)?
                        != range.end - range.start =>
                {
                    Err(Error::Damaged(
                        "the header and footer of its last ID3 tag disagree",
                    ))
                }
                Kind::Id3 => survey.loose_id3(range, false),
                Kind::Keyless => survey.keep_range(range),
            })
    }
}

/// The kind and length of the tag whose last bytes, up to 128, are `last`.
fn identify(last: &[u8]) -> Option<(Kind, u64)> {
    // APE comes first, as the "TAG" in its signature can fall where ID3v1's would.
    if let Some(len) = last.last_chunk().and_then(ape::tag_len) {
        Some((Kind::Ape, len))
    } else if let Some(footer) = last
        .last_chunk::<10>()
        .filter(|it| it.starts_with(b"3DI\x04"))
    {
        Some((Kind::Id3, id3::tag_len(footer).ok()?))
    } else if let Some(rest) = last.strip_suffix(b"LYRICS200") {
        let len: u64 = str::from_utf8(rest.last_chunk::<6>()?).ok()?.parse().ok()?;
        Some((Kind::Keyless, len + 15))
    } else {
        (last.len() == 128 && last.starts_with(b"TAG")).then_some((Kind::Keyless, 128))
    }
}
