//! From samples as they come to frames.

use tonica_dsp::{Transform, TransformStream};

use crate::{
    error::Error,
    frames::{FrameInfo, Frames},
};

/// Small enough to be still in the processor's cache when the transform reads it after the check here.
pub(crate) const BLOCK: usize = 8192;
/// A frame whose strongest bin is below this holds nothing but rounding errors.
const SILENCE: f32 = 1e-10;

/// Its times count from the first sound, so that silence before that changes nothing at all.
#[derive(Debug)]
pub(crate) struct FrameExtractor {
    transform: TransformStream,
    /// As in an HPCP. Other transforms give amplitudes.
    gives_energies: bool,
    leading_silence: f64,
    /// A block in which samples that were not finite have been made silent.
    mended: Vec<f32>,
    /// Those that the last block completed.
    frames: Frames,
}

/// Turns seconds since the first sound into seconds since the start of the audio.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Clock {
    first_sound: f64,
}

impl Clock {
    pub fn time(self, since_first_sound: f64) -> f64 {
        // Rounded to microseconds, because the sum over chunks of silence depends on how they were cut.
        let first_sound = (self.first_sound * 1e9).round() / 1e3;
        (first_sound + since_first_sound * 1e6).round() / 1e6
    }

    /// For audio that itself starts this far into a file.
    pub fn later_by(self, seconds: f64) -> Self {
        Self {
            first_sound: self.first_sound + seconds,
        }
    }
}

impl FrameExtractor {
    pub fn new(transform: Transform, sample_rate: u32) -> Result<Self, Error> {
        let mut stream = TransformStream::new(transform);
        // Planned now, so that a rate that will not do is refused before any audio.
        stream.push(&[], sample_rate, |_, _| ())?;
        // A transform may hold a frame back, to give it with the next.
        let block_seconds = BLOCK as f64 / f64::from(sample_rate);
        let most_frames = (block_seconds / transform.hop().seconds(sample_rate)) as usize + 3;
        Ok(Self {
            transform: stream,
            gives_energies: matches!(transform, Transform::Hpcp(_)),
            leading_silence: 0.0,
            mended: Vec::with_capacity(BLOCK),
            frames: Frames::with_capacity(transform.bins(sample_rate), most_frames),
        })
    }

    /// The seconds since the first sound.
    pub fn sounding(&self) -> f64 {
        self.transform.seconds()
    }

    pub fn clock(&self) -> Clock {
        Clock {
            first_sound: self.leading_silence,
        }
    }

    /// Takes up to [`BLOCK`] samples. Gives the frames that they complete, and the samples as they were
    /// analysed: without leading silence, and with silence for those that are not finite.
    pub fn push<'a>(
        &'a mut self,
        mut block: &'a [f32],
        sample_rate: u32,
    ) -> Result<(&'a Frames, &'a [f32]), Error> {
        if self.sounding() == 0.0 {
            let silent = block.iter().take_while(|&&sample| sample == 0.0).count();
            self.leading_silence += silent as f64 / f64::from(sample_rate);
            block = &block[silent..];
        }
        if !is_finite(block) {
            let mend = |&sample: &f32| if sample.is_finite() { sample } else { 0.0 };
            self.mended.clear();
            self.mended.extend(block.iter().map(mend));
            block = &self.mended;
        }
        self.frames.clear();
        self.transform.push(block, sample_rate, |time, bins| {
            keep_unless_silent(&mut self.frames, time, bins, self.gives_energies);
        })?;
        Ok((&self.frames, block))
    }

    /// Ends the audio, and gives the frames that are left.
    pub fn finish(mut self) -> Frames {
        self.frames.clear();
        self.transform.finish(|time, bins| {
            keep_unless_silent(&mut self.frames, time, bins, self.gives_energies);
        });
        self.frames
    }
}

fn keep_unless_silent(frames: &mut Frames, time: f64, bins: &[f32], are_energies: bool) {
    // Magnitudes are never negative, so their bits sort as they do, and integers vectorise.
    let strongest = f32::from_bits(bins.iter().map(|value| value.to_bits()).max().unwrap_or(0));
    if strongest > SILENCE && strongest.is_finite() {
        let peak = if are_energies {
            strongest.sqrt()
        } else {
            strongest
        };
        frames.push(
            FrameInfo {
                time,
                peak,
                tuning_cents: 0.0,
            },
            bins,
        );
    }
}

/// A sum in many lanes is the quickest way through the samples. One that overflows only costs a second look.
fn is_finite(samples: &[f32]) -> bool {
    ndarray::aview1(samples).sum().is_finite()
}
