use std::{
    borrow::Cow,
    fmt,
    path::{Path, PathBuf},
};

use safetensors::{Dtype, SafeTensors};

use crate::{Builtin, Error, Spec, file::Format};

/// The bytes of a model file, and what to call it in errors.
#[derive(Clone)]
pub struct ModelFile<'a> {
    path: PathBuf,
    bytes: Cow<'a, [u8]>,
}

impl<'a> ModelFile<'a> {
    /// The kind and version of model files.
    pub const FORMAT: Format = Format::new("model", 1);

    /// The file of a built-in model. It fails for one that this build leaves out.
    pub fn builtin(model: Builtin) -> Result<Self, Error> {
        let path = PathBuf::from(model.name());
        match model.file() {
            Some(bytes) => Ok(Self {
                path,
                bytes: bytes.into(),
            }),
            None => Err(Error::NeedsCandle { path }),
        }
    }

    /// The [built-in model](Builtin::named) of this name, or else the file at this path.
    pub fn open(name: impl AsRef<Path>) -> Result<Self, Error> {
        match name.as_ref().to_str().and_then(Builtin::named) {
            Some(builtin) => Self::builtin(builtin),
            None => Self::read(name),
        }
    }

    /// Reads the file at a path.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref().to_owned();
        let bytes = Self::FORMAT.read(&path)?.into();
        Ok(Self { path, bytes })
    }

    /// A file that is in memory already.
    pub fn from_bytes(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self {
            path: "the given data".into(),
            bytes: bytes.into(),
        }
    }

    /// What errors call it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A hash of its weights and settings, which tells two models apart whatever they are called.
    pub fn fingerprint(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.bytes)
    }

    /// Its settings and tensors. It fails if they were altered, or if a weight is not a finite number.
    pub fn decode(&self) -> Result<(Spec, SafeTensors<'_>), Error> {
        let (spec, tensors) = Self::FORMAT.decode(&self.path, &self.bytes)?;
        let broken = tensors.iter().filter(|(_, view)| {
            view.dtype() == Dtype::F32 && !floats(view.data()).all(f32::is_finite)
        });
        if let Some(name) = broken.map(|(name, _)| name).min() {
            let cause = format!("{name} has weights that are not finite numbers");
            return Err(Error::damaged(&self.path, &cause));
        }
        Ok((spec, tensors))
    }
}

impl fmt::Debug for ModelFile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ModelFile")
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}

pub(crate) fn floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes)
}
