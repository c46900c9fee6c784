//! Ogg pages (RFC 3533, section 6).

use std::ops::Range;

use crc::{Algorithm, CRC_32_CKSUM, Crc, Table};

use crate::Error;
use crate::reader::{FileReader, little_endian};

pub(super) const CONTINUED: u8 = 1;
pub(super) const FIRST: u8 = 2;
pub(super) const LAST: u8 = 4;
/// The granule position of a page on which no packet ends.
pub(super) const NO_GRANULE: u64 = u64::MAX;

const SIGNATURE: &[u8] = b"OggS\0";
const HEADER: usize = 27;
const CHECKSUM: Range<usize> = 22..26;
static CRC: Crc<u32, Table<16>> = Crc::<u32, Table<16>>::new(&Algorithm {
    xorout: 0,
    ..CRC_32_CKSUM
});

pub(super) struct Page {
    pub flags: u8,
    pub granule: u64,
    pub serial: u32,
    pub number: u32,
    /// The stored checksum XOR the right one. Carrying it over keeps a corrupt page from passing for sound.
    pub checksum_error: u32,
    /// The length of each segment. One under 255 ends a packet.
    pub lacing: Vec<u8>,
    pub data: Vec<u8>,
}

impl Page {
    /// The page at `at`, if a whole one is there.
    pub fn read(reader: FileReader, at: u64) -> Result<Option<Self>, Error> {
        let head = reader.peek::<{ HEADER + 255 }>(at)?;
        let lacing = head[HEADER..][..head[26].into()].to_vec();
        let start = at + (HEADER + lacing.len()) as u64;
        let end = start + data_len(&lacing) as u64;
        if !head.starts_with(SIGNATURE) || end > reader.len {
            return Ok(None);
        }
        let mut page = Self {
            flags: head[5],
            granule: little_endian(&head[6..14]),
            serial: little_endian(&head[14..18]) as u32,
            number: little_endian(&head[18..22]) as u32,
            checksum_error: little_endian(&head[CHECKSUM]) as u32,
            lacing,
            data: reader.read(start..end)?,
        };
        page.checksum_error = little_endian(&page.encode()[CHECKSUM]) as u32;
        Ok(Some(page))
    }

    pub fn len(&self) -> u64 {
        (HEADER + self.lacing.len() + self.data.len()) as u64
    }

    pub fn encode(&self) -> Vec<u8> {
        let (serial, number) = (self.serial.to_le_bytes(), self.number.to_le_bytes());
        let head = [
            SIGNATURE,
            &[self.flags],
            &self.granule.to_le_bytes(),
            &serial,
            &number,
            &[0; 4],
        ]
        .concat();
        let mut bytes = [
            &head[..],
            &[self.lacing.len() as u8],
            &self.lacing,
            &self.data,
        ]
        .concat();
        let checksum = CRC.checksum(&bytes) ^ self.checksum_error;
        bytes[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }
}

pub(super) fn data_len(lacing: &[u8]) -> usize {
    lacing.iter().copied().map(usize::from).sum()
}
