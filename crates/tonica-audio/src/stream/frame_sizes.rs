/// MP3 and ADTS have no timestamps, so the length of damage is judged by its size. That is exact
/// for bytes overwritten in a stream of constant bitrate, and an estimate otherwise.
#[derive(Default)]
pub(super) struct FrameSizes {
    frames: u64,
    bytes: u64,
}

impl FrameSizes {
    pub fn add_frame(&mut self, bytes: usize) {
        self.frames += 1;
        self.bytes += bytes as u64;
    }

    /// How many frames of the mean size so far would fill `bytes`.
    pub fn frames_in(&self, bytes: u64) -> u64 {
        (bytes as f64 * self.frames as f64 / self.bytes.max(1) as f64).round() as u64
    }
}
