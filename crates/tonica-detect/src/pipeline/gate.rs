//! The hand-made rules for a model that cannot judge each step itself.
//!
//! Such a model brings every window to one level, so it hears hum after the end of a record as music. It can
//! also hear a key in a few seconds of noise, or in any noise if it was trained on none.

use super::note_test::{NoteTest, Sound};
use crate::{
    checked_model::CheckedModel, error::Error, extractor::FrameExtractor, frames::FrameInfo,
    model::KeyModel, profile::Profile, step::Step,
};

/// A frame this far (-60 dB) below the loudest so far is a gap in the music.
const GAP: f32 = 1e-3;
/// A step counts less and less between these levels against the loudest, in dB.
const FADE_DB: [f32; 2] = [-35.0, -45.0];
/// How quickly the loudest level so far is forgotten.
const FORGOTTEN_DB_PER_MINUTE: f32 = 3.0;
/// A model this sure of a key overrules the suspicion of a loop, which short, static music also raises.
const SURE: f32 = 0.95;

#[derive(Debug)]
pub(super) struct Gate {
    /// `None` if the model's own frames are those that the note test needs.
    extractor: Option<FrameExtractor>,
    notes: NoteTest,
    /// A model that hears only pitch classes cannot tell cymbals from notes, so the note test is its judge.
    is_strict: bool,
    /// The highest chance of a key that the model has given.
    surest: f32,
    loudest_frame: Loudest,
    loudest_step: Loudest,
    hop_seconds: f32,
}

/// The greatest amplitude so far, slowly forgotten.
#[derive(Debug, Default)]
struct Loudest(f32);

impl Loudest {
    fn hear(&mut self, amplitude: f32, seconds: f32) {
        let forgotten_db = FORGOTTEN_DB_PER_MINUTE * seconds / 60.0;
        self.0 = amplitude.max(self.0 * 10_f32.powf(-forgotten_db / 20.0));
    }
}

impl Gate {
    pub fn new(model: &CheckedModel, sample_rate: u32) -> Result<Self, Error> {
        let transform = Profile::default().transform();
        let extractor = if model.windows.transform() == transform {
            None
        } else {
            Some(FrameExtractor::new(transform, sample_rate)?)
        };
        let is_strict = model.axis.circular();
        Ok(Self {
            extractor,
            notes: NoteTest::new(is_strict, GAP),
            is_strict,
            surest: 0.0,
            loudest_frame: Loudest::default(),
            loudest_step: Loudest::default(),
            hop_seconds: model.hop_seconds as f32,
        })
    }

    /// Whether any stretch so far had notes in it. It never closes again.
    pub fn is_open(&self) -> bool {
        let needed = if self.surest >= SURE && !self.is_strict {
            Sound::Loop
        } else {
            Sound::Notes
        };
        self.notes.best() >= needed
    }

    pub fn push_samples(&mut self, block: &[f32], sample_rate: u32) -> Result<(), Error> {
        if let Some(extractor) = &mut self.extractor
            && self.notes.best() < Sound::Notes
        {
            let (frames, _) = extractor.push(block, sample_rate)?;
            frames
                .iter()
                .for_each(|(info, bins)| self.notes.push(info, bins));
        }
        Ok(())
    }

    /// Takes a frame of the model's transform.
    pub fn push_frame(&mut self, info: FrameInfo, bins: &[f32]) {
        self.loudest_frame.hear(info.peak, self.hop_seconds);
        if self.extractor.is_none() {
            self.notes.push(info, bins);
        }
    }

    pub fn is_gap(&self, frame: FrameInfo) -> bool {
        frame.peak < GAP * self.loudest_frame.0
    }

    /// Makes a step less tonal as far as it is inaudible beside the loudest so far.
    pub fn judge(&mut self, step: &mut Step) {
        self.loudest_step.hear(step.level, step.seconds);
        fade(step, self.loudest_step.0);
        self.surest = self.surest.max(step.tonal);
    }

    /// Ends the audio, and tells whether the gate is open.
    pub fn finish(mut self) -> bool {
        if let Some(extractor) = self.extractor.take()
            && !self.is_open()
        {
            extractor
                .finish()
                .iter()
                .for_each(|(info, bins)| self.notes.push(info, bins));
        }
        self.notes.finish();
        self.is_open()
    }
}

/// Fades the steps of a whole file again, now that the loudest of all is known.
pub(crate) fn fade_beside_loudest(steps: &mut [Step]) {
    let loudest = steps.iter().map(|step| step.level).fold(0.0, f32::max);
    steps.iter_mut().for_each(|step| fade(step, loudest));
}

fn fade(step: &mut Step, loudest: f32) {
    let [full, none] = FADE_DB;
    let db = 20.0 * (step.level / loudest).log10();
    step.tonal = step.own_tonal * ((db - none) / (full - none)).clamp(0.0, 1.0);
}
