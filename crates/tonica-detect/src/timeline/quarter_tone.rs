//! Music that lies near a quarter tone from A = 440 Hz fits two keys, a semitone apart.
//!
//! While the tuning wavers there, the tuner stays on one side, beyond 50 cents if need be. Once more is
//! known, steps that were scored on the wrong side are transposed.

use tonica_key::Key;

use crate::{step::Step, verdict::weighted_mean};

const QUARTER_TONE_CENTS: f32 = 50.0;
/// The measured tuning of one piece moves by less than this from one of its keys to the next.
const SAME_TUNING_CENTS: f32 = 8.0;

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

/// Gives each track of a recording a tuning from -50 to 50 cents, and transposes its steps and its keys on the
/// `path` to that side. A track is one or more stretches of the path that have much the same tuning.
pub(super) fn settle_tunings(steps: &mut [Step], path: &mut [Key]) {
    let cents_of = |steps: &[Step]| weighted_mean(steps).tuning_cents();
    let mut track_starts = vec![0];
    let mut start = 0;
    let mut cents_before = None;
    for stretch in path.chunk_by(|a, b| a == b) {
        let cents = cents_of(&steps[start..start + stretch.len()]);
        if cents_before.is_some_and(|before: f32| (cents - before).abs() > SAME_TUNING_CENTS) {
            track_starts.push(start);
        }
        cents_before = Some(cents);
        start += stretch.len();
    }
    track_starts.push(steps.len());

    for edges in track_starts.windows(2) {
        let track = edges[0]..edges[1];
        let semitones = semitones_off(cents_of(&steps[track.clone()]));
        for index in track {
            steps[index].transpose(semitones);
            path[index] = path[index].transpose(semitones);
        }
    }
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
        let mut path = test_path(&[(3, "A minor")]);
        settle_tunings(&mut steps, &mut path);
        assert!((weighted_mean(&steps).tuning_cents() + 48.0).abs() < 0.01);
        assert_eq!(path, test_path(&[(3, "Bb minor")]));
        assert_eq!(best(&steps[0].scores), path[0]);
    }

    #[test]
    fn each_track_of_a_mix_chooses_its_own_side() {
        let mut steps = steps_at(&[10.0, 10.0, 58.0, 58.0]);
        let mut path = test_path(&[(2, "C major"), (2, "A minor")]);
        settle_tunings(&mut steps, &mut path);
        assert_eq!(path, test_path(&[(2, "C major"), (2, "Bb minor")]));

        let mut one_song = steps_at(&[47.0, 47.0, 51.0, 51.0]);
        let mut path = test_path(&[(2, "C major"), (2, "A minor")]);
        settle_tunings(&mut one_song, &mut path);
        assert_eq!(path, test_path(&[(2, "C major"), (2, "A minor")]));
    }
}
