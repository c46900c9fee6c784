use std::collections::VecDeque;

use tonica_dsp::{PeakKeeper, log_compress_frame, mean_root};

use crate::{Error, FrontEnd, error::check_bins, shift::Shifter};

/// A [`FrontEnd`] that takes frames one at a time, each with its own tuning, and allocates nothing.
///
/// With a [`level_reach`](FrontEnd::level_reach), the features are those of [`FrontEnd::features`] for all
/// the frames at once. Without one, the level is that of a window which slides with the frame.
#[derive(Debug)]
pub struct FeatureStream {
    front_end: FrontEnd,
    bins: usize,
    shifter: Shifter,
    /// How many frames before and after a frame set its level.
    behind: usize,
    ahead: usize,
    /// The shifted frames that wait for their level, in a ring.
    waiting: Vec<f32>,
    /// The [`mean_root`] of each frame that sets the level of the next one to be given.
    roots: VecDeque<f32>,
    received: usize,
    given: usize,
    peaks: PeakKeeper,
}

impl FeatureStream {
    /// Unless the front end has a level reach of its own, the level of a frame is that of the frames from
    /// `behind` before it to `ahead` after it. It fails for a front end that no model can have.
    pub fn new(front_end: FrontEnd, behind: usize, ahead: usize) -> Result<Self, Error> {
        let axis = front_end.axis()?;
        let behind = front_end.level_reach.unwrap_or(behind);
        let ahead = front_end.level_reach.unwrap_or(ahead);
        let shifter = Shifter::new(axis, axis.bins());
        Ok(Self {
            front_end,
            bins: axis.bins(),
            shifter,
            behind,
            ahead,
            waiting: vec![0.0; (ahead + 1) * shifter.shifted_bins()],
            roots: VecDeque::with_capacity(behind + 1 + ahead),
            received: 0,
            given: 0,
            peaks: PeakKeeper::new(shifter.shifted_bins(), front_end.peak_reach),
        })
    }

    /// How many later frames the features of a frame wait for.
    pub fn frames_ahead(&self) -> usize {
        self.ahead
    }

    /// Takes a frame of music that lies `cents` above A = 440 Hz, and gives the features that it completes,
    /// if any. It fails if the frame has not the bins of the front end's transform.
    pub fn push(&mut self, frame: &[f32], cents: f32) -> Result<Option<&[f32]>, Error> {
        check_bins(1, frame.len(), self.bins)?;
        let place = self.place_of(self.received);
        let shifted = &mut self.waiting[place];
        self.shifter.shift(frame, cents, shifted);
        self.roots.push_back(mean_root(shifted));
        self.received += 1;
        Ok((self.received > self.given + self.ahead).then(|| self.next_features()))
    }

    /// After the last frame, gives the next of the features that are left.
    pub fn flush(&mut self) -> Option<&[f32]> {
        (self.given < self.received).then(|| self.next_features())
    }

    fn next_features(&mut self) -> &[f32] {
        let place = self.place_of(self.given);
        let frame = &mut self.waiting[place];
        if let Some(compression) = self.front_end.compression {
            let root = self.roots.iter().sum::<f32>() / self.roots.len() as f32;
            log_compress_frame(frame, compression, root.powi(2));
        }
        self.front_end.remove_floor(frame, &mut self.peaks);
        self.given += 1;
        if self.given > self.behind {
            self.roots.pop_front();
        }
        &frame[self.shifter.kept_bins()]
    }

    fn place_of(&self, frame: usize) -> std::ops::Range<usize> {
        let len = self.shifter.shifted_bins();
        let start = frame % (self.ahead + 1) * len;
        start..start + len
    }
}
