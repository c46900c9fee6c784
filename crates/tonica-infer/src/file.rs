//! Safetensors files with a header of tonica's: their kind, format version, checksum and settings.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read},
    path::Path,
};

use safetensors::{SafeTensors, View};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::Xxh3;

use crate::Error;

/// The one metadata entry. With several, their order would differ between two writes of the same model.
const ENTRY: &str = "tonica";
const LIMIT_MIB: u64 = 1024;

#[derive(Serialize, Deserialize)]
struct Header {
    kind: String,
    version: u32,
    #[serde(default)]
    checksum: String,
    #[serde(default)]
    settings: String,
}

/// A kind of file that holds tensors and settings, such as a model or a training checkpoint.
#[derive(Debug, Clone, Copy)]
pub struct Format {
    kind: &'static str,
    version: u32,
}

impl Format {
    /// `kind` is what the file is called in its header and in errors. `version` is the one that is written,
    /// and the latest that is read.
    pub const fn new(kind: &'static str, version: u32) -> Self {
        Self { kind, version }
    }

    /// The bytes of a file.
    pub fn encode<V>(
        &self,
        settings: &impl Serialize,
        tensors: &BTreeMap<String, V>,
    ) -> io::Result<Vec<u8>>
    where
        for<'a> &'a V: View,
    {
        let settings = serde_json::to_string(settings)?;
        let header = Header {
            kind: self.kind.into(),
            version: self.version,
            checksum: checksum(&settings, tensors),
            settings,
        };
        let entry = (ENTRY.to_owned(), serde_json::to_string(&header)?);
        safetensors::serialize(tensors, Some([entry].into())).map_err(io::Error::other)
    }

    /// Reads all of a file, unless it is too large to be of this kind.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Error> {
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
        Ok(bytes)
    }

    /// A file's settings and tensors, checked to be as they were written. `path` names it in errors.
    pub fn decode<'a, T: DeserializeOwned>(
        &self,
        path: &Path,
        bytes: &'a [u8],
    ) -> Result<(T, SafeTensors<'a>), Error> {
        let foreign = || Error::Foreign {
            path: path.to_owned(),
            kind: self.kind,
        };
        let damaged = |cause: &dyn ToString| Error::damaged(path, cause);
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

        let tensors = SafeTensors::deserialize(bytes).map_err(unreadable)?;
        let by_name: BTreeMap<_, _> = tensors.tensors().into_iter().collect();
        if checksum(&header.settings, &by_name) != header.checksum {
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

/// XXH3 of the settings' text and the tensors' bytes in order of name, in hexadecimal.
pub fn checksum<'a, V>(settings: &str, tensors: &'a BTreeMap<String, V>) -> String
where
    &'a V: View,
{
    let mut hasher = Xxh3::new();
    hasher.update(settings.as_bytes());
    for tensor in tensors.values() {
        hasher.update(&tensor.data());
    }
    format!("{:016x}", hasher.digest())
}
