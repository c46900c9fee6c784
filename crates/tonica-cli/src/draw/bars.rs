//! Stacked bars.

use std::io::{self, Write};

use super::svg::{self, CHARACTER_WIDTH, COLOURS, Panel, cell_ticks, round_ticks};

const ROW_HEIGHT: f64 = 24.0;
const LEGEND_HEIGHT: f64 = 20.0;
const LONGEST_NAME: usize = 24;
/// The legend's entries in one row, in characters.
const LEGEND_WIDTH: usize = 120;

pub struct Bars {
    pub title: String,
    /// The names of each bar's parts.
    pub series: Vec<String>,
    /// A name, and a count for each of the series.
    pub rows: Vec<(String, Vec<usize>)>,
    /// Scales every bar to 100%.
    pub as_shares: bool,
}

impl Bars {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let total = |counts: &[usize]| counts.iter().sum::<usize>().max(1) as f64;
        let longest = self
            .rows
            .iter()
            .map(|(_, counts)| total(counts))
            .fold(10.0, f64::max);
        let (end, unit) = if self.as_shares {
            (100.0, "Share of files (%)")
        } else {
            (1.03 * longest, "Files")
        };
        let ticks = cell_ticks(self.rows.iter().map(|(name, _)| shortened(name)));
        let widest = ticks
            .iter()
            .map(|(_, name)| name.chars().count())
            .max()
            .unwrap_or(0);
        let legend: Vec<_> = self
            .series
            .iter()
            .map(|name| shortened(name))
            .zip(COLOURS.into_iter().cycle())
            .collect();
        let widest_entry = legend
            .iter()
            .map(|(name, _)| name.chars().count())
            .max()
            .unwrap_or(0);
        let legend_rows = legend.chunks(LEGEND_WIDTH / (widest_entry + 4));

        let rows = self.rows.len().max(1) as f64;
        let above = Panel::new(None, ROW_HEIGHT * rows, 0.0..end, rows..0.0)
            .inset((CHARACTER_WIDTH * widest as f64 - 44.0).max(0.0), 0.0);
        let panel = above
            .clone()
            .inset(0.0, LEGEND_HEIGHT * legend_rows.len() as f64);
        svg::page(out, &panel, |out| {
            above.title(out, &self.title, 0.0)?;
            for (row, entries) in (1..).zip(legend_rows) {
                above
                    .clone()
                    .inset(0.0, LEGEND_HEIGHT * f64::from(row))
                    .legend(out, entries)?;
            }
            for ((middle, _), (_, counts)) in ticks.iter().zip(&self.rows) {
                let (scale, mut start) = (
                    if self.as_shares {
                        100.0 / total(counts)
                    } else {
                        1.0
                    },
                    0.0,
                );
                for (&count, (_, colour)) in
                    counts.iter().zip(&legend).filter(|(count, _)| **count > 0)
                {
                    let length = count as f64 * scale;
                    let area = [start..start + length, middle - 0.4..middle + 0.4];
                    panel.block(out, area, colour, &[format!("{length:.0}")])?;
                    start += length;
                }
            }
            panel.frame(out, unit, &round_ticks(end, 10.0), &ticks)
        })
    }
}

/// Long names are mostly paths, which differ at their ends.
pub fn shortened(name: &str) -> String {
    match name.chars().count().checked_sub(LONGEST_NAME + 1) {
        Some(extra) => "…".chars().chain(name.chars().skip(extra + 2)).collect(),
        None => name.to_owned(),
    }
}
