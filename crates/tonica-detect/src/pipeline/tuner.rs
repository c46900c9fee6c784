//! Chooses the tuning at which each frame is scored, from the votes of the frames around it.
//!
//! Every frame has one vote, however loud it is. Once the model has judged a frame, its vote counts only as
//! far as it was tonal, so that minutes of hum or talk do not set the tuning of the music next to them.

use std::collections::VecDeque;

use tonica_dsp::{TuningEstimator, TuningVotes};

use super::lookahead::Lookahead;
use crate::{checked_model::CheckedModel, frames::FrameInfo};

/// A vote fades to 1/e over this time, forwards and backwards. It is enough to bridge a drum break, and
/// little enough to follow a mix from one track to the next.
const MEMORY_SECONDS: f64 = 16.0;
const LONG_LOOKAHEAD_SECONDS: f64 = 24.0;
const SHORT_LOOKAHEAD_SECONDS: f64 = 0.2;
/// A tuning that wavers round a quarter tone stays on its side, or the key would jump by a semitone. One
/// that goes as far as this has really moved, and is counted from the nearer semitone again.
const FURTHEST_CENTS: f32 = 62.5;
/// No side is kept before this much has voted, because the first frames alone can point anywhere.
const UNSETTLED_SECONDS: f64 = 4.0;

#[derive(Debug)]
pub(super) struct Tuner {
    estimator: TuningEstimator,
    /// What is left of a vote one frame further away.
    fade_per_frame: f64,
    /// The frames that wait for their tuning. Their bins lie in a ring that starts at `oldest_slot`.
    waiting: VecDeque<FrameInfo>,
    ring: Vec<f32>,
    bins: usize,
    slots: usize,
    oldest_slot: usize,
    /// Of the frames that the model has but has not judged, and then of those that wait.
    votes: VecDeque<TuningVotes>,
    /// The sum over the judged frames, as it stands at the last of them.
    judged: TuningVotes,
    cents: f32,
    /// How many more frames are tuned before a side is kept.
    unsettled_frames: usize,
}

impl Tuner {
    /// Up to `most_unjudged` frames are with the model at a time.
    pub fn new(model: &CheckedModel, lookahead: Lookahead, most_unjudged: usize) -> Self {
        let ahead = model.frames_in(match lookahead {
            Lookahead::Long => LONG_LOOKAHEAD_SECONDS,
            Lookahead::Short => SHORT_LOOKAHEAD_SECONDS,
        });
        let slots = ahead + 1;
        Self {
            estimator: TuningEstimator::new(model.axis),
            fade_per_frame: (-model.hop_seconds / MEMORY_SECONDS).exp(),
            waiting: VecDeque::with_capacity(slots),
            ring: vec![0.0; slots * model.axis.bins()],
            bins: model.axis.bins(),
            slots,
            oldest_slot: 0,
            votes: VecDeque::with_capacity(most_unjudged + slots),
            judged: TuningVotes::default(),
            cents: 0.0,
            unsettled_frames: model.frames_in(UNSETTLED_SECONDS).saturating_sub(ahead),
        }
    }

    pub fn has_frames(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Whether the oldest frame has all its look-ahead. It must then go before another comes.
    pub fn is_full(&self) -> bool {
        self.waiting.len() == self.slots
    }

    pub fn push(&mut self, info: FrameInfo, bins: &[f32]) {
        let slot = (self.oldest_slot + self.waiting.len()) % self.slots;
        self.ring[slot * self.bins..][..self.bins].copy_from_slice(bins);
        self.waiting.push_back(info);
        self.votes
            .push_back(self.estimator.votes_of(bins).normalised());
    }

    pub fn oldest(&self) -> FrameInfo {
        self.waiting[0]
    }

    /// Drops the oldest frame and its vote.
    pub fn skip(&mut self) {
        self.votes.remove(self.unjudged());
        self.remove_oldest();
    }

    /// Gives the oldest frame, with its tuning.
    pub fn pop(&mut self) -> (FrameInfo, &[f32]) {
        self.retune();
        let info = FrameInfo {
            tuning_cents: self.cents,
            ..self.oldest()
        };
        let slot = self.oldest_slot;
        self.remove_oldest();
        (info, &self.ring[slot * self.bins..][..self.bins])
    }

    /// Takes the model's chance of a key in the next so many frames that were given out. Gives the tuning
    /// that those frames alone vote for.
    pub fn judge(&mut self, frames: usize, tonal: f32) -> Option<f32> {
        let mut own = TuningVotes::default();
        for votes in self.votes.drain(..frames) {
            own.add(&votes, 1.0);
            self.judged = self.judged.scaled(self.fade_per_frame);
            self.judged.add(&votes, f64::from(tonal));
        }
        own.cents()
    }

    fn unjudged(&self) -> usize {
        self.votes.len() - self.waiting.len()
    }

    fn remove_oldest(&mut self) {
        self.waiting.pop_front();
        self.oldest_slot = (self.oldest_slot + 1) % self.slots;
    }

    fn retune(&mut self) {
        let fade_and_add = |sum: TuningVotes, nearer: &TuningVotes| {
            let mut sum = sum.scaled(self.fade_per_frame);
            sum.add(nearer, 1.0);
            sum
        };
        let own = self.unjudged();
        let mut around = self.votes.range(..=own).fold(self.judged, fade_and_add);
        let later = self
            .votes
            .range(own + 1..)
            .rfold(TuningVotes::default(), fade_and_add);
        around.add(&later, self.fade_per_frame);

        let from_nearest_semitone = around.cents().unwrap_or(self.cents);
        let semitones_apart = ((self.cents - from_nearest_semitone) / 100.0).round();
        let on_same_side = from_nearest_semitone + 100.0 * semitones_apart;
        let keeps_side = self.unsettled_frames == 0 && on_same_side.abs() <= FURTHEST_CENTS;
        self.cents = if keeps_side {
            on_same_side
        } else {
            from_nearest_semitone
        };
        self.unsettled_frames = self.unsettled_frames.saturating_sub(1);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::profile::Profile;

    /// So many frames of one peak at a tuning and a level, and how tonal the model finds them.
    struct Part {
        frames: usize,
        cents: f32,
        level: f32,
        tonal: f32,
    }

    const MUSIC: Part = Part {
        frames: 100,
        cents: 10.0,
        level: 1.0,
        tonal: 1.0,
    };

    fn tunings(lookahead: Lookahead, parts: &[Part]) -> Vec<f32> {
        let model = CheckedModel::new(Arc::new(Profile::default())).unwrap();
        let mut tuner = Tuner::new(&model, lookahead, 1);
        let frames = parts
            .iter()
            .flat_map(|part| std::iter::repeat_n(part, part.frames));
        let mut tonals = frames.clone().map(|part| part.tonal);
        let mut tunings = Vec::new();
        let mut pop = |tuner: &mut Tuner| {
            tunings.push(tuner.pop().0.tuning_cents);
            tuner.judge(1, tonals.next().unwrap());
        };
        for part in frames {
            // A parabola, whose top the estimator finds exactly.
            let height = |bin| {
                let semitones = model.axis.pitch(bin) as f32 - 69.0 - part.cents / 100.0;
                part.level * (1.0 - semitones * semitones).max(0.0)
            };
            let bins: Vec<f32> = (0..model.axis.bins()).map(height).collect();
            tuner.push(FrameInfo::default(), &bins);
            if tuner.is_full() {
                pop(&mut tuner);
            }
        }
        while tuner.has_frames() {
            pop(&mut tuner);
        }
        tunings
    }

    #[test]
    fn a_loud_beep_counts_no_more_than_a_quiet_one() {
        let beep = |level| Part {
            frames: 5,
            cents: -30.0,
            level,
            ..MUSIC
        };
        let quiet = tunings(Lookahead::Long, &[beep(1.0), MUSIC]);
        assert_eq!(tunings(Lookahead::Long, &[beep(1024.0), MUSIC]), quiet);
        assert!(
            quiet.iter().all(|cents| (cents - 10.0).abs() < 2.0),
            "{quiet:?}"
        );
    }

    #[test]
    fn minutes_of_hum_do_not_set_the_tuning_of_the_music_after_them() {
        for lookahead in [Lookahead::Long, Lookahead::Short] {
            let hum = Part {
                frames: 900,
                cents: -25.0,
                tonal: 0.0,
                ..MUSIC
            };
            let tunings = tunings(lookahead, &[hum, MUSIC]);
            assert!(
                tunings[900..]
                    .iter()
                    .all(|cents| (cents - 10.0).abs() < 1.0)
            );
        }
    }

    #[test]
    fn the_side_of_a_quarter_tone_is_kept_until_the_tuning_has_really_moved() {
        let at = |cents| Part {
            frames: 400,
            cents,
            ..MUSIC
        };
        let tunings = tunings(Lookahead::Long, &[at(45.0), at(-45.0), at(-30.0)]);
        for (frame, expected) in [(100, 45.0), (650, 55.0), (1150, -30.0)] {
            assert!(
                (tunings[frame] - expected).abs() < 2.0,
                "{frame}: {}",
                tunings[frame]
            );
        }
    }
}
