//! Music that lies near a quarter tone from A = 440 Hz fits two keys, a semitone apart.
//!
//! While the tuning wavers there, the tuner stays on one side, beyond 50 cents if need be. Once more is
//! known, steps that were scored on the wrong side are transposed.

use crate::{step::Step, verdict::weight};

const QUARTER_TONE_CENTS: f32 = 50.0;

fn semitones_off(cents: f32) -> i32 {
    if cents.abs() > QUARTER_TONE_CENTS {
        cents.signum() as i32
    } else {
        0
    }
}

/// If the tuner has gone over to the other side at the `next` step, the tuning had really moved. The steps
/// on the way there then belong to that side too.
pub(super) fn follow_move(steps: &mut [Step], next: &Step) {
    let Some(last) = steps.last() else { return };
    let semitones = semitones_off(last.tuning_cents);
    let has_gone_over = semitones != 0 && next.tuning_cents * last.tuning_cents < 0.0;
    if !has_gone_over {
        return;
    }
    // Without a look-ahead, the tuning trails the music, and reaches the quarter tone only after the move.
    let votes_for_new_tuning = |step: &Step| {
        step.voted_cents
            .is_some_and(|voted| apart(voted, next.tuning_cents) < apart(voted, step.tuning_cents))
    };
    let is_on_the_way = |step: &&mut Step| {
        semitones_off(step.tuning_cents) == semitones || votes_for_new_tuning(step)
    };
    let is_on_old_side = |step: &&mut Step| step.tuning_cents * next.tuning_cents < 0.0;
    for step in steps
        .iter_mut()
        .rev()
        .take_while(is_on_old_side)
        .take_while(is_on_the_way)
    {
        step.transpose(semitones);
    }
}

/// The distance between two tunings, the shorter way round the semitone.
fn apart(a: f32, b: f32) -> f32 {
    let cents = (a - b).rem_euclid(100.0);
    cents.min(100.0 - cents)
}

/// Gives the tuning of a whole piece, from -50 to 50 cents, and transposes its steps to that side. It is
/// the mean over the steps, as far as they are tonal.
pub(crate) fn settle_tuning(steps: &mut [Step]) -> f32 {
    let total: f64 = steps.iter().map(weight).sum();
    let sum: f64 = steps
        .iter()
        .map(|step| weight(step) * f64::from(step.tuning_cents))
        .sum();
    let cents = (sum / total.max(f64::MIN_POSITIVE)) as f32;
    let semitones = semitones_off(cents);
    if semitones != 0 {
        steps.iter_mut().for_each(|step| step.transpose(semitones));
    }
    cents - 100.0 * semitones as f32
}

#[cfg(test)]
mod tests {
    use tonica_key::scores::best;

    use super::*;
    use crate::step::{test_path, test_steps};

    fn steps_at(tunings: &[f32]) -> Vec<Step> {
        let steps = test_steps(&[(tunings.len(), "A minor", 1.0)]).into_iter();
        steps
            .zip(tunings)
            .map(|(step, &tuning_cents)| Step {
                tuning_cents,
                ..step
            })
            .collect()
    }

    #[test]
    fn only_the_steps_on_the_way_to_another_side_are_transposed() {
        let mut steps = steps_at(&[55.0, 45.0, 55.0, 60.0]);
        let unchanged = steps.clone();
        follow_move(&mut steps, &steps_at(&[48.0])[0]);
        assert_eq!(steps, unchanged);

        follow_move(&mut steps, &steps_at(&[-37.0])[0]);
        let keys: Vec<_> = steps.iter().map(|step| best(&step.scores)).collect();
        assert_eq!(keys, test_path(&[(2, "A minor"), (2, "Bb minor")]));
    }

    #[test]
    fn steps_that_already_voted_for_the_new_tuning_go_over_with_it() {
        let mut steps = steps_at(&[33.0, 40.0, 60.0]);
        steps[0].voted_cents = Some(35.0);
        steps[1].voted_cents = Some(-33.0);
        follow_move(&mut steps, &steps_at(&[-37.0])[0]);
        let keys: Vec<_> = steps.iter().map(|step| best(&step.scores)).collect();
        assert_eq!(keys, test_path(&[(1, "A minor"), (2, "Bb minor")]));
    }

    #[test]
    fn the_tonal_steps_choose_the_side_of_the_whole() {
        let mut steps = steps_at(&[48.0, 56.0, 0.0]);
        steps[2].tonal = 0.0;
        assert!((settle_tuning(&mut steps) + 48.0).abs() < 0.01);
        assert_eq!(best(&steps[0].scores), "Bb minor".parse().unwrap());
    }
}
