use tonica_dsp::TuningEstimator;

use crate::{
    Error, Section, Step,
    ear::{BLOCK, Ear},
    evidence::{WRAPPED_CENTS, tuning_memory},
    frames::Frames,
    gate::Gate,
    scorer::{Mean, Scorer, TONAL},
    section::Run,
    viterbi,
};

/// The audio that each update settles.
const UPDATE_SECONDS: f64 = 1.6;
/// The updates' worth of frames that the model hears before that, and after it.
const BEFORE: usize = 6;
const AFTER: usize = 1;
/// The updates for which a key can still be revised: 40 s.
const OPEN_UPDATES: usize = 25;
/// What an update leaves of the loudest level so far: it falls by 3 dB a minute.
const LOUDNESS_MEMORY: f32 = 0.99;
/// A tuning that has wandered this far past a quarter tone is counted from the nearer semitone again.
const FURTHEST_CENTS: f32 = 60.0;

/// Follows the key of live audio in bounded memory, from [`Detector::live`](crate::Detector::live).
///
/// [`current`](Self::current) is updated every 1.6 s and reflects the audio up to at most 4.5 s ago. It turns to
/// a new key once that has outweighed the price of a change, which takes some seconds more. A section is
/// [finished](Self::take_finished) at most 45 s of sound after its end, and is then never revised.
#[derive(Debug)]
pub struct Live<'a> {
    sample_rate: u32,
    ear: Ear,
    gate: Gate,
    follower: Follower<'a>,
    /// Where the last finished section ended.
    taken_to: f64,
}

#[derive(Debug)]
struct Follower<'a> {
    scorer: &'a dyn Scorer,
    hop_seconds: f64,
    tuning: TuningEstimator,
    tuning_cents: f32,
    loud: f32,
    /// How many of the ear's frames have been made into steps.
    settled: usize,
    open: Vec<Step>,
    /// All but the last are finished.
    runs: Vec<Run>,
}

impl<'a> Live<'a> {
    pub(crate) fn new(scorer: &'a dyn Scorer, sample_rate: u32) -> Result<Self, Error> {
        let ear = Ear::new(scorer, sample_rate)?;
        let (tuning_cents, loud, settled, open, runs) = Default::default();
        let (hop_seconds, tuning) = (ear.hop_seconds, TuningEstimator::new(scorer.axis()));
        let follower = Follower {
            scorer,
            hop_seconds,
            tuning,
            tuning_cents,
            loud,
            settled,
            open,
            runs,
        };
        Ok(Self {
            sample_rate,
            ear,
            gate: Gate::new(scorer, sample_rate)?,
            follower,
            taken_to: 0.0,
        })
    }

    /// Takes more mono samples, at any level. The results do not depend on how the audio is cut.
    pub fn push(&mut self, samples: &[f32]) -> Result<(), Error> {
        let update = self.follower.update_frames();
        for block in samples.chunks(BLOCK) {
            self.gate
                .push(&self.ear.push(block, self.sample_rate)?, self.sample_rate)?;
            while self.ear.frames.len() >= self.follower.settled + (1 + AFTER) * update {
                self.follower.update(&mut self.ear.frames)?;
            }
        }
        Ok(())
    }

    /// The section that is sounding, up to now. It is `None` until tonal music has been heard, and silence
    /// or drums then leave it as it is.
    pub fn current(&self) -> Option<Section> {
        let (clock, runs) = (
            self.ear.clock(),
            self.gate.is_open().then(|| self.follower.all_runs())?,
        );
        Run::sections(&runs, [self.taken_to, clock(self.ear.sounding())], clock).pop()
    }

    /// The sections that have ended since the last call. Each takes 200 bytes until it is taken.
    pub fn take_finished(&mut self) -> Vec<Section> {
        if !self.gate.is_open() {
            return Vec::new();
        }
        let mut sections =
            Run::sections(&self.follower.runs, [self.taken_to, 0.0], self.ear.clock());
        self.taken_to = sections
            .pop()
            .map_or(self.taken_to, |unfinished| unfinished.start);
        self.follower.runs.drain(..sections.len());
        sections
    }

    /// Ends the audio, and gives all the sections that have not been taken.
    pub fn finish(mut self) -> Result<Vec<Section>, Error> {
        if !self.gate.finish(0.0) {
            return Ok(Vec::new());
        }
        let (clock, sounding) = (self.ear.clock(), self.ear.sounding());
        let mut frames = self.ear.finish();
        while frames.len() > self.follower.settled {
            self.follower.update(&mut frames)?;
        }
        Ok(Run::sections(
            &self.follower.all_runs(),
            [self.taken_to, clock(sounding)],
            clock,
        ))
    }
}

impl Follower<'_> {
    fn update_frames(&self) -> usize {
        (UPDATE_SECONDS / self.hop_seconds).round() as usize
    }

    fn update(&mut self, frames: &mut Frames) -> Result<(), Error> {
        let update = self.update_frames();
        let [end, heard] =
            [1, 1 + AFTER].map(|count| frames.len().min(self.settled + count * update));
        if let Some((new, window)) = frames
            .window(self.settled..end)
            .zip(frames.window(0..heard))
        {
            self.retune(new.values.view());
            let scores = self.scorer.score(window.values.view(), self.tuning_cents)?;
            let step_at = |time: &f64| {
                let frame = window
                    .times
                    .partition_point(|other| other < time)
                    .min(window.times.len() - 1);
                scores.steps[frame * scores.steps.len() / window.times.len()]
            };
            let mut step = Step {
                start: (new.times[0] - self.hop_seconds / 2.0).max(0.0),
                seconds: (new.times.len() as f64 * self.hop_seconds) as f32,
                tonal: scores.tonal,
                scores: Mean::of(&new.times.iter().map(step_at).collect::<Vec<_>>()).scores(),
                level: window.level_at(new.times[0]),
                tuning_cents: self.tuning_cents,
            };
            self.loud = step.level.max(LOUDNESS_MEMORY * self.loud);
            step.fade(self.loud);
            if step.tonal >= TONAL || !self.open.is_empty() {
                self.open.push(step);
            }
        }
        if self.open.len() > OPEN_UPDATES {
            let key = viterbi::decode(&self.open, self.runs.last().map(|run| run.key))[0];
            Run::extend(&mut self.runs, &self.open.remove(0), key);
        }
        self.settled = end.min(BEFORE * update);
        frames.forget(end - self.settled);
        Ok(())
    }

    fn retune(&mut self, frames: ndarray::ArrayView2<f32>) {
        let mut tuning = TuningEstimator::new(self.scorer.axis());
        tuning.add(frames);
        self.tuning.blend(tuning_memory(UPDATE_SECONDS), &tuning);
        let cents = self.tuning.cents().unwrap_or(0.0);
        // Near a quarter tone, stay on the side that was taken before, or the key would jump by a semitone.
        let wrapped = (cents - self.tuning_cents).abs() > WRAPPED_CENTS;
        self.tuning_cents = if wrapped {
            cents - 100.0 * cents.signum()
        } else {
            cents
        };
        if self.tuning_cents.abs() > FURTHEST_CENTS {
            self.tuning_cents = cents;
        }
    }

    /// The runs so far, with the open steps as they now look.
    fn all_runs(&self) -> Vec<Run> {
        let mut runs = self.runs.clone();
        for (step, key) in self
            .open
            .iter()
            .zip(viterbi::decode(&self.open, runs.last().map(|run| run.key)))
        {
            Run::extend(&mut runs, step, key);
        }
        runs
    }
}
