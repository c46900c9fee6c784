//! Places each change of a decoded path more closely.
//!
//! The path changes key where the new one starts to score higher. That is early, because a modulation is
//! prepared by chords that both keys share and by the new key's dominant.

use tonica_key::Key;

use crate::{Step, scorer::Mean};

/// The steps on each side that show how the two keys usually compare.
const CONTEXT: usize = 40;
/// The most steps that a change moves.
const REACH: usize = 12;
/// How far the new key's lead has to have come, from its usual value before the change to that after.
const ARRIVED: f32 = 0.65;
/// Steps longer than this are whole windows, which say nothing of what happens within them.
const LONGEST_STEP_SECONDS: f32 = 4.0;

pub(crate) fn refine(steps: &[Step], path: &mut [Key]) {
    if steps.iter().any(|step| step.seconds > LONGEST_STEP_SECONDS) {
        return;
    }
    let mut start = 0;
    while let Some(change) = next_change(path, start) {
        let end = next_change(path, change).unwrap_or(path.len());
        let (old, new) = (path[start], path[change]);
        let lead = |scores: &[f32; Key::COUNT]| scores[new.index()] - scores[old.index()];
        let usual = |mean: Mean| lead(&mean.scores());
        let before = usual(Step::mean(
            &steps[start.max(change.saturating_sub(CONTEXT))..change],
        ));
        let after = usual(Step::mean(&steps[change..end.min(change + CONTEXT)]));
        let threshold = before + ARRIVED * (after - before);

        // The new key is first heard where the running sum of its lead over the threshold is lowest. It is
        // counted from a step later, because listeners put a change on the downbeat that follows.
        let (first, last) = (
            (start + 1).max(change.saturating_sub(REACH)),
            (end - 1).min(change + REACH),
        );
        let (mut sum, mut lowest) = (0.0, (0.0, first));
        for (next, step) in (first + 1..).zip(&steps[first..last]) {
            sum += f64::from(lead(&step.scores) - threshold) * step.weight();
            lowest = if sum < lowest.0 { (sum, next) } else { lowest };
        }
        let moved = (lowest.1 + 1).min(end - 1);
        path[change.min(moved)..moved].fill(old);
        path[moved..change.max(moved)].fill(new);
        start = moved;
    }
}

fn next_change(path: &[Key], from: usize) -> Option<usize> {
    (from..path.len()).find(|&step| path[step] != path[from])
}
