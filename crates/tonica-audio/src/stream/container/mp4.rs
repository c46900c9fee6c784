//! What symphonia does not tell of an MP4 file (ISO 14496-12): where it ends, which tracks are the
//! default ones, and where its fragments go on after damage.

use std::collections::HashMap;
use std::io;
use std::ops::Range;

use memchr::memmem;
use tonica_format::find_signature;

use super::mp4_box::Mp4Box;
use crate::input::Input;

/// Fewer stray bytes than this after the last fragment are a tag rather than lost fragments.
const MIN_LOST_BYTES: u64 = 1024;
/// How a fragment goes on after its size.
const FRAGMENT_MARK: &[u8] = b"moof\0\0\0\x10mfhd";
/// The header of a box with a 64-bit size.
const LONG_HEADER_BYTES: u64 = 16;
const WINDOW_BYTES: usize = 32 * 1024;
/// The version and flags that start the body of most boxes.
const VERSION_BYTES: u64 = 4;

#[derive(Default)]
pub(super) struct Mp4Outline {
    /// Where the file ends. It is before the end of the input if another file was joined on, and
    /// after it if the file was cut off.
    pub end: u64,
    /// Where something that is not part of this file starts.
    pub rest: Option<u64>,
    /// Whether damage hides the last fragments.
    pub has_lost_end: bool,
    /// The IDs of the tracks that are not played by default.
    pub secondary_tracks: Vec<u32>,
    /// Damage between fragments, in order.
    pub holes: Vec<Range<u64>>,
    /// By track ID and the index of the packet, the true timestamp of each first packet after a hole.
    pub resumed_timestamps: HashMap<(u32, u64), u64>,
    fragmented_tracks: HashMap<u32, FragmentedTrack>,
}

struct FragmentedTrack {
    first_timestamp: u64,
    packets: u64,
    holes_passed: usize,
}

impl Mp4Outline {
    /// Walks the top-level boxes from where `input` stands, and returns there.
    pub fn read(input: &mut Input, input_len: u64) -> io::Result<Self> {
        let start = input.position();
        let mut outline = Self {
            end: input_len,
            ..Self::default()
        };
        let mut has_index = false;
        let mut is_fragmented = false;
        let mut offset = start;
        loop {
            let found = Mp4Box::read(input, offset, input_len)?;
            let Some(found) =
                found.filter(|found| found.end <= input_len || &found.kind == b"mdat")
            else {
                if is_fragmented && let Some(fragment) = next_fragment(input, offset)? {
                    outline.holes.push(offset..fragment);
                    offset = fragment;
                    continue;
                }
                break;
            };
            match &found.kind {
                b"ftyp" if has_index => {
                    outline.end = offset;
                    break;
                }
                // Symphonia passes over a box that runs past the end, and all the audio in it.
                b"mdat" => outline.end = input_len.max(found.end),
                b"moov" => {
                    has_index = true;
                    is_fragmented = !found.children(input, b"mvex")?.is_empty();
                    outline.note_secondary_tracks(input, &found)?;
                }
                b"moof" => {
                    for part in found.children(input, b"traf")? {
                        outline.note_track_fragment(input, &part)?;
                    }
                }
                _ => {}
            }
            offset = found.end;
        }
        outline.rest = (offset < input_len).then_some(offset);
        outline.has_lost_end =
            is_fragmented && outline.end.saturating_sub(offset) >= MIN_LOST_BYTES;
        input.seek_to(start)?;
        Ok(outline)
    }

    /// Makes each hole look like a box of free space, in `bytes` that were read from `offset`.
    pub fn cover_holes(&self, offset: u64, bytes: &mut [u8]) {
        let end = offset + bytes.len() as u64;
        let first = self.holes.partition_point(|hole| hole.end <= offset);
        for hole in self.holes[first..]
            .iter()
            .take_while(|hole| hole.start < end)
        {
            let size = (hole.end - hole.start).to_be_bytes();
            let header = b"\0\0\0\x01free".iter().chain(&size);
            for (position, &byte) in (hole.start..end).zip(header) {
                if position >= offset {
                    bytes[(position - offset) as usize] = byte;
                }
            }
        }
    }

    fn note_secondary_tracks(&mut self, input: &mut Input, movie: &Mp4Box) -> io::Result<()> {
        for track in movie.children(input, b"trak")? {
            for header in track.children(input, b"tkhd")? {
                let is_enabled = header.number(input, 1, 3)? & 1 == 1;
                if !is_enabled {
                    // The ID follows two dates.
                    let id_offset = VERSION_BYTES + 2 * header.time_bytes(input)? as u64;
                    let id = header.number(input, id_offset, 4)?;
                    self.secondary_tracks.push(id as u32);
                }
            }
        }
        Ok(())
    }

    /// Symphonia adds up the lengths of packets, and so misses the time that a lost fragment took.
    fn note_track_fragment(&mut self, input: &mut Input, part: &Mp4Box) -> io::Result<()> {
        let header = part.children(input, b"tfhd")?.pop();
        let Some((header, time)) = header.zip(part.children(input, b"tfdt")?.pop()) else {
            return Ok(());
        };
        let id = header.number(input, VERSION_BYTES, 4)? as u32;
        let time_bytes = time.time_bytes(input)?;
        let timestamp = time.number(input, VERSION_BYTES, time_bytes)?;

        let holes = self.holes.len();
        let track = self.fragmented_tracks.entry(id).or_insert(FragmentedTrack {
            first_timestamp: if holes == 0 { timestamp } else { 0 },
            packets: 0,
            holes_passed: 0,
        });
        if track.holes_passed < holes {
            track.holes_passed = holes;
            let elapsed = timestamp.saturating_sub(track.first_timestamp);
            self.resumed_timestamps.insert((id, track.packets), elapsed);
        }
        for run in part.children(input, b"trun")? {
            track.packets += run.number(input, VERSION_BYTES, 4)?;
        }
        Ok(())
    }
}

/// Where the first fragment after damage at `offset` starts, unless another file starts first.
fn next_fragment(input: &mut Input, offset: u64) -> io::Result<Option<u64>> {
    const SIZE_BYTES: u64 = 4;
    input.seek_to(offset)?;
    let earliest = offset + LONG_HEADER_BYTES + SIZE_BYTES;
    loop {
        let position = input.position();
        // Windows overlap, so that nothing is missed at an edge.
        let window = input.peek(WINDOW_BYTES + LONG_HEADER_BYTES as usize)?;
        let mark =
            memmem::find_iter(window, FRAGMENT_MARK).find(|&at| position + at as u64 >= earliest);
        if find_signature(&window[..mark.unwrap_or(window.len())]).is_some() {
            return Ok(None);
        }
        if mark.is_some() || window.len() <= WINDOW_BYTES {
            return Ok(mark.map(|at| position + at as u64 - SIZE_BYTES));
        }
        input.consume(WINDOW_BYTES);
    }
}
