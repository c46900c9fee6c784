//! A step counts as music only as far as the sound around it does, so that a drawn-out word is not taken
//! for a song.

use crate::step::Step;

/// The steps this near to one have heard much of the same sound.
const SUPPORT_SECONDS: f64 = 4.0;

/// Sets the chance of a key in the last step, and in the steps that it has a say in.
pub(super) fn revise_latest(steps: &mut [Step]) {
    let Some(last) = steps.last() else { return };
    let earliest = last.start - SUPPORT_SECONDS;
    for index in steps.partition_point(|step| step.start < earliest)..steps.len() {
        let own = &steps[index];
        let first = steps.partition_point(|step| step.start < own.start - SUPPORT_SECONDS);
        let around = &steps[first..];
        let tonal_seconds: f32 = around
            .iter()
            .map(|step| step.seconds * step.own_tonal)
            .sum();
        let seconds: f32 = around.iter().map(|step| step.seconds).sum();
        steps[index].tonal = own.own_tonal.min(tonal_seconds / seconds);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{step::test_steps, verdict::has_key};

    fn has_key_with(sung: std::ops::Range<usize>, count: usize) -> bool {
        let mut steps = test_steps(&[(count, "C major", 3.0)]);
        for index in 0..count {
            steps[index].own_tonal = if sung.contains(&index) { 0.95 } else { 0.05 };
            revise_latest(&mut steps[..=index]);
        }
        has_key(&steps)
    }

    #[test]
    fn a_moment_of_song_in_talk_is_no_key() {
        assert!(!has_key_with(20..23, 60));
        assert!(has_key_with(0..3, 3));
        assert!(has_key_with(20..26, 60));
    }
}
