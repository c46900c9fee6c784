//! What composers write and instruments play.

/// One note. Times are in seconds in a [`Part`], and in sixteenths while it is being composed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Note {
    pub start: f32,
    pub length: f32,
    /// MIDI note number; fractions are blue notes and speech. For drums, the General MIDI key.
    pub pitch: f32,
    /// Amplitude, up to about 1.
    pub velocity: f32,
    /// Semitones from `pitch` at which the note begins, before it bends or glides home.
    pub slide: f32,
}

impl Note {
    pub fn new(start: f32, length: f32, pitch: f32, velocity: f32) -> Self {
        Self {
            start,
            length,
            pitch,
            velocity,
            slide: 0.0,
        }
    }

    pub fn end(&self) -> f32 {
        self.start + self.length
    }
}

/// The frequency in Hz of a MIDI note number.
pub(crate) fn hertz(pitch: f32) -> f32 {
    440.0 * ((pitch - 69.0) / 12.0).exp2()
}
