//! From steps to a key for each of them, for whole files and live audio alike.

mod boundary;
mod prices;
mod quarter_tone;
mod support;
mod viterbi;

use tonica_key::Key;

pub use self::prices::Detail;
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
    /// The latest settled steps in one key, which help to place the next change, and then the open ones.
    steps: Vec<Step>,
    first_open: usize,
    /// The run that the last settled step is in, unless that is in a gap.
    settled: Option<Run>,
    /// The key of each of `steps`, as last decoded.
    path: Vec<Key>,
    viterbi: Viterbi,
}

impl KeyDecoder {
    /// It allocates again only to hold more than `open_seconds` of open steps.
    pub fn new(calibration: Calibration, needs_support: bool, open_seconds: f64) -> Self {
        let capacity = boundary::CONTEXT + (open_seconds / SHORTEST_STEP_SECONDS) as usize + 2;
        Self {
            calibration,
            needs_support,
            steps: Vec::with_capacity(capacity),
            first_open: 0,
            settled: None,
            path: Vec::with_capacity(capacity),
            viterbi: Viterbi::with_capacity(capacity),
        }
    }

    pub fn push(&mut self, step: Step) {
        quarter_tone::follow_move(&mut self.steps[self.first_open..], &step);
        self.steps.push(step);
        if self.needs_support {
            support::revise_latest(&mut self.steps);
        }
    }

    pub fn open_steps(&self) -> &[Step] {
        &self.steps[self.first_open..]
    }

    pub fn open_steps_mut(&mut self) -> &mut [Step] {
        &mut self.steps[self.first_open..]
    }

    /// The key of each open step, as last decoded.
    pub fn open_path(&self) -> &[Key] {
        &self.path[self.first_open..]
    }

    /// Forgets the oldest open step if more than `seconds` are open, unless it is the only one.
    pub fn drop_beyond(&mut self, seconds: f64) {
        if self.open_seconds() > seconds && self.open_steps().len() > 1 {
            self.steps.remove(self.first_open);
        }
    }

    fn open_seconds(&self) -> f64 {
        self.open_steps()
            .iter()
            .map(|step| f64::from(step.seconds))
            .sum()
    }

    /// Finds the keys of the open steps.
    pub fn decode(&mut self, detail: Detail) {
        let before = self.path[..self.first_open].last().copied();
        let open = &self.steps[self.first_open..];
        self.path.clear();
        self.path
            .extend(before.iter().cycle().take(self.first_open));
        self.viterbi.decode(
            open,
            before,
            detail.prices(),
            &self.calibration,
            &mut self.path,
        );
        boundary::refine(&self.steps, &mut self.path);

        // The path says where the key changes. Each new stretch is then named as a whole piece would be.
        let mut start = 0;
        for stretch in self.path[self.first_open..].chunk_by_mut(|a, b| a == b) {
            let goes_on = start == 0 && before == Some(stretch[0]);
            if !goes_on {
                stretch.fill(weighted_mean(&open[start..start + stretch.len()]).best());
            }
            start += stretch.len();
        }
    }

    /// After [`Self::decode`], names the keys of each track by the nearest semitone to its tuning.
    pub fn settle_tunings(&mut self) {
        let open = self.first_open..;
        quarter_tone::settle_tunings(&mut self.steps[open.clone()], &mut self.path[open]);
    }

    /// After [`Self::decode`], fixes the key of the oldest open step if more than `lag_seconds` are open.
    /// Gives the run that this ends, if any.
    pub fn settle_beyond(&mut self, lag_seconds: f64) -> Option<Run> {
        if self.open_seconds() <= lag_seconds {
            return None;
        }
        let key = self.path[self.first_open];
        let ended = extend(&mut self.settled, &self.steps[self.first_open], key);
        let context = if self.path[0] == key {
            boundary::CONTEXT.min(self.first_open + 1)
        } else {
            1
        };
        let stale = self.first_open + 1 - context;
        self.first_open = context;
        self.steps.drain(..stale);
        self.path.drain(..stale);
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
            lagging.decode(Detail::Normal);
            runs.extend(lagging.settle_beyond(40.0));
        }
        whole.decode(Detail::Normal);
        assert_eq!((runs.len(), lagging.steps.capacity()), (2, capacity));
        runs.extend(lagging.runs());

        let outline = |runs: &[Run]| -> Vec<_> {
            runs.iter()
                .map(|run| (run.start, run.key.to_string(), run.mean.weight))
                .collect()
        };
        assert_eq!(outline(&runs), outline(&whole.runs()));
        let expected = [
            (0.0, "C major", 175.0),
            (175.0, "D major", 75.0),
            (250.0, "F minor", 59.0),
        ];
        assert_eq!(
            outline(&runs),
            expected.map(|(start, key, weight)| (start, key.to_owned(), weight))
        );
    }
}
