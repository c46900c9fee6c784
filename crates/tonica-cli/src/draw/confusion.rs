//! A confusion matrix.

use std::io::{self, Write};

use tonica::{
    Key, Notation,
    data::NO_KEY,
    mirex::{Confusion, Pair},
};

use super::svg::{self, Panel, cell_ticks};

const CELL_HEIGHT: f64 = 26.0;
const DARKEST: [f64; 3] = [8.0, 48.0, 107.0];

/// Keys run from A, as in the paper. Each cell has its count, and is shaded by its share of the row.
pub fn write(out: &mut impl Write, title: &str, confusion: &Confusion) -> io::Result<()> {
    let classes: Vec<Option<Key>> = (0..=Key::COUNT).map(Key::with_index_from_a).collect();
    let ticks = cell_ticks(
        classes
            .iter()
            .map(|class| class.map_or(NO_KEY.into(), |key| key.name(Notation::Short))),
    );
    let size = classes.len() as f64;
    let panel = Panel::new(None, CELL_HEIGHT * size, 0.0..size, size..0.0);
    svg::page(out, &panel, |out| {
        for ((y, _), &reference) in ticks.iter().zip(&classes) {
            let counts = classes.iter().map(|&estimate| {
                confusion.count(Pair {
                    reference,
                    estimate,
                })
            });
            let total: usize = counts.clone().sum();
            for ((x, _), count) in ticks.iter().zip(counts).filter(|(_, count)| *count > 0) {
                let depth = 0.1 + 0.9 * count as f64 / total as f64;
                let [red, green, blue] =
                    DARKEST.map(|darkest| (255.0 + depth * (darkest - 255.0)) as u8);
                let area = [x - 0.5..x + 0.5, y - 0.5..y + 0.5];
                panel.block(
                    out,
                    area,
                    &format!("#{red:02x}{green:02x}{blue:02x}"),
                    &[count.to_string()],
                )?;
            }
        }
        panel.title(out, title, 0.0)?;
        panel.frame(
            out,
            "Answer (columns) for each label (rows)",
            &ticks,
            &ticks,
        )
    })
}
