//! The modulation locator of Wang, Wu, Wang and Chen, for any model.

use std::ops::Range;

use tonica_dsp::Beats;
use tonica_key::{Key, scores::best};

use crate::{
    checked_model::CheckedModel,
    error::Error,
    frames::Frames,
    mean::{KeyScores, Mean},
    section::Run,
    step::Step,
    verdict::{Calibration, TONAL},
};

/// How far the window slides at a time: about a beat.
const SLIDE_SECONDS: f64 = 0.4;
/// Music without a beat is cut as if it had this one.
const FALLBACK_BEAT_SECONDS: f64 = 0.5;

/// Finds a key for each clip of so many beats. Where two clips differ, a window as long as a clip slides
/// from the middle of one to the middle of the other, and the change is where the new key has become
/// `ratio` times as probable as the old.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Locator {
    beats: usize,
    ratio: f32,
}

impl Default for Locator {
    fn default() -> Self {
        Self {
            beats: 32,
            ratio: 1.0,
        }
    }
}

impl Locator {
    /// Clips have 2 to 256 `beats`, by default 32. The `ratio` is from 0.01 to 100, by default 1.
    pub fn new(beats: usize, ratio: f32) -> Result<Self, Error> {
        let valid = (2..=256).contains(&beats) && (0.01..=100.0).contains(&ratio);
        valid
            .then_some(Self { beats, ratio })
            .ok_or(Error::Locator { beats, ratio })
    }

    /// `seconds` is the length of the sound.
    pub(crate) fn locate(
        &self,
        scorer: &ClipScorer,
        beats: &Beats,
        seconds: f64,
    ) -> Result<Located, Error> {
        let mut located = Located::default();
        let mut previous = 0.0..0.0;
        let fallback_seconds = self.beats as f64 * FALLBACK_BEAT_SECONDS;
        for range in beats.clips(self.beats, seconds, fallback_seconds) {
            let Some(ClipScores {
                scores,
                tonal: TONAL..,
                tuning_cents,
            }) = scorer.score(&range)?
            else {
                continue;
            };
            let length = range.end - range.start;
            let mut clip = Run::new(range.start, best(&scores));
            clip.end = range.end;
            clip.mean.add_tuned(&scores, tuning_cents, length);
            if let Some(before) = located.clips.last_mut() {
                *before = before.reaching(clip.start);
            }
            located.clips.push(clip);
            match located
                .runs
                .last_mut()
                .filter(|run| !run.leaves_gap_before(clip.start))
            {
                Some(run) if run.key == clip.key => {
                    run.end = clip.end;
                    run.mean.add_tuned(&scores, tuning_cents, length);
                }
                Some(run) => {
                    let start = self.change(scorer, [&previous, &range], [run.key, clip.key])?;
                    run.end = start;
                    located.runs.push(Run { start, ..clip });
                }
                None => located.runs.push(clip),
            }
            previous = range;
        }
        Ok(located)
    }

    /// The time of the change between two clips.
    fn change(
        &self,
        scorer: &ClipScorer,
        clips: [&Range<f64>; 2],
        [old, new]: [Key; 2],
    ) -> Result<f64, Error> {
        let [first, last] = clips.map(|clip| f64::midpoint(clip.start, clip.end));
        let reach = clips.iter().map(|clip| clip.end - clip.start).sum::<f64>() / 4.0;
        let centres = (1..).map(|slide| first + f64::from(slide) * SLIDE_SECONDS);
        for centre in centres.take_while(|&centre| centre < last) {
            if let Some(window) = scorer.score(&(centre - reach..centre + reach))? {
                let scores = scorer.calibration.log_probabilities(&window.scores);
                if scores[new.index()] - scores[old.index()] >= self.ratio.ln() {
                    return Ok(centre);
                }
            }
        }
        Ok(last)
    }
}

/// What a [`Locator`] found.
#[derive(Default)]
pub(crate) struct Located {
    pub clips: Vec<Run>,
    pub runs: Vec<Run>,
}

/// Scores any stretch of a piece.
pub(crate) struct ClipScorer<'a> {
    pub model: &'a CheckedModel,
    pub calibration: Calibration,
    pub frames: &'a Frames,
    /// From the first pass, which found each moment's tuning and how far it counts.
    pub steps: &'a [Step],
}

struct ClipScores {
    scores: KeyScores,
    tonal: f32,
    tuning_cents: f32,
}

impl ClipScorer<'_> {
    /// `None` for a silent stretch.
    fn score(&self, seconds: &Range<f64>) -> Result<Option<ClipScores>, Error> {
        let frames = self.frames.within(seconds);
        if frames.is_empty() {
            return Ok(None);
        }
        let middle = f64::midpoint(seconds.start, seconds.end);
        let begun = self.steps.partition_point(|step| step.start <= middle);
        let step = &self.steps[begun.saturating_sub(1)];
        let scores = self
            .model
            .score(self.frames.view(frames), step.tuning_cents)?;
        let tonal = scores.tonal.iter().sum::<f32>() / scores.tonal.len() as f32;
        // A model that judges each step may find a rest in the middle of a clip keyless.
        let most_tonal = if self.model.windows.judges_each_step() {
            1.0
        } else {
            step.tonal
        };
        Ok(Some(ClipScores {
            scores: Mean::of(&scores.steps).scores(),
            tonal: tonal.min(most_tonal),
            tuning_cents: step.tuning_cents,
        }))
    }
}
