use std::{fmt, str::FromStr};

use crate::{Error, Key, Mode};

/// A way to write a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Notation {
    /// `C major`, `F# minor`.
    #[default]
    Standard,
    /// `C`, `F#m`: at most three characters, as ID3's `TKEY` requires.
    Short,
    /// `8B`, `11A`.
    Camelot,
    /// `1d`, `4m`.
    OpenKey,
    /// `C:major`, `F#:minor`, as JAMS and Isophonics annotations have it.
    Jams,
}

impl Notation {
    /// Every notation.
    pub const ALL: [Notation; 5] = [
        Self::Standard,
        Self::Short,
        Self::Camelot,
        Self::OpenKey,
        Self::Jams,
    ];

    /// The name that [`FromStr`] reads: `standard`, `short`, `camelot`, `open-key` or `jams`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Short => "short",
            Self::Camelot => "camelot",
            Self::OpenKey => "open-key",
            Self::Jams => "jams",
        }
    }
}

impl FromStr for Notation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let letters = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
        Self::ALL
            .into_iter()
            .find(|notation| letters(notation.name()) == letters(text))
            .ok_or_else(|| Error::UnknownNotation(text.to_owned()))
    }
}

impl Key {
    /// The key written in `notation`.
    pub fn name(self, notation: Notation) -> String {
        let by_mode = |major, minor| {
            if self.mode == Mode::Major {
                major
            } else {
                minor
            }
        };
        match notation {
            Notation::Standard => format!("{} {}", self.tonic_name(), self.mode),
            Notation::Short => format!("{}{}", self.tonic_name(), by_mode("", "m")),
            Notation::Camelot => format!(
                "{}{}",
                (self.fifths_from_c() + 7) % 12 + 1,
                by_mode("B", "A")
            ),
            Notation::OpenKey => format!("{}{}", self.fifths_from_c() + 1, by_mode("d", "m")),
            Notation::Jams => format!("{}:{}", self.tonic_name(), self.mode),
        }
    }

    /// The key on the Camelot wheel: `8B` for C major, `8A` for A minor.
    pub fn camelot(self) -> String {
        self.name(Notation::Camelot)
    }

    /// The key in Open Key notation: `1d` for C major, `1m` for A minor.
    pub fn open_key(self) -> String {
        self.name(Notation::OpenKey)
    }

    /// The tonic, spelled for the simpler key signature: Db major but C# minor.
    pub const fn tonic_name(self) -> &'static str {
        match (self.tonic.index(), self.mode) {
            (1, Mode::Major) => "Db",
            (8, Mode::Minor) => "G#",
            _ => self.tonic.name(),
        }
    }

    /// Clockwise steps on the circle of fifths from C major or A minor, 0 to 11.
    pub const fn fifths_from_c(self) -> usize {
        let major = match self.mode {
            Mode::Major => self,
            Mode::Minor => self.relative(),
        };
        major.tonic.index() * 7 % 12
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name(Notation::Standard))
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Major => "major",
            Self::Minor => "minor",
        })
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
