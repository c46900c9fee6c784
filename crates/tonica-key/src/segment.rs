use crate::Key;

/// A stretch of a piece that stays in one key.
#[derive(Debug, Clone, Copy, PartialEq)]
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
