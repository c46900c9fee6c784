//! A second opinion on whether there is a key. A network can hear one in a few seconds of noise, or in any
//! noise if it was trained on none.

use crate::{
    Error, Profile,
    ear::Ear,
    frames::Frames,
    profile::{is_looped_noise, tonal_chance},
    scorer::{Scorer, TONAL},
};

/// Each stretch is tested as it grows, so music opens the gate early and costs next to nothing.
const TEST_FRAMES: [usize; 4] = [15, 30, 60, 120];
/// The model is the judge of music, so the gate stops only what is plainly noise.
const LEAST_CHANCE: f32 = 0.05;
/// A model this sure of a key overrules the suspicion of a loop, which short, static music also raises.
const SURE: f32 = 0.95;

/// What a stretch seems to hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sound {
    Noise,
    Loop,
    Notes,
}

/// Opens for good once any stretch has notes in it.
#[derive(Debug)]
pub(crate) struct Gate {
    ear: Ear,
    tests: usize,
    best: Sound,
    /// A model that hears only pitch classes cannot tell cymbals from notes, so the gate is its judge.
    is_strict: bool,
}

impl Gate {
    pub fn new(model: &dyn Scorer, sample_rate: u32) -> Result<Self, Error> {
        let ear = Ear::new(&Profile::default(), sample_rate)?;
        Ok(Self {
            ear,
            tests: 0,
            best: Sound::Noise,
            is_strict: model.axis().circular(),
        })
    }

    pub fn is_open(&self) -> bool {
        self.best == Sound::Notes
    }

    pub fn push(&mut self, block: &[f32], sample_rate: u32) -> Result<(), Error> {
        if !self.is_open() {
            self.ear.push(block, sample_rate)?;
        }
        while !self.is_open() && self.ear.frames.len() >= TEST_FRAMES[self.tests] {
            let count = TEST_FRAMES[self.tests];
            self.best = self
                .best
                .max(sound(&self.ear.frames, count, self.is_strict));
            self.tests = (self.tests + 1) % TEST_FRAMES.len();
            if self.tests == 0 {
                self.ear.frames.forget(count);
            }
        }
        Ok(())
    }

    /// Ends the audio, and tells whether it had notes. `tonal` is the highest chance of that which the model gave.
    pub fn finish(self, tonal: f32) -> bool {
        let needed = if tonal >= SURE && !self.is_strict {
            Sound::Loop
        } else {
            Sound::Notes
        };
        self.best >= needed || {
            let frames = self.ear.finish();
            sound(&frames, frames.len(), self.is_strict) >= needed
        }
    }
}

fn sound(frames: &Frames, count: usize, is_strict: bool) -> Sound {
    let Some(window) = frames.window(0..count) else {
        return Sound::Noise;
    };
    let (values, axis) = (window.values.view(), Profile::default().axis());
    let cents = tonica_dsp::estimate_tuning(values, axis).unwrap_or(0.0);
    if tonal_chance(values, axis, cents) < if is_strict { TONAL } else { LEAST_CHANCE } {
        Sound::Noise
    } else if is_looped_noise(values, axis) {
        Sound::Loop
    } else {
        Sound::Notes
    }
}
