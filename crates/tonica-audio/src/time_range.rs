use crate::Error;

/// A part of a recording, in seconds from its beginning. The default is all of it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct TimeRange {
    start: f64,
    end: Option<f64>,
}

impl TimeRange {
    /// From `start` up to `end`, or with `None` to the end of the recording.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidTime`] if a time is negative or not finite, and [`Error::EmptyRange`] unless
    /// the end comes after the start.
    pub fn new(start: f64, end: Option<f64>) -> Result<Self, Error> {
        for seconds in [start, end.unwrap_or(start)] {
            if !seconds.is_finite() || seconds < 0.0 {
                return Err(Error::InvalidTime(seconds));
            }
        }
        match end {
            Some(end) if end <= start => Err(Error::EmptyRange { start, end }),
            _ => Ok(Self { start, end }),
        }
    }

    /// Where the part starts, in seconds.
    pub fn start(self) -> f64 {
        self.start
    }

    /// Where the part ends, in seconds, unless it runs to the end of the recording.
    pub fn end(self) -> Option<f64> {
        self.end
    }
}
