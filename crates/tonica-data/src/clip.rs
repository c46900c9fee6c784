//! One entry of the feature cache: a header, then magnitudes as little-endian `bfloat16`, frame by frame.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
};

use half::bf16;
use ndarray::{Array2, ArrayView2};

use crate::{Error, whole_file::write_whole};

/// The last byte is the format version.
const MAGIC: [u8; 8] = *b"TONICAF\x01";
/// The magic, then the frames and bins as `u32` and the tuning as `f32`.
const HEADER_LEN: usize = 20;

/// The cached frames of one audio file. They stay on disk until they are read, so a dataset
/// of any size trains in little memory.
#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    path: PathBuf,
    frames: usize,
    bins: usize,
    tuning_cents: f32,
    fingerprint: u128,
}

impl Clip {
    /// The number of frames, at least 1.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// How far the whole file lies from A = 440 Hz.
    pub fn tuning_cents(&self) -> f32 {
        self.tuning_cents
    }

    /// A hash of the audio file's bytes.
    pub fn fingerprint(&self) -> u128 {
        self.fingerprint
    }

    /// The magnitudes of some frames, of shape `(frames, bins)`. Frames past the end are left out.
    pub fn read(&self, frames: Range<usize>) -> Result<Array2<f32>, Error> {
        let count = frames.end.min(self.frames).saturating_sub(frames.start);
        let mut bytes = vec![0; 2 * count * self.bins];
        let mut read = || {
            let mut file = File::open(&self.path)?;
            file.seek(SeekFrom::Start(
                (HEADER_LEN + 2 * frames.start.min(self.frames) * self.bins) as u64,
            ))?;
            file.read_exact(&mut bytes)
        };
        read().map_err(Error::io(&self.path))?;
        let values = bytes
            .as_chunks()
            .0
            .iter()
            .map(|&pair| bf16::from_le_bytes(pair).to_f32())
            .collect();
        Ok(Array2::from_shape_vec((count, self.bins), values)
            .expect("two bytes were read for each value"))
    }

    /// `None` if the entry is missing or not whole, and so has to be computed.
    pub(crate) fn open(path: &Path, fingerprint: u128) -> Option<Self> {
        let mut file = File::open(path).ok()?;
        let mut header = [0; HEADER_LEN];
        file.read_exact(&mut header).ok()?;
        let &[frames, bins, tuning] = header.strip_prefix(&MAGIC)?.as_chunks().0 else {
            return None;
        };
        let [frames, bins] = [frames, bins].map(|count| u32::from_le_bytes(count) as usize);
        let len = HEADER_LEN as u128 + 2 * frames as u128 * bins as u128;
        let tuning_cents = f32::from_le_bytes(tuning);
        let whole = frames > 0 && u128::from(file.metadata().ok()?.len()) == len;
        whole.then(|| Self {
            path: path.to_owned(),
            frames,
            bins,
            tuning_cents,
            fingerprint,
        })
    }

    pub(crate) fn create(
        path: &Path,
        fingerprint: u128,
        values: ArrayView2<f32>,
        tuning_cents: f32,
    ) -> Result<Self, Error> {
        let (frames, bins) = values.dim();
        let mut bytes = MAGIC.to_vec();
        bytes.extend(
            [
                (frames as u32).to_le_bytes(),
                (bins as u32).to_le_bytes(),
                tuning_cents.to_le_bytes(),
            ]
            .concat(),
        );
        bytes.extend(
            values
                .iter()
                .flat_map(|&value| bf16::from_f32(value).to_le_bytes()),
        );
        write_whole(path, &bytes)?;
        Ok(Self {
            path: path.to_owned(),
            frames,
            bins,
            tuning_cents,
            fingerprint,
        })
    }
}
