//! An estimate as it is stored: the JSON of the `tonica` command.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use tonica_key::{Key, Notation};

use crate::{
    estimate::Estimate,
    section::{Section, share_in},
    step::Step,
    verdict::NoKey,
};

/// An [`Estimate`] with its keys named in one notation and its numbers rounded, from [`Estimate::record`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The key of the whole, if there is one.
    pub key: Option<String>,
    /// What else is said when there is a key. In JSON its fields stand beside `key`.
    #[serde(flatten)]
    pub details: Option<KeyDetails>,
    /// Why there is no key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<NoKey>,
    /// Where the analysed audio begins, in seconds, unless that is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<f64>,
    /// The length of the analysed audio, in seconds.
    pub duration: f64,
    /// The keys over time. `None` leaves them out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub segments: Option<Vec<SectionRecord>>,
    /// The name and probability of each key, stored as a map. An empty list leaves them out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(serialize_with = "write_map", deserialize_with = "read_map")]
    pub probabilities: Vec<(String, f64)>,
    /// What the model heard moment by moment, if the detector [kept that](crate::Detector::keeping_steps).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<StepRecord>,
    /// Damage that the decoder read past, in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// The part of a [`Record`] that only audio with a key has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KeyDetails {
    /// The key's Camelot code.
    pub camelot: String,
    /// Its Open Key code.
    pub open_key: String,
    /// The chance that it is exactly right, from 0 to 1.
    pub confidence: f64,
    /// The second most likely key.
    pub runner_up: Option<String>,
    /// How far the music lies from A = 440 Hz.
    pub tuning_cents: f64,
    /// The share of the music that is in the key, from 0 to 1. Records of version 0.1.0 do not have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key_share: Option<f64>,
}

/// A [`Section`] in a [`Record`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SectionRecord {
    /// Where it begins, in seconds.
    pub start: f64,
    /// Where it ends, in seconds.
    pub end: f64,
    /// Its key.
    pub key: String,
    /// The probability of that key over this stretch, from 0 to 1.
    pub confidence: f64,
    /// How far its music lies from A = 440 Hz.
    #[serde(default)]
    pub tuning_cents: f64,
}

/// A [`Step`] in a [`Record`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StepRecord {
    /// Where it begins, in seconds.
    pub start: f64,
    /// Where it ends, in seconds.
    pub end: f64,
    /// The chance that there is a key in it at all.
    pub tonal: f64,
    /// The name and probability of each key, stored as a map.
    #[serde(serialize_with = "write_map", deserialize_with = "read_map")]
    pub probabilities: Vec<(String, f64)>,
}

/// A number with at most so many decimal places. Adding zero turns -0 into 0.
pub fn rounded(value: impl Into<f64>, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (value.into() * scale).round() / scale + 0.0
}

impl Section {
    /// The form in which an estimate stores it.
    pub fn record(&self, notation: Notation) -> SectionRecord {
        SectionRecord {
            start: rounded(self.start, 3),
            end: rounded(self.end, 3),
            key: self.key.name(notation),
            confidence: rounded(self.confidence, 3),
            tuning_cents: rounded(self.tuning_cents, 1),
        }
    }
}

impl Step {
    /// The form in which an estimate stores it.
    pub fn record(&self, notation: Notation) -> StepRecord {
        StepRecord {
            start: rounded(self.start, 3),
            end: rounded(self.end(), 3),
            tonal: rounded(self.tonal, 3),
            probabilities: named(&self.probabilities(), notation),
        }
    }
}

fn named(probabilities: &[f32; Key::COUNT], notation: Notation) -> Vec<(String, f64)> {
    let entry = |key: Key| (key.name(notation), rounded(probabilities[key.index()], 6));
    Key::ALL.map(entry).into()
}

impl Estimate {
    /// The form in which it is stored, with its segments and probabilities.
    pub fn record(&self, notation: Notation) -> Record {
        let name = |key: Key| key.name(notation);
        Record {
            key: self.key.map(name),
            details: self.key.map(|key| KeyDetails {
                camelot: key.camelot(),
                open_key: key.open_key(),
                confidence: rounded(self.confidence, 3),
                runner_up: self.runner_up.map(name),
                tuning_cents: rounded(self.tuning_cents, 1),
                key_share: Some(rounded(self.key_share, 3)),
            }),
            reason: self.reason,
            start: (self.start > 0.0).then(|| rounded(self.start, 3)),
            duration: rounded(self.duration, 3),
            segments: Some(
                self.segments
                    .iter()
                    .map(|section| section.record(notation))
                    .collect(),
            ),
            probabilities: named(&self.probabilities, notation),
            steps: self
                .steps
                .iter()
                .map(|step| step.record(notation))
                .collect(),
            warnings: self.warnings.iter().map(ToString::to_string).collect(),
        }
    }
}

/// Writes its [record](Estimate::record) in standard notation.
impl Serialize for Estimate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.record(Notation::Standard).serialize(serializer)
    }
}

/// Reads a record that has all 24 probabilities. Warnings, clips, steps and chroma are not stored whole,
/// so those stay empty.
impl<'de> Deserialize<'de> for Estimate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let record = Record::deserialize(deserializer)?;
        let parse = |name: &str| name.parse::<Key>().map_err(de::Error::custom);
        if record.probabilities.len() != Key::COUNT {
            return Err(de::Error::missing_field("probabilities"));
        }
        let mut probabilities = [0.0; Key::COUNT];
        for (name, probability) in &record.probabilities {
            probabilities[parse(name)?.index()] = *probability as f32;
        }
        let mut segments = Vec::new();
        for section in record.segments.unwrap_or_default() {
            segments.push(Section {
                start: section.start,
                end: section.end,
                key: parse(&section.key)?,
                confidence: section.confidence as f32,
                tuning_cents: section.tuning_cents as f32,
            });
        }
        let details = record.details.as_ref();
        if record.key.is_some() && details.is_none() {
            return Err(de::Error::custom(
                "a key needs its codes, confidence and tuning",
            ));
        }
        let runner_up = details.and_then(|details| details.runner_up.as_deref());
        let key = record.key.as_deref().map(parse).transpose()?;
        let key_share = match details.and_then(|details| details.key_share) {
            Some(share) => share as f32,
            None => key.map_or(0.0, |key| share_in(key, &segments)),
        };
        Ok(Self {
            key,
            key_share,
            reason: record.reason,
            confidence: details.map_or(0.0, |details| details.confidence as f32),
            runner_up: runner_up.map(parse).transpose()?,
            probabilities,
            tuning_cents: details.map_or(0.0, |details| details.tuning_cents as f32),
            start: record.start.unwrap_or(0.0),
            duration: record.duration,
            segments,
            clips: Vec::new(),
            steps: Vec::new(),
            chroma: Vec::new(),
            warnings: Vec::new(),
        })
    }
}

fn write_map<S: Serializer>(entries: &[(String, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(name, value)| (name, value)))
}

fn read_map<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, f64)>, D::Error> {
    let mut entries = Vec::from_iter(BTreeMap::<String, f64>::deserialize(deserializer)?);
    entries.sort_by_key(|(name, _)| name.parse::<Key>().ok().map(Key::index));
    Ok(entries)
}
