//! The stock progressions of each family of styles. See `Chord::parse` for the numerals.

use tonica_key::Mode;

/// Progressions parted by `|`, a word to a bar. One that is listed twice is twice as likely.
pub(crate) struct Progressions {
    major: &'static str,
    minor: &'static str,
    /// Sections that lead away from the tonic.
    major_bridges: &'static str,
    minor_bridges: &'static str,
    /// Orders of verse (`a`), chorus (`b`) and bridge (`c`).
    pub forms: &'static str,
    /// The chance that a section is drawn from the chord transitions of these progressions.
    pub invention: f32,
    /// The chance that a dominant seventh gives way to the one a tritone off.
    pub tritone_substitutes: f32,
}

impl Progressions {
    /// The main progressions and the bridges of a mode.
    pub fn tables(&self, mode: Mode) -> (&'static str, &'static str) {
        match mode {
            Mode::Major => (self.major, self.major_bridges),
            Mode::Minor => (self.minor, self.minor_bridges),
        }
    }
}

/// Tracks built on a riff, with little or no change of chord.
pub(super) const VAMPS: Progressions = Progressions {
    major: "I | I | I7 | IM7 | I I I IV | I I bVII bVII | I IV | IM7 IVM7 | I I I bVII | I I V IV | I ii7 | I I vi IV
        | I V vi IV | IV V I I | I v7",
    minor: "i | i | i | i | i | i | i | i | i | i | i | i7 | i7 | i7 | i i i bVII | i i i bVI,bVII | i i i bII | i bII
        | i i i iv | i i iv iv | i i bVI bVI | i i bIII bVII | i i i bIII | i i i v | i bVII | i i bVI v
        | i i bIII iv | i7 IV7 | i7 bvii7 | i i bVI bVII | i i bVI iv | i bVI | i,bIII i,bVII | i i,V",
    major_bridges: "",
    minor_bridges: "",
    forms: "a a aab ab aabb",
    invention: 0.15,
    tritone_substitutes: 0.0,
};

pub(super) const DANCE: Progressions = Progressions {
    major: "I V vi IV | I vi IV V | IV V I I | I I IV IV | IV I V vi | I iii vi IV | I IV vi V | I I vi IV | I | I
        | IVM7 IM7 | I V/3 IV IV | ii IV I V | I bVII IV I | IV vi V I | I V ii IV | IV I V V | I I iii IV
        | vi IV I I | IV,V I vi V | I ii IV IV | IM7 ii7 | I IV/1 V/1 I",
    minor: "i | i | i | i | i7 | i bVI bIII bVII | i bVI bIII bVII | bVI bVII i i | bVI bVII i i | i i bVI bVII
        | i i bVI bVII | iv bVI i i | iv bVI i bVII | i v | i i v v | i bVII bVI bVII | i bVII bVI bVI | i bIII bVI bVI
        | i bIII bVII iv | i bIII bVII bVI | i v bVI iv | i bVI iv v | i iv bVI bVII | i i iv v | bVI iv i bVII
        | bVI i bVII bVII | bVI bVII i bIII | bVI bVII i v | bVI v i i | iv v i i | iv i | i7 iv7 | i7 v7 | i7 bVIM7
        | i i bVI iv | i bVII v bVI | i bVII iv iv | i bVI/1 bVII/1 i | i bVI/1 iv/1 i | i i bIII iv | i bVI bVII v
        | i7 bIIIM7 iv7 v7 | i7 ii7 | i bIII bVII IV | i bVI iv V | i bVII bVI V | i7 bvii7 | i7 i7 biii7 iv7
        | iv7 v7 bVIM7 i7 | i i i i bVI bVI iv v | i i bIII bIII bVI bVI bVII bVII | i,bVII bVI iv i | bVI iv i i
        | i iv bVII bIII | i i bII i | i,v bVI i,bIII iv | bVI,bVII i | iv,v i",
    ..VAMPS
};

pub(super) const POP: Progressions = Progressions {
    major: "I V vi IV | I vi IV V | I vi ii V | I IV V IV | I IV I V | I IV | I I IV V | IV V I I | IV I V vi
        | I V/3 vi I/5 IV I/3 ii7 V | I V vi iii IV I IV V | I iii IV V | I ii IV I | I V IV IV | I IV vi V
        | I I7 IV iv I V I I | I III7 vi I7 IV V I V | I II7 IV I | I bVII IV I | vi IV I V I I IV V | ii V I I
        | IV V iii vi ii V I I | I IM7 I7 IV iv I II7 V7 | I I vi vi IV V I Vs,V | I ii iii IV | I V ii IV
        | I IV/1 I V/1 | I,V/3 vi IV,V I | I VI7 ii V7 | I I+ I6 I7 IV iv I V | I viih,III7 vi v7,I7 IV,V I ii7,V I
        | I vi | I iii vi IV | I I V V IV IV I I | IV I/3 ii7 I | I bVI bVII I | I ii7 | I I IV I vi ii IV,V I",
    minor: "i bVI bIII bVII | i bVII bVI bVII | i bVII bVI V | i iv bVII bIII bVI iih V V | i iv v i | i iv V i
        | i bVI iv V | i bIII bVII iv | i i bVI bVII | bVI bVII i i | i v bVI bVII | i iv | i v | i bVI | i iv bVI V
        | i iM7 i7 IV bVI bVII i V | i bIII IV bVI i bIII V V | i i iv iv V7 V7 i i | i bVII iv i | iv i V i
        | i bVI bVII i | i bIII bVI v | i bVII bIII iv | bVI iv i v | i IV | i V/3 bVII IV/3 bVI bIII iv V | i",
    major_bridges: "IV V iii vi IV V Vs V | vi iii IV I ii vi II7 V | IV IV I I IV IV V V | ii V I vi ii V I I7
        | vi V IV V | IV iv I I7 IV II7 V V7 | vi IV I V | ii iii IV V",
    minor_bridges: "iv bVII bIII bVI iv iih V V | bVI bVII i i bVI bVII V V | iv iv i i iv iv V V | bVI bIII bVII i
        | iv v bVI bVII",
    forms: "ab aab aabb aaba abab aacb acbb aaca",
    invention: 0.35,
    tritone_substitutes: 0.0,
};

pub(super) const COUNTRY: Progressions = Progressions {
    major: "I I IV IV I I V V I I IV IV I V I I | I I I V7 V7 V7 V7 I | I I7 IV IV V V I I | I IV I V I IV I,V I
        | I I IV I I I V7 V7 I I7 IV IV I V7 I I | IV IV I I V V I I | I V IV I | I I II7 II7 V7 V7 I I | I IV V I
        | I vi IV V | I I V V V V I I | I V vi IV I V I I | I I bVII IV | I ii V I | IV I V I | I I IV V",
    major_bridges: "IV IV I I IV IV V V7 | IV V I vi IV II7 V V7 | V V I I V V I I7 | vi V IV I",
    ..POP
};

pub(super) const SOUL: Progressions = Progressions {
    major: "IM7 vi7 ii7 Vs7 | I7 | I7 I7 IV7 I7 | IM7 IVM7 | ii7 Vs7 IM7 IM7 | IVM7 iii7 ii7 IM7 | I ii7 iii7 ii7 | I IV
        | IM7 iii7 IVM7 Vs7 | I vi IV V | IM7 v7,I7 IVM7 iv7,bVII7 | ii7 iii7 IVM7 Vs7 IM7 IM7 vi7 vi7 | I bVII IV I
        | IM7 ii7 | I I IV V | I vi | IVM7 Vs7 iii7 vi7 ii7 V7 I I | IM7 bVIIM7 | I I/3 IV Vs7 | I IV V IV",
    minor: "i7 | i7 | i7 | i7 IV7 | i7 IV7 | i7 iv7 | i7 i7 iv7 v7 | i7 v7 | i7 bVII bVIM7 V7 | i7 iv7 bVII7 bIIIM7 bVIM7 iih V7 V7
        | i7 i7 bVIM7 v7 | iv7 v7 i7 i7 | bVIM7 V7 i7 i7 | i7 ii7 bIIIM7 ii7 | i7 bVII | i7 bIII IV IV | i7 bVIM7
        | i bVII bVI bVII | i7 i7 i7 i7 iv7 iv7 i7 V7 | bVIM7 v7 i7 i7 | i7,bVII i7 iv7 v7 | iv7 bVII7 i7 i7",
    ..POP
};

pub(super) const REGGAE: Progressions = Progressions {
    major: "I IV | I ii | I V | I IV V IV | I V vi IV | I I IV V | I vi IV V | I IV I V | I ii iii ii | I bVII | I vi
        | I V IV I | I I ii V | I iii IV V | I | I I IV I",
    minor: "i iv | i bVII | i v | i | i i iv v | i bVII bVI bVII | i iv i v | i bVI | i IV | i i bVI bVII | i bIII bVII i
        | i i bVI,v i | i iv bVII i",
    forms: "a aab ab aabb",
    ..POP
};

pub(super) const ROCK: Progressions = Progressions {
    major: "I bVII IV I | I bVII IV IV | I IV V IV | I I IV IV | I V IV IV | I | I IV | I V vi IV | I bIII IV I | I bVII
        | I I bVI bVII | I IV bVII IV | I I IV I V IV I I | I V bVII IV | V IV I I | I vi IV V | I I IV V | I,IV I,V
        | I7 I7 I7 I7 IV7 IV7 I7 I7 V7 IV7 I7 I7 | I II IV I | I iii vi IV | I Is I IV | IV I V I | I III IV iv | I v IV I",
    minor: "i | i | i bVII bVI bVII | i bIII IV i | i bVI bVII i | i bIII bVII IV | i bVII IV i | i iv bIII bVI | i IV
        | i i bIII bVII | i bVII bVI V | i bVI bIII bVII | i i iv iv i i V V | i,bIII IV i,bVII i | i bVII | i bVI
        | i i bVI iv | i v bVII IV | i i i bIII,iv",
    ..POP
};

pub(super) const METAL: Progressions = Progressions {
    minor: "i | i | i | i | i | i i bVI bVII | i i i bII | i bVI bVII i | i i bIII bII | i bVII bVI V | i i bV iv
        | i i i bIII,iv | i bVI iv v | i bIII bVI bVII | i i iv bIII | i i bVI V | i bII i bVII | i i bVI,bVII i",
    forms: "a ab aab aabb",
    ..ROCK
};

pub(super) const HIP_HOP: Progressions = Progressions {
    minor: "i | i | i | i | i7 | i7 | i bVI | i iv | i7 iv7 | i v | i bII | i i bVI V | i,bVI V | i bVII bVI V | i7 IV7
        | i bVII | bVIM7 v7 i7 i7 | iv7 i7 | i V | i i iv v | i,bIII iv | iih,V7 i7 | i bVI bIII bVII",
    forms: "a a a aab",
    ..SOUL
};

pub(super) const BLUES: Progressions = Progressions {
    major: "I7 I7 I7 I7 IV7 IV7 I7 I7 V7 IV7 I7 V7 | I7 IV7 I7 I7 IV7 IV7 I7 I7 V7 IV7 I7,IV7 I7,V7
        | I I I I7 IV IV I I V7 V7 I I | I7 V7 IV7 IV7 I7 V7 I7,IV7 I7,V7 | I7 IV7 I7 I7 IV7 #ivo7 I7 VI7 II7 V7 I7 V7
        | I I7 IV7 #ivo7 I,VI7 II7,V7 I V7 | I7",
    minor: "i i i i iv iv i i bVI7 V7 i i | i7 iv7 i7 i7 iv7 iv7 i7 i7 v7 iv7 i7 v7 | i i i i iv iv i i V7 iv i V7
        | i7 i7 i7 i7 iv7 iv7 i7 i7 bVIM7 V7 i7 V7 | i7",
    forms: "a",
    invention: 0.0,
    ..VAMPS
};

pub(super) const JAZZ: Progressions = Progressions {
    major: "IM7,vi7 ii7,V7 iii7,VI7 ii7,V7 v7,I7 IVM7,bVII7 ii7,V7 I6 | I6 I6 II7 II7 ii7 V7 I6 ii7,V7
        | ii7 V7 IM7 IVM7 viih III7 vi7 VI7 ii7 V7 I6 I6 | IM7 III7 VI7 VI7 II7 V7 I6 ii7,V7 | ii7 V7 IM7 VI7
        | IM7 v7,I7 IVM7 iv7,bVII7 iii7,VI7 ii7,V7 I6,VI7 ii7,V7 | I6,#io7 ii7,#iio7 I/3,III7 IVM7,#ivo7 I/5,VI7 ii7,V7 I6 V7
        | ii7,V7 ii7,V7 iii7,VI7 iii7,VI7 II7 ii7,V7 IM7 I6 | IM7 IM7 viih III7 vi7 vi7 v7 I7 IVM7 bVII7 IM7 vi7 II7 II7 ii7 V7
        | I7 IV7 I7 v7,I7 IV7 #ivo7 I7 iii7,VI7 ii7 V7 I7,VI7 ii7,V7 | I7 IV7 I7 I7 IV7 IV7 I7 VI7 ii7 V7 I7 V7
        | IM7 viih,III7 vi7,II7 v7,I7 IV7 iv7,bVII7 iii7,VI7 biii7,bVI7 ii7 V7 I6,VI7 ii7,V7 | IM7 vi7 ii7 V7
        | IM7 IM7 i7 IV7 bVIIM7 ii7,V7 IM7 ii7,V7 | IVM7 iv6 iii7 biiio7 ii7 V7 I6 I7 | IM7 IM7 II7 II7 ii7 bII7 IM7 bII7
        | vi7 ii7 V7 IM7 IVM7 ii7,V7 IM7 IM7 | I6 VI7 II7 V7 | IM7,IV7 iii7,VI7 ii7 V7 iiih,VIb9 ii7,Vb9 I6 I6
        | I6 I6 V7 V7 V7 V7 I6 I7 IV6 #ivo7 I6 VI7 II7 V7 I6 I6 | IM7 ii7 iii7 ii7,V7 | iih Vb9 IM7 IM7 | IM7 bVIIM7
        | IM7 biiio7 ii7 V7 ii7 V7 IM7 IM7 | IM7 #ivh,VII7 iii7 VI7 ii7 V7 I6 ii7,V7 | IM7,bIII7 bVIM7,bII7 IM7 ii7,V7 | Is7 I7",
    minor: "i6,vih iih,Vb9 i6,vih iih,Vb9 i7,I7 iv7 bVI7,V7 i6 | iv7 bVII7 bIIIM7 bVIM7 iih Vb9 i6 i6 | iih Vb9 i7 i7
        | i7 i7 iv7 iv7 iih Vb9 i7 i7 | i7 i7 i7 I7 iv7 iv7 i7 i7 bVI7 V7 i7 V7 | i7 iv7 i7 i7 iv7 iv7 i7 i7 iih Vb9 i6 V7
        | i7 | i7 | i7 ii7 | i7 IV7 | i iM7 i7 i6 iv7 iih,V7 i6 V7 | i7 iih,Vb9 i7 bvii7,bIII7 bVIM7 iih,V7 i6 iih,V7
        | i6 i6 iv6 iv6 V7 V7 i6 i6 | i7 bVII7 bVI7 V7 | i7 bIIM7 | bII7 i6 bII7 i6 iih Vb9 i6 i6
        | i7 iih,Vb9 i7 iv7,bVII7 bIIIM7 bVIM7 iih,Vb9 i7 | i6 II7 iih,V7 i6 | i7 i7 bVI7 V7",
    major_bridges: "III7 III7 VI7 VI7 II7 II7 V7 V7 | v7 I7 IVM7 IVM7 vi7 II7 ii7 V7 | IVM7 iv7,bVII7 IM7 I7 IVM7 II7 ii7 V7
        | IVM7 #ivo7 I/5 VI7 II7 II7 ii7 V7 | viih III7 vi7 vi7 II7 II7 ii7 V7 | iv7 bVII7 bIIIM7 bIIIM7 iii7 VI7 ii7 V7",
    minor_bridges: "iv7 bVII7 bIIIM7 bIIIM7 iih V7 i7 V7 | vh I7 iv7 iv7 II7 II7 iih V7 | biii7 bVI7 bIIM7 bIIM7 iih Vb9 i7 i7",
    forms: "aaca aaca abab ab a abcb",
    invention: 0.3,
    tritone_substitutes: 0.07,
};

pub(super) const CLASSICAL: Progressions = Progressions {
    major: "I V7/5 I/3 ii/3 I/5 V7 I I | I V/3 I,IV V I V7/3 ii/3,V7 I | I V vi iii IV I IV V | I I V7 V7 V7 V7 I I
        | I,IV viio,iii vi,ii V,I IV ii/3 I/5,V7 I | I ii7/7 V7/3 I vi/3 II7/7 V/3 V | I IV/1 V7/3 I vi ii/3 V7 I
        | I,V/3 vi,I/5 IV,I/3 ii,V I,I7/7 IV/3,iv/3 I/5,V7 I | I vi II7/3 V V7/7 I/3 ii/3,V I | I VI7/3 ii V7/3 I IV V7 I",
    minor: "i V7/5 i/3 iio/3 i/5 V7 i i | i,iv bVII,bIII bVI,iio V,i iv iio/3 i/5,V7 i | i v/3 iv/3 V | i i V7 V7 V7 V7 i i
        | i V i bVII bIII bVII i,V i | i iih/7 viio7 i bVI bII/3 V7 i | i iv/1 viio7 i iv bVI7 i/5,V i
        | i V/3 I7/7 IV/3 iv/3 i/5 #ivo7 V | i iv V bVI iv iih/3 V7 i",
    major_bridges: "V II7 V V7 I/3 IV I/5 V | vi III/3 vi ii V7 I ii/3 V | IV I/3 ii I IV II7/3 V V7",
    minor_bridges: "bIII bVII7 bIII bVI iv iio/3 V V7 | iv I7/3 iv i/3 bVI #ivo7 V V",
    forms: "aaca ab aabb abca",
    invention: 0.45,
    tritone_substitutes: 0.0,
};

/// Mostly mixolydian and dorian, whose notes are also those of the major key a fourth or a tone away.
pub(super) const MODAL: Progressions = Progressions {
    major: "I bVII | I I bVII IV | I bVII IV I | I v | I v IV I | I I v7 IV | I7 | I7 I7 I7 bVII,IV | bVII IV I I
        | I IV bVII I | I,bVII IV,I | I I bVII/1 IV/1 | I ii bVII I | I7 IV | I v bVII IV | I I I bVII | I II/1
        | IM7 II | I bVII I IV | I I IV,bVII I",
    minor: "i IV | i7 IV7 | i ii | i i bIII IV | i bVII IV i | i7 ii7 bIII ii7 | i v IV i | i bII | i bvii
        | i i bIII bII | i bIII bVII IV",
    ..VAMPS
};
