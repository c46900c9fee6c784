use crate::{
    checked_model::CheckedModel,
    error::Error,
    extractor::Clock,
    input::Input,
    pipeline::{Lookahead, Pipeline, Receiver},
    section::{Run, Section},
    step::Step,
    timeline::{ChangePrices, Detail, KeyDecoder},
    verdict::{Calibration, has_key},
};

/// For how long the key of a step can still be revised.
const LAG_SECONDS: f64 = 38.0;
/// The current key can be revised, so it changes at this share of the price. A lower share shows a new key
/// sooner, and shows more keys that do not last.
const CURRENT_PRICE_SHARE: f32 = 0.35;
/// How much of the sound before the first key is decoded with it.
const LEAD_IN_SECONDS: f64 = 10.0;
/// Room is made in advance for this many finished sections: many hours of music.
const RESERVED_SECTIONS: usize = 1000;

/// Follows the key of live audio in bounded memory, from [`Detector::live`](crate::Detector::live). It
/// borrows nothing, and can be moved to an audio thread.
///
/// With the default model, [`current`](Self::current) is updated every 0.8 s and reflects the audio up to about
/// 5 s ago. It turns to a new key a few seconds later still, and turns back if that key does not last.
/// A section is [finished](Self::take_finished) at most 45 s of sound after its end, and is then never
/// revised.
///
/// With an `equivariant` model, [`push`](Self::push) and [`current`](Self::current) take no lock and allocate
/// nothing, unless more than 1,000 finished sections have been left untaken. Other models score a whole
/// window every 1.6 s, which does allocate.
#[derive(Debug)]
pub struct Live {
    input: Input,
    pipeline: Pipeline,
    follower: Follower,
}

/// Decodes the steps as they come. Its times count from the first sound.
#[derive(Debug)]
struct Follower {
    calibration: Calibration,
    prices: ChangePrices,
    decoder: KeyDecoder,
    /// The latest run. Until a key has been heard, there is none and nothing is decoded.
    current: Option<Run>,
    finished: Vec<Run>,
    /// Where the first of all the runs begins. It can be revised until a run has finished.
    first_start: Option<f64>,
    has_finished_a_run: bool,
}

impl Receiver for Follower {
    fn step(&mut self, step: Step) {
        self.decoder.push(step);
        if self.current.is_none() {
            // Settling steps from before the music would fix a key that nothing spoke for.
            self.decoder.drop_beyond(LEAD_IN_SECONDS);
            if !has_key(self.decoder.open_steps()) {
                return;
            }
        }
        self.decoder
            .decode(&self.prices.scaled(CURRENT_PRICE_SHARE));
        self.decoder.for_each_run(|run| self.current = Some(run));

        self.decoder.decode(&self.prices);
        if !self.has_finished_a_run {
            self.first_start = None;
            self.decoder.for_each_run(|run| {
                self.first_start.get_or_insert(run.start);
            });
        }
        if let Some(run) = self.decoder.settle_beyond(LAG_SECONDS) {
            self.finished.push(run);
            self.has_finished_a_run = true;
        }
    }
}

impl Follower {
    fn section(&self, run: &Run, clock: Clock) -> Section {
        let section = run.section(clock, &self.calibration);
        if Some(run.start) == self.first_start {
            section.reaching_back(0.0)
        } else {
            section
        }
    }

    fn take_finished(&mut self, clock: Clock) -> Vec<Section> {
        let section = |run| self.section(run, clock);
        let sections = self.finished.iter().map(section).collect();
        self.finished.clear();
        sections
    }
}

impl Live {
    pub(crate) fn new(
        model: &CheckedModel,
        calibration: Calibration,
        detail: Detail,
        sample_rate: u32,
        channels: usize,
    ) -> Result<Self, Error> {
        let pipeline = Pipeline::new(model, Lookahead::Short, sample_rate)?;
        let follower = Follower {
            calibration,
            prices: detail.prices_for(model),
            decoder: KeyDecoder::new(calibration, model.windows.judges_each_step(), LAG_SECONDS),
            has_finished_a_run: false,
            first_start: None,
            current: None,
            finished: Vec::with_capacity(RESERVED_SECTIONS),
        };
        Ok(Self {
            input: Input::new(sample_rate, channels)?,
            pipeline,
            follower,
        })
    }

    /// Takes more samples, at any level. Channels are interleaved, and a chunk may end between two of them.
    /// The results do not depend on how the audio is cut.
    pub fn push(&mut self, samples: &[f32]) -> Result<(), Error> {
        self.input.mix_floats(samples, |mono, rate| {
            self.pipeline.push(mono, rate, &mut self.follower)
        })
    }

    /// As [`Self::push`], for 16-bit samples.
    pub fn push_i16(&mut self, samples: &[i16]) -> Result<(), Error> {
        self.input.mix(samples, |mono, rate| {
            self.pipeline.push(mono, rate, &mut self.follower)
        })
    }

    /// The section that is sounding, up to now. It is `None` until tonal music has been heard, and silence
    /// or drums then leave it as it is.
    pub fn current(&self) -> Option<Section> {
        let current = self
            .follower
            .current
            .filter(|_| self.pipeline.passes_gate())?;
        let up_to_now = Run {
            end: self.pipeline.sounding(),
            ..current
        };
        Some(self.follower.section(&up_to_now, self.pipeline.clock()))
    }

    /// The sections that have ended since the last call. It allocates only if there are any.
    pub fn take_finished(&mut self) -> Vec<Section> {
        if !self.pipeline.passes_gate() {
            return Vec::new();
        }
        self.follower.take_finished(self.pipeline.clock())
    }

    /// Ends the audio, and gives all the sections that have not been taken.
    pub fn finish(self) -> Result<Vec<Section>, Error> {
        let Self {
            pipeline,
            mut follower,
            ..
        } = self;
        let clock = pipeline.clock();
        let sounding = pipeline.sounding();
        let passes_gate = pipeline.finish(&mut follower)?;
        if !passes_gate || follower.current.is_none() {
            return Ok(Vec::new());
        }
        follower.finished.extend(follower.decoder.runs());
        if let Some(last) = follower.finished.last_mut() {
            *last = last.reaching(sounding);
        }
        Ok(follower.take_finished(clock))
    }
}
