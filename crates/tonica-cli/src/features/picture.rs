//! Frames as a drawing.

use std::io::{self, Write};

use anyhow::Result;
use tonica::{PitchClass, dsp::PitchAxis};

use super::frames::Frames;
use crate::{
    draw::{
        heat::{Columns, RANGE_DB, Shading},
        svg::{self, Panel, Tick, round_ticks},
    },
    output::File,
};

pub const HEIGHT: f64 = 420.0;

pub struct Picture {
    /// The time that the frames span.
    pub seconds: f64,
    bins: usize,
    image: String,
    title: String,
    ticks: Vec<Tick>,
}

pub fn write(out: &mut File, frames: &Frames) -> Result<()> {
    let picture = Picture::new(frames)?;
    let panel = picture.panel(HEIGHT);
    Ok(svg::page(out, &panel, |out| picture.draw(out, &panel))?)
}

impl Picture {
    pub fn new(frames: &Frames) -> Result<Self> {
        let mut columns = Columns::default();
        let seconds = frames.for_each(|_, frame| {
            columns.push(frame);
            Ok(())
        })?;
        let (bins, top) = (frames.width(), format!("top {RANGE_DB} dB"));
        let classes = |name| {
            let class = |index: i32| {
                (
                    f64::from(index) * bins as f64 / 12.0,
                    PitchClass::new(index).to_string(),
                )
            };
            (
                Shading::ByColumn,
                format!("{name}, each moment scaled to its strongest note"),
                (0..12).map(class).collect(),
            )
        };
        let (shading, title, ticks) = match frames.transform.axis() {
            _ if frames.folded => classes("Chroma"),
            Some(axis) if axis.circular() => classes("HPCP"),
            Some(axis) => (
                Shading::Decibels,
                format!("Constant-Q transform, {top}"),
                octave_ticks(axis),
            ),
            None => {
                let per_khz = (bins - 1) as f64 * 2000.0 / f64::from(frames.sample_rate);
                let ticks = round_ticks(f64::from(frames.sample_rate) / 2000.0, 8.0).into_iter();
                let ticks = ticks.map(|(khz, label)| (khz * per_khz, format!("{label} kHz")));
                (
                    Shading::Decibels,
                    format!("Spectrogram, {top}"),
                    ticks.collect(),
                )
            }
        };
        Ok(Self {
            seconds,
            bins,
            image: columns.image(shading)?,
            title,
            ticks,
        })
    }

    /// A panel for it at the top of a page.
    pub fn panel(&self, height: f64) -> Panel {
        Panel::new(
            None,
            height,
            0.0..self.seconds,
            -0.5..self.bins as f64 - 0.5,
        )
    }

    pub fn draw(&self, out: &mut impl Write, panel: &Panel) -> io::Result<()> {
        panel.image(out, &self.image)?;
        panel.axes(out, &self.title, "Time (s)", &self.ticks)
    }
}

/// A tick at each C in the range.
fn octave_ticks(axis: PitchAxis) -> Vec<Tick> {
    let bins_per_semitone = axis.bins_per_octave() as f64 / 12.0;
    let bin = |octave: i32| (f64::from(12 * (octave + 1)) - axis.pitch(0)) * bins_per_semitone;
    let ticks = (-4..14).map(|octave| (bin(octave), format!("C{octave}")));
    ticks
        .filter(|(bin, _)| (-0.5..axis.bins() as f64 - 0.5).contains(bin))
        .collect()
}
