//! Gathers the steps of a piece, and decides on its keys.

use tonica_dsp::TuningEstimator;
use tonica_key::Key;

use crate::{
    Error, NoKey, Step, boundary,
    frames::Window,
    gate::Gate,
    scorer::{Mean, Scorer, TONAL},
    section::Run,
    viterbi,
};

const SHORTEST_SECONDS: f64 = 1.0;
/// How much of the tuning heard so far carries over 24 s. Enough to bridge a drum break, and little enough
/// to follow a mix from one track to the next.
const TUNING_MEMORY: f64 = 0.6;
/// Tunings further apart than this are one tuning near a quarter tone, counted from either neighbour.
pub(crate) const WRAPPED_CENTS: f32 = 85.0;

/// What [`TuningEstimator::blend`] is to keep when `seconds` have passed.
pub(crate) fn tuning_memory(seconds: f64) -> f64 {
    TUNING_MEMORY.powf(seconds / 24.0)
}

#[derive(Debug)]
pub(crate) struct Evidence<'a> {
    scorer: &'a dyn Scorer,
    hop_seconds: f64,
    recent_tuning: TuningEstimator,
    overall_tuning: TuningEstimator,
    steps: Vec<Step>,
}

/// The outcome for a whole piece. Its times count from the first sound.
pub(crate) struct Verdict {
    pub steps: Vec<Step>,
    pub runs: Vec<Run>,
    /// Over the runs in the key that lasts longest.
    pub probabilities: [f32; Key::COUNT],
    pub tuning_cents: f32,
}

impl<'a> Evidence<'a> {
    pub fn new(scorer: &'a dyn Scorer, hop_seconds: f64) -> Self {
        let tuning = TuningEstimator::new(scorer.axis());
        Self {
            scorer,
            hop_seconds,
            recent_tuning: tuning.clone(),
            overall_tuning: tuning,
            steps: Vec::new(),
        }
    }

    pub fn add(&mut self, window: &Window) -> Result<(), Error> {
        let mut tuning = TuningEstimator::new(self.scorer.axis());
        tuning.add(window.values.view());
        self.recent_tuning
            .blend(tuning_memory(self.scorer.window_seconds()), &tuning);
        self.overall_tuning.blend(1.0, &tuning);

        let tuning_cents = self.recent_tuning.cents().unwrap_or(0.0);
        let scores = self.scorer.score(window.values.view(), tuning_cents)?;
        self.steps.extend(Step::all_in(
            window,
            &scores,
            self.hop_seconds,
            tuning_cents,
        ));
        Ok(())
    }

    pub fn verdict(self) -> Verdict {
        let (mut steps, tuning_cents) = (self.steps, self.overall_tuning.cents().unwrap_or(0.0));
        let loud = steps.iter().map(|step| step.level).fold(0.0, f32::max);
        for step in &mut steps {
            step.fade(loud);
            step.transpose(((step.tuning_cents - tuning_cents) / WRAPPED_CENTS) as i32);
        }

        // The path says where the key changes. Each stretch is then named as a whole piece would be.
        let (mut runs, mut by_key, mut rest) =
            (Vec::new(), [Mean::default(); Key::COUNT], &steps[..]);
        let mut path = viterbi::decode(&steps, None);
        boundary::refine(&steps, &mut path);
        for stretch in path.chunk_by(PartialEq::eq) {
            let stretch = rest.split_off(..stretch.len()).unwrap_or_default();
            let key = Step::mean(stretch).best();
            for step in stretch {
                Run::extend(&mut runs, step, key);
                by_key[key.index()].add(&step.scores, step.weight());
            }
        }
        let longest = by_key
            .into_iter()
            .max_by(|a, b| a.weight.total_cmp(&b.weight))
            .unwrap_or_default();
        Verdict {
            steps,
            runs,
            probabilities: longest.probabilities(),
            tuning_cents,
        }
    }
}

impl Verdict {
    /// `sounding` is the part of the audio's `duration` that follows its leading silence.
    pub fn why_no_key(&self, sounding: f64, duration: f64, gate: Gate) -> Option<NoKey> {
        let heard: f64 = self.steps.iter().map(|step| f64::from(step.seconds)).sum();
        if self.steps.is_empty() && duration >= SHORTEST_SECONDS {
            Some(NoKey::Silent)
        } else if sounding.min(heard) < SHORTEST_SECONDS {
            Some(NoKey::TooShort)
        } else {
            let tonal = self.steps.iter().map(|step| step.tonal).fold(0.0, f32::max);
            (tonal < TONAL || !gate.finish(tonal)).then_some(NoKey::Unpitched)
        }
    }
}
