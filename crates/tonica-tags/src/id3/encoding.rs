//! The four ways in which a frame stores text.

use crate::reader::latin1;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Latin1 = 0,
    /// With a byte-order mark.
    Utf16 = 1,
    Utf16BigEndian = 2,
    Utf8 = 3,
}

impl Encoding {
    pub fn from_byte(byte: u8) -> Self {
        match byte {
            1 => Self::Utf16,
            2 => Self::Utf16BigEndian,
            3 => Self::Utf8,
            _ => Self::Latin1,
        }
    }

    /// The plainest encoding that can hold `text` and that every version has.
    pub fn for_text(text: &str) -> Self {
        if text.chars().all(|it| u8::try_from(it).is_ok()) {
            Self::Latin1
        } else {
            Self::Utf16
        }
    }

    pub fn terminator(self) -> &'static [u8] {
        match self {
            Self::Latin1 | Self::Utf8 => &[0],
            Self::Utf16 | Self::Utf16BigEndian => &[0, 0],
        }
    }

    /// Splits `bytes` after their first terminator.
    pub fn split_first_string(self, bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let terminator = self.terminator();
        let mut units = bytes.chunks(terminator.len());
        let count = units.position(|unit| unit == terminator)? + 1;
        Some(bytes.split_at(count * terminator.len()))
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        match self {
            Self::Latin1 => latin1(bytes),
            Self::Utf8 => String::from_utf8_lossy(bytes).into_owned(),
            Self::Utf16 | Self::Utf16BigEndian => {
                let unit = if self.is_big_endian(bytes) {
                    u16::from_be_bytes
                } else {
                    u16::from_le_bytes
                };
                let (pairs, _) = bytes.as_chunks();
                let units: Vec<_> = pairs.iter().copied().map(unit).collect();
                String::from_utf16_lossy(&units)
            }
        }
    }

    /// Encodes `text`, which this encoding can hold, in the byte order of the `old` text.
    pub fn encode(self, text: &str, old: &[u8]) -> Vec<u8> {
        match self {
            Self::Latin1 => text.chars().map(|it| it as u8).collect(),
            Self::Utf8 => text.into(),
            Self::Utf16 | Self::Utf16BigEndian => {
                let bytes = if self.is_big_endian(old) {
                    u16::to_be_bytes
                } else {
                    u16::to_le_bytes
                };
                let mark = (self == Self::Utf16).then_some(0xfeff);
                let units = mark.into_iter().chain(text.encode_utf16());
                units.flat_map(bytes).collect()
            }
        }
    }

    fn is_big_endian(self, bytes: &[u8]) -> bool {
        self == Self::Utf16BigEndian || bytes.starts_with(b"\xfe\xff")
    }
}
