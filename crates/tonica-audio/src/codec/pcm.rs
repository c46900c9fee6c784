//! Linear PCM, in loops that vectorise. Symphonia's decoder goes a sample at a time.

use crate::Error;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Endian {
    Little,
    Big,
}

impl Endian {
    /// The unsigned number that up to 8 bytes spell.
    pub fn read(self, bytes: &[u8]) -> u64 {
        let push = |number, &byte| number << 8 | u64::from(byte);
        match self {
            Self::Little => bytes.iter().rev().fold(0, push),
            Self::Big => bytes.iter().fold(0, push),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum SampleKind {
    Signed,
    Unsigned,
    Float,
}

#[derive(Clone, Copy)]
pub(crate) struct Pcm {
    /// Bytes per sample.
    pub width: usize,
    /// Appends the samples in the bytes.
    pub decode: fn(&[u8], &mut Vec<f32>),
}

impl Pcm {
    pub fn new(kind: SampleKind, width: usize, endian: Endian) -> Result<Self, Error> {
        use Endian::{Big, Little};
        use SampleKind::{Float, Signed, Unsigned};
        let decode: fn(&[u8], &mut Vec<f32>) = match (kind, width, endian) {
            (Unsigned, 1, _) => {
                |bytes, out| map(bytes, out, |[byte]| f32::from(byte) / 128.0 - 1.0)
            }
            (Signed, 1, _) => |bytes, out| map(bytes, out, |[byte]| from_i32([byte, 0, 0, 0])),
            (Signed, 2, Little) => {
                |bytes, out| map(bytes, out, |s| f32::from(i16::from_le_bytes(s)) / 32768.0)
            }
            (Signed, 2, Big) => {
                |bytes, out| map(bytes, out, |s| f32::from(i16::from_be_bytes(s)) / 32768.0)
            }
            (Signed, 3, Little) => |bytes, out| map(bytes, out, |[c, b, a]| from_i32([a, b, c, 0])),
            (Signed, 3, Big) => |bytes, out| map(bytes, out, |[a, b, c]| from_i32([a, b, c, 0])),
            (Signed, 4, Little) => {
                |bytes, out| map(bytes, out, |[d, c, b, a]| from_i32([a, b, c, d]))
            }
            (Signed, 4, Big) => |bytes, out| map(bytes, out, from_i32),
            (Signed, 8, Little) => |bytes, out| {
                map(bytes, out, |s| {
                    i64::from_le_bytes(s) as f32 / i64::MAX as f32
                })
            },
            (Float, 4, Little) => |bytes, out| map(bytes, out, f32::from_le_bytes),
            (Float, 4, Big) => |bytes, out| map(bytes, out, f32::from_be_bytes),
            (Float, 8, Little) => |bytes, out| map(bytes, out, |s| f64::from_le_bytes(s) as f32),
            (Float, 8, Big) => |bytes, out| map(bytes, out, |s| f64::from_be_bytes(s) as f32),
            _ => {
                return Err(Error::Unsupported(format!(
                    "{}-bit {kind:?} PCM",
                    width * 8
                )));
            }
        };
        Ok(Self { width, decode })
    }
}

fn map<const WIDTH: usize>(bytes: &[u8], out: &mut Vec<f32>, convert: impl Fn([u8; WIDTH]) -> f32) {
    out.extend(bytes.as_chunks().0.iter().map(|&sample| convert(sample)));
}

fn from_i32(big_endian: [u8; 4]) -> f32 {
    i32::from_be_bytes(big_endian) as f32 / i32::MAX as f32
}
