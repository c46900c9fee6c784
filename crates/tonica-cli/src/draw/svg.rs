//! The page, axes and marks of the drawings.

use std::{
    io::{self, Write},
    ops::Range,
};

use tonica::library::text::clock_time;

use crate::console::printable;

const WIDTH: f64 = 960.0;
const RIGHT: f64 = WIDTH - 24.0;
/// Room for a title above a plot, and for the axis below.
const ABOVE: f64 = 36.0;
const BELOW: f64 = 48.0;
/// A generous mean for the font.
pub const CHARACTER_WIDTH: f64 = 7.2;
/// The first eight follow Okabe and Ito, and the colour-blind can tell them apart. The rest are for long legends.
pub const COLOURS: [&str; 16] = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999",
    "#aa4499", "#99ddbb", "#bb8855", "#bbaaee", "#999933", "#ffbbaa", "#ee3377", "#dddddd",
];

/// One plot on a page.
#[derive(Clone)]
pub struct Panel {
    left: f64,
    top: f64,
    height: f64,
    x: Range<f64>,
    y: Range<f64>,
}

/// A place on an axis, and its label.
pub type Tick = (f64, String);

/// Text that stays text in SVG and HTML.
pub fn escaped(text: &str) -> String {
    html_escape::encode_quoted_attribute(&printable(text)).into_owned()
}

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
    let step = power
        * [1.0, 2.0, 5.0]
            .into_iter()
            .find(|factor| factor * power >= rough)
            .unwrap_or(10.0);
    let places = -step.log10().floor().min(0.0) as usize;
    let values = (0..)
        .map(|index| f64::from(index) * step)
        .take_while(|&value| value <= end * 1.000_001);
    values
        .map(|value| (value, format!("{value:.places$}")))
        .collect()
}

/// About ten round times within `seconds`, as players show them.
pub fn time_ticks(seconds: &Range<f64>) -> Vec<Tick> {
    const ROUND_SECONDS: [u32; 12] = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800];
    let rough = (seconds.end - seconds.start) / 10.0;
    let whole_hours = (rough / 3600.0).ceil() * 3600.0;
    let mut round = ROUND_SECONDS.into_iter().map(f64::from);
    let step = round.find(|&step| step >= rough).unwrap_or(whole_hours);
    let first = (seconds.start / step).ceil();
    (0..)
        .map(|index| (first + f64::from(index)) * step)
        .take_while(|&time| time <= seconds.end)
        .map(|time| (time, clock_time(time)))
        .collect()
}

/// A tick in the middle of each of the cells from 0 to 1, 1 to 2 and so on.
pub fn cell_ticks(labels: impl IntoIterator<Item = String>) -> Vec<Tick> {
    (0..)
        .map(|cell| f64::from(cell) + 0.5)
        .zip(labels)
        .collect()
}

impl Panel {
    /// A plot at the top of the page, or below another. Neither range may be empty; `y` runs upwards.
    pub fn new(below: Option<&Panel>, height: f64, x: Range<f64>, y: Range<f64>) -> Self {
        Self {
            left: 64.0,
            top: below.map_or(0.0, |panel| panel.bottom() + BELOW) + ABOVE,
            height,
            x,
            y,
        }
    }

    /// With this much more room on its left, and above it.
    pub fn inset(self, left: f64, top: f64) -> Self {
        Self {
            left: self.left + left,
            top: self.top + top,
            ..self
        }
    }

    /// The frame and its labels, with round numbers along a horizontal axis that starts at zero.
    pub fn axes(
        &self,
        out: &mut impl Write,
        title: &str,
        x_name: &str,
        y_ticks: &[Tick],
    ) -> io::Result<()> {
        self.title(out, title, 0.0)?;
        self.frame(out, x_name, &round_ticks(self.x.end, 10.0), y_ticks)
    }

    /// The frame and its labels, for a horizontal axis in seconds.
    pub fn time_axes(&self, out: &mut impl Write, title: &str, y_ticks: &[Tick]) -> io::Result<()> {
        self.title(out, title, 0.0)?;
        self.frame(out, "Time", &time_ticks(&self.x), y_ticks)
    }

    /// A heading, `raised` above its usual place.
    pub fn title(&self, out: &mut impl Write, title: &str, raised: f64) -> io::Result<()> {
        text(
            out,
            (self.left, self.top - 12.0 - raised),
            r#"font-weight="bold""#,
            title,
        )
    }

    pub fn frame(
        &self,
        out: &mut impl Write,
        x_name: &str,
        x_ticks: &[Tick],
        y_ticks: &[Tick],
    ) -> io::Result<()> {
        let (left, bottom) = (self.left, self.bottom());
        writeln!(
            out,
            r#"<rect {} fill="none" stroke="black"/>"#,
            self.area(&self.x, &self.y)
        )?;
        text(
            out,
            (f64::midpoint(left, RIGHT), bottom + 38.0),
            r#"text-anchor="middle""#,
            x_name,
        )?;
        for (value, label) in x_ticks {
            let (x, _) = self.place((*value, 0.0));
            writeln!(out, r#"<path d="M{x:.1} {bottom}v5" stroke="black"/>"#)?;
            text(out, (x, bottom + 19.0), r#"text-anchor="middle""#, label)?;
        }
        for (value, label) in y_ticks {
            let (_, y) = self.place((0.0, *value));
            writeln!(out, r#"<path d="M{left} {y:.1}h-5" stroke="black"/>"#)?;
            text(out, (left - 9.0, y + 4.5), r#"text-anchor="end""#, label)?;
        }
        Ok(())
    }

    /// Fills the plot with a PNG image, given in base 64.
    pub fn image(&self, out: &mut impl Write, png: &str) -> io::Result<()> {
        let area = self.area(&self.x, &self.y);
        writeln!(
            out,
            r#"<image {area} preserveAspectRatio="none" href="data:image/png;base64,{png}"/>"#
        )
    }

    /// A line through the points, with a dot on each.
    pub fn line(
        &self,
        out: &mut impl Write,
        points: &[(f64, f64)],
        colour: &str,
    ) -> io::Result<()> {
        let mut corners = String::new();
        for (x, y) in points.iter().map(|&point| self.place(point)) {
            writeln!(
                out,
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="2.5" fill="{colour}"/>"#
            )?;
            corners += &format!("{x:.1},{y:.1} ");
        }
        writeln!(
            out,
            r#"<polyline points="{corners}" fill="none" stroke="{colour}" stroke-width="2"/>"#
        )
    }

    /// A filled box, with the first of the `labels` that fits in it.
    pub fn block(
        &self,
        out: &mut impl Write,
        [x, y]: [Range<f64>; 2],
        colour: &str,
        labels: &[String],
    ) -> io::Result<()> {
        writeln!(out, r#"<rect {} fill="{colour}"/>"#, self.area(&x, &y))?;
        let [from, to] = [(x.start, y.start), (x.end, y.end)].map(|corner| self.place(corner));
        let fits =
            |label: &&String| CHARACTER_WIDTH * label.chars().count() as f64 + 2.0 < to.0 - from.0;
        let Some(label) = labels.iter().find(fits) else {
            return Ok(());
        };
        // Green is most of what the eye takes for lightness.
        let ink = if colour.get(3..5) < Some("90") {
            "white"
        } else {
            "black"
        };
        let centre = (
            f64::midpoint(from.0, to.0),
            f64::midpoint(from.1, to.1) + 4.5,
        );
        text(
            out,
            centre,
            &format!(r#"text-anchor="middle" fill="{ink}""#),
            label,
        )
    }

    /// Names colours in a row above the plot, at its right.
    pub fn legend(&self, out: &mut impl Write, entries: &[(String, &str)]) -> io::Result<()> {
        let width = |name: &str| 26.0 + CHARACTER_WIDTH * name.chars().count() as f64;
        let mut x = RIGHT - entries.iter().map(|(name, _)| width(name)).sum::<f64>();
        for (name, colour) in entries {
            writeln!(
                out,
                r#"<rect x="{x:.1}" y="{}" width="11" height="11" fill="{colour}"/>"#,
                self.top - 22.0
            )?;
            text(out, (x + 15.0, self.top - 12.0), "", name)?;
            x += width(name);
        }
        Ok(())
    }

    fn bottom(&self) -> f64 {
        self.top + self.height
    }

    fn area(&self, x: &Range<f64>, y: &Range<f64>) -> String {
        let [from, to] = [(x.start, y.start), (x.end, y.end)].map(|corner| self.place(corner));
        let (width, height) = (to.0 - from.0, (to.1 - from.1).abs());
        format!(
            r#"x="{:.1}" y="{:.1}" width="{width:.1}" height="{height:.1}""#,
            from.0,
            from.1.min(to.1)
        )
    }

    fn place(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let share =
            |value: f64, range: &Range<f64>| (value - range.start) / (range.end - range.start);
        (
            self.left + (RIGHT - self.left) * share(x, &self.x),
            self.bottom() - self.height * share(y, &self.y),
        )
    }
}

fn text(out: &mut impl Write, (x, y): (f64, f64), attributes: &str, words: &str) -> io::Result<()> {
    writeln!(
        out,
        r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{}</text>"#,
        escaped(words)
    )
}
