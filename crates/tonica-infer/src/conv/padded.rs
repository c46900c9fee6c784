use std::borrow::Cow;

use super::{Edges, geometry::Geometry, tile::TALLEST_TILE};

/// One image with its left and right padding in place, so that the inputs of any row of the kernel are
/// one contiguous run. Tiles may read past the last column into zeros.
#[derive(Debug)]
pub(super) struct PaddedImage {
    values: Vec<f32>,
    row_len: usize,
    width: usize,
    pub channels: usize,
    left: usize,
    right: usize,
    edges: Edges,
}

impl PaddedImage {
    pub fn new(geometry: &Geometry, height: usize, channels: usize, left: usize) -> Self {
        let Geometry {
            width,
            kernel_width,
            options,
            ..
        } = *geometry;
        let row_len =
            (width.next_multiple_of(TALLEST_TILE) + kernel_width - 1) * channels + TALLEST_TILE;
        let right = kernel_width - 1 - left;
        Self {
            values: vec![0.0; height * row_len],
            row_len,
            width,
            channels,
            left,
            right,
            edges: options.edges,
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, image: &[f32]) {
        for (index, source) in image.chunks_exact(self.width * self.channels).enumerate() {
            self.set_row(index, source);
        }
    }

    #[inline(always)]
    pub fn set_row(&mut self, index: usize, source: &[f32]) {
        let start = self.left * self.channels;
        let len = self.width * self.channels;
        let row = &mut self.values[index * self.row_len..][..self.row_len];
        row[start..start + len].copy_from_slice(source);
        if self.edges == Edges::Circular {
            row.copy_within(len..start + len, 0);
            row.copy_within(start..start + self.right * self.channels, start + len);
        }
    }

    /// A row from the start of its left padding.
    #[inline(always)]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.row_len..][..self.row_len]
    }

    /// A row from its first real column.
    #[inline(always)]
    pub fn unpadded_row(&self, index: usize) -> &[f32] {
        &self.row(index)[self.left * self.channels..]
    }
}

/// Turns groups of `from` channels into groups of `to`, by adding zeros or dropping the last.
pub(super) fn with_channels(values: &[f32], from: usize, to: usize) -> Cow<'_, [f32]> {
    if from == to {
        return Cow::Borrowed(values);
    }
    let mut resized = vec![0.0; values.len() / from * to];
    for (target, source) in resized.chunks_exact_mut(to).zip(values.chunks_exact(from)) {
        target[..from.min(to)].copy_from_slice(&source[..from.min(to)]);
    }
    Cow::Owned(resized)
}
