//! Chroma, key probabilities and segments on one time axis.

use std::{
    io::{self, Write},
    ops::Range,
    path::Path,
};

use anyhow::Result;
use tonica::{Estimate, Key, Notation, PitchClass};

use crate::{
    draw::{
        heat::{Columns, Shading},
        svg::{self, COLOURS, Panel, cell_ticks},
    },
    output::write_file,
};

const COLUMNS: u32 = 800;
/// Single steps follow the chords more than the key, so each column is a mean over this far either way.
const SMOOTHING_SECONDS: f64 = 4.0;
/// A column that is narrower than the time between frames shows those that are this near.
const FRAME_REACH_SECONDS: f64 = 0.11;
const ROW_HEIGHT: f64 = 20.0;

/// Draws an estimate that has its steps and its chroma.
pub fn write(output: &Path, audio: &Path, estimate: &Estimate, notation: Notation) -> Result<()> {
    // Neighbours on the circle of fifths are drawn as neighbours, with the main key in the middle.
    let main_fifths = estimate.best_guess().fifths_from_c();
    let mut keys = Key::ALL;
    keys.sort_by_key(|key| ((key.fifths_from_c() + 18 - main_fifths) % 12, key.mode));
    // Each key that is heard has a row, which names even the narrowest of its segments.
    let is_heard = |key: &Key| estimate.segments.iter().any(|section| section.key == *key);
    let rows: Vec<Key> = keys.into_iter().filter(is_heard).collect();

    let seconds = estimate.start..estimate.start + estimate.duration.max(1.0);
    let chroma = chroma_image(estimate, &seconds)?;
    let probabilities = probability_image(estimate, &seconds, &keys)?;
    let top = Panel::new(None, 180.0, seconds.clone(), 0.0..12.0);
    let middle = Panel::new(Some(&top), 336.0, seconds.clone(), 0.0..Key::COUNT as f64);
    let row_count = rows.len().max(1) as f64;
    let bottom = Panel::new(
        Some(&middle),
        ROW_HEIGHT * row_count,
        seconds,
        0.0..row_count,
    );

    let brief = if notation == Notation::Standard {
        Notation::Short
    } else {
        notation
    };
    let key_ticks = |keys: &[Key]| cell_ticks(keys.iter().map(|key| key.name(brief)));
    let class_ticks = cell_ticks((0..12).map(|index| PitchClass::new(index).to_string()));
    let verdict = estimate
        .key
        .map_or("no key".to_owned(), |key| key.name(notation));
    let title = format!(
        "{}: {verdict}",
        audio.file_name().unwrap_or_default().display()
    );
    write_file(output, |out| {
        Ok(svg::page(out, &bottom, |out| {
            top.image(out, &chroma)?;
            top.time_axes(
                out,
                "Chroma, each moment scaled to its strongest note",
                &class_ticks,
            )?;
            middle.image(out, &probabilities)?;
            middle.time_axes(out, "Probability of each key", &key_ticks(&keys))?;
            draw_segments(out, &bottom, estimate, &rows, notation)?;
            bottom.time_axes(out, &title, &key_ticks(&rows))
        })?)
    })
}

/// The middle of each column, and half its width.
fn column_times(seconds: &Range<f64>) -> impl Iterator<Item = (f64, f64)> {
    let width = (seconds.end - seconds.start) / f64::from(COLUMNS);
    (0..COLUMNS).map(move |column| {
        (
            seconds.start + width * (f64::from(column) + 0.5),
            width / 2.0,
        )
    })
}

fn chroma_image(estimate: &Estimate, seconds: &Range<f64>) -> Result<String> {
    let count_before = |time: f64| estimate.chroma.partition_point(|frame| frame.time < time);
    let mut columns = Columns::default();
    for (time, half_width) in column_times(seconds) {
        let reach = half_width.max(FRAME_REACH_SECONDS);
        let mut sums = [0.0; 12];
        for frame in &estimate.chroma[count_before(time - reach)..count_before(time + reach)] {
            for (sum, strength) in sums.iter_mut().zip(frame.classes) {
                *sum += strength;
            }
        }
        columns.push(&sums);
    }
    columns.image(Shading::ByColumn)
}

fn probability_image(
    estimate: &Estimate,
    seconds: &Range<f64>,
    keys: &[Key; Key::COUNT],
) -> Result<String> {
    let mut columns = Columns::default();
    for (time, half_width) in column_times(seconds) {
        let reach = half_width.max(SMOOTHING_SECONDS);
        let probabilities = estimate.probabilities_within(time - reach..time + reach);
        columns.push(&keys.map(|key| probabilities.map_or(0.0, |all| all[key.index()])));
    }
    columns.image(Shading::Linear)
}

fn draw_segments(
    out: &mut impl Write,
    panel: &Panel,
    estimate: &Estimate,
    rows: &[Key],
    notation: Notation,
) -> io::Result<()> {
    for ((row, &key), colour) in (0..).map(f64::from).zip(rows).zip(COLOURS.iter().cycle()) {
        for section in estimate
            .segments
            .iter()
            .filter(|section| section.key == key)
        {
            let area = [section.start..section.end, row..row + 1.0];
            panel.block(out, area, colour, &[key.name(notation)])?;
        }
    }
    Ok(())
}
