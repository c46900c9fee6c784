//! From samples as they come to frames.

use std::borrow::Cow;

use tonica_dsp::{Transform, TransformStream};

use crate::{Error, frames::Frames, scorer::Scorer};

/// Small enough to be still in the processor's cache when the transform reads it after the check here.
pub(crate) const BLOCK: usize = 8192;

/// Its times count from the first sound, so that silence before that changes nothing at all.
#[derive(Debug)]
pub(crate) struct Ear {
    pub frames: Frames,
    pub hop_seconds: f64,
    pub leading_silence: f64,
    transform: TransformStream,
}

impl Ear {
    pub fn new(scorer: &dyn Scorer, sample_rate: u32) -> Result<Self, Error> {
        let mut transform = TransformStream::new(scorer.transform());
        // Planned now, so that a rate that will not do is refused before any audio.
        transform.push(&[], sample_rate, |_, _| ())?;
        Ok(Self {
            frames: Frames::new(
                scorer.axis().bins(),
                matches!(scorer.transform(), Transform::Hpcp(_)),
            ),
            hop_seconds: scorer.transform().hop().seconds(sample_rate),
            leading_silence: 0.0,
            transform,
        })
    }

    /// The seconds since the first sound.
    pub fn sounding(&self) -> f64 {
        self.transform.seconds()
    }

    /// Takes a block, and gives the samples of it that were heard. Those that are not finite become silence.
    pub fn push<'s>(
        &mut self,
        mut block: &'s [f32],
        sample_rate: u32,
    ) -> Result<Cow<'s, [f32]>, Error> {
        if self.sounding() == 0.0 {
            let silent = block.iter().take_while(|&&sample| sample == 0.0).count();
            self.leading_silence += silent as f64 / f64::from(sample_rate);
            block = &block[silent..];
        }
        let mut block = Cow::Borrowed(block);
        if !is_finite(&block) {
            block
                .to_mut()
                .iter_mut()
                .filter(|sample| !sample.is_finite())
                .for_each(|sample| *sample = 0.0);
        }
        self.transform.push(&block, sample_rate, |time, frame| {
            self.frames.push(time, frame)
        })?;
        Ok(block)
    }

    /// Gives all the frames that are left.
    pub fn finish(mut self) -> Frames {
        self.transform
            .finish(|time, frame| self.frames.push(time, frame));
        self.frames
    }

    /// A time from the start of the audio, and not from its first sound.
    pub fn clock(&self) -> impl Fn(f64) -> f64 + use<> {
        let leading_silence = self.leading_silence;
        // Rounded to microseconds, because the sum over chunks of silence depends on how they were cut.
        move |seconds| ((leading_silence * 1e9).round() / 1e3 + seconds * 1e6).round() / 1e6
    }
}

/// A sum in many lanes is the quickest way through the samples. One that overflows only costs a second look.
fn is_finite(samples: &[f32]) -> bool {
    ndarray::aview1(samples).sum().is_finite()
}
