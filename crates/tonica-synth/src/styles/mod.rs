//! The styles, and the tables that describe them.

mod bands;
mod lines;
mod progressions;
mod traits;

use std::{fmt, str::FromStr};

pub(crate) use bands::A_CAPPELLA;
pub(crate) use lines::{BACKBEAT, SONG};

use crate::Error;

use crate::sound::Palette;

/// A style of generated music. It prints and parses as its [name](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// Chord stabs and bass lines over four-on-the-floor drums.
    House,
    /// Sparse riffs and drones whose third is seldom heard.
    Techno,
    /// Pads, arpeggios and hooks over a rolling bass.
    Trance,
    /// Fast breaks over long bass notes.
    DrumAndBass,
    /// Half-time drums, sub bass and wobbling riffs.
    Dubstep,
    /// Distorted bass and synthesiser riffs.
    Electro,
    /// Sung verses and choruses, with a band or synthesisers.
    Pop,
    /// Country and folk.
    Country,
    /// Soul, funk and disco.
    Soul,
    /// Off-beat chords over a melodic bass.
    Reggae,
    /// Guitars, borrowed chords and pentatonic tunes.
    Rock,
    /// Distorted power-chord riffs.
    Metal,
    /// Short loops under rap.
    HipHop,
    /// Twelve and eight bars. Dominant sevenths count as major.
    Blues,
    /// Standards, blues and modal vamps, from solo piano to big band.
    Jazz,
    /// Cadences and sequences, for keyboard or orchestra.
    Classical,
    /// Vamps in a church mode. Mixolydian and lydian count as major, dorian and phrygian as minor.
    Modal,
}

impl Style {
    /// Every style.
    pub const ALL: [Self; 17] = [
        Self::House,
        Self::Techno,
        Self::Trance,
        Self::DrumAndBass,
        Self::Dubstep,
        Self::Electro,
        Self::Pop,
        Self::Country,
        Self::Soul,
        Self::Reggae,
        Self::Rock,
        Self::Metal,
        Self::HipHop,
        Self::Blues,
        Self::Jazz,
        Self::Classical,
        Self::Modal,
    ];

    /// The name in lower case with hyphens, such as `drum-and-bass`.
    pub fn name(self) -> &'static str {
        self.entry().0
    }

    pub(crate) fn traits(self) -> &'static Traits {
        self.entry().1
    }

    fn entry(self) -> (&'static str, &'static Traits) {
        match self {
            Self::House => ("house", &traits::HOUSE),
            Self::Techno => ("techno", &traits::TECHNO),
            Self::Trance => ("trance", &traits::TRANCE),
            Self::DrumAndBass => ("drum-and-bass", &traits::DRUM_AND_BASS),
            Self::Dubstep => ("dubstep", &traits::DUBSTEP),
            Self::Electro => ("electro", &traits::ELECTRO),
            Self::Pop => ("pop", &traits::POP),
            Self::Country => ("country", &traits::COUNTRY),
            Self::Soul => ("soul", &traits::SOUL),
            Self::Reggae => ("reggae", &traits::REGGAE),
            Self::Rock => ("rock", &traits::ROCK),
            Self::Metal => ("metal", &traits::METAL),
            Self::HipHop => ("hip-hop", &traits::HIP_HOP),
            Self::Blues => ("blues", &traits::BLUES),
            Self::Jazz => ("jazz", &traits::JAZZ),
            Self::Classical => ("classical", &traits::CLASSICAL),
            Self::Modal => ("modal", &traits::MODAL),
        }
    }
}

impl fmt::Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Style {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::ALL
            .into_iter()
            .find(|style| style.name().eq_ignore_ascii_case(name.trim()));
        known.ok_or_else(|| Error::UnknownStyle(name.to_owned()))
    }
}

/// How a style is written. Fields without a unit are chances per piece.
pub(crate) struct Traits {
    /// How often it is drawn, against the other styles.
    pub weight: f32,
    pub minor: f32,
    pub progressions: &'static progressions::Progressions,
    /// Bars to each written bar of a progression; 0 stands for a half.
    pub paces: &'static [usize],
    pub sevenths: f32,
    pub phrygian: f32,
    /// The range of beats per minute.
    pub tempo: (f32, f32),
    pub swing: f32,
    pub triple_time: f32,
    pub bands: &'static [&'static [Role]],
    pub grooves: &'static str,
    pub drums: f32,
    /// Rap, shouts or spoken samples.
    pub speech: f32,
    pub electronic: bool,
}

/// One pitched player of a band.
pub(crate) struct Role {
    pub chance: f32,
    pub line: Line,
    pub palette: &'static Palette,
    /// The lowest MIDI note that a figure's floor or a melody's centre may take.
    pub register: i32,
    pub level_db: f32,
}

#[derive(Clone, Copy)]
pub(crate) enum Line {
    /// Accompaniment, from a table of figures.
    Figure(&'static str),
    /// The main melody.
    Tune(&'static Manner),
    /// A second voice to the main melody.
    Harmony(&'static Manner),
    /// A melody of its own.
    Solo(&'static Manner),
}

/// A way of making melody.
pub(crate) struct Manner {
    /// Note lengths in sixteenths; repeats make one likelier.
    pub lengths: &'static [usize],
    /// Orders of motifs in eight bars.
    pub plans: &'static str,
    /// How many times likelier a chord tone is on a strong or long note.
    pub chord_pull: f32,
    /// The power to which the weights of the degrees are raised: 0 treats the scale's notes alike.
    pub key_pull: f32,
    /// The weight of repeating a note, against 1 for a step.
    pub repetition: f32,
    /// The chance that a short weak note approaches the next by a semitone.
    pub chromatic: f32,
    /// The chance that a player uses the blues scale whatever the mode.
    pub blues: f32,
    /// The chance that a motif is left out.
    pub rests: f32,
}
