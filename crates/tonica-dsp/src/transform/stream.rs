use std::cell::RefCell;

use super::Transform;
use crate::{Cqt, CqtParams, CqtStream, Error, Hpcp, HpcpStream, Stft, StftStream};

/// A streaming [`Transform`] that learns the sample rate from its chunks, as a decoder gives them.
///
/// Files that were joined end to end can change their rate on the way. The transform then ends, and a new
/// one starts at the new rate.
#[derive(Debug, Clone)]
pub struct TransformStream {
    transform: Transform,
    run: Option<(Stream, Clock)>,
}

#[derive(Debug, Clone)]
enum Stream {
    Cqt(CqtStream),
    Stft(StftStream),
    Hpcp(HpcpStream),
}

impl Stream {
    fn new(transform: Transform, sample_rate: u32) -> Result<Self, Error> {
        Ok(match transform {
            Transform::Cqt(params) => Self::Cqt(planned_cqt(params, sample_rate)?),
            Transform::Stft(params) => Self::Stft(Stft::new(params, sample_rate)?.stream()),
            Transform::Hpcp(params) => Self::Hpcp(Hpcp::new(params, sample_rate)?.stream()),
        })
    }

    fn push(&mut self, samples: &[f32], on_frame: impl FnMut(&[f32])) {
        match self {
            Self::Cqt(stream) => stream.push(samples, on_frame),
            Self::Stft(stream) => stream.push(samples, on_frame),
            Self::Hpcp(stream) => stream.push(samples, on_frame),
        }
    }

    fn finish(self, on_frame: impl FnMut(&[f32])) {
        match self {
            Self::Cqt(stream) => stream.finish(on_frame),
            Self::Stft(stream) => stream.finish(on_frame),
            Self::Hpcp(stream) => stream.finish(on_frame),
        }
    }
}

/// Planning takes as long as transforming a short file, and the files of a batch share a few rates.
fn planned_cqt(params: CqtParams, sample_rate: u32) -> Result<CqtStream, Error> {
    const KEPT: usize = 4;
    thread_local!(static RECENT: RefCell<Vec<((CqtParams, u32), Cqt)>> = const { RefCell::new(Vec::new()) });
    RECENT.with_borrow_mut(|recent| {
        if let Some((_, plan)) = recent
            .iter()
            .find(|(known, _)| *known == (params, sample_rate))
        {
            return Ok(plan.stream());
        }
        recent.insert(0, ((params, sample_rate), Cqt::new(params, sample_rate)?));
        recent.truncate(KEPT);
        Ok(recent[0].1.stream())
    })
}

/// The time within a stretch at one rate.
#[derive(Debug, Clone, Copy)]
struct Clock {
    start: f64,
    sample_rate: u32,
    hop_seconds: f64,
    samples: u64,
    frames: u64,
}

impl Clock {
    fn next_frame_time(&mut self) -> f64 {
        self.frames += 1;
        self.start + (self.frames - 1) as f64 * self.hop_seconds
    }
}

impl TransformStream {
    /// A transform that is planned when its first chunk arrives.
    pub fn new(transform: impl Into<Transform>) -> Self {
        Self {
            transform: transform.into(),
            run: None,
        }
    }

    /// The length of the input so far, in seconds.
    pub fn seconds(&self) -> f64 {
        self.run.as_ref().map_or(0.0, |(_, it)| {
            it.start + it.samples as f64 / f64::from(it.sample_rate)
        })
    }

    /// Takes more samples, and calls `on_frame` with the time in seconds and the bins of each frame that
    /// they complete. Fails if the transform cannot be planned for `sample_rate`, or is an STFT whose
    /// number of bins would change with it.
    pub fn push(
        &mut self,
        samples: &[f32],
        sample_rate: u32,
        mut on_frame: impl FnMut(f64, &[f32]),
    ) -> Result<(), Error> {
        let rate_so_far = self.run.as_ref().map(|(_, clock)| clock.sample_rate);
        if rate_so_far != Some(sample_rate) {
            let restarted = self.restarted(sample_rate)?;
            std::mem::replace(self, restarted).finish(&mut on_frame);
        }
        if let Some((stream, clock)) = &mut self.run {
            clock.samples += samples.len() as u64;
            stream.push(samples, |frame| on_frame(clock.next_frame_time(), frame));
        }
        Ok(())
    }

    /// The transform that takes over from this one at a new rate.
    fn restarted(&self, sample_rate: u32) -> Result<Self, Error> {
        let stream = Stream::new(self.transform, sample_rate)?;
        if let Some((_, clock)) = &self.run {
            let before = self.transform.bins(clock.sample_rate);
            let after = self.transform.bins(sample_rate);
            if before != after {
                return Err(Error::BinsChange {
                    sample_rate,
                    before,
                    after,
                });
            }
        }
        let clock = Clock {
            start: self.seconds(),
            sample_rate,
            hop_seconds: self.transform.hop().seconds(sample_rate),
            samples: 0,
            frames: 0,
        };
        Ok(Self {
            transform: self.transform,
            run: Some((stream, clock)),
        })
    }

    /// Ends the input, and calls `on_frame` with the remaining frames. Gives the time at which the next
    /// frame would have been.
    pub fn finish(self, mut on_frame: impl FnMut(f64, &[f32])) -> f64 {
        self.run.map_or(0.0, |(stream, mut clock)| {
            stream.finish(|frame| on_frame(clock.next_frame_time(), frame));
            clock.next_frame_time()
        })
    }
}
