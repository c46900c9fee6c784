use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use ndarray::Array2;
use rayon::prelude::*;
use tonica_audio::Decoder;
use tonica_dsp::{CqtParams, VariableRateCqt, estimate_tuning};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::{Clip, Error};

/// A folder of constant-Q transforms, so that each audio file is decoded only once.
///
/// An entry is named by the transform's settings and the bytes of its audio. A change to either leads to a
/// new entry, while a file that was only moved or renamed keeps its own. Several processes can share a
/// cache, and any part of it can be deleted between runs.
#[derive(Debug, Clone)]
pub struct FeatureCache {
    folder: PathBuf,
    params: CqtParams,
}

impl FeatureCache {
    /// Opens the cache in `root` for one transform, creating the folder if need be.
    pub fn open(root: impl AsRef<Path>, params: CqtParams) -> Result<Self, Error> {
        let settings = serde_json::to_vec(&params).expect("the settings are plain numbers");
        let folder = root.as_ref().join(format!("{:016x}", xxh3_64(&settings)));
        fs::create_dir_all(&folder).map_err(|cause| Error::Io { path: folder.clone(), cause })?;
        Ok(Self { folder, params })
    }

    /// The entry for an audio file, which is computed if it is not there yet.
    pub fn fetch(&self, audio: &Path) -> Result<Clip, Error> {
        let fingerprint = fingerprint(audio).map_err(|cause| Error::Io { path: audio.to_owned(), cause })?;
        let entry = self.folder.join(format!("{fingerprint:032x}.cqt"));
        if let Some(clip) = Clip::open(&entry, fingerprint) {
            return Ok(clip);
        }
        let frames = self.transform(audio)?;
        let tuning_cents = estimate_tuning(frames.view(), &self.params).unwrap_or(0.0);
        Clip::create(&entry, fingerprint, frames.view(), tuning_cents)
            .map_err(|cause| Error::Io { path: entry, cause })
    }

    /// Fetches files on all of rayon's threads, calling `on_done` after each. Results keep the files' order.
    pub fn fetch_all(&self, audio: &[&Path], on_done: impl Fn() + Sync) -> Vec<Result<Clip, Error>> {
        audio.par_iter().map(|path| self.fetch(path)).inspect(|_| on_done()).collect()
    }

    fn transform(&self, path: &Path) -> Result<Array2<f32>, Error> {
        let unreadable = |cause| Error::Audio { path: path.to_owned(), cause };
        let mut decoder = Decoder::open(path).map_err(unreadable)?;
        let mut values = Vec::new();
        // Samples near the limit of a float overflow in the transform, and one such frame would ruin training.
        let mut keep =
            |_, frame: &[f32]| values.extend(frame.iter().map(|&x| if x.is_finite() { x } else { 0.0 }));
        let mut transform = VariableRateCqt::new(self.params);
        while let Some(chunk) = decoder.next_chunk().map_err(unreadable)? {
            transform
                .push(chunk.samples, chunk.sample_rate, &mut keep)
                .map_err(|cause| Error::FrontEnd { path: path.to_owned(), cause })?;
        }
        transform.finish(keep);
        let bins = self.params.bins();
        Ok(Array2::from_shape_vec((values.len() / bins, bins), values).expect("frames are whole"))
    }
}

fn fingerprint(path: &Path) -> io::Result<u128> {
    let mut hasher = Xxh3::new();
    io::copy(&mut io::BufReader::with_capacity(1 << 16, File::open(path)?), &mut hasher)?;
    Ok(hasher.digest128())
}
