use crate::PitchClass;

/// Whether a key is major or minor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub enum Mode {
    /// The major mode.
    Major,
    /// The minor mode, whether natural, harmonic or melodic.
    Minor,
}

/// One of the 24 major and minor keys. Keys sort by [`Key::index`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    /// Major or minor.
    // First, so that the derived order is that of the index.
    pub mode: Mode,
    /// The home note.
    pub tonic: PitchClass,
}

/// Semitones from C up to A, where the index of Owers and McLeod starts.
const C_TO_A: i32 = 9;

impl Key {
    /// The number of keys.
    pub const COUNT: usize = 24;

    /// Every key, in the order of [`Key::index`].
    pub const ALL: [Key; Self::COUNT] = {
        let mut keys = [Key::new(PitchClass::new(0), Mode::Major); Self::COUNT];
        let mut index = 0;
        while index < Self::COUNT {
            let mode = if index < PitchClass::COUNT {
                Mode::Major
            } else {
                Mode::Minor
            };
            keys[index] = Key::new(PitchClass::new(index as i32), mode);
            index += 1;
        }
        keys
    };

    /// The key with this tonic and mode.
    pub const fn new(tonic: PitchClass, mode: Mode) -> Self {
        Self { mode, tonic }
    }

    /// 0 to 11 for C major to B major, 12 to 23 for C minor to B minor.
    pub const fn index(self) -> usize {
        self.mode as usize * PitchClass::COUNT + self.tonic.index()
    }

    /// The key with this [`Key::index`], or `None` past 23.
    pub fn from_index(index: usize) -> Option<Self> {
        Self::ALL.get(index).copied()
    }

    /// The index of Owers and McLeod (2018) and of GTZAN's key labels: 0 to 11 for A major to G# major,
    /// 12 to 23 for A minor to G# minor.
    pub const fn index_from_a(self) -> usize {
        self.transpose(-C_TO_A).index()
    }

    /// The key with this [`Key::index_from_a`], or `None` past 23.
    pub fn with_index_from_a(index: usize) -> Option<Self> {
        Self::from_index(index).map(|key| key.transpose(C_TO_A))
    }

    /// The key of the same mode that many semitones higher, or lower if negative.
    #[must_use]
    pub const fn transpose(self, semitones: i32) -> Self {
        Self::new(self.tonic.transpose(semitones), self.mode)
    }

    /// The key of the other mode with the same key signature: C major and A minor.
    #[must_use]
    pub const fn relative(self) -> Self {
        match self.mode {
            Mode::Major => self.parallel().transpose(-3),
            Mode::Minor => self.parallel().transpose(3),
        }
    }

    /// The key of the other mode with the same tonic: C major and C minor.
    #[must_use]
    pub const fn parallel(self) -> Self {
        match self.mode {
            Mode::Major => Self::new(self.tonic, Mode::Minor),
            Mode::Minor => Self::new(self.tonic, Mode::Major),
        }
    }

    /// The key of the same mode a fifth above.
    #[must_use]
    pub const fn dominant(self) -> Self {
        self.transpose(7)
    }

    /// The key of the same mode a fifth below.
    #[must_use]
    pub const fn subdominant(self) -> Self {
        self.transpose(-7)
    }

    /// The keys that mix smoothly with this one, which touch it on the Camelot wheel: itself, its relative,
    /// its dominant and its subdominant.
    pub const fn compatible(self) -> [Key; 4] {
        [self, self.relative(), self.dominant(), self.subdominant()]
    }

    /// Whether `other` is one of the [`Key::compatible`] keys.
    pub fn is_compatible_with(self, other: Key) -> bool {
        self.compatible().contains(&other)
    }
}
