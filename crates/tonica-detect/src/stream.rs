use tonica_dsp::{Cqt, CqtStream};

use crate::{Error, Estimate, evidence::Evidence, scorer::Scorer, windows::Windows};

/// Small enough to be still in the processor's cache when the transform reads it after the check here.
const BLOCK: usize = 8192;

/// A detection in progress, from [`Detector::stream`](crate::Detector::stream).
///
/// The estimate is the same however the audio is cut into chunks. Memory grows by about 100 bytes for
/// every 24 s of audio.
#[derive(Debug)]
pub struct Stream<'a> {
    plan: Cqt,
    transform: CqtStream,
    windows: Windows,
    evidence: Evidence<'a>,
    /// The length of the audio that came at earlier sample rates.
    earlier_seconds: f64,
    samples_at_this_rate: u64,
    /// When the first sample that is not zero came, in seconds.
    onset: Option<f64>,
}

impl<'a> Stream<'a> {
    pub(crate) fn new(scorer: &'a dyn Scorer, sample_rate: u32) -> Result<Self, Error> {
        let plan = Cqt::new(scorer.front_end(), sample_rate)?;
        Ok(Self {
            transform: plan.stream(),
            windows: Windows::new(plan.params().bins(), plan.hop_seconds()),
            evidence: Evidence::new(scorer, plan.hop_seconds()),
            plan,
            earlier_seconds: 0.0,
            samples_at_this_rate: 0,
            onset: None,
        })
    }

    /// Takes more mono samples, at any level. Those that are not finite count as silence.
    pub fn push(&mut self, samples: &[f32]) -> Result<(), Error> {
        let samples = self.skip_leading_silence(samples);
        self.samples_at_this_rate += samples.len() as u64;
        for block in samples.chunks(BLOCK) {
            if block.iter().fold(true, |finite, sample| finite & sample.is_finite()) {
                self.transform.push(block, |frame| self.windows.push(frame));
            } else {
                let mended: Vec<f32> = block.iter().map(|&x| if x.is_finite() { x } else { 0.0 }).collect();
                self.transform.push(&mended, |frame| self.windows.push(frame));
            }
            while let Some(window) = self.windows.next_full() {
                self.evidence.add(window.view())?;
            }
        }
        Ok(())
    }

    /// Ends the audio and gives the estimate for all of it.
    pub fn finish(mut self) -> Result<Estimate, Error> {
        let duration = self.duration();
        self.transform.finish(|frame| self.windows.push(frame));
        if let Some(window) = self.windows.rest() {
            self.evidence.add(window.view())?;
        }
        Ok(self.evidence.estimate(duration - self.onset.unwrap_or(duration), duration))
    }

    /// Files that were joined end to end can change their rate on the way.
    pub(crate) fn set_sample_rate(&mut self, sample_rate: u32) -> Result<(), Error> {
        if sample_rate != self.plan.sample_rate() {
            self.earlier_seconds = self.duration();
            self.samples_at_this_rate = 0;
            self.plan = Cqt::new(*self.plan.params(), sample_rate)?;
            std::mem::replace(&mut self.transform, self.plan.stream())
                .finish(|frame| self.windows.push(frame));
        }
        Ok(())
    }

    fn duration(&self) -> f64 {
        self.earlier_seconds + self.samples_at_this_rate as f64 / f64::from(self.plan.sample_rate())
    }

    /// Frames are counted from the first sound, so that silence before it changes nothing at all.
    fn skip_leading_silence<'s>(&mut self, samples: &'s [f32]) -> &'s [f32] {
        if self.onset.is_some() {
            return samples;
        }
        let silent = samples.iter().take_while(|&&sample| sample == 0.0).count();
        self.samples_at_this_rate += silent as u64;
        self.onset = (silent < samples.len()).then(|| self.duration());
        &samples[silent..]
    }
}
