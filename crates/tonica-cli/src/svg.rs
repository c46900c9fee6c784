//! The page, axes and lines of the drawings. No text of the user's goes into them.

use std::{
    io::{self, Write},
    ops::Range,
};

const WIDTH: f64 = 960.0;
const LEFT: f64 = 64.0;
const PLOT_WIDTH: f64 = WIDTH - LEFT - 24.0;
/// Room for a title above a plot, and for the axis below.
const ABOVE: f64 = 36.0;
const BELOW: f64 = 48.0;

/// One plot on a page.
pub struct Panel {
    top: f64,
    height: f64,
    x: Range<f64>,
    y: Range<f64>,
}

/// A place on an axis, and its label.
pub type Tick = (f64, String);

/// Writes a page that ends below `last`.
pub fn page<W: Write>(
    out: &mut W,
    last: &Panel,
    draw: impl FnOnce(&mut W) -> io::Result<()>,
) -> io::Result<()> {
    let height = last.bottom() + BELOW;
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13">"#
    )?;
    writeln!(out, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    draw(out)?;
    writeln!(out, "</svg>")
}

/// About `count` round numbers from zero to `end`.
pub fn round_ticks(end: f64, count: f64) -> Vec<Tick> {
    let rough = end / count;
    let power = 10_f64.powf(rough.log10().floor());
    let step = power * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= rough).unwrap_or(10.0);
    let places = -step.log10().floor().min(0.0) as usize;
    let values = (0..).map(|index| f64::from(index) * step).take_while(|&value| value <= end * 1.000_001);
    values.map(|value| (value, format!("{value:.places$}"))).collect()
}

impl Panel {
    /// A plot at the top of the page, or below another. Neither range may be empty.
    pub fn new(below: Option<&Panel>, height: f64, x: Range<f64>, y: Range<f64>) -> Self {
        Self { top: below.map_or(0.0, |panel| panel.bottom() + BELOW) + ABOVE, height, x, y }
    }

    /// The frame and its labels. The horizontal axis starts at zero.
    pub fn axes(&self, out: &mut impl Write, title: &str, x_name: &str, y_ticks: &[Tick]) -> io::Result<()> {
        let bottom = self.bottom();
        writeln!(out, r#"<rect {} fill="none" stroke="black"/>"#, self.area())?;
        text(out, (LEFT, self.top - 12.0), r#"font-weight="bold""#, title)?;
        text(out, (LEFT + PLOT_WIDTH / 2.0, bottom + 38.0), r#"text-anchor="middle""#, x_name)?;
        for (value, label) in round_ticks(self.x.end, 10.0) {
            let (x, _) = self.place((value, 0.0));
            writeln!(out, r#"<path d="M{x:.1} {bottom}v5" stroke="black"/>"#)?;
            text(out, (x, bottom + 19.0), r#"text-anchor="middle""#, &label)?;
        }
        for (value, label) in y_ticks {
            let (_, y) = self.place((0.0, *value));
            writeln!(out, r#"<path d="M{LEFT} {y:.1}h-5" stroke="black"/>"#)?;
            text(out, (LEFT - 9.0, y + 4.5), r#"text-anchor="end""#, label)?;
        }
        Ok(())
    }

    /// Fills the plot with a PNG image, given in base 64.
    pub fn image(&self, out: &mut impl Write, png: &str) -> io::Result<()> {
        writeln!(
            out,
            r#"<image {} preserveAspectRatio="none" href="data:image/png;base64,{png}"/>"#,
            self.area()
        )
    }

    /// A line through the points, with a dot on each.
    pub fn line(&self, out: &mut impl Write, points: &[(f64, f64)], colour: &str) -> io::Result<()> {
        let mut corners = String::new();
        for (x, y) in points.iter().map(|&point| self.place(point)) {
            writeln!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="2.5" fill="{colour}"/>"#)?;
            corners += &format!("{x:.1},{y:.1} ");
        }
        writeln!(out, r#"<polyline points="{corners}" fill="none" stroke="{colour}" stroke-width="2"/>"#)
    }

    /// Names a colour above the plot, in a slot counted from the right.
    pub fn legend(&self, out: &mut impl Write, slot: u8, name: &str, colour: &str) -> io::Result<()> {
        let place = (LEFT + PLOT_WIDTH - 90.0 * f64::from(slot), self.top - 12.0);
        text(out, place, &format!(r#"text-anchor="end" fill="{colour}""#), name)
    }

    fn bottom(&self) -> f64 {
        self.top + self.height
    }

    fn area(&self) -> String {
        format!(r#"x="{LEFT}" y="{}" width="{PLOT_WIDTH}" height="{}""#, self.top, self.height)
    }

    fn place(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let share = |value: f64, range: &Range<f64>| (value - range.start) / (range.end - range.start);
        (LEFT + PLOT_WIDTH * share(x, &self.x), self.bottom() - self.height * share(y, &self.y))
    }
}

fn text(out: &mut impl Write, (x, y): (f64, f64), attributes: &str, words: &str) -> io::Result<()> {
    writeln!(out, r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{words}</text>"#)
}
