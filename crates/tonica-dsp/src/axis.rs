pub(crate) const C1_HZ: f64 = 32.703_195_662_574_83;

/// The pitches of a frame's bins, from [`CqtParams::axis`](crate::CqtParams::axis) or
/// [`HpcpParams::axis`](crate::HpcpParams::axis).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PitchAxis {
    lowest_hz: f64,
    bins: usize,
    bins_per_octave: usize,
    circular: bool,
}

impl PitchAxis {
    pub(crate) fn rising(lowest_hz: f64, bins: usize, bins_per_octave: usize) -> Self {
        Self {
            lowest_hz,
            bins,
            bins_per_octave,
            circular: false,
        }
    }

    pub(crate) fn pitch_classes(bins: usize) -> Self {
        Self {
            lowest_hz: 8.0 * C1_HZ,
            bins,
            bins_per_octave: bins,
            circular: true,
        }
    }

    /// The number of bins in a frame.
    pub fn bins(&self) -> usize {
        self.bins
    }

    /// The number of bins in an octave.
    pub fn bins_per_octave(&self) -> usize {
        self.bins_per_octave
    }

    /// Whether the bins are pitch classes, so that the first follows the last.
    pub fn circular(&self) -> bool {
        self.circular
    }

    /// The pitch of a bin as a MIDI note number: A4 at 440 Hz is 69. Pitch classes count from C4, 60.
    pub fn pitch(&self, bin: usize) -> f64 {
        69.0 + 12.0 * (self.frequency(bin) / 440.0).log2()
    }

    pub(crate) fn frequency(&self, bin: usize) -> f64 {
        self.lowest_hz * (bin as f64 / self.bins_per_octave as f64).exp2()
    }
}
