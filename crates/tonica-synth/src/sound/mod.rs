//! Playing scores: instruments and effects.

pub(crate) mod effects;
mod filter;
mod keyboard;

pub(crate) mod noise;
pub(crate) mod palettes;
mod percussion;
mod sf2;
mod sf3;
mod singer;
mod soundfont;
mod synth;
mod tones;

pub(crate) use percussion::Kit;
pub(crate) use soundfont::Font;
pub(crate) use synth::Patch;

use crate::dice::Dice;
use crate::note::Note;

/// The sounds that suit a role. The numbers are chances.
pub(crate) struct Palette {
    /// General MIDI programs, from 0.
    programs: &'static [u8],
    patches: &'static [Patch],
    sampled: f32,
    sung: f32,
    driven: f32,
    expressive: f32,
}

/// An instrument that plays each note on its own.
#[derive(Clone, Copy)]
pub(crate) struct Timbre {
    /// Played if there is a SoundFont; otherwise `patch` is.
    program: Option<u8>,
    patch: Patch,
    /// Whether the sum of the notes goes through a distorting amplifier.
    driven: bool,
    /// Whether the player adds vibrato and scoops.
    expressive: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Instrument {
    Pitched(Timbre),
    Singer,
    Speaker,
    Kick(Kit),
    Drums(Kit),
    Sweep,
    Noise,
    /// One sample of noise, played again for every note.
    NoiseSample,
    Applause,
    /// A steady wave, as from the mains, a motor or a signal generator. It glides evenly over a note's slide.
    Tone,
}

impl Instrument {
    pub fn draw(palette: &Palette, dice: &mut Dice) -> Self {
        if dice.chance(palette.sung) {
            return Self::Singer;
        }
        Self::Pitched(Timbre {
            program: dice
                .chance(palette.sampled)
                .then(|| dice.pick(palette.programs)),
            patch: dice.pick(palette.patches),
            driven: dice.chance(palette.driven),
            expressive: dice.chance(palette.expressive),
        })
    }

    /// Adds `notes` to `out`, which is silent.
    pub fn play(self, notes: &[Note], playback: Playback, dice: &mut Dice, out: &mut [f32]) {
        match self {
            Self::Pitched(timbre) => {
                keyboard::play_pitched(notes, timbre, playback, dice, out);
                if timbre.driven {
                    effects::overdrive(out, playback, dice);
                }
            }
            Self::Singer => singer::sing(notes, false, playback, dice, out),
            Self::Speaker => singer::sing(notes, true, playback, dice, out),
            Self::Kick(kit) | Self::Drums(kit) => kit.play(notes, playback, dice, out),
            Self::Sweep => noise::sweep(notes, playback, dice, out),
            Self::Noise => noise::steady(playback, dice, out),
            Self::NoiseSample => noise::repeated(notes, playback, dice, out),
            Self::Applause => noise::applause(playback, dice, out),
            Self::Tone => tones::play(notes, playback, dice, out),
        }
    }

    pub fn has_pitch(self) -> bool {
        matches!(self, Self::Pitched(_) | Self::Singer | Self::Speaker)
    }

    pub fn synth(patch: Patch) -> Self {
        Self::Pitched(Timbre {
            program: None,
            patch,
            driven: false,
            expressive: false,
        })
    }

    pub fn program(program: u8) -> Self {
        Self::Pitched(Timbre {
            program: Some(program),
            patch: Patch::Pluck,
            driven: false,
            expressive: false,
        })
    }
}

/// What every instrument needs to know to play a piece.
#[derive(Clone, Copy)]
pub(crate) struct Playback<'a> {
    pub fonts: &'a [Font],
    /// Samples per second.
    pub rate: f32,
    /// Seconds per beat.
    pub beat: f32,
}

impl Playback<'_> {
    /// Seconds as a count of samples; zero if negative.
    pub fn samples(&self, seconds: f32) -> usize {
        (seconds * self.rate) as usize
    }
}

/// Samples between updates of pitch, filters and other slow controls.
const BLOCK: usize = 32;

/// The frequency of the strongest partial within a major third of `expected`, in cents from it.
#[cfg(test)]
fn cents_off(samples: &[f32], rate: f32, expected: f32) -> i32 {
    let power = |cents: i32| {
        let step =
            f64::from(expected / rate) * (f64::from(cents) / 1200.0).exp2() * std::f64::consts::TAU;
        let sum = |wave: fn(f64) -> f64| {
            samples
                .iter()
                .zip(0..)
                .map(|(&x, n)| f64::from(x) * wave(step * f64::from(n)))
                .sum::<f64>()
        };
        sum(f64::sin).hypot(sum(f64::cos)) as u64
    };
    (-400..=400)
        .step_by(5)
        .max_by_key(|&cents| power(cents))
        .unwrap()
}
