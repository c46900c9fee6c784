use std::{fmt, path::Path};

use tonica_key::{Key, Segment};

use crate::dice::Dice;
use crate::error::in_range;
use crate::mixer::mix;
use crate::score::Score;
use crate::sound::Font;
use crate::{Error, MidiSettings, Settings, Style, compose, midi};

/// Where a [`Piece`] came from. It prints as the style's name, `stem`, `keyless` or `midi`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// Music composed in a style.
    Generated(Style),
    /// A part or two of such music on their own, from the start of a phrase.
    Stem,
    /// Drums, noise, speech, hum or a held tone.
    Keyless,
    /// A MIDI file.
    Midi,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Generated(style) => style.name(),
            Self::Stem => "stem",
            Self::Keyless => "keyless",
            Self::Midi => "midi",
        })
    }
}

/// Audio and its labels.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// Mono samples, with their peak at 0.9.
    pub samples: Vec<f32>,
    /// Samples per second.
    pub sample_rate: u32,
    /// The key that lasts longest; `None` for keyless material.
    pub key: Option<Key>,
    /// The keys in time. They tile a generated piece, and a keyless one has none.
    pub segments: Vec<Segment>,
    /// Its style or other source.
    pub origin: Origin,
}

/// Loaded SoundFonts and a sample rate. Build it once and share it between threads.
pub struct Studio {
    fonts: Vec<Font>,
    sample_rate: u32,
}

impl Studio {
    /// The lowest and fastest sample rate, in Hz. It holds all that key detection uses.
    pub const DEFAULT_SAMPLE_RATE: u32 = 16_000;

    /// Loads General MIDI SoundFonts (SF2 or SF3). `sample_rate` is from 16,000 to 192,000 Hz.
    pub fn new(soundfonts: &[impl AsRef<Path>], sample_rate: u32) -> Result<Self, Error> {
        let studio = Self::built_in(sample_rate)?;
        let fonts = soundfonts
            .iter()
            .map(|path| Font::load(path.as_ref()))
            .collect::<Result<_, _>>()?;
        Ok(Self { fonts, ..studio })
    }

    /// A studio without SoundFonts, where built-in voices play every part.
    pub fn built_in(sample_rate: u32) -> Result<Self, Error> {
        in_range(
            "the sample rate in Hz",
            sample_rate.into(),
            16_000.0,
            192_000.0,
        )?;
        Ok(Self {
            fonts: Vec::new(),
            sample_rate,
        })
    }

    /// Composes and plays one piece. The same seed, settings and studio give the same piece, and
    /// neighbouring seeds give unrelated ones.
    pub fn generate(&self, settings: &Settings, seed: u64) -> Piece {
        let mut dice = Dice::new(seed);
        if dice.chance(settings.keyless_share) {
            return self.record(
                compose::keyless(settings.seconds, &mut dice),
                Origin::Keyless,
                &mut dice,
            );
        }
        let weights: Vec<_> = settings
            .styles
            .iter()
            .map(|style| style.traits().weight)
            .collect();
        let style = settings.styles[dice.weighted(&weights)];
        if dice.chance(settings.stem_share) {
            let score = compose::stem(style.traits(), settings.seconds, &mut dice);
            return self.record(score, Origin::Stem, &mut dice);
        }
        let modulates = dice.chance(settings.key_change_share);
        let score = compose::song(style.traits(), settings.seconds, modulates, &mut dice);
        self.record(score, Origin::Generated(style), &mut dice)
    }

    /// Plays the bytes of a standard MIDI file of up to an hour. `segments` are its keys, and come
    /// back cut and transposed with the music. If one key holds throughout, give one segment from
    /// zero to infinity.
    pub fn render_midi(
        &self,
        midi: &[u8],
        segments: &[Segment],
        settings: &MidiSettings,
        seed: u64,
    ) -> Result<Piece, Error> {
        let mut dice = Dice::new(seed);
        Ok(self.record(
            midi::score(midi, segments, settings, &mut dice)?,
            Origin::Midi,
            &mut dice,
        ))
    }

    fn record(&self, score: Score, origin: Origin, dice: &mut Dice) -> Piece {
        let samples = mix(&score, &self.fonts, self.sample_rate, dice);
        Piece {
            samples,
            sample_rate: self.sample_rate,
            key: main_key(&score.segments),
            segments: score.segments,
            origin,
        }
    }
}

fn main_key(segments: &[Segment]) -> Option<Key> {
    let mut seconds = [0.0; Key::COUNT];
    segments
        .iter()
        .for_each(|segment| seconds[segment.key.index()] += segment.duration());
    segments
        .iter()
        .map(|segment| segment.key)
        .max_by(|a, b| seconds[a.index()].total_cmp(&seconds[b.index()]))
}
