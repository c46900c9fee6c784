//! From steps to a key for each of them, for whole files and live audio alike.

mod prices;
mod quarter_tone;
mod support;
mod viterbi;

use tonica_key::{Key, Segment};

pub use self::prices::{ChangePrices, Detail};
use self::viterbi::Viterbi;
use crate::{
    section::Run,
    step::{SHORTEST_STEP_SECONDS, Step},
    verdict::{Calibration, TONAL, add_step, weighted_mean},
};

/// Decodes the steps that are still open. A file leaves them all open until its end. Live audio
/// [settles](Self::settle_beyond) each after a lag, and so needs bounded memory.
#[derive(Debug)]
pub(crate) struct KeyDecoder {
    calibration: Calibration,
    /// Whether the model judges each step on its own, so that a step needs the support of those around it.
    needs_support: bool,
    /// The steps that are still open.
    steps: Vec<Step>,
    /// The run of the last settled step that had music in it, even if a gap has since ended it.
    last_settled: Option<Run>,
    /// The run that the last settled step is in, unless that is in a gap.
    settled: Option<Run>,
    /// The key of each of `steps`, as last decoded.
    path: Vec<Key>,
    viterbi: Viterbi,
}

impl KeyDecoder {
    /// It allocates again only to hold more than `open_seconds` of open steps.
    pub fn new(calibration: Calibration, needs_support: bool, open_seconds: f64) -> Self {
        let capacity = (open_seconds / SHORTEST_STEP_SECONDS) as usize + 2;
        Self {
            calibration,
            needs_support,
            steps: Vec::with_capacity(capacity),
            last_settled: None,
            settled: None,
            path: Vec::with_capacity(capacity),
            viterbi: Viterbi::with_capacity(capacity),
        }
    }

    pub fn push(&mut self, step: Step) {
        quarter_tone::follow_move(&mut self.steps, &step);
        self.steps.push(step);
        if self.needs_support {
            support::revise_latest(&mut self.steps);
        }
    }

    pub fn open_steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn open_steps_mut(&mut self) -> &mut [Step] {
        &mut self.steps
    }

    /// The key of each open step, as last decoded.
    pub fn open_path(&self) -> &[Key] {
        &self.path
    }

    /// Forgets the oldest open step if more than `seconds` are open, unless it is the only one.
    pub fn drop_beyond(&mut self, seconds: f64) {
        if self.open_seconds() > seconds && self.steps.len() > 1 {
            self.steps.remove(0);
        }
    }

    fn open_seconds(&self) -> f64 {
        self.steps.iter().map(|step| f64::from(step.seconds)).sum()
    }

    /// Finds the keys of the open steps.
    pub fn decode(&mut self, prices: &ChangePrices) {
        self.path.clear();
        self.viterbi.decode(
            &self.steps,
            self.last_settled,
            prices,
            &self.calibration,
            &mut self.path,
        );

        // The path says where the key changes. Each new stretch is then named as a whole piece would be.
        let mut start = 0;
        for stretch in self.path.chunk_by_mut(|a, b| a == b) {
            let goes_on = start == 0 && self.last_settled.is_some_and(|run| run.key == stretch[0]);
            if !goes_on {
                stretch.fill(weighted_mean(&self.steps[start..start + stretch.len()]).best());
            }
            start += stretch.len();
        }
    }

    /// After [`Self::decode`], names the keys of each track by the nearest semitone to its tuning.
    pub fn settle_tunings(&mut self) {
        quarter_tone::settle_tunings(&mut self.steps, &mut self.path);
    }

    /// After [`Self::decode`], fixes the key of the oldest open step if more than `lag_seconds` are open.
    /// Gives the run that this ends, if any.
    pub fn settle_beyond(&mut self, lag_seconds: f64) -> Option<Run> {
        if self.open_seconds() <= lag_seconds {
            return None;
        }
        let step = self.steps.remove(0);
        let key = self.path.remove(0);
        let ended = extend(&mut self.settled, &step, key);
        self.last_settled = self.settled.or(self.last_settled);
        ended
    }

    /// After [`Self::decode`], gives `each` the runs that have not ended for good, in order.
    pub fn for_each_run(&self, mut each: impl FnMut(Run)) {
        let mut run = self.settled;
        for (step, &key) in self.open_steps().iter().zip(self.open_path()) {
            if let Some(ended) = extend(&mut run, step, key) {
                each(ended);
            }
        }
        if let Some(last) = run {
            each(last);
        }
    }

    pub fn runs(&self) -> Vec<Run> {
        let mut runs = Vec::new();
        self.for_each_run(|run| runs.push(run));
        runs
    }
}

impl ChangePrices {
    /// The segments that these prices find in the [steps](crate::Estimate::steps) of an estimate. It serves
    /// to fit them.
    pub fn segments(&self, steps: &[Step]) -> Vec<Segment> {
        let mut decoder = KeyDecoder::new(Calibration::default(), false, 0.0);
        decoder.steps = steps.to_vec();
        decoder.decode(self);
        let segment = |Run {
                           start, end, key, ..
                       }| Segment { start, end, key };
        decoder.runs().into_iter().map(segment).collect()
    }
}

/// Adds a step to a run. If the step is music in another key or is past a gap, the run ends and is given back.
fn extend(run: &mut Option<Run>, step: &Step, key: Key) -> Option<Run> {
    let is_music = step.tonal >= TONAL;
    let ended =
        run.take_if(|run| run.leaves_gap_before(step.start) || (is_music && run.key != key));
    if is_music {
        let run = run.get_or_insert_with(|| Run::new(step.start, key));
        run.end = step.end();
        add_step(&mut run.mean, step);
    }
    ended.map(|run| run.reaching(step.start))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::step::test_steps;

    #[test]
    fn a_lag_gives_the_runs_of_the_whole_in_bounded_memory() {
        let steps = test_steps(&[
            (90, "C major", 4.0),
            (8, "G major", 4.0),
            (70, "C major", 4.0),
            (6, "D major", 0.2),
            (75, "D major", 4.0),
            (60, "F minor", 4.0),
        ]);
        let mut whole = KeyDecoder::new(Calibration::default(), true, 0.0);
        let mut lagging = KeyDecoder::new(Calibration::default(), true, 40.0);
        let capacity = lagging.steps.capacity();
        let mut runs = Vec::new();
        for &step in &steps {
            whole.push(step);
            lagging.push(step);
            lagging.decode(&Detail::Normal.prices());
            runs.extend(lagging.settle_beyond(40.0));
        }
        whole.decode(&Detail::Normal.prices());
        assert_eq!((runs.len(), lagging.steps.capacity()), (2, capacity));
        runs.extend(lagging.runs());

        let outline = |runs: &[Run]| -> Vec<_> {
            runs.iter()
                .map(|run| (run.start, run.key.to_string(), run.mean.weight))
                .collect()
        };
        assert_eq!(outline(&runs), outline(&whole.runs()));
        let expected = [
            (0.0, "C major", 168.0),
            (168.0, "D major", 81.0),
            (249.0, "F minor", 60.0),
        ];
        assert_eq!(
            outline(&runs),
            expected.map(|(start, key, weight)| (start, key.to_owned(), weight))
        );
    }

    fn outline_with_talk(talk_seconds: usize, key_after: &str) -> Vec<(f64, f64, String)> {
        let mut steps = test_steps(&[
            (40, "C major", 5.0),
            (talk_seconds, "G major", 1.0),
            (40, key_after, 5.0),
        ]);
        for (index, step) in steps.iter_mut().enumerate() {
            let is_talk = (40..40 + talk_seconds).contains(&index);
            step.tonal = if is_talk { 0.0 } else { 1.0 };
            // The model hears no change where the music begins again, and a faint one a little later.
            step.changes = Some(
                [if index == 42 + talk_seconds {
                    -3.0
                } else {
                    -9.0
                }; 12],
            );
        }
        let segments = Detail::Normal.prices().segments(&steps);
        let outline = |it: &Segment| (it.start, it.end, it.key.to_string());
        segments.iter().map(outline).collect()
    }

    #[test]
    fn long_talk_is_a_gap_and_a_short_pause_is_not() {
        let part = |start, end, key: &str| (start, end, key.to_owned());
        assert_eq!(
            outline_with_talk(10, "C major"),
            [part(0.0, 90.0, "C major")]
        );
        for key in ["C major", "E major"] {
            let expected = [part(0.0, 40.0, "C major"), part(70.0, 110.0, key)];
            assert_eq!(outline_with_talk(30, key), expected);
        }
    }
}
