//! The styles, and the tables that describe them.

mod bands;
mod books;
mod lines;
mod recipes;

use std::{fmt, str::FromStr};

pub(crate) use lines::{BACKBEAT, SONG};

use crate::Error;
use crate::compose::Manner;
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
}

impl Style {
    /// Every style.
    pub const ALL: [Self; 16] = [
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
    ];

    /// The name in lower case with hyphens, such as `drum-and-bass`.
    pub fn name(self) -> &'static str {
        self.entry().0
    }

    pub(crate) fn recipe(self) -> &'static Recipe {
        self.entry().1
    }

    fn entry(self) -> (&'static str, &'static Recipe) {
        match self {
            Self::House => ("house", &recipes::HOUSE),
            Self::Techno => ("techno", &recipes::TECHNO),
            Self::Trance => ("trance", &recipes::TRANCE),
            Self::DrumAndBass => ("drum-and-bass", &recipes::DRUM_AND_BASS),
            Self::Dubstep => ("dubstep", &recipes::DUBSTEP),
            Self::Electro => ("electro", &recipes::ELECTRO),
            Self::Pop => ("pop", &recipes::POP),
            Self::Country => ("country", &recipes::COUNTRY),
            Self::Soul => ("soul", &recipes::SOUL),
            Self::Reggae => ("reggae", &recipes::REGGAE),
            Self::Rock => ("rock", &recipes::ROCK),
            Self::Metal => ("metal", &recipes::METAL),
            Self::HipHop => ("hip-hop", &recipes::HIP_HOP),
            Self::Blues => ("blues", &recipes::BLUES),
            Self::Jazz => ("jazz", &recipes::JAZZ),
            Self::Classical => ("classical", &recipes::CLASSICAL),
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
pub(crate) struct Recipe {
    /// Percent of the pieces when all styles are allowed.
    pub weight: f32,
    pub minor: f32,
    pub book: &'static books::Book,
    /// Bars to each written bar of a progression; 0 stands for a half.
    pub paces: &'static [usize],
    pub sevenths: f32,
    pub phrygian: f32,
    /// The range of beats per minute.
    pub tempo: (f32, f32),
    pub swing: f32,
    pub triple_time: f32,
    pub bands: &'static [&'static [Layer]],
    pub grooves: &'static str,
    pub drums: f32,
    /// Rap, shouts or spoken samples.
    pub speech: f32,
    pub electronic: bool,
}

/// One pitched player of a band.
pub(crate) struct Layer {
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
