use tonica_dsp::BeatTracker;

use crate::{
    Detector, Error, Estimate, Step,
    ear::{BLOCK, Ear},
    evidence::Evidence,
    gate::Gate,
    locator::Heard,
    section::Run,
};

/// A detection in progress, from [`Detector::stream`].
///
/// The estimate is the same however the audio is cut into chunks. Memory grows by about 150 bytes for each
/// second of audio. With a [`Locator`](crate::Locator) the frames are kept too, which is up to 5 kB more.
#[derive(Debug)]
pub struct Stream<'a> {
    /// The rate of the next samples.
    pub(crate) sample_rate: u32,
    detector: &'a Detector,
    ear: Ear,
    gate: Gate,
    /// How many of the ear's frames have been scored.
    scored: usize,
    evidence: Evidence<'a>,
    beats: Option<BeatTracker>,
}

impl<'a> Stream<'a> {
    pub(crate) fn new(detector: &'a Detector, sample_rate: u32) -> Result<Self, Error> {
        let ear = Ear::new(detector.scorer.as_ref(), sample_rate)?;
        let evidence = Evidence::new(detector.scorer.as_ref(), ear.hop_seconds);
        let beats = detector.locator.map(|_| BeatTracker::new());
        Ok(Self {
            sample_rate,
            detector,
            ear,
            gate: Gate::new(detector.scorer.as_ref(), sample_rate)?,
            scored: 0,
            evidence,
            beats,
        })
    }

    /// Takes more mono samples, at any level. Those that are not finite count as silence.
    pub fn push(&mut self, samples: &[f32]) -> Result<(), Error> {
        let length =
            (self.detector.scorer.window_seconds() / self.ear.hop_seconds).round() as usize;
        for block in samples.chunks(BLOCK) {
            let heard = self.ear.push(block, self.sample_rate)?;
            self.gate.push(&heard, self.sample_rate)?;
            self.beats
                .iter_mut()
                .try_for_each(|beats| beats.push(&heard, self.sample_rate))?;
            // A window is scored once half of another follows it, so the last one is never a scrap.
            while 2 * (self.ear.frames.len() - self.scored) > 3 * length {
                let window = self.ear.frames.window(self.scored..self.scored + length);
                window
                    .iter()
                    .try_for_each(|window| self.evidence.add(window))?;
                match self.beats {
                    Some(_) => self.scored += length,
                    None => self.ear.frames.forget(length),
                }
            }
        }
        Ok(())
    }

    /// Ends the audio and gives the estimate for all of it.
    pub fn finish(mut self) -> Result<Estimate, Error> {
        let (clock, sounding) = (self.ear.clock(), self.ear.sounding());
        let (duration, frames) = (clock(sounding), self.ear.finish());
        frames
            .window(self.scored..frames.len())
            .iter()
            .try_for_each(|window| self.evidence.add(window))?;

        let verdict = self.evidence.verdict();
        let reason = verdict.why_no_key(sounding, duration, self.gate);
        let mut estimate = Estimate::new(
            verdict.probabilities,
            reason,
            verdict.tuning_cents,
            duration,
        );
        if self.detector.keeps_steps {
            estimate.steps = verdict
                .steps
                .iter()
                .map(|&step| Step {
                    start: clock(step.start),
                    ..step
                })
                .collect();
        }
        if reason.is_none() {
            estimate.segments = Run::sections(&verdict.runs, [0.0, duration], &clock);
            if let Some((locator, beats)) = self.detector.locator.zip(self.beats) {
                let scorer = self.detector.scorer.as_ref();
                let heard = Heard {
                    scorer,
                    frames: &frames,
                    steps: &verdict.steps,
                };
                let found = locator.locate(&heard, &beats.finish(), sounding)?;
                if !found[0].is_empty() {
                    [estimate.clips, estimate.segments] =
                        found.map(|runs| Run::sections(&runs, [0.0, duration], &clock));
                }
            }
        }
        Ok(estimate)
    }
}
