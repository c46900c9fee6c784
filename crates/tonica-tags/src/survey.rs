//! One walk through a file serves reading, writing and checking, so the three cannot disagree.

use std::mem;
use std::ops::Range;

use xxhash_rust::xxh3::Xxh3Default;

use crate::edit::{Change, Edit};
use crate::fields::{Fields, Role, Verdict};
use crate::front::{Container, Front};
use crate::masked::{Fallback, Masked};
use crate::reader::FileReader;
use crate::trailers::Trailers;
use crate::{Error, flac, id3, iff, mp4, ogg};

pub(crate) struct Survey<'a> {
    pub reader: FileReader<'a>,
    pub fields: Fields,
    /// What a write must change, in file order.
    pub edits: Vec<Edit>,
    /// The tags that programs show while the key's own tag holds no text, the preferred one first.
    pub fallbacks: Vec<(Fallback, Range<u64>)>,
    /// A hash of all that a write must keep: everything but key fields, sizes and checksums.
    kept: Option<Xxh3Default>,
}

impl<'a> Survey<'a> {
    /// Reads the tags and the structure around them.
    pub fn of(reader: FileReader<'a>, fields: Fields) -> Result<Self, Error> {
        Self::new(reader, fields, None).walk()
    }

    /// Reads the audio too, for a [`fingerprint`](Self::fingerprint).
    pub fn thorough(reader: FileReader<'a>, fields: Fields) -> Result<Self, Error> {
        Self::new(reader, fields, Some(Xxh3Default::new())).walk()
    }

    fn new(reader: FileReader<'a>, fields: Fields, kept: Option<Xxh3Default>) -> Self {
        Self {
            reader,
            fields,
            edits: Vec::new(),
            fallbacks: Vec::new(),
            kept,
        }
    }

    pub fn fingerprint(&self) -> Option<u128> {
        self.kept.as_ref().map(Xxh3Default::digest128)
    }

    pub fn is_thorough(&self) -> bool {
        self.kept.is_some()
    }

    pub fn keep(&mut self, bytes: &[u8]) {
        if let Some(kept) = &mut self.kept {
            kept.update(bytes);
        }
    }

    pub fn keep_range(&mut self, range: Range<u64>) -> Result<(), Error> {
        if !self.is_thorough() {
            return Ok(());
        }
        self.reader.stream(range, |block| {
            self.keep(block);
            Ok(())
        })
    }

    /// Notes a field with a key's name, stored as `raw`, and tells whether to overwrite its `text`.
    pub fn is_stale(&mut self, role: Role, text: &str, raw: &[u8]) -> bool {
        let verdict = self.fields.judge(role, text);
        if matches!(verdict, Verdict::NotAKey) {
            self.keep(raw);
        }
        matches!(verdict, Verdict::Overwrite)
    }

    /// The fields that the key's tag would hide. They are given out once.
    pub fn take_masked(&mut self) -> Result<Masked, Error> {
        Masked::read(self.reader, &mem::take(&mut self.fallbacks))
    }

    /// Plans to put `bytes` in place of `range`, and returns how much longer that makes the file.
    pub fn replace(&mut self, range: Range<u64>, bytes: impl Into<Vec<u8>>) -> i64 {
        let bytes = bytes.into();
        let growth = bytes.len() as i64 - (range.end - range.start) as i64;
        self.edits.push(Edit {
            range,
            change: Change::Bytes(bytes),
        });
        growth
    }

    /// Visits an ID3v2 tag outside any container. The key belongs in it if it `is_home`.
    pub fn loose_id3(&mut self, range: Range<u64>, is_home: bool) -> Result<(), Error> {
        if let Some(tag) = id3::rewrite(&self.reader.read(range.clone())?, is_home, self)? {
            self.replace(range, tag);
        }
        Ok(())
    }

    fn walk(mut self) -> Result<Self, Error> {
        let Front {
            id3_tags: tags,
            container,
            start,
        } = Front::read(self.reader)?;
        let mut trailers = Trailers::find(self.reader, start)?;
        self.fallbacks = match container {
            Container::Mpeg => [Fallback::Ape, Fallback::Id3v1]
                .into_iter()
                .filter_map(|kind| trailers.fallback(kind))
                .collect(),
            Container::Flac => {
                let in_front = tags.iter().map(|tag| (Fallback::Id3v2, tag.clone()));
                in_front.chain(trailers.fallback(Fallback::Id3v1)).collect()
            }
            // WAV and AIFF have theirs among their chunks.
            Container::Iff | Container::Ogg | Container::Mp4 => Vec::new(),
        };

        if container == Container::Mpeg
            && tags.is_empty()
            && let Some(tag) = id3::rewrite(id3::EMPTY, true, &mut self)?
        {
            self.replace(0..0, tag);
        }
        let mut at = 0;
        for (index, tag) in tags.into_iter().enumerate() {
            self.keep_range(at..tag.start)?;
            at = tag.end;
            self.loose_id3(tag, container == Container::Mpeg && index == 0)?;
        }
        self.keep_range(at..start)?;

        let end = match container {
            Container::Mpeg => start,
            Container::Flac => flac::walk(&mut self, start)?,
            Container::Ogg => ogg::walk(&mut self, start, &trailers)?,
            Container::Iff => iff::walk(&mut self, start, &mut trailers)?,
            Container::Mp4 => mp4::walk(&mut self, &mut trailers)?,
        };
        trailers.drop_before(end);
        self.keep_range(end..trailers.start())?;
        trailers.walk(&mut self)?;
        self.edits
            .sort_by_key(|edit| (edit.range.start, edit.range.end));
        Ok(self)
    }
}
