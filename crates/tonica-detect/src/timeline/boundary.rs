//! Places each change of a decoded path more closely.
//!
//! The path changes key where the new one starts to score higher. That is early, because a modulation is
//! prepared by chords that both keys share and by the new key's dominant.

use tonica_key::Key;

use crate::{
    mean::KeyScores,
    step::Step,
    verdict::{weight, weighted_mean},
};

/// The steps on each side that show how the two keys usually compare.
pub(super) const CONTEXT: usize = 40;
/// The most steps that a change moves.
const REACH: usize = 12;
/// How far the new key's lead has to have come, from its usual value before the change to that after.
const ARRIVED: f32 = 0.65;
/// Steps longer than this are whole windows, which say nothing of what happens within them.
const LONGEST_STEP_SECONDS: f32 = 4.0;

pub(super) fn refine(steps: &[Step], path: &mut [Key]) {
    if steps.iter().any(|step| step.seconds > LONGEST_STEP_SECONDS) {
        return;
    }
    let mut start = 0;
    while let Some(change) = next_change(path, start) {
        let end = next_change(path, change).unwrap_or(path.len());
        let old = path[start];
        let new = path[change];
        let moved = start + place(&steps[start..end], change - start, old, new);
        path[start..moved].fill(old);
        path[moved..end].fill(new);
        start = moved;
    }
}

fn next_change(path: &[Key], from: usize) -> Option<usize> {
    (from..path.len()).find(|&step| path[step] != path[from])
}

/// Where the key changes in the steps of two runs, given that the path changes it at the step `change`.
/// Each run keeps at least one step.
fn place(steps: &[Step], change: usize, old: Key, new: Key) -> usize {
    let lead = |scores: &KeyScores| scores[new.index()] - scores[old.index()];
    let usual_lead = |steps: &[Step]| lead(&weighted_mean(steps).scores());
    let before = usual_lead(&steps[change.saturating_sub(CONTEXT)..change]);
    let after = usual_lead(&steps[change..steps.len().min(change + CONTEXT)]);
    let threshold = before + ARRIVED * (after - before);

    // The new key is first heard where the running sum of its lead over the threshold is lowest.
    let last_step = steps.len() - 1;
    let earliest = change.saturating_sub(REACH).max(1);
    let latest = last_step.min(change + REACH);
    let mut sum = 0.0;
    let mut lowest_sum = 0.0;
    let mut first_heard = earliest;
    for (next, step) in (earliest + 1..).zip(&steps[earliest..latest]) {
        sum += f64::from(lead(&step.scores) - threshold) * weight(step);
        if sum < lowest_sum {
            lowest_sum = sum;
            first_heard = next;
        }
    }
    // It is counted from a step later, because listeners put a change on the downbeat that follows.
    last_step.min(first_heard + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::step::{test_path, test_steps};

    fn refined(steps: &[Step], path: &[(usize, &str)]) -> Vec<Key> {
        let mut path = test_path(path);
        refine(steps, &mut path);
        path
    }

    #[test]
    fn a_change_moves_past_the_chords_that_both_keys_share() {
        let steps = test_steps(&[
            (50, "C major", 4.0),
            (6, "G major", 0.2),
            (44, "G major", 4.0),
        ]);
        let path = refined(&steps, &[(50, "C major"), (50, "G major")]);
        assert_eq!(path, test_path(&[(57, "C major"), (43, "G major")]));
    }

    #[test]
    fn an_abrupt_change_is_put_one_step_after_it_from_either_side() {
        let steps = test_steps(&[(50, "C major", 4.0), (50, "D major", 4.0)]);
        for change in [45, 50, 55] {
            let path = refined(&steps, &[(change, "C major"), (100 - change, "D major")]);
            assert_eq!(path, test_path(&[(51, "C major"), (49, "D major")]));
        }
    }

    #[test]
    fn no_run_is_squeezed_out() {
        let steps = test_steps(&[
            (1, "C major", 4.0),
            (1, "D major", 4.0),
            (1, "E major", 4.0),
        ]);
        let path = [(1, "C major"), (1, "D major"), (1, "E major")];
        assert_eq!(refined(&steps, &path), test_path(&path));
    }

    #[test]
    fn changes_between_whole_windows_stay() {
        let mut steps = test_steps(&[(5, "C major", 4.0), (5, "D major", 4.0)]);
        steps.iter_mut().for_each(|step| step.seconds = 24.0);
        let path = [(5, "C major"), (5, "D major")];
        assert_eq!(refined(&steps, &path), test_path(&path));
    }
}
