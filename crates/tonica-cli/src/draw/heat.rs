//! Frames as a heat map.

use std::iter::repeat_n;

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};

const MOST_COLUMNS: usize = 1600;
const ROWS: usize = 420;
pub const RANGE_DB: f32 = 60.0;
/// From quiet to loud, rising steadily in lightness.
const COLOURS: [[f32; 3]; 5] = [
    [0.0, 0.0, 8.0],
    [80.0, 18.0, 120.0],
    [185.0, 55.0, 115.0],
    [250.0, 140.0, 90.0],
    [252.0, 250.0, 190.0],
];

#[derive(Clone, Copy)]
pub enum Shading {
    /// The top [`RANGE_DB`] of the whole image.
    Decibels,
    /// Each column up to its own greatest value.
    ByColumn,
    Linear,
}

/// Frames averaged into columns, of which pairs merge whenever there are too many.
#[derive(Default)]
pub struct Columns {
    sums: Vec<Vec<f32>>,
    /// Each column holds two to the power of this many frames.
    merges: u32,
    frames: usize,
}

impl Columns {
    pub fn push(&mut self, frame: &[f32]) {
        if self.frames == MOST_COLUMNS << self.merges {
            let merge =
                |pair: &[Vec<f32>]| pair[0].iter().zip(&pair[1]).map(|(a, b)| a + b).collect();
            self.sums = self.sums.chunks_exact(2).map(merge).collect();
            self.merges += 1;
        }
        match self.sums.get_mut(self.frames >> self.merges) {
            Some(sums) => sums
                .iter_mut()
                .zip(frame)
                .for_each(|(sum, value)| *sum += value),
            None => self.sums.push(frame.to_vec()),
        }
        self.frames += 1;
    }

    /// A PNG image in base 64, with the first bin at the bottom.
    pub fn image(&self, shading: Shading) -> Result<String> {
        let peak = |values: &[f32]| values.iter().copied().fold(0.0, f32::max);
        let peaks: Vec<f32> = self.sums.iter().map(|column| peak(column)).collect();
        let loudest = peak(&peaks);
        let bins = self.sums.first().map_or(1, Vec::len);
        // Viewers blur an image that they enlarge and drop rows of one that they shrink, so it is made to size.
        let across = MOST_COLUMNS / peaks.len().max(1);
        let down = ROWS.div_ceil(bins);
        let pooled = bins.div_ceil(2 * ROWS);
        let mut pixels = Vec::new();
        for first in (0..bins).step_by(pooled).rev() {
            let line = self
                .sums
                .iter()
                .zip(&peaks)
                .flat_map(|(column, strongest)| {
                    let value = peak(&column[first..bins.min(first + pooled)]);
                    let level = match shading {
                        Shading::Decibels => 1.0 + 20.0 * (value / loudest).log10() / RANGE_DB,
                        // The floor keeps near silence dark.
                        Shading::ByColumn => value / strongest.max(0.01 * loudest),
                        Shading::Linear => value / loudest,
                    };
                    // Silence gives NaN, which the cast turns to black.
                    repeat_n((255.0 * level) as u8, across)
                });
            pixels.extend(line.collect::<Vec<_>>().repeat(down));
        }

        let mut bytes = Vec::new();
        let (width, height) = (peaks.len() * across, bins.div_ceil(pooled) * down);
        let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette((0..=u8::MAX).flat_map(colour).collect::<Vec<u8>>());
        encoder.write_header()?.write_image_data(&pixels)?;
        Ok(BASE64_STANDARD.encode(bytes))
    }
}

fn colour(level: u8) -> [u8; 3] {
    let place = f32::from(level) / 256.0 * (COLOURS.len() - 1) as f32;
    let (below, above) = (COLOURS[place as usize], COLOURS[place as usize + 1]);
    std::array::from_fn(|channel| {
        (below[channel] + place.fract() * (above[channel] - below[channel])) as u8
    })
}
