//! The tree of atoms (boxes) in an MP4 file (ISO/IEC 14496-12, 4.2).

use std::ops::Range;

use crate::Error;
use crate::source::{Source, big_endian, limit_parts};
use crate::trailers::Trailers;

pub(super) struct Atom {
    pub name: [u8; 4],
    pub range: Range<u64>,
    /// Where the content starts.
    pub body: u64,
    pub has_wide_size: bool,
    /// Filled only on the way to tags and to chunk offsets.
    pub children: Vec<Atom>,
}

impl Atom {
    /// The end of the last child. QuickTime puts a terminator after it.
    pub fn children_end(&self) -> u64 {
        self.children
            .last()
            .map_or(self.body, |child| child.range.end)
    }

    pub fn child(&self, name: &[u8; 4]) -> Option<&Atom> {
        self.children.iter().find(|child| &child.name == name)
    }
}

pub(super) fn encode(name: &[u8; 4], parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&(8 + body.len() as u32).to_be_bytes(), &name[..], &body].concat()
}

pub(super) fn top_level(source: Source, trailers: &mut Trailers) -> Result<Vec<Atom>, Error> {
    let (mut atoms, mut at, mut count) = (Vec::new(), 0, 0);
    while at + 8 <= trailers.start() {
        let atom = read(source, at..source.len, b"file", &mut count)?;
        at = atom.range.end;
        trailers.drop_before(at);
        atoms.push(atom);
    }
    Ok(atoms)
}

/// Reads the atom at the start of `room`.
fn read(
    source: Source,
    room: Range<u64>,
    parent: &[u8; 4],
    count: &mut usize,
) -> Result<Atom, Error> {
    *count += 1;
    limit_parts(*count)?;
    let head = source.peek::<16>(room.start)?;
    let name = [head[4], head[5], head[6], head[7]];
    match &name {
        // These hold more offsets into the file.
        b"moof" | b"mvex" => return Err(Error::Unsupported("fragmented MP4")),
        b"saio" => return Err(Error::Unsupported("encrypted MP4")),
        b"iloc" => return Err(Error::Unsupported("MP4 with image items")),
        b"cmov" => return Err(Error::Unsupported("MP4 with a compressed index")),
        _ => {}
    }
    let (len, header) = match big_endian(&head[..4]) {
        0 if parent == b"file" => (room.end - room.start, 8),
        1 => (big_endian(&head[8..]), 16),
        len => (len, 8),
    };
    let mut body = room.start + header;
    // ISO gives `meta` a version and flags; QuickTime does not.
    if &name == b"meta" && source.peek(body)? == [0; 4] {
        body += 4;
    }
    let range = room.start..room.start.saturating_add(len);
    if range.end < body || range.end > room.end {
        return Err(Error::CUT);
    }
    let mut atom = Atom {
        name,
        range,
        body,
        has_wide_size: header == 16,
        children: Vec::new(),
    };
    while is_container(parent, &name) && atom.children_end() + 8 <= atom.range.end {
        atom.children.push(read(
            source,
            atom.children_end()..atom.range.end,
            &name,
            count,
        )?);
    }
    Ok(atom)
}

/// No atom can lead back to itself here, which bounds the recursion.
fn is_container(parent: &[u8; 4], name: &[u8; 4]) -> bool {
    matches!(
        (parent, name),
        (b"file", b"moov" | b"meta")
            | (b"moov", b"trak" | b"udta" | b"meta")
            | (b"trak", b"mdia")
            | (b"mdia", b"minf")
            | (b"minf", b"stbl")
            | (b"udta", b"meta")
            | (b"meta", b"ilst")
            | (b"ilst", b"----")
    )
}
