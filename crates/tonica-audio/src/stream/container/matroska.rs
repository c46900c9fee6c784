//! Passes on only the parts of a Matroska file that hold its tracks (RFC 9559).
//!
//! Symphonia cannot find its way past damage, and overlooks that a track is a default one unless
//! its entry says otherwise.

use std::io::{self, Read};

use memchr::memmem;
use tonica_format::find_signature;

use crate::codec::Endian::Big;
use crate::input::Input;

const EBML: u32 = 0x1a45_dfa3;
const SEGMENT: u32 = 0x1853_8067;
const INFO: u32 = 0x1549_a966;
const TRACKS: u32 = 0x1654_ae6b;
const TRACK_ENTRY: u32 = 0xae;
const TRACK_NUMBER: u32 = 0xd7;
const FLAG_DEFAULT: u32 = 0x88;
const CLUSTER: u32 = 0x1f43_b675;
const TIMESTAMP: u32 = 0xe7;
const SIMPLE_BLOCK: u32 = 0xa3;
const BLOCK_GROUP: u32 = 0xa0;
/// SeekHead, Cues, Tags, Chapters and Attachments.
const UNUSED_SECTIONS: [u32; 5] = [
    0x114d_9b74,
    0x1c53_bb6b,
    0x1254_c367,
    0x1043_a770,
    0x1941_a469,
];
/// Void, CRC-32, Position, PrevSize and SilentTracks.
const UNUSED_FIELDS: [u32; 5] = [0xec, 0xbf, 0xa7, 0xab, 0x5854];

const UNKNOWN_SIZE: u8 = 0xff;
const MAX_HEADER_BYTES: usize = 12;
const MAX_TRACKS_BYTES: u64 = 16 << 20;
const WINDOW_BYTES: usize = 32 * 1024;
/// Enough for any signature that lies across the end of a window.
const OVERLAP_BYTES: usize = 16;

struct Element {
    id: u32,
    header_bytes: usize,
    /// `None` if it is not stated, as in a live recording.
    body_bytes: Option<u64>,
}

impl Element {
    fn parse(bytes: &[u8]) -> Option<Self> {
        // The leading zeros of a number tell how many more bytes it has.
        let id_len = bytes.first()?.leading_zeros() as usize + 1;
        let size_len = bytes.get(id_len)?.leading_zeros() as usize + 1;
        if id_len > 4 || size_len > 8 {
            return None;
        }
        let header_bytes = id_len + size_len;
        let all_ones = (1 << (7 * size_len)) - 1;
        let size = Big.read(bytes.get(id_len..header_bytes)?) & all_ones;
        Some(Self {
            id: Big.read(&bytes[..id_len]) as u32,
            header_bytes,
            body_bytes: (size != all_ones).then_some(size),
        })
    }
}

/// The ID and body of each element in `bytes`.
fn children(mut bytes: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    std::iter::from_fn(move || {
        let element = Element::parse(bytes)?;
        bytes.split_off(..element.header_bytes)?;
        let body = bytes.split_off(..usize::try_from(element.body_bytes?).ok()?)?;
        Some((element.id, body))
    })
}

#[derive(Default)]
pub(super) struct MatroskaFilter {
    /// The numbers of the tracks that are not played by default.
    pub secondary_tracks: Vec<u32>,
    /// Whether damage has been skipped so far.
    pub has_skipped_damage: bool,
    /// A header to give out in place of the one in the file.
    rewritten_header: io::Cursor<Vec<u8>>,
    /// Bytes of the present element that are still to be passed on.
    passing: u64,
    has_segment: bool,
    /// The offset at which the present cluster ends. `None` before the first.
    cluster_end: Option<u64>,
    has_ended: bool,
}

impl MatroskaFilter {
    pub fn read(&mut self, input: &mut Input, out: &mut [u8]) -> io::Result<usize> {
        while !self.has_ended && !out.is_empty() {
            if let len @ 1.. = self.rewritten_header.read(out)? {
                return Ok(len);
            }
            if self.passing > 0 {
                let len = input.take(self.passing).read(out)?;
                self.passing -= len as u64;
                return Ok(len);
            }
            if !self.start_element(input)? {
                self.find_next_cluster(input)?;
            }
        }
        Ok(0)
    }

    /// Decides what becomes of the element that `input` is at. Returns `false` if none belongs there.
    fn start_element(&mut self, input: &mut Input) -> io::Result<bool> {
        let Some(element) = Element::parse(input.peek(MAX_HEADER_BYTES)?) else {
            return Ok(false);
        };
        let size = element
            .body_bytes
            .map(|body| body + element.header_bytes as u64);
        let end = size.map_or(u64::MAX, |size| input.position() + size);
        let is_before_clusters = self.cluster_end.is_none();
        let is_in_cluster = self.cluster_end.is_some_and(|limit| end <= limit);
        let is_between_clusters = self.cluster_end.is_none_or(|at| input.position() >= at);
        match (element.id, size) {
            (EBML, Some(size)) if !self.has_segment => self.passing = size,
            (SEGMENT, _) if !self.has_segment => {
                self.has_segment = true;
                self.enter(&element, input);
            }
            (INFO, Some(size)) if is_before_clusters => self.passing = size,
            (TRACKS, Some(size @ ..=MAX_TRACKS_BYTES)) if is_before_clusters => {
                self.note_secondary_tracks(&input.peek(size as usize)?[element.header_bytes..]);
                self.passing = size;
            }
            (CLUSTER, _) => {
                self.cluster_end = Some(end);
                self.enter(&element, input);
            }
            (TIMESTAMP | SIMPLE_BLOCK | BLOCK_GROUP, Some(size)) if is_in_cluster => {
                self.passing = size;
            }
            (id, Some(size)) if [INFO, TRACKS].contains(&id) || UNUSED_SECTIONS.contains(&id) => {
                input.skip(size)?;
            }
            (id, Some(size))
                if UNUSED_FIELDS.contains(&id) && (is_in_cluster || is_between_clusters) =>
            {
                input.skip(size)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Passes on a header without its size, which is no longer true once parts are left out.
    fn enter(&mut self, element: &Element, input: &mut Input) {
        let header = [&element.id.to_be_bytes()[..], &[UNKNOWN_SIZE]].concat();
        self.rewritten_header = io::Cursor::new(header);
        input.consume(element.header_bytes);
    }

    fn note_secondary_tracks(&mut self, tracks: &[u8]) {
        for (_, entry) in children(tracks).filter(|&(id, _)| id == TRACK_ENTRY) {
            let field = |wanted| {
                let (_, body) = children(entry).find(|&(id, _)| id == wanted)?;
                (!body.is_empty()).then(|| Big.read(body))
            };
            if field(FLAG_DEFAULT) == Some(0) {
                let number = field(TRACK_NUMBER).map(|number| number as u32);
                self.secondary_tracks.extend(number);
            }
        }
    }

    /// Moves to the next cluster, or ends at the end of the input or at a file that was joined on.
    fn find_next_cluster(&mut self, input: &mut Input) -> io::Result<()> {
        loop {
            let window = input.peek(WINDOW_BYTES + OVERLAP_BYTES)?;
            let cluster = memmem::find_iter(window, &CLUSTER.to_be_bytes())
                .find(|&at| Element::parse(&window[at..]).is_some());
            let passed = &window[..cluster.unwrap_or(window.len())];
            let next_file = find_signature(passed).map(|(offset, _)| offset);
            let is_last = window.len() < WINDOW_BYTES + OVERLAP_BYTES;
            match (next_file, cluster) {
                (None, Some(offset)) => {
                    input.consume(offset);
                    self.has_skipped_damage = true;
                    return Ok(());
                }
                (None, None) if !is_last => input.consume(WINDOW_BYTES),
                _ => {
                    let offset = next_file.unwrap_or(window.len());
                    input.consume(offset);
                    self.has_ended = true;
                    return Ok(());
                }
            }
        }
    }
}
