use serde::Serialize;

use crate::{
    Answered,
    rounding::{percent_of, rounded},
};

const BANDS: usize = 5;

/// How often a system is right, by how sure it says it is.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Calibration {
    /// The files given no key. They have no confidence, and are not in the other figures.
    pub no_key: usize,
    /// The mean confidence, from 0 to 1, unless no file was given a key.
    pub mean_confidence: Option<f64>,
    /// Those of five equal bands of confidence that hold a file, rising.
    pub confidence_bands: Vec<ConfidenceBand>,
}

/// The answers whose confidence lies in one range.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ConfidenceBand {
    /// The lowest confidence of the band.
    pub from: f64,
    /// The confidence at which the next band begins. The last band includes 1.
    pub to: f64,
    /// The number of answers.
    pub count: usize,
    /// The percentage of them that are exactly right.
    pub accuracy: f64,
}

impl Calibration {
    /// `None` if an answer comes without a confidence.
    pub(crate) fn new(answered: &[Answered]) -> Option<Self> {
        let mut counts = [0; BANDS];
        let mut right = [0; BANDS];
        let mut total_confidence = 0.0;
        for Answered {
            example, answer, ..
        } in answered
        {
            let confidence = f64::from(answer.confidence?);
            if answer.key.is_some() {
                let band = ((confidence * BANDS as f64) as usize).min(BANDS - 1);
                counts[band] += 1;
                right[band] += usize::from(answer.key == example.key);
                total_confidence += confidence;
            }
        }
        let keyed: usize = counts.iter().sum();
        let edge = |band: usize| band as f64 / BANDS as f64;
        let bands = (0..BANDS)
            .filter(|&band| counts[band] > 0)
            .map(|band| ConfidenceBand {
                from: edge(band),
                to: edge(band + 1),
                count: counts[band],
                accuracy: percent_of(right[band], counts[band]),
            });
        Some(Self {
            no_key: answered.len() - keyed,
            mean_confidence: (keyed > 0).then(|| rounded(total_confidence / keyed as f64)),
            confidence_bands: bands.collect(),
        })
    }
}
