//! What composing hands to the mixer.

use tonica_key::Segment;

use crate::note::Note;
use crate::sound::Instrument;

/// One channel of the mix.
pub(crate) struct Part {
    /// In order of their starts.
    pub notes: Vec<Note>,
    pub instrument: Instrument,
    /// Level while it plays, against the other parts.
    pub level_db: f32,
}

impl Part {
    pub fn new(mut notes: Vec<Note>, instrument: Instrument, level_db: f32) -> Self {
        notes.sort_by(|a, b| a.start.total_cmp(&b.start));
        Self {
            notes,
            instrument,
            level_db,
        }
    }
}

/// A piece before it is played.
pub(crate) struct Score {
    pub parts: Vec<Part>,
    pub segments: Vec<Segment>,
    pub seconds: f64,
    /// Seconds per beat, for echoes and ducking.
    pub beat: f32,
    /// Whether it is produced as dance music: ducked under the kick, with echoes and filter sweeps.
    pub electronic: bool,
    /// Whether it is left as a computer exports it, without a room, a noise floor or mastering.
    pub unprocessed: bool,
}
