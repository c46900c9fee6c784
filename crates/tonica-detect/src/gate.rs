//! A second opinion on whether there is a key. A network can hear one in a few seconds of noise, or in any
//! noise if it was trained on none.

use crate::{Error, Profile, ear::Ear, frames::Frames, profile::tonal_chance, scorer::Scorer};

/// Each stretch is tested as it grows, so music opens the gate early and costs next to nothing.
const TEST_FRAMES: [usize; 4] = [15, 30, 60, 120];
/// The model is the judge of music, so the gate stops only what is plainly noise.
const LEAST_CHANCE: f32 = 0.05;

/// Opens for good once any stretch has notes in it.
#[derive(Debug)]
pub(crate) struct Gate {
    /// `None` once it is open.
    ear: Option<Ear>,
    tests: usize,
}

impl Gate {
    pub fn new(sample_rate: u32) -> Result<Self, Error> {
        Ok(Self { ear: Some(Ear::new(&Profile::default(), sample_rate)?), tests: 0 })
    }

    pub fn is_open(&self) -> bool {
        self.ear.is_none()
    }

    pub fn push(&mut self, block: &[f32], sample_rate: u32) -> Result<(), Error> {
        self.ear.iter_mut().try_for_each(|ear| ear.push(block, sample_rate).map(drop))?;
        while let Some(ear) = self.ear.as_mut().filter(|ear| ear.frames.len() >= TEST_FRAMES[self.tests]) {
            let count = TEST_FRAMES[self.tests];
            self.tests = (self.tests + 1) % TEST_FRAMES.len();
            if has_notes(&ear.frames, count) {
                self.ear = None;
            } else if self.tests == 0 {
                ear.frames.forget(count);
            }
        }
        Ok(())
    }

    /// Ends the audio, and tells whether it opened.
    pub fn finish(self) -> bool {
        self.ear.map(Ear::finish).is_none_or(|frames| has_notes(&frames, frames.len()))
    }
}

fn has_notes(frames: &Frames, count: usize) -> bool {
    let axis = Profile::default().axis();
    frames.window(0..count).is_some_and(|window| {
        let cents = tonica_dsp::estimate_tuning(window.values.view(), axis).unwrap_or(0.0);
        tonal_chance(window.values.view(), axis, cents) >= LEAST_CHANCE
    })
}
