//! Fragmented MP4, in which three kinds of atom outside the index can hold offsets that cross it
//! (ISO/IEC 14496-12, 8.8 and 8.16.3).

use std::ops::Range;

use super::atom::{self, Atom, limit_fragments};
use super::offsets::Layout;
use crate::Error;
use crate::reader::{FileReader, big_endian};
use crate::survey::Survey;

/// Visits a `moof`, `mfra` or `sidx` atom.
pub(super) fn walk(survey: &mut Survey, atom: &Atom, layout: &Layout) -> Result<(), Error> {
    let reader = survey.reader;
    let mut origin = 0;
    let places = match &atom.name {
        b"moof" => base_offsets(reader, atom)?,
        b"mfra" => random_access_offsets(reader, atom)?,
        // A segment index counts from its own end, so it changes only if it comes before `moov`.
        _ if atom.range.end < layout.moov_end => {
            origin = atom.range.end;
            vec![first_segment_offset(reader, atom)?]
        }
        _ => Vec::new(),
    };
    let mut at = atom.range.start;
    for place in places {
        survey.keep_range(at..place.start)?;
        at = place.end;
        layout.offset(survey, place, origin)?;
    }
    limit_fragments(survey.edits.len())?;
    survey.keep_range(at..atom.range.end)
}

/// Where the tracks of a fragment say that their audio lies. Most count from the fragment, and say nothing.
fn base_offsets(reader: FileReader, moof: &Atom) -> Result<Vec<Range<u64>>, Error> {
    const HAS_BASE_OFFSET: u8 = 1;
    let mut places = Vec::new();
    for track in atom::children(reader, moof)? {
        if let Some(header) = track.child(b"tfhd") {
            let [_version, _, _, flags] = reader.peek(header.body)?;
            if flags & HAS_BASE_OFFSET != 0 {
                // It follows the flags and the track's number.
                places.push(within(header, 8, 8)?);
            }
        }
    }
    Ok(places)
}

/// Where the tables for seeking say that each fragment lies.
fn random_access_offsets(reader: FileReader, mfra: &Atom) -> Result<Vec<Range<u64>>, Error> {
    const HEAD: usize = 16;
    let mut places = Vec::new();
    for table in atom::children(reader, mfra)? {
        if &table.name != b"tfra" {
            continue;
        }
        let head = reader.peek::<HEAD>(table.body)?;
        let width = number_width(head[0]);
        // An entry is a time, an offset, and three numbers whose lengths less one are two bits each.
        let numbers_len: u8 = [0, 2, 4].map(|bit| (head[11] >> bit & 3) + 1).iter().sum();
        let entry_len = 2 * width + u64::from(numbers_len);
        for entry in 0..big_endian(&head[12..]) {
            let start = HEAD as u64 + entry * entry_len;
            places.push(within(&table, start + width, width)?);
            limit_fragments(places.len())?;
        }
    }
    Ok(places)
}

fn first_segment_offset(reader: FileReader, sidx: &Atom) -> Result<Range<u64>, Error> {
    let [version] = reader.peek(sidx.body)?;
    let width = number_width(version);
    // It follows the flags, the stream's number, the time scale and a time.
    within(sidx, 12 + width, width)
}

/// The bytes of a time or an offset in an atom of this version.
fn number_width(version: u8) -> u64 {
    if version == 0 { 4 } else { 8 }
}

/// The `len` bytes that start `skip` bytes into the content of `atom`.
fn within(atom: &Atom, skip: u64, len: u64) -> Result<Range<u64>, Error> {
    let place = atom.body + skip..atom.body + skip + len;
    if place.end <= atom.range.end {
        Ok(place)
    } else {
        Err(Error::CUT)
    }
}
