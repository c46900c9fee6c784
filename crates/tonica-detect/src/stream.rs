use tonica_dsp::{BeatTracker, PitchAxis, frame_chroma};
use tonica_key::Key;

use crate::{
    checked_model::CheckedModel,
    error::Error,
    estimate::{ChromaFrame, Estimate},
    frames::{FrameInfo, Frames},
    input::Input,
    locator::{ClipScorer, Locator},
    mean::Mean,
    pipeline::{Lookahead, Pipeline, Receiver, fade_beside_loudest},
    section::{Run, Section, share_in},
    step::Step,
    timeline::{Detail, KeyDecoder},
    verdict::{Calibration, NoKey, add_step, why_no_key},
};

/// What an estimate is to hold.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct StreamOptions {
    pub locator: Option<Locator>,
    pub detail: Detail,
    pub keeps_steps: bool,
    pub keeps_chroma: bool,
}

/// A detection in progress, from [`Detector::stream`](crate::Detector::stream). It borrows nothing, and can
/// be moved to another thread.
///
/// The estimate is the same however the audio is cut into chunks. Memory grows by about 270 bytes for each
/// second of audio. With a [`Locator`] the frames are kept too, which is up to 5 kB more.
#[derive(Debug)]
pub struct Stream {
    model: CheckedModel,
    calibration: Calibration,
    options: StreamOptions,
    input: Input,
    pipeline: Pipeline,
    kept: Kept,
}

/// What is kept until the audio ends.
#[derive(Debug)]
struct Kept {
    decoder: KeyDecoder,
    for_locator: Option<LocatorInput>,
    /// The axis of the frames and their chroma, if that is wanted.
    chroma: Option<(PitchAxis, Vec<ChromaFrame>)>,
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
        if let Some((axis, frames)) = &mut self.chroma {
            frames.push(ChromaFrame {
                time: info.time,
                classes: frame_chroma(bins.iter().copied(), *axis, info.tuning_cents),
            });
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
            options,
            input: Input::new(sample_rate, channels)?,
            pipeline,
            kept: Kept {
                decoder: KeyDecoder::new(calibration, model.windows.judges_each_step(), 0.0),
                for_locator,
                chroma: options.keeps_chroma.then(|| (model.axis, Vec::new())),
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
            chroma,
        } = self.kept;
        if !self.model.windows.judges_each_step() {
            fade_beside_loudest(decoder.open_steps_mut());
        }
        decoder.decode(&Detail::Normal.prices_for(&self.model));
        decoder.settle_tunings();
        let steps = decoder.open_steps();

        let calibration = self.calibration;
        let reason =
            why_no_key(steps, sounding, duration).or((!passes_gate).then_some(NoKey::Unpitched));
        let mut estimate = Estimate::new(&calibration.verdict(steps, decoder.open_path()), reason);
        estimate.start = start;
        estimate.duration = duration;
        if self.options.keeps_steps {
            let for_caller = |step: &Step| Step {
                start: clock.time(step.start),
                scores: calibration.log_probabilities(&step.scores),
                ..*step
            };
            estimate.steps = steps.iter().map(for_caller).collect();
        }
        if let Some((_, mut frames)) = chroma {
            for frame in &mut frames {
                frame.time = clock.time(frame.time);
            }
            estimate.chroma = frames;
        }
        let Some(key) = estimate.key else {
            return Ok(estimate);
        };

        let sections = |runs: &[Run]| -> Vec<Section> {
            let mut sections: Vec<_> = runs
                .iter()
                .map(|run| run.section(clock, &calibration))
                .collect();
            if let Some((section, run)) = sections.last_mut().zip(runs.last()) {
                section.end = clock.time(run.reaching(sounding).end);
            }
            if let Some(first) = sections.first_mut() {
                *first = first.reaching_back(start);
            }
            sections
        };
        estimate.tuning_cents = tuning_in(key, steps, decoder.open_path());
        estimate.segments = sections(&decoder.runs());
        estimate.key_share = share_in(key, &estimate.segments);
        if self.options.detail != Detail::Normal {
            decoder.decode(&self.options.detail.prices_for(&self.model));
            estimate.segments = sections(&decoder.runs());
        }
        if let Some(input) = for_locator {
            let scorer = ClipScorer {
                model: &self.model,
                calibration,
                frames: &input.frames,
                steps: decoder.open_steps(),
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

/// The tuning of the steps that the `path` has in `key`, or of all if it has none there.
fn tuning_in(key: Key, steps: &[Step], path: &[Key]) -> f32 {
    let is_on_path = path.contains(&key);
    let mut mean = Mean::default();
    for (step, &decoded) in steps.iter().zip(path) {
        if decoded == key || !is_on_path {
            add_step(&mut mean, step);
        }
    }
    mean.tuning_cents().clamp(-50.0, 50.0)
}
