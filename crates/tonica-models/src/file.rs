//! Safetensors files with a header of tonica's: their kind, format version, checksum and settings.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use candle_core::{Device, safetensors::Load};
use safetensors::SafeTensors;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::Xxh3;

use crate::{Error, Weights};

/// The one metadata entry. With several, their order would differ between two writes of the same model.
const ENTRY: &str = "tonica";
const LIMIT_MIB: u64 = 1024;

#[derive(Serialize, Deserialize)]
struct Header {
    kind: String,
    version: u32,
    /// XXH3 of the settings' text and the tensors' bytes in order of name, in hexadecimal.
    #[serde(default)]
    checksum: String,
    #[serde(default)]
    settings: String,
}

/// A kind of file that holds tensors and settings, such as a model or a training checkpoint.
#[derive(Debug, Clone, Copy)]
pub struct TensorFile {
    /// What the file is called in its header and in errors.
    pub kind: &'static str,
    /// The format version that is written, and the latest that is read.
    pub version: u32,
}

impl TensorFile {
    /// Writes a file in one step: an interruption leaves the earlier one, or none.
    pub fn write(
        &self,
        path: &Path,
        settings: &impl Serialize,
        tensors: &Weights,
    ) -> Result<(), Error> {
        let write = || -> io::Result<()> {
            let settings = serde_json::to_string(settings)?;
            let checksum = checksum(&settings, tensors);
            let header = Header {
                kind: self.kind.into(),
                version: self.version,
                checksum,
                settings,
            };
            let metadata = HashMap::from([(ENTRY.to_owned(), serde_json::to_string(&header)?)]);
            let bytes =
                safetensors::serialize(tensors, Some(metadata)).map_err(io::Error::other)?;
            let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
            file.write_all(&bytes)?;
            file.commit()
        };
        write().map_err(|cause| Error::Io {
            path: path.to_owned(),
            cause,
        })
    }

    /// Reads a file's settings and tensors, and checks that they are as they were written.
    pub fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<(T, Weights), Error> {
        let failed = |cause| Error::Io {
            path: path.to_owned(),
            cause,
        };
        let file = File::open(path).map_err(failed)?;
        let len = file.metadata().map_err(failed)?.len();
        if len > LIMIT_MIB << 20 {
            return Err(Error::TooLarge {
                path: path.to_owned(),
                kind: self.kind,
                limit_mib: LIMIT_MIB,
            });
        }
        let mut bytes = Vec::new();
        file.take(len).read_to_end(&mut bytes).map_err(failed)?;
        self.decode(path, &bytes)
    }

    pub(crate) fn decode<T: DeserializeOwned>(
        &self,
        path: &Path,
        bytes: &[u8],
    ) -> Result<(T, Weights), Error> {
        let foreign = || Error::Foreign {
            path: path.to_owned(),
            kind: self.kind,
        };
        let damaged = |cause: &dyn ToString| Error::Damaged {
            path: path.to_owned(),
            cause: cause.to_string(),
        };
        // After the header's length, every file of ours starts the same way, however much of it is left.
        let ours = format!("{{\"__metadata__\":{{\"{ENTRY}\":");
        let starts_as_ours = bytes
            .get(8..)
            .is_some_and(|rest| rest.starts_with(ours.as_bytes()));
        let unreadable = |cause| {
            if starts_as_ours {
                damaged(&cause)
            } else {
                foreign()
            }
        };

        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(unreadable)?;
        let header = metadata
            .metadata()
            .as_ref()
            .and_then(|entries| entries.get(ENTRY))
            .ok_or_else(foreign)?;
        let header: Header = serde_json::from_str(header).map_err(|cause| damaged(&cause))?;
        if header.kind != self.kind {
            return Err(foreign());
        }
        if header.version > self.version {
            return Err(Error::Newer {
                path: path.to_owned(),
                found: header.version,
                supported: self.version,
            });
        }

        let tensors: Weights = SafeTensors::deserialize(bytes)
            .map_err(unreadable)?
            .iter()
            .map(|(name, view)| {
                Ok((
                    name.to_owned(),
                    view.load(&Device::Cpu).map_err(|cause| damaged(&cause))?,
                ))
            })
            .collect::<Result<_, Error>>()?;
        if checksum(&header.settings, &tensors) != header.checksum {
            return Err(damaged(&"its checksum does not match"));
        }
        // Settings that are intact and still not understood come from a later release.
        let settings =
            serde_json::from_str(&header.settings).map_err(|cause| Error::Unsupported {
                path: path.to_owned(),
                cause: cause.to_string(),
            })?;
        Ok((settings, tensors))
    }
}

pub(crate) fn checksum(settings: &str, tensors: &Weights) -> String {
    let mut hasher = Xxh3::new();
    hasher.update(settings.as_bytes());
    tensors
        .values()
        .for_each(|tensor| hasher.update(&safetensors::View::data(tensor)));
    format!("{:016x}", hasher.digest())
}
