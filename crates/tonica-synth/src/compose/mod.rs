//! Writing scores: harmony, parts and form.

mod chart;
mod chord;
mod drums;
mod figure;
mod keyless;
mod melody;
mod passage;
mod song;
mod stem;

pub(crate) use chart::{Bar, Chart, plain_scale};
pub(crate) use chord::{Chord, Degrees};
pub(crate) use drums::drums;
pub(crate) use keyless::keyless;
pub(crate) use melody::melody;
pub(crate) use song::song;
pub(crate) use stem::stem;

use crate::dice::Dice;
use crate::note::Note;
use crate::styles::Traits;

/// Turns sixteenths into seconds.
pub(crate) struct Clock {
    /// Seconds per beat.
    pub beat: f32,
    /// Sixteenths in a bar.
    pub steps: usize,
    /// Bars from step 0 until past the end of the piece.
    pub bars: usize,
    /// The time of step 0, which is no later than the start of the piece.
    origin: f32,
    /// The length in sixteenths of a swung pair of notes, and the first one's share of it.
    swing: (f32, f32),
}

impl Clock {
    /// Common time without swing.
    pub fn straight(beat: f32, origin: f32, seconds: f32) -> Self {
        let bars = ((seconds - origin) / (4.0 * beat)) as usize + 1;
        Self {
            beat,
            steps: 16,
            bars,
            origin,
            swing: (2.0, 0.5),
        }
    }

    /// A tempo, metre and feel of the style, and a start anywhere in the first 32 bars.
    fn draw(traits: &Traits, seconds: f32, dice: &mut Dice) -> Self {
        let beat = 60.0 / dice.log_between(traits.tempo.0, traits.tempo.1);
        let steps = if dice.chance(traits.triple_time) {
            12
        } else {
            16
        };
        let bar = beat * steps as f32 / 4.0;
        let origin = -bar * dice.between(0.0, 32.0);
        let swing = if dice.chance(traits.swing) {
            (4.0, dice.between(0.58, 0.68))
        } else {
            (2.0, 0.5 + dice.sometimes(0.3, 0.02, 0.12))
        };
        Self {
            beat,
            steps,
            bars: ((seconds - origin) / bar) as usize + 1,
            origin,
            swing,
        }
    }

    /// The same tempo and feel, with step 0 at the start of a piece of `seconds`.
    fn starting_on_a_phrase(self, seconds: f32) -> Self {
        let bar = self.beat * self.steps as f32 / 4.0;
        Self {
            origin: 0.0,
            bars: (seconds / bar) as usize + 1,
            ..self
        }
    }

    pub fn seconds(&self, step: f32) -> f32 {
        let (pair, share) = self.swing;
        let phase = (step / pair).fract();
        let late = (2.0 * share - 1.0) * phase.min(1.0 - phase) * pair;
        self.origin + (step + late) * self.beat / 4.0
    }

    pub fn timed(&self, note: &Note) -> Note {
        let start = self.seconds(note.start);
        Note {
            start,
            length: self.seconds(note.end()) - start,
            ..*note
        }
    }

    fn bar_start(&self, bar: usize) -> f32 {
        self.seconds((bar * self.steps) as f32)
    }

    /// The bar that holds a time in seconds.
    fn bar_at(&self, time: f32) -> usize {
        ((time - self.origin) * 4.0 / (self.beat * self.steps as f32) + 0.01) as usize
    }
}
