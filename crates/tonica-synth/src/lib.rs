//! Seeded, labelled music for training key detectors.
//!
//! A [`Studio`] composes pieces in seventeen [styles](Style), some with key changes and some with no
//! key, and re-orchestrates labelled MIDI files. It plays them on the SoundFonts that you name and
//! on built-in voices, and writes no files.
//!
//! ```
//! use tonica_synth::{Settings, Studio, Style};
//!
//! let studio = Studio::built_in(16_000)?; // or Studio::new(&["FluidR3_GM.sf2"], 16_000)?
//! let settings = Settings::default().with_styles(&[Style::Jazz])?.with_keyless_share(0.0)?;
//! let piece = studio.generate(&settings, 7);
//! assert_eq!(piece.samples.len(), 24 * 16_000);
//! assert!(piece.key.is_some());
//! # Ok::<(), tonica_synth::Error>(())
//! ```

mod compose;
mod dice;
mod error;
mod midi;
mod mixer;
mod note;
mod score;
mod settings;
mod sound;
mod studio;
mod styles;

pub use error::Error;
pub use settings::{MidiSettings, Orchestration, Settings};
pub use studio::{Origin, Piece, Studio};
pub use styles::Style;

/// A hash of this crate's source. Music that was kept from another revision may sound different.
pub const REVISION: &str = env!("TONICA_SYNTH_REVISION");
