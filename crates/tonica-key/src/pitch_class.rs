use std::fmt;

/// One of the twelve notes of the octave. Enharmonic spellings such as F# and Gb are the same pitch class.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PitchClass(u8);

impl PitchClass {
    /// The number of pitch classes.
    pub const COUNT: usize = 12;

    /// The pitch class that many semitones above C, wrapping at the octave. A MIDI note number works too.
    pub const fn new(semitones_above_c: i32) -> Self {
        Self(semitones_above_c.rem_euclid(12) as u8)
    }

    /// Semitones above C, 0 to 11.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The pitch class that many semitones higher, or lower if negative.
    #[must_use]
    pub const fn transpose(self, semitones: i32) -> Self {
        Self::new(self.0 as i32 + semitones % 12)
    }

    /// Semitones from this pitch class up to `other`, 0 to 11.
    pub const fn semitones_to(self, other: Self) -> usize {
        other.transpose(-(self.0 as i32)).index()
    }

    /// The usual spelling outside any key, such as `C#` or `Eb`.
    pub const fn name(self) -> &'static str {
        [
            "C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B",
        ][self.index()]
    }
}

impl fmt::Display for PitchClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
