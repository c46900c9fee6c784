//! The feature cache.

mod probe;
mod revision;

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use ndarray::Array2;
use tonica_audio::{Decoder, read_mono};
use tonica_dsp::{BeatTracker, Beats, Transform, TransformStream, estimate_tuning, pitch_shift};
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_128};

use self::revision::Revision;
use crate::{Clip, Error, whole_file::write_whole};

/// The folder of the beats, which no transform changes. Its number is their format's version.
const BEATS: &str = "beats-1";

/// A folder of transformed audio, so that each file is decoded only once.
///
/// An entry is named by the transform's settings, the bytes of its audio, and what the code that makes it
/// gives for a fixed signal. A change to any of them leads to a new entry, while a file that was only moved
/// or renamed keeps its own. Several threads and processes can share a cache, and any part of it can be
/// deleted between runs.
#[derive(Debug, Clone)]
pub struct FeatureCache {
    folder: PathBuf,
    transform: Transform,
}

/// Takes a chunk of samples, and its rate.
type Sink<'a> = &'a mut dyn FnMut(&[f32], u32) -> Result<(), tonica_dsp::Error>;

impl FeatureCache {
    /// Opens the cache in `root` for one transform, creating the folder if need be.
    pub fn open(root: impl AsRef<Path>, transform: impl Into<Transform>) -> Result<Self, Error> {
        let transform = transform.into();
        let folder = root
            .as_ref()
            .join(folder_name(transform, Revision::of_transform(transform)));
        fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        Ok(Self { folder, transform })
    }

    /// The entry for an audio file, which is computed if it is not there yet.
    pub fn fetch(&self, audio: &Path) -> Result<Clip, Error> {
        self.entry(fingerprint(audio)?, |sink| decode(audio, sink))
    }

    /// The entry for an audio file with its pitch shifted and its tempo kept.
    pub fn fetch_shifted(&self, audio: &Path, semitones: i32) -> Result<Clip, Error> {
        let mut origin = fingerprint(audio)?.to_le_bytes().to_vec();
        origin.extend(semitones.to_le_bytes());
        origin.extend(Revision::of_pitch_shift().suffix().bytes());
        let name = xxh3_128(&origin);
        self.entry(name, |sink| {
            let whole = read_mono(audio).map_err(|cause| Error::Audio {
                path: audio.to_owned(),
                cause,
            })?;
            pitch_shift(&whole.samples, whole.sample_rate, semitones as f32)
                .and_then(|shifted| sink(&shifted, whole.sample_rate))
                .map_err(|cause| Error::FrontEnd {
                    path: audio.to_owned(),
                    cause,
                })
        })
    }

    /// The entry that was [stored](Self::store) under `name`, if it is still there.
    pub fn find(&self, name: u128) -> Option<Clip> {
        Clip::open(&self.entry_path(name), name)
    }

    /// The entry for sound that is in no file. `name` is a hash of all that it was made from.
    pub fn store(&self, name: u128, samples: &[f32], sample_rate: u32) -> Result<Clip, Error> {
        self.entry(name, |sink| {
            sink(samples, sample_rate).map_err(|cause| Error::FrontEnd {
                path: self.entry_path(name),
                cause,
            })
        })
    }

    /// The beats of an audio file whose entry is `clip`.
    pub fn beats(&self, audio: &Path, clip: &Clip) -> Result<Beats, Error> {
        let entry = self
            .folder
            .with_file_name(format!("{BEATS}{}", Revision::of_beats().suffix()))
            .join(format!("{:032x}.json", clip.fingerprint()));
        if let Some(beats) = fs::read(&entry)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        {
            return Ok(beats);
        }
        let mut tracker = BeatTracker::new();
        decode(audio, &mut |samples, rate| tracker.push(samples, rate))?;
        let beats = tracker.finish();
        write_whole(
            &entry,
            &serde_json::to_vec(&beats).expect("beats are plain numbers"),
        )?;
        Ok(beats)
    }

    fn entry_path(&self, name: u128) -> PathBuf {
        self.folder.join(format!("{name:032x}.frames"))
    }

    fn entry(
        &self,
        name: u128,
        play: impl FnOnce(Sink) -> Result<(), Error>,
    ) -> Result<Clip, Error> {
        let entry = self.entry_path(name);
        if let Some(clip) = Clip::open(&entry, name) {
            return Ok(clip);
        }
        let mut values = Vec::new();
        let mut bins = 1;
        // Samples near the limit of a float overflow in the transform, and one such frame would ruin training.
        let mut keep = |_, frame: &[f32]| {
            bins = frame.len();
            values.extend(frame.iter().map(|&x| if x.is_finite() { x } else { 0.0 }));
        };
        let mut stream = TransformStream::new(self.transform);
        play(&mut |samples, rate| stream.push(samples, rate, &mut keep))?;
        stream.finish(keep);
        let frames =
            Array2::from_shape_vec((values.len() / bins, bins), values).expect("frames are whole");
        let tuning_cents = self
            .transform
            .axis()
            .and_then(|axis| estimate_tuning(frames.view(), axis));
        Clip::create(&entry, name, frames.view(), tuning_cents.unwrap_or(0.0))
    }
}

fn folder_name(transform: Transform, revision: Revision) -> String {
    let settings = serde_json::to_vec(&transform).expect("the settings are plain numbers");
    format!("{:016x}{}", xxh3_64(&settings), revision.suffix())
}

fn decode(path: &Path, sink: Sink) -> Result<(), Error> {
    let unreadable = |cause| Error::Audio {
        path: path.to_owned(),
        cause,
    };
    let mut decoder = Decoder::open(path).map_err(unreadable)?;
    while let Some(chunk) = decoder.next_chunk().map_err(unreadable)? {
        sink(chunk.samples, chunk.sample_rate).map_err(|cause| Error::FrontEnd {
            path: path.to_owned(),
            cause,
        })?;
    }
    Ok(())
}

/// A hash of a file's bytes, by which its copies are known.
pub fn fingerprint(path: &Path) -> Result<u128, Error> {
    let mut hasher = Xxh3::new();
    File::open(path)
        .and_then(|file| {
            io::copy(
                &mut io::BufReader::with_capacity(1 << 16, file),
                &mut hasher,
            )
        })
        .map_err(Error::io(path))?;
    Ok(hasher.digest128())
}
