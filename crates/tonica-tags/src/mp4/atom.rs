//! The tree of atoms (boxes) in an MP4 file (ISO/IEC 14496-12, 4.2).

use std::ops::Range;

use crate::Error;
use crate::reader::{FileReader, big_endian, limit_parts};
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

/// Refuses too many atoms or offsets outside the index. A fragment has about two of each, so there is room for
/// five days in fragments of a second.
pub(super) fn limit_fragments(parts: usize) -> Result<(), Error> {
    if parts > 1_000_000 {
        Err(Error::TooLarge("its fragments have over a million parts"))
    } else {
        Ok(())
    }
}

pub(super) fn top_level(reader: FileReader, trailers: &mut Trailers) -> Result<Vec<Atom>, Error> {
    let mut atoms = Vec::new();
    let mut inner_count = 0;
    let mut at = 0;
    while at + 8 <= trailers.start() {
        let atom = read(reader, at..reader.len, b"file", &mut inner_count)?;
        at = atom.range.end;
        trailers.drop_before(at);
        atoms.push(atom);
        limit_fragments(atoms.len())?;
    }
    Ok(atoms)
}

/// The atoms in `parent`. Those of fragments are read only when needed, as there are so many.
pub(super) fn children(reader: FileReader, parent: &Atom) -> Result<Vec<Atom>, Error> {
    read_children(reader, parent, &mut 0)
}

fn read_children(reader: FileReader, parent: &Atom, count: &mut usize) -> Result<Vec<Atom>, Error> {
    let mut children = Vec::new();
    let mut at = parent.body;
    while at + 8 <= parent.range.end {
        *count += 1;
        limit_parts(*count)?;
        let child = read(reader, at..parent.range.end, &parent.name, count)?;
        at = child.range.end;
        children.push(child);
    }
    Ok(children)
}

/// Reads the atom at the start of `room`.
fn read(
    reader: FileReader,
    room: Range<u64>,
    parent: &[u8; 4],
    count: &mut usize,
) -> Result<Atom, Error> {
    let head = reader.peek::<16>(room.start)?;
    let name = [head[4], head[5], head[6], head[7]];
    match &name {
        // These hold more offsets into the file.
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
    if &name == b"meta" && reader.peek(body)? == [0; 4] {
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
    if is_container(parent, &name) {
        atom.children = read_children(reader, &atom, count)?;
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
            | (b"moof", b"traf")
    )
}
