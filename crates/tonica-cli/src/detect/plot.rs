//! Chroma, key probabilities and segments on one time axis.

use std::path::Path;

use anyhow::Result;
use tonica::{Estimate, Key, Notation, dsp::CqtParams};

use crate::{
    draw::{
        heat::{Columns, Shading},
        svg::{self, COLOURS, Panel, cell_ticks},
    },
    features::{Frames, Picture},
    output::write_file,
};

const COLUMNS: u32 = 800;
/// Single steps follow the chords more than the key, so each column is a mean over this far either way.
const SMOOTHING_SECONDS: f64 = 4.0;

pub fn write(output: &Path, audio: &Path, estimate: &Estimate, notation: Notation) -> Result<()> {
    let chroma = Picture::new(&Frames::open(
        audio,
        CqtParams::default_model().into(),
        true,
    )?)?;
    // Neighbours on the circle of fifths are drawn as neighbours, with the main key in the middle.
    let mut keys = Key::ALL;
    keys.sort_by_key(|key| {
        (
            (key.fifths_from_c() + 18 - estimate.best_guess().fifths_from_c()) % 12,
            key.mode,
        )
    });
    let mut columns = Columns::default();
    for time in
        (0..COLUMNS).map(|column| chroma.seconds * (f64::from(column) + 0.5) / f64::from(COLUMNS))
    {
        let probabilities =
            estimate.probabilities_within(time - SMOOTHING_SECONDS..time + SMOOTHING_SECONDS);
        columns.push(&keys.map(|key| probabilities.map_or(0.0, |all| all[key.index()])));
    }
    let image = columns.image(Shading::Linear)?;

    let top = chroma.panel(180.0);
    let middle = Panel::new(
        Some(&top),
        336.0,
        0.0..chroma.seconds,
        0.0..Key::COUNT as f64,
    );
    let bottom = Panel::new(Some(&middle), 40.0, 0.0..chroma.seconds, 0.0..1.0);
    let brief = if notation == Notation::Standard {
        Notation::Short
    } else {
        notation
    };
    let verdict = estimate
        .key
        .map_or("no key".to_owned(), |key| key.name(notation));
    let title = format!(
        "{}: {verdict}",
        audio.file_name().unwrap_or_default().display()
    );
    write_file(output, |out| {
        Ok(svg::page(out, &bottom, |out| {
            chroma.draw(out, &top)?;
            middle.image(out, &image)?;
            middle.axes(
                out,
                "Probability of each key",
                "Time (s)",
                &cell_ticks(keys.map(|key| key.name(brief))),
            )?;
            let mut seen = Vec::new();
            for section in &estimate.segments {
                let colour = seen
                    .iter()
                    .position(|&key| key == section.key)
                    .unwrap_or_else(|| {
                        seen.push(section.key);
                        seen.len() - 1
                    });
                let labels = [section.key.name(notation), section.key.name(brief)];
                bottom.block(
                    out,
                    [section.start..section.end, 0.0..1.0],
                    COLOURS[colour % COLOURS.len()],
                    &labels,
                )?;
            }
            bottom.axes(out, &title, "Time (s)", &[])
        })?)
    })
}
