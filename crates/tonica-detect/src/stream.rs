use tonica_dsp::BeatTracker;

use crate::{
    checked_model::CheckedModel,
    error::Error,
    estimate::Estimate,
    frames::{FrameInfo, Frames},
    input::Input,
    locator::{ClipScorer, Locator},
    pipeline::{Lookahead, Pipeline, Receiver, fade_beside_loudest},
    section::sections,
    step::Step,
    timeline::{KeyDecoder, settle_tuning},
    verdict::{Calibration, NoKey, require_support, why_no_key},
};

/// What an estimate is to hold.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct StreamOptions {
    pub locator: Option<Locator>,
    pub keeps_steps: bool,
}

/// A detection in progress, from [`Detector::stream`](crate::Detector::stream). It borrows nothing, and can
/// be moved to another thread.
///
/// The estimate is the same however the audio is cut into chunks. Memory grows by about 150 bytes for each
/// second of audio. With a [`Locator`] the frames are kept too, which is up to 5 kB more.
#[derive(Debug)]
pub struct Stream {
    model: CheckedModel,
    calibration: Calibration,
    keeps_steps: bool,
    input: Input,
    pipeline: Pipeline,
    kept: Kept,
}

/// What is kept until the audio ends.
#[derive(Debug)]
struct Kept {
    decoder: KeyDecoder,
    for_locator: Option<LocatorInput>,
}

#[derive(Debug)]
struct LocatorInput {
    locator: Locator,
    beats: BeatTracker,
    frames: Frames,
}

impl Receiver for Kept {
    fn step(&mut self, step: Step) {
        self.decoder.push(step);
    }

    fn samples(&mut self, samples: &[f32], sample_rate: u32) -> Result<(), Error> {
        if let Some(input) = &mut self.for_locator {
            input.beats.push(samples, sample_rate)?;
        }
        Ok(())
    }

    fn frame(&mut self, info: FrameInfo, bins: &[f32]) {
        if let Some(input) = &mut self.for_locator {
            input.frames.push(info, bins);
        }
    }
}

impl Stream {
    pub(crate) fn new(
        model: &CheckedModel,
        calibration: Calibration,
        options: StreamOptions,
        sample_rate: u32,
        channels: usize,
    ) -> Result<Self, Error> {
        let pipeline = Pipeline::new(model, Lookahead::Long, sample_rate)?;
        let for_locator = options.locator.map(|locator| LocatorInput {
            locator,
            beats: BeatTracker::new(),
            frames: Frames::with_capacity(model.axis.bins(), 0),
        });
        Ok(Self {
            model: model.clone(),
            calibration,
            keeps_steps: options.keeps_steps,
            input: Input::new(sample_rate, channels)?,
            pipeline,
            kept: Kept {
                decoder: KeyDecoder::new(calibration, 0.0),
                for_locator,
            },
        })
    }

    /// Takes more samples, at any level. Those that are not finite count as silence. Channels are
    /// interleaved, and a chunk may end between two of them.
    pub fn push(&mut self, samples: &[f32]) -> Result<(), Error> {
        self.input.mix_floats(samples, |mono, rate| {
            self.pipeline.push(mono, rate, &mut self.kept)
        })
    }

    /// As [`Self::push`], for 16-bit samples.
    pub fn push_i16(&mut self, samples: &[i16]) -> Result<(), Error> {
        self.input.mix(samples, |mono, rate| {
            self.pipeline.push(mono, rate, &mut self.kept)
        })
    }

    /// Takes a decoder's samples, whose rate can change where files were joined.
    #[cfg(feature = "decoders")]
    pub(crate) fn push_mono(&mut self, samples: &[f32], sample_rate: u32) -> Result<(), Error> {
        self.pipeline.push(samples, sample_rate, &mut self.kept)
    }

    /// Ends the audio and gives the estimate for all of it.
    pub fn finish(self) -> Result<Estimate, Error> {
        self.finish_from(0.0)
    }

    /// As [`Self::finish`], for audio that began `start` seconds into a file.
    pub(crate) fn finish_from(mut self, start: f64) -> Result<Estimate, Error> {
        let sounding = self.pipeline.sounding();
        let duration = self.pipeline.clock().time(sounding);
        let clock = self.pipeline.clock().later_by(start);
        let passes_gate = self.pipeline.finish(&mut self.kept)?;

        let Kept {
            mut decoder,
            for_locator,
        } = self.kept;
        if self.model.windows.judges_each_step() {
            require_support(decoder.open_steps_mut());
        } else {
            fade_beside_loudest(decoder.open_steps_mut());
        }
        let tuning_cents = settle_tuning(decoder.open_steps_mut());
        decoder.decode();
        let steps = decoder.open_steps();

        let calibration = self.calibration;
        let reason =
            why_no_key(steps, sounding, duration).or((!passes_gate).then_some(NoKey::Unpitched));
        let mut estimate = Estimate::new(&calibration.verdict(steps, decoder.open_path()), reason);
        estimate.start = start;
        estimate.duration = duration;
        if self.keeps_steps {
            let for_caller = |step: &Step| Step {
                start: clock.time(step.start),
                scores: calibration.log_probabilities(&step.scores),
                ..*step
            };
            estimate.steps = steps.iter().map(for_caller).collect();
        }
        if reason.is_some() {
            return Ok(estimate);
        }

        let seconds = start..clock.time(sounding);
        let sections = |runs: &[_]| sections(runs, seconds.clone(), clock, &calibration);
        estimate.tuning_cents = tuning_cents;
        estimate.segments = sections(&decoder.runs());
        if let Some(input) = for_locator {
            let scorer = ClipScorer {
                model: &self.model,
                calibration,
                frames: &input.frames,
                steps,
            };
            let located = input
                .locator
                .locate(&scorer, &input.beats.finish(), sounding)?;
            if !located.clips.is_empty() {
                estimate.clips = sections(&located.clips);
                estimate.segments = sections(&located.runs);
            }
        }
        Ok(estimate)
    }
}
