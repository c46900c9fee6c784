//! Tells the musical key of a recording, and where it changes.
//!
//! ```
//! # #[cfg(feature = "detect")] {
//! let detector = tonica::Detector::new()?;
//! let estimate = detector.detect_file("examples/piece.ogg")?;
//! if let Some(key) = estimate.key {
//!     println!("{key} ({})", key.camelot());
//! }
//! for section in &estimate.segments {
//!     println!("{} from {:.0} s", section.key, section.start);
//! }
//! # assert_eq!(estimate.key, "A minor".parse().ok());
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate only re-exports the others, each behind a Cargo feature.
//!
//! | Feature | Gives |
//! |---|---|
//! | `detect` (default) | `Detector` with the default network, for files and samples, and `infer` |
//! | `detect-samples` | The same without the decoders, for samples alone |
//! | `neural` | The published models too, and `models`. It compiles candle |
//! | `serde` | Storing keys. A detector turns it on, and its estimates can be stored too |
//! | `mirex` (default) | Scores against labels |
//! | `dsp`, `audio`, `tags` | Transforms; decoding; key tags |
//! | `library` | Folders and playlists; records as text, JSON and CSV; a results file that stays current |
//! | `fast-decoders` | Faster Vorbis and AAC, for a larger binary |
//! | `data`, `synth`, `train` | Datasets; labelled music; training |
//! | `eval` | A detector or predictions against a dataset |
//! | `hdf5` | The Million Song Dataset's reader in `data` |
//! | `cuda`, `metal` | candle's GPU back ends |

#[cfg(feature = "audio")]
pub use tonica_audio as audio;
#[cfg(feature = "data")]
pub use tonica_data as data;
#[cfg(feature = "detect-samples")]
pub use tonica_detect::{
    self as detect, Detail, Detector, Error, Estimate, Live, NoKey, Section, Stream,
};
#[cfg(feature = "dsp")]
pub use tonica_dsp as dsp;
#[cfg(feature = "eval")]
pub use tonica_eval as eval;
#[cfg(feature = "detect-samples")]
pub use tonica_infer as infer;
pub use tonica_key::{self as key, Key, Mode, Notation, PitchClass, Segment};
#[cfg(feature = "library")]
pub use tonica_library as library;
#[cfg(feature = "mirex")]
pub use tonica_mirex as mirex;
#[cfg(feature = "neural")]
pub use tonica_models as models;
#[cfg(feature = "synth")]
pub use tonica_synth as synth;
#[cfg(feature = "tags")]
pub use tonica_tags as tags;
#[cfg(feature = "train")]
pub use tonica_train as train;
