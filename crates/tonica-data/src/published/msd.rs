//! The Million Song Dataset: one HDF5 file to a song, with the key in the table `analysis/songs`.

use std::path::{Path, PathBuf};

use hdf5_reader::{CompoundField, Datatype, Hdf5File, OpenOptions, error::Error as Hdf5Error};
use tonica_key::{Key, Mode, PitchClass};

use super::{
    SkipReason, Skipped,
    kind::{Kind, Naming, has_extension},
    label::{Entry, Label},
};

/// Both confidences must be above this, as in Owers and McLeod (2018).
const CONFIDENCE_BAR: f64 = 0.5;
/// The most that a file may ask to have allocated at once. A published table takes 8 KiB.
const LIMIT_BYTES: usize = 1 << 20;

pub(super) const KIND: Kind = Kind {
    name: "msd",
    layout: "HDF5 files such as B/D/A/TRBDAVU128F423814A.h5",
    is_label: |path| has_extension(path, "h5"),
    is_spare: |_, _| false,
    read: |path| vec![read(path)],
    naming: Naming::Id,
    labels_lie_apart: true,
    top_confidence: None,
};

fn read(path: &Path) -> Entry {
    let song = Song::read(path)?;
    let integer = |name| song.integer(name).ok_or(name);
    let float = |name| {
        song.float(name)
            .filter(|value| value.is_nan() || (0.0..=1.0).contains(value))
            .ok_or(name)
    };
    let cells = || {
        Ok((
            integer("key")?,
            integer("mode")?,
            float("key_confidence")?,
            float("mode_confidence")?,
        ))
    };
    let (tonic, mode, key_confidence, mode_confidence) = cells().map_err(|name: &str| {
        Skipped::damaged(path, format!("analysis/songs has no valid {name}"))
    })?;

    let values = || format!("key {tonic}, mode {mode}");
    let mode = match (tonic, mode) {
        (0..12, 0) => Mode::Minor,
        (0..12, 1) => Mode::Major,
        (-1..12, -1..2) => return Err(Skipped::new(path, SkipReason::UnknownKey, values())),
        _ => return Err(Skipped::damaged(path, values())),
    };
    if key_confidence > CONFIDENCE_BAR && mode_confidence > CONFIDENCE_BAR {
        Ok(Label::new(
            path,
            Key::new(PitchClass::new(tonic), mode),
            vec![place(path)],
        ))
    } else {
        let detail = format!("key {key_confidence:?}, mode {mode_confidence:?}");
        Err(Skipped::new(path, SkipReason::LowConfidence, detail))
    }
}

/// Beside the label, or in the twin tree of the Lakh-matched layout.
fn place(label: &Path) -> PathBuf {
    let twin = label.iter().map(|part| {
        if part == "lmd_matched_h5" {
            "lmd_matched_mp3".as_ref()
        } else {
            part
        }
    });
    twin.collect::<PathBuf>().with_extension("mp3")
}

/// The one row of `analysis/songs`.
struct Song {
    fields: Vec<CompoundField>,
    bytes: Vec<u8>,
}

impl Song {
    fn read(path: &Path) -> Result<Self, Skipped> {
        let failed = |error| match error {
            Hdf5Error::Io(cause) if cause.raw_os_error().is_some() => {
                Skipped::new(path, SkipReason::Unreadable, cause)
            }
            other => Skipped::damaged(path, other),
        };
        let options = OpenOptions::default()
            .with_max_chunk_bytes(LIMIT_BYTES)
            .with_max_read_bytes(LIMIT_BYTES)
            .with_max_object_header_bytes(LIMIT_BYTES);
        let file = Hdf5File::open_with_options(path, options).map_err(failed)?;
        let table = file.dataset("/analysis/songs").map_err(failed)?;
        match (table.dtype(), table.shape()) {
            (Datatype::Compound { fields, .. }, [1]) => Ok(Self {
                fields: fields.clone(),
                bytes: table.read_native_bytes().map_err(failed)?,
            }),
            _ => Err(Skipped::damaged(
                path,
                "analysis/songs is not a table of one song",
            )),
        }
    }

    fn integer(&self, name: &str) -> Option<i32> {
        self.cell(name, |datatype| {
            matches!(datatype, Datatype::FixedPoint { size: 4, .. })
        })
        .map(i32::from_ne_bytes)
    }

    fn float(&self, name: &str) -> Option<f64> {
        self.cell(name, |datatype| {
            matches!(datatype, Datatype::FloatingPoint { size: 8, .. })
        })
        .map(f64::from_ne_bytes)
    }

    fn cell<const N: usize>(&self, name: &str, fits: fn(&Datatype) -> bool) -> Option<[u8; N]> {
        let field = self
            .fields
            .iter()
            .find(|field| field.name == name && fits(&field.datatype))?;
        self.bytes
            .get(field.byte_offset as usize..)?
            .first_chunk()
            .copied()
    }
}
