//! Tempo and beats: an onset envelope, its periods over time, and the best chain of beats (Ellis 2007).

mod chain;
mod clips;
mod envelope;
mod onsets;
mod tempo;

use self::{
    envelope::Envelope,
    onsets::{FRAME_RATE, Onsets},
};
use crate::Error;

/// An onset that rises by less than this share of the sound around it could be noise or a beating chord.
const AUDIBLE_CONTRAST: f32 = 0.03;
/// A beat is kept if a third of the beats up to this many away have an audible onset.
const NEIGHBOURS: usize = 4;
const FEWEST_IN_A_ROW: usize = 4;

/// The beats of a recording.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Beats {
    /// The prevailing tempo in beats per minute, or `None` if there is no beat, as in noise, silence or a
    /// held chord.
    pub tempo: Option<f64>,
    /// The time of each beat in seconds, rising. Stretches without a beat have none.
    pub times: Vec<f64>,
}

/// Finds the tempo, from 40 to 240 beats per minute, and the beats of audio that arrives in chunks.
///
/// It keeps two numbers for each 20 ms, and the beats are the same however the input is cut into chunks.
#[derive(Debug, Clone, Default)]
pub struct BeatTracker {
    onsets: Onsets,
}

impl BeatTracker {
    /// A tracker that is planned when its first chunk arrives.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes more samples. The rate may change between chunks. Fails if it is out of range.
    pub fn push(&mut self, samples: &[f32], sample_rate: u32) -> Result<(), Error> {
        self.onsets.push(samples, sample_rate)
    }

    /// Ends the input and finds the beats, in time linear in its length.
    pub fn finish(self) -> Beats {
        let envelope = Envelope::new(&self.onsets.finish());
        let pulses = tempo::pulses(&envelope.strengths);
        let chain = chain::best_chain(&envelope.strengths, &pulses);
        let audible: Vec<bool> = chain
            .iter()
            .map(|&frame| {
                pulses[frame / tempo::SECTION].is_clear
                    && envelope.contrasts[frame] > AUDIBLE_CONTRAST
            })
            .collect();
        let times: Vec<f64> = supported(&audible)
            .into_iter()
            .map(|beat| chain[beat] as f64 / FRAME_RATE)
            .collect();
        Beats {
            tempo: prevailing_tempo(&times),
            times,
        }
    }
}

/// The beats to keep: runs that go on through a rest, but begin and end with an audible onset.
fn supported(audible: &[bool]) -> Vec<usize> {
    let has_support = |&beat: &usize| {
        let around = &audible[envelope::around(beat, NEIGHBOURS, audible.len())];
        3 * around.iter().filter(|&&it| it).count() >= around.len()
    };
    let beats: Vec<usize> = (0..audible.len()).filter(has_support).collect();
    let runs = beats.chunk_by(|a, b| a + 1 == *b).filter_map(|run| {
        let mut heard = run.iter().filter(|&&beat| audible[beat]);
        Some(*heard.next()?..*heard.next_back()? + 1)
    });
    runs.filter(|run| run.len() >= FEWEST_IN_A_ROW)
        .flatten()
        .collect()
}

/// From the mean of the intervals near the median, which is finer than a frame.
fn prevailing_tempo(times: &[f64]) -> Option<f64> {
    let mut intervals: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let middle = intervals.len().checked_sub(1)? / 2;
    let median = *intervals.select_nth_unstable_by(middle, f64::total_cmp).1;
    intervals.retain(|interval| (interval / median - 1.0).abs() < 0.12);
    Some(60.0 * intervals.len() as f64 / intervals.iter().sum::<f64>())
}
