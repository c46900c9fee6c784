use std::ops::Range;

use ndarray::ArrayView2;

/// What is known of a frame besides its bins.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct FrameInfo {
    /// Its centre, in seconds from the first sound.
    pub time: f64,
    /// The amplitude of its strongest bin.
    pub peak: f32,
    /// The tuning at which it is scored, once that has been chosen.
    pub tuning_cents: f32,
}

/// Frames in order of time. Silent ones are never among them.
#[derive(Debug)]
pub(crate) struct Frames {
    bins: usize,
    values: Vec<f32>,
    infos: Vec<FrameInfo>,
}

impl Frames {
    /// It allocates again only to hold more than `capacity` frames.
    pub fn with_capacity(bins: usize, capacity: usize) -> Self {
        Self {
            bins,
            values: Vec::with_capacity(bins * capacity),
            infos: Vec::with_capacity(capacity),
        }
    }

    pub fn len(&self) -> usize {
        self.infos.len()
    }

    pub fn push(&mut self, info: FrameInfo, bins: &[f32]) {
        self.values.extend_from_slice(bins);
        self.infos.push(info);
    }

    pub fn infos(&self) -> &[FrameInfo] {
        &self.infos
    }

    pub fn iter(&self) -> impl Iterator<Item = (FrameInfo, &[f32])> + Clone {
        self.infos
            .iter()
            .copied()
            .zip(self.values.chunks_exact(self.bins))
    }

    /// Of shape `(frames, bins)`.
    pub fn view(&self, frames: Range<usize>) -> ArrayView2<'_, f32> {
        let values = &self.values[frames.start * self.bins..frames.end * self.bins];
        ArrayView2::from_shape((frames.len(), self.bins), values)
            .expect("every frame has all its bins")
    }

    /// The frames whose centres lie in these seconds.
    pub fn within(&self, seconds: &Range<f64>) -> Range<usize> {
        let count_before = |time: f64| self.infos.partition_point(|info| info.time < time);
        count_before(seconds.start)..count_before(seconds.end)
    }

    /// Drops the oldest frames.
    pub fn forget(&mut self, count: usize) {
        self.values.drain(..count * self.bins);
        self.infos.drain(..count);
    }

    pub fn clear(&mut self) {
        self.forget(self.len());
    }
}
