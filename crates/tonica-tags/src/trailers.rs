//! The tags that follow the audio: APE, ID3v1, Lyrics3 and an appended ID3v2.

use std::ops::Range;

use tonica_format::id3v2_len;

use crate::masked::Fallback;
use crate::reader::{FileReader, limit_parts};
use crate::survey::Survey;
use crate::{Error, ape, id3};

enum Kind {
    Ape,
    Id3v2,
    Id3v1,
    Lyrics3,
}

pub(crate) struct Trailers {
    /// From the last in the file to the first.
    tags: Vec<(Kind, Range<u64>)>,
    file_len: u64,
}

impl Trailers {
    pub fn find(reader: FileReader, floor: u64) -> Result<Self, Error> {
        let mut found = Self {
            tags: Vec::new(),
            file_len: reader.len,
        };
        loop {
            let end = found.start();
            let last = reader.read(end.saturating_sub(128).max(floor)..end)?;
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

    /// The last tag of this kind.
    pub fn fallback(&self, wanted: Fallback) -> Option<(Fallback, Range<u64>)> {
        let (_, range) = self.tags.iter().find(|(kind, _)| {
            matches!(
                (kind, wanted),
                (Kind::Ape, Fallback::Ape) | (Kind::Id3v1, Fallback::Id3v1)
            )
        })?;
        Some((wanted, range.clone()))
    }

    pub fn walk(self, survey: &mut Survey) -> Result<(), Error> {
        for (kind, range) in self.tags.into_iter().rev() {
            match kind {
                Kind::Ape => ape::walk(survey, range)?,
                Kind::Id3v2 => {
                    let header = survey.reader.peek::<10>(range.start)?;
                    if id3v2_len(&header) != Some(range.end - range.start) {
                        return Err(Error::Damaged(
                            "the header and footer of its last ID3 tag disagree",
                        ));
                    }
                    survey.loose_id3(range, false)?;
                }
                Kind::Id3v1 | Kind::Lyrics3 => survey.keep_range(range)?,
            }
        }
        Ok(())
    }
}

/// The kind and length of the tag whose last bytes, up to 128, are `last`.
fn identify(last: &[u8]) -> Option<(Kind, u64)> {
    // APE comes first, as the "TAG" in its signature can fall where ID3v1's would.
    if let Some(len) = last.last_chunk().and_then(ape::tag_len) {
        Some((Kind::Ape, len))
    } else if let Some(len) = last.last_chunk().and_then(id3::len_from_footer) {
        Some((Kind::Id3v2, len))
    } else if let Some(rest) = last.strip_suffix(b"LYRICS200") {
        let len: u64 = str::from_utf8(rest.last_chunk::<6>()?).ok()?.parse().ok()?;
        Some((Kind::Lyrics3, len + 15))
    } else {
        (last.len() == 128 && last.starts_with(b"TAG")).then_some((Kind::Id3v1, 128))
    }
}
