//! Chords and scales, in semitones above the tonic.

/// A set of pitch classes above the tonic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Degrees(u16);

impl Degrees {
    pub fn of(degrees: impl IntoIterator<Item = i32>) -> Self {
        degrees.into_iter().fold(Self(0), Self::with)
    }

    pub fn has(self, degree: i32) -> bool {
        self.0 >> degree.rem_euclid(12) & 1 == 1
    }

    pub fn with(self, degree: i32) -> Self {
        Self(self.0 | 1 << degree.rem_euclid(12))
    }

    pub fn without(self, degree: i32) -> Self {
        Self(self.0 & !(1 << degree.rem_euclid(12)))
    }

    pub fn iter(self) -> impl Iterator<Item = i32> {
        (0..12).filter(move |&degree| self.has(degree))
    }

    /// `degree` if it is in the set, or else a neighbour that is.
    pub fn snap(self, degree: i32) -> i32 {
        [0, -1, 1, -2, 2]
            .into_iter()
            .map(|step| degree + step)
            .find(|&near| self.has(near))
            .unwrap_or(degree)
    }

    /// This scale while `chord` sounds: each foreign chord tone replaces the note that it alters.
    pub fn under(self, chord: Chord) -> Self {
        let foreign = chord.tones.iter().filter(|&tone| !self.has(tone));
        foreign.fold(self, |scale, tone| {
            let raised =
                matches!((tone - chord.root).rem_euclid(12), 4 | 11) || matches!(tone, 6 | 9 | 11);
            let altered = if raised { tone - 1 } else { tone + 1 };
            if chord.tones.has(altered) {
                scale
            } else {
                scale.without(altered)
            }
            .with(tone)
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Chord {
    pub root: i32,
    pub bass: i32,
    pub tones: Degrees,
}

impl Chord {
    pub fn new(root: i32, intervals: &[i32]) -> Self {
        let root = root.rem_euclid(12);
        Self {
            root,
            bass: root,
            tones: Degrees::of(intervals.iter().map(|interval| root + interval)),
        }
    }

    /// Reads a Roman numeral, counted on the major scale in both modes: `bVII`, `ii7`, `V7/3`.
    ///
    /// Lower case is minor. The suffixes are `7`, `M7`, `6`, `s` (suspended), `s7`, `o`, `o7`,
    /// `h` (half-diminished), `+` and `b9`. After a slash comes the chord member in the bass, or
    /// `1` for a tonic pedal.
    pub fn parse(symbol: &str) -> Option<Self> {
        let (name, inversion) = symbol.split_once('/').unwrap_or((symbol, ""));
        let shift = i32::from(name.starts_with('#')) - i32::from(name.starts_with('b'));
        let name = name.trim_start_matches(['b', '#']);
        let suffix = name.trim_start_matches(['I', 'V', 'i', 'v']);
        let numeral = name.strip_suffix(suffix)?;
        let numerals = [
            ("i", 0),
            ("ii", 2),
            ("iii", 4),
            ("iv", 5),
            ("v", 7),
            ("vi", 9),
            ("vii", 11),
        ];
        let (_, degree) = numerals
            .into_iter()
            .find(|(text, _)| text.eq_ignore_ascii_case(numeral))?;
        let third = if numeral.starts_with(['I', 'V']) {
            4
        } else {
            3
        };
        let intervals: &[i32] = match suffix {
            "" => &[0, third, 7],
            "7" => &[0, third, 7, 10],
            "M7" => &[0, third, 7, 11],
            "6" => &[0, third, 7, 9],
            "s" => &[0, 5, 7],
            "s7" => &[0, 5, 7, 10],
            "o" => &[0, 3, 6],
            "o7" => &[0, 3, 6, 9],
            "h" => &[0, 3, 6, 10],
            "+" => &[0, 4, 8],
            "b9" => &[0, 4, 7, 10, 13],
            _ => return None,
        };
        let chord = Self::new(degree + shift, intervals);
        let above_root = match inversion {
            "" => 0,
            "1" => -chord.root,
            "3" => intervals[1],
            "5" => intervals[2],
            "7" => *intervals.get(3)?,
            _ => return None,
        };
        Some(Self {
            bass: (chord.root + above_root) % 12,
            ..chord
        })
    }

    pub fn transposed(self, semitones: i32) -> Self {
        Self {
            root: (self.root + semitones).rem_euclid(12),
            bass: (self.bass + semitones).rem_euclid(12),
            tones: Degrees::of(self.tones.iter().map(|tone| tone + semitones)),
        }
    }

    /// The first of `intervals` above the root that the chord holds, or else the first of them.
    pub fn member(self, intervals: &[i32]) -> i32 {
        intervals
            .iter()
            .copied()
            .find(|interval| self.tones.has(self.root + interval))
            .unwrap_or(intervals[0])
    }

    pub fn is_dominant(self) -> bool {
        self.tones.has(self.root + 4) && self.tones.has(self.root + 10)
    }

    /// A triad with the seventh that `scale` gives it; any other chord as it is.
    pub fn with_seventh(self, scale: Degrees) -> Self {
        match [10, 11]
            .into_iter()
            .find(|seventh| scale.has(self.root + seventh))
        {
            Some(seventh) if self.tones.iter().count() == 3 => Self {
                tones: self.tones.with(self.root + seventh),
                ..self
            },
            _ => self,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numerals_spell_the_textbook_chords() {
        let spell = |symbol| {
            Chord::parse(symbol).map(|chord| (chord.bass, chord.tones.iter().collect::<Vec<_>>()))
        };
        assert_eq!(spell("V7/3"), Some((11, vec![2, 5, 7, 11])));
        assert_eq!(spell("bVI"), Some((8, vec![0, 3, 8])));
        assert_eq!(spell("iih"), Some((2, vec![0, 2, 5, 8])));
        assert_eq!(spell("IV/1"), Some((0, vec![0, 5, 9])));
        assert_eq!(spell("IX"), None);
    }

    #[test]
    fn the_dominant_turns_natural_minor_into_harmonic() {
        let scale = Degrees::of([0, 2, 3, 5, 7, 8, 10]).under(Chord::parse("V").unwrap());
        assert_eq!(scale, Degrees::of([0, 2, 3, 5, 7, 8, 11]));
    }
}
