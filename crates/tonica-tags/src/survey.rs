//! One walk through a file serves reading, writing and checking, so the three cannot disagree.

use std::ops::Range;

use xxhash_rust::xxh3::Xxh3Default;

use crate::edit::{Change, Edit};
use crate::fields::{Fields, Role, Verdict};
use crate::sniff::{Format, sniff};
use crate::source::Source;
use crate::trailers::Trailers;
use crate::{Error, flac, id3, iff, mp4, ogg};

pub(crate) struct Survey<'a> {
    pub source: Source<'a>,
    pub fields: Fields,
    /// What a write must change, in file order.
    pub edits: Vec<Edit>,
    /// A hash of all that a write must keep: everything but key fields, sizes and checksums.
    kept: Option<Xxh3Default>,
}

impl<'a> Survey<'a> {
    /// Reads the tags and the structure around them.
    pub fn of(source: Source<'a>, fields: Fields) -> Result<Self, Error> {
        Self {
            source,
            fields,
            edits: Vec::new(),
            kept: None,
        }
        .walk()
    }

    /// Reads the audio too, for a [`fingerprint`](Self::fingerprint).
    pub fn thorough(source: Source<'a>, fields: Fields) -> Result<Self, Error> {
        Self {
            source,
            fields,
            edits: Vec::new(),
            kept: Some(Xxh3Default::new()),
        }
        .walk()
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
        self.source.stream(range, |block| {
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
        if let Some(tag) = id3::rewrite(&self.source.read(range.clone())?, is_home, self)? {
            self.replace(range, tag);
        }
        Ok(())
    }

    fn walk(mut self) -> Result<Self, Error> {
        let (tags, format, start) = sniff(self.source)?;
        if format == Format::Mpeg && tags.is_empty() {
            self.replace(0..0, id3::new_tag(&self.fields.text));
        }
        let mut at = 0;
        for (index, tag) in tags.into_iter().enumerate() {
            self.keep_range(at..tag.start)?;
            at = tag.end;
            self.loose_id3(tag, format == Format::Mpeg && index == 0)?;
        }
        self.keep_range(at..start)?;

        let mut trailers = Trailers::find(self.source, start)?;
        let end = match format {
            Format::Mpeg => start,
            Format::Flac => flac::walk(&mut self, start)?,
            Format::Ogg => ogg::walk(&mut self, start, &trailers)?,
            Format::Iff => iff::walk(&mut self, start, &mut trailers)?,
            Format::Mp4 => mp4::walk(&mut self, &mut trailers)?,
        };
        trailers.drop_before(end);
        self.keep_range(end..trailers.start())?;
        trailers.walk(&mut self)?;
        self.edits
            .sort_by_key(|edit| (edit.range.start, edit.range.end));
        Ok(self)
    }
}
