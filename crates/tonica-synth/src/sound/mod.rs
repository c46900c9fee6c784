//! Playing scores: instruments, effects and the mixer.

mod effects;
mod filter;
mod keyboard;
mod mixer;
mod noise;
pub(crate) mod palettes;
mod percussion;
mod sf3;
mod singer;
mod soundfont;
mod synth;

pub(crate) use mixer::mix;
pub(crate) use percussion::Kit;
pub(crate) use soundfont::Font;
pub(crate) use synth::Patch;

use crate::dice::Dice;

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

    fn has_pitch(self) -> bool {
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

/// Where a piece is played.
#[derive(Clone, Copy)]
pub(crate) struct Stage<'a> {
    pub fonts: &'a [Font],
    /// Samples per second.
    pub rate: f32,
    /// Seconds per beat.
    pub beat: f32,
}

impl Stage<'_> {
    /// Seconds as a count of samples; zero if negative.
    fn samples(&self, seconds: f32) -> usize {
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
