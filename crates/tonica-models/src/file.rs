//! Files of candle's tensors.

use std::{
    io::{self, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;
use candle_core::{Device, safetensors::Load};
use safetensors::SafeTensors;
use serde::{Serialize, de::DeserializeOwned};
use tonica_infer::{Error, file::Format};

use crate::Weights;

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
        write(self.format(), path, settings, tensors)
    }

    /// Reads a file's settings and tensors, and checks that they are as they were written.
    pub fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<(T, Weights), Error> {
        let bytes = self.format().read(path)?;
        let (settings, tensors) = self.format().decode(path, &bytes)?;
        Ok((settings, load_tensors(path, &tensors)?))
    }

    fn format(&self) -> Format {
        Format::new(self.kind, self.version)
    }
}

pub(crate) fn write(
    format: Format,
    path: &Path,
    settings: &impl Serialize,
    tensors: &Weights,
) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        let bytes = format.encode(settings, tensors)?;
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(&bytes)?;
        file.commit()
    };
    write().map_err(|cause| Error::Io {
        path: path.to_owned(),
        cause,
    })
}

pub(crate) fn load_tensors(path: &Path, tensors: &SafeTensors) -> Result<Weights, Error> {
    let mut weights = Weights::new();
    for (name, view) in tensors.iter() {
        let tensor = view
            .load(&Device::Cpu)
            .map_err(|cause| Error::damaged(path, &cause))?;
        weights.insert(name.to_owned(), tensor);
    }
    Ok(weights)
}
