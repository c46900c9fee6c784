use crate::Key;

/// A stretch of a piece that stays in one key.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Segment {
    /// Where it begins, in seconds.
    pub start: f64,
    /// Where it ends, in seconds.
    pub end: f64,
    /// Its key.
    pub key: Key,
}

impl Segment {
    /// Its length in seconds.
    pub fn duration(&self) -> f64 {
        self.end - self.start
    }
}

/// The key that lasts longest in total, or `None` without segments. Of keys that tie, the first listed wins.
///
/// ```
/// use tonica_key::{Segment, main_key};
///
/// let (c, d) = ("C".parse()?, "D".parse()?);
/// let piece = [(0.0, 20.0, d), (20.0, 50.0, c), (50.0, 70.0, d), (70.0, 80.0, c)]
///     .map(|(start, end, key)| Segment { start, end, key });
/// assert_eq!(main_key(&piece[..2]), Some(c));
/// assert_eq!(main_key(&piece[..3]), Some(d));
/// assert_eq!(main_key(&piece), Some(d));
/// assert_eq!(main_key(&[]), None);
/// # Ok::<(), tonica_key::Error>(())
/// ```
pub fn main_key(segments: &[Segment]) -> Option<Key> {
    let mut totals = [0.0; Key::COUNT];
    for segment in segments {
        totals[segment.key.index()] += segment.duration().max(0.0);
    }
    segments
        .iter()
        .map(|segment| segment.key)
        .min_by(|a, b| totals[b.index()].total_cmp(&totals[a.index()]))
}
