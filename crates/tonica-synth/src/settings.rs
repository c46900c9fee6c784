//! What callers may choose.

use crate::error::in_range;
use crate::{Error, Style};

/// The longest piece, in seconds.
pub(crate) const MAX_SECONDS: f64 = 3600.0;

fn checked_seconds(seconds: f64) -> Result<f64, Error> {
    in_range("the length in seconds", seconds, 1.0, MAX_SECONDS)
}

/// What [`Studio::generate`](crate::Studio::generate) makes.
///
/// | Setting | Default | Range |
/// |---|---|---|
/// | seconds | 24 | 1 to 3,600 |
/// | styles | all | at least one |
/// | key change share | 0.08 | 0 to 1 |
/// | keyless share | 0.04 | 0 to 1 |
/// | stem share | 0 | 0 to 1 |
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub(crate) seconds: f64,
    pub(crate) styles: Vec<Style>,
    pub(crate) key_change_share: f32,
    pub(crate) keyless_share: f32,
    pub(crate) stem_share: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seconds: 24.0,
            styles: Style::ALL.to_vec(),
            key_change_share: 0.08,
            keyless_share: 0.04,
            stem_share: 0.0,
        }
    }
}

impl Settings {
    /// Sets the length of each piece.
    pub fn with_seconds(self, seconds: f64) -> Result<Self, Error> {
        Ok(Self {
            seconds: checked_seconds(seconds)?,
            ..self
        })
    }

    /// Keeps to these styles, in their usual proportions.
    pub fn with_styles(self, styles: &[Style]) -> Result<Self, Error> {
        let styles: Vec<_> = Style::ALL
            .into_iter()
            .filter(|style| styles.contains(style))
            .collect();
        if styles.is_empty() {
            return Err(Error::NoStyles);
        }
        Ok(Self { styles, ..self })
    }

    /// Sets the share of pieces with a key that change it. A piece under 12 s never does.
    pub fn with_key_change_share(self, share: f64) -> Result<Self, Error> {
        let key_change_share = in_range("the share of key changes", share, 0.0, 1.0)? as f32;
        Ok(Self {
            key_change_share,
            ..self
        })
    }

    /// Sets the share of pieces with a key that are stems: a part or two on their own, as in a producer's loop,
    /// a bass line or an unaccompanied song.
    pub fn with_stem_share(self, share: f64) -> Result<Self, Error> {
        let stem_share = in_range("the share of stems", share, 0.0, 1.0)? as f32;
        Ok(Self { stem_share, ..self })
    }

    /// Sets the share of pieces that have no key: drums, noise, speech, hum and held tones.
    pub fn with_keyless_share(self, share: f64) -> Result<Self, Error> {
        let keyless_share = in_range("the share of keyless pieces", share, 0.0, 1.0)? as f32;
        Ok(Self {
            keyless_share,
            ..self
        })
    }
}

/// Who plays a MIDI file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Orchestration {
    /// Instruments drawn by each track's role, often with added drums, bass and a sung lead.
    #[default]
    Random,
    /// The file's own programs, and no added note.
    AsWritten,
}

/// How [`Studio::render_midi`](crate::Studio::render_midi) plays a file. By default: whole, in a
/// random one of the 12 transpositions, with [`Orchestration::Random`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MidiSettings {
    pub(crate) excerpt_seconds: Option<f64>,
    pub(crate) around_a_change: bool,
    pub(crate) semitones: Option<i32>,
    pub(crate) orchestration: Orchestration,
}

impl MidiSettings {
    /// Plays this many seconds (1 to 3,600) from a random place; all of a shorter file.
    pub fn with_excerpt(self, seconds: f64) -> Result<Self, Error> {
        Ok(Self {
            excerpt_seconds: Some(checked_seconds(seconds)?),
            ..self
        })
    }

    /// Places the excerpt round a change of key, if the piece has one.
    pub fn around_a_change(self) -> Self {
        Self {
            around_a_change: true,
            ..self
        }
    }

    /// Transposes by this many semitones (-12 to 12) and not at random. Zero keeps the key.
    pub fn with_transposition(self, semitones: i32) -> Result<Self, Error> {
        in_range(
            "the transposition in semitones",
            semitones.into(),
            -12.0,
            12.0,
        )?;
        Ok(Self {
            semitones: Some(semitones),
            ..self
        })
    }

    /// Sets who plays.
    pub fn with_orchestration(self, orchestration: Orchestration) -> Self {
        Self {
            orchestration,
            ..self
        }
    }
}
