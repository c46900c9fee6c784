use std::sync::Arc;

use tonica_data::Clip;
use tonica_dsp::Beats;
use tonica_key::Segment;

use crate::target::Target;

/// A cached clip with its labels.
#[derive(Debug, Clone)]
pub(crate) struct Item {
    pub clip: Clip,
    /// The label of the whole clip, which holds wherever no segment does.
    pub target: Target,
    pub segments: Vec<Segment>,
    /// How far its features and labels are moved up whenever they are used.
    pub semitones: i32,
    /// Tracked only for recipes that cut clips by them.
    pub beats: Option<Arc<Beats>>,
}

impl Item {
    pub fn new(clip: Clip, target: Target) -> Self {
        Self {
            clip,
            target,
            segments: Vec::new(),
            semitones: 0,
            beats: None,
        }
    }

    /// The label at a time in seconds.
    pub fn target_at(&self, seconds: f64) -> Target {
        let segment = self
            .segments
            .iter()
            .find(|segment| (segment.start..segment.end).contains(&seconds));
        segment.map_or(self.target, |segment| Target::certain(Some(segment.key)))
    }

    /// The item for this one's audio, shifted by `semitones` and heard as `clip`.
    pub fn shifted_audio(&self, clip: Clip, semitones: i32) -> Self {
        let moved = |segment: &Segment| Segment {
            key: segment.key.transpose(semitones),
            ..*segment
        };
        let segments = self.segments.iter().map(moved).collect();
        Self {
            clip,
            target: self.target.transposed(semitones),
            segments,
            ..self.clone()
        }
    }
}
