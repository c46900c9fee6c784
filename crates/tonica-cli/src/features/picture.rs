//! Frames as a heat map.

use std::iter::repeat_n;

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};
use tonica::PitchClass;

use super::frames::{Frames, Kind};
use crate::{
    output::File,
    svg::{self, Panel, Tick},
};

const MOST_COLUMNS: usize = 1600;
const HEIGHT: usize = 420;
const RANGE_DB: f32 = 60.0;
/// From quiet to loud, rising steadily in lightness.
const COLOURS: [[f32; 3]; 5] =
    [[0.0, 0.0, 8.0], [80.0, 18.0, 120.0], [185.0, 55.0, 115.0], [250.0, 140.0, 90.0], [252.0, 250.0, 190.0]];

/// Frames averaged into columns, of which pairs merge whenever there are too many.
struct Columns {
    sums: Vec<Vec<f32>>,
    frames_each: usize,
    frames: usize,
}

impl Columns {
    fn push(&mut self, frame: &[f32]) {
        if self.frames == MOST_COLUMNS * self.frames_each {
            let merge = |pair: &[Vec<f32>]| pair[0].iter().zip(&pair[1]).map(|(a, b)| a + b).collect();
            self.sums = self.sums.chunks_exact(2).map(merge).collect();
            self.frames_each *= 2;
        }
        match self.sums.get_mut(self.frames / self.frames_each) {
            Some(sums) => sums.iter_mut().zip(frame).for_each(|(sum, value)| *sum += value),
            None => self.sums.push(frame.to_vec()),
        }
        self.frames += 1;
    }
}

pub fn write(out: &mut File, frames: &Frames) -> Result<()> {
    let mut columns = Columns { sums: Vec::new(), frames_each: 1, frames: 0 };
    let seconds = frames.for_each(|_, frame| {
        columns.push(frame);
        Ok(())
    })?;
    let image = BASE64_STANDARD.encode(png(&columns.sums, frames)?);

    let rows = -0.5..frames.width() as f64 - 0.5;
    let (title, ticks): (_, Vec<Tick>) = match frames.kind {
        Kind::Cqt => (format!("Constant-Q transform, top {RANGE_DB} dB"), octave_ticks(frames)),
        Kind::Chroma => {
            let class = |index: i32| (f64::from(index), PitchClass::new(index).to_string());
            ("Chroma, each moment scaled to its strongest note".to_owned(), (0..12).map(class).collect())
        }
    };
    let panel = Panel::new(None, HEIGHT as f64, 0.0..seconds, rows);
    Ok(svg::page(out, &panel, |out| {
        panel.image(out, &image)?;
        panel.axes(out, &title, "Time (s)", &ticks)
    })?)
}

/// A tick at each C in the range.
fn octave_ticks(frames: &Frames) -> Vec<Tick> {
    let bins_per_semitone = frames.params.bins_per_octave() as f64 / 12.0;
    let bin = |octave: i32| (f64::from(12 * (octave + 1)) - frames.params.pitch(0)) * bins_per_semitone;
    let ticks = (-4..14).map(|octave| (bin(octave), format!("C{octave}")));
    ticks.filter(|(bin, _)| (-0.5..frames.width() as f64 - 0.5).contains(bin)).collect()
}

fn png(columns: &[Vec<f32>], frames: &Frames) -> Result<Vec<u8>> {
    let peak = |values: &[f32]| values.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let peaks: Vec<f32> = columns.iter().map(|column| peak(column)).collect();
    let loudest = peak(&peaks);
    // Viewers blur an image that they enlarge, so each value is a block of pixels.
    let (across, down) = (MOST_COLUMNS / columns.len().max(1), HEIGHT.div_ceil(frames.width()));
    let mut pixels = Vec::new();
    for row in (0..frames.width()).rev() {
        let line = columns.iter().zip(&peaks).flat_map(|(column, strongest)| {
            let level = match frames.kind {
                Kind::Cqt => 1.0 + 20.0 * (column[row] / loudest).log10() / RANGE_DB,
                // The floor keeps near silence dark.
                Kind::Chroma => column[row] / strongest.max(0.01 * loudest),
            };
            repeat_n((255.0 * level) as u8, across)
        });
        pixels.extend(line.collect::<Vec<_>>().repeat(down));
    }

    let mut bytes = Vec::new();
    let mut encoder =
        png::Encoder::new(&mut bytes, (columns.len() * across) as u32, (frames.width() * down) as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette((0..=u8::MAX).flat_map(colour).collect::<Vec<u8>>());
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(bytes)
}

fn colour(level: u8) -> [u8; 3] {
    let place = f32::from(level) / 256.0 * (COLOURS.len() - 1) as f32;
    let (below, above) = (COLOURS[place as usize], COLOURS[place as usize + 1]);
    std::array::from_fn(|channel| (below[channel] + place.fract() * (above[channel] - below[channel])) as u8)
}
