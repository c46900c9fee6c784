//! The modulation locator of Wang, Wu, Wang and Chen, for any model.

use std::ops::Range;

use tonica_dsp::Beats;
use tonica_key::Key;

use crate::{
    Error, Step,
    frames::Frames,
    scorer::{Mean, Scorer, TONAL},
    section::Run,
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

    /// The clips, and the runs of one key.
    pub(crate) fn locate(
        &self,
        heard: &Heard,
        beats: &Beats,
        seconds: f64,
    ) -> Result<[Vec<Run>; 2], Error> {
        let (mut clips, mut runs): (_, Vec<Run>) = Default::default();
        let mut previous = 0.0..0.0;
        for range in beats.clips(
            self.beats,
            seconds,
            self.beats as f64 * FALLBACK_BEAT_SECONDS,
        ) {
            // A clip without a key belongs to the one before it.
            let Some((mean, _)) = heard.listen(&range)?.filter(|(_, tonal)| *tonal >= TONAL) else {
                continue;
            };
            let mut clip = Run {
                start: range.start,
                key: mean.best(),
                mean: Mean::default(),
            };
            clip.mean.add(&mean.scores(), range.end - range.start);
            Vec::push(&mut clips, clip);
            match runs.last_mut() {
                Some(run) if run.key == clip.key => run.mean.add(&mean.scores(), clip.mean.weight),
                Some(&mut Run { key, .. }) => {
                    runs.push(Run {
                        start: self.change(heard, [&previous, &range], [key, clip.key])?,
                        ..clip
                    });
                }
                None => runs.push(clip),
            }
            previous = range;
        }
        Ok([clips, runs])
    }

    fn change(
        &self,
        heard: &Heard,
        clips: [&Range<f64>; 2],
        [old, new]: [Key; 2],
    ) -> Result<f64, Error> {
        let [first, last] = clips.map(|clip| f64::midpoint(clip.start, clip.end));
        let reach = clips.iter().map(|clip| clip.end - clip.start).sum::<f64>() / 4.0;
        let centres = (1..).map(|slide| first + f64::from(slide) * SLIDE_SECONDS);
        for centre in centres.take_while(|&centre| centre < last) {
            let scores = heard
                .listen(&(centre - reach..centre + reach))?
                .map(|(mean, _)| mean.scores());
            if scores.is_some_and(|it| it[new.index()] - it[old.index()] >= self.ratio.ln()) {
                return Ok(centre);
            }
        }
        Ok(last)
    }
}

/// All the frames of a piece, and who is to score them.
pub(crate) struct Heard<'a> {
    pub scorer: &'a dyn Scorer,
    pub frames: &'a Frames,
    /// From the first hearing, which found each moment's tuning and how far it counts.
    pub steps: &'a [Step],
}

impl Heard<'_> {
    /// The scores of a stretch and its chance of being tonal, unless it is silent.
    fn listen(&self, seconds: &Range<f64>) -> Result<Option<(Mean, f32)>, Error> {
        let window = self
            .frames
            .window(self.frames.count_before(seconds.start)..self.frames.count_before(seconds.end));
        let middle = f64::midpoint(seconds.start, seconds.end);
        let step = self.steps.get(
            self.steps
                .partition_point(|step| step.start <= middle)
                .saturating_sub(1),
        );
        let Some((window, step)) = window.zip(step) else {
            return Ok(None);
        };
        let scores = self.scorer.score(window.values.view(), step.tuning_cents)?;
        Ok(Some((
            Mean::of(&scores.steps),
            scores.tonal.min(step.tonal),
        )))
    }
}
