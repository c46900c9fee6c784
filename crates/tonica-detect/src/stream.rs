use std::borrow::Cow;

use tonica_dsp::VariableRateCqt;

use crate::{Error, Estimate, evidence::Evidence, scorer::Scorer, windows::Windows};

/// Small enough to be still in the processor's cache when the transform reads it after the check here.
const BLOCK: usize = 8192;

/// A detection in progress, from [`Detector::stream`](crate::Detector::stream).
///
/// The estimate is the same however the audio is cut into chunks. Memory grows by about 100 bytes for
/// every 24 s of audio.
#[derive(Debug)]
pub struct Stream<'a> {
    /// The rate of the next samples.
    pub(crate) sample_rate: u32,
    leading_silence_seconds: f64,
    transform: VariableRateCqt,
    windows: Windows,
    evidence: Evidence<'a>,
}

impl<'a> Stream<'a> {
    pub(crate) fn new(scorer: &'a dyn Scorer, sample_rate: u32) -> Result<Self, Error> {
        let mut transform = VariableRateCqt::new(scorer.front_end());
        // Planned now, so that a rate that will not do is refused before any audio.
        transform.push(&[], sample_rate, |_, _| ())?;
        let hop_seconds = scorer.front_end().hop().seconds(sample_rate);
        Ok(Self {
            sample_rate,
            leading_silence_seconds: 0.0,
            transform,
            windows: Windows::new(scorer.front_end().bins(), hop_seconds),
            evidence: Evidence::new(scorer, hop_seconds),
        })
    }

    /// Takes more mono samples, at any level. Those that are not finite count as silence.
    pub fn push(&mut self, samples: &[f32]) -> Result<(), Error> {
        for block in self.skip_leading_silence(samples).chunks(BLOCK) {
            let mut block = Cow::Borrowed(block);
            if !block.iter().fold(true, |finite, sample| finite & sample.is_finite()) {
                block
                    .to_mut()
                    .iter_mut()
                    .filter(|sample| !sample.is_finite())
                    .for_each(|sample| *sample = 0.0);
            }
            self.transform.push(&block, self.sample_rate, |_, frame| self.windows.push(frame))?;
            while let Some(window) = self.windows.next_full() {
                self.evidence.add(window.view())?;
            }
        }
        Ok(())
    }

    /// Ends the audio and gives the estimate for all of it.
    pub fn finish(mut self) -> Result<Estimate, Error> {
        let sounding = self.transform.seconds();
        self.transform.finish(|_, frame| self.windows.push(frame));
        if let Some(window) = self.windows.rest() {
            self.evidence.add(window.view())?;
        }
        // Rounded to nanoseconds, because the sum over chunks of silence depends on how they were cut.
        let duration = ((self.leading_silence_seconds + sounding) * 1e9).round() / 1e9;
        Ok(self.evidence.estimate(sounding, duration))
    }

    /// Frames are counted from the first sound, so that silence before it changes nothing at all.
    fn skip_leading_silence<'s>(&mut self, samples: &'s [f32]) -> &'s [f32] {
        if self.transform.seconds() > 0.0 {
            return samples;
        }
        let silent = samples.iter().take_while(|&&sample| sample == 0.0).count();
        self.leading_silence_seconds += silent as f64 / f64::from(self.sample_rate);
        &samples[silent..]
    }
}
