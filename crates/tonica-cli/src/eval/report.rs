//! Table 1 and Figures 1 to 7 of Owers and McLeod (2018), for any datasets and systems.

use std::{
    collections::BTreeSet,
    fmt::{self, Write as _},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Result;
use tonica::{
    data::{Example, Split},
    eval::Evaluation,
    mirex::{Confusion, Fifths, Pair, Relation, Scorer},
};

use crate::{
    console::note,
    dataset::Stats,
    draw::{
        bars::{Bars, shortened},
        confusion,
        svg::escaped,
    },
    output::{File, Kind, write_file},
};

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Key detection report</title>
<style>
body { font-family: sans-serif; max-width: 960px; margin: 2em auto; padding: 0 1em }
img { max-width: 100% }
table { border-collapse: collapse }
th, td { padding: .3em .8em; border-bottom: 1px solid #ccc; text-align: right }
th:first-child { text-align: left }
</style>
<h1>Key detection report</h1>
"#;

struct Page<'a> {
    folder: &'a Path,
    html: String,
}

impl Page<'_> {
    fn heading(&mut self, heading: &str) {
        self.html += &format!("<h2>{}</h2>\n", escaped(heading));
    }

    fn figure(
        &mut self,
        name: &str,
        title: &str,
        draw: impl FnOnce(&mut File) -> std::io::Result<()>,
    ) -> Result<()> {
        writeln!(
            self.html,
            r#"<img src="{name}.svg" alt="{}">"#,
            escaped(title)
        )?;
        write_file(&self.folder.join(name).with_extension("svg"), |out| {
            Ok(draw(out)?)
        })
    }

    fn bars(&mut self, name: &str, bars: &Bars) -> Result<()> {
        self.figure(name, &bars.title, |out| bars.write(out))
    }
}

/// Every file that a report on that many systems can have.
pub fn files(folder: &Path, systems: usize) -> Vec<(PathBuf, Kind)> {
    let mut figures = vec!["keys".to_owned(), "modes".to_owned()];
    figures.extend(["all", "train", "validation", "test"].map(|split| format!("errors-{split}")));
    for number in 1..=systems {
        figures.extend([format!("confusion-{number}"), format!("datasets-{number}")]);
    }
    let mut files = vec![(folder.join("index.html"), Kind::Report)];
    for name in figures {
        files.push((folder.join(name).with_extension("svg"), Kind::Drawing));
    }
    files
}

/// The examples that one table or figure is about.
#[derive(Clone, Copy)]
struct Scope(Option<Split>);

impl Scope {
    fn includes(self, example: &Example) -> bool {
        self.0.is_none() || example.split == self.0
    }

    fn pairs(self, system: &Evaluation) -> Vec<Pair> {
        system.pairs(|example| self.includes(example))
    }

    fn pairs_in(self, system: &Evaluation, dataset: &str) -> Vec<Pair> {
        system.pairs(|it| self.includes(it) && it.dataset.as_deref() == Some(dataset))
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(split) => write!(f, "the {split} split"),
            None => write!(f, "all files"),
        }
    }
}

/// The systems are of the same files. The headline figures are for the test split if there is one, and else
/// for all the files.
pub fn write(folder: &Path, systems: &[Evaluation], scorer: Scorer) -> Result<()> {
    let answered = systems.first().map_or(&[][..], Evaluation::answered);
    let examples = || answered.iter().map(|it| it.example);
    let splits: BTreeSet<Split> = examples().filter_map(|example| example.split).collect();
    let headline = Scope(splits.get(&Split::Test).copied());
    let datasets: BTreeSet<&str> = examples()
        .filter(|example| headline.includes(example))
        .filter_map(|example| example.dataset.as_deref())
        .collect();
    let mut page = Page {
        folder,
        html: HEAD.to_owned(),
    };

    page.heading(&format!("Table 1. MIREX score on {headline}"));
    page.html += &score_table(systems, headline, &datasets, scorer)?;

    let stats = Stats::new(examples());
    page.heading("Figure 1. Keys in the datasets");
    page.bars("keys", &stats.keys())?;
    page.heading("Figure 2. Modes in the datasets");
    page.bars("modes", &stats.modes())?;

    let title = |system: &Evaluation| format!("{} on {headline}", shortened(system.name()));
    page.heading(&format!("Figure 3. Confusion matrices on {headline}"));
    for (number, system) in (1..).zip(systems) {
        let title = title(system);
        let counts = headline.pairs(system).into_iter().collect();
        page.figure(&format!("confusion-{number}"), &title, |out| {
            confusion::write(out, &title, &counts)
        })?;
    }

    page.heading("Figures 4 and 5. Kinds of answer by model");
    let mut scopes: Vec<_> = splits.iter().map(|&split| Scope(Some(split))).collect();
    if headline.0.is_none() {
        scopes.push(headline);
    }
    for scope in scopes {
        let name = scope.0.map_or("all".to_owned(), |split| split.to_string());
        let rows = systems
            .iter()
            .map(|system| (system.name(), scope.pairs(system)));
        let bars = kinds(format!("Answers on {scope}"), rows);
        page.bars(&format!("errors-{name}"), &bars)?;
    }

    page.heading("Figures 6 and 7. Kinds of answer by dataset");
    for (number, system) in (1..).zip(systems) {
        let rows = datasets
            .iter()
            .map(|&name| (name, headline.pairs_in(system, name)));
        page.bars(&format!("datasets-{number}"), &kinds(title(system), rows))?;
    }

    let index = folder.join("index.html");
    write_file(&index, |out| Ok(out.write_all(page.html.as_bytes())?))?;
    note(format_args!("wrote {}", index.display()));
    Ok(())
}

fn score_table(
    systems: &[Evaluation],
    scope: Scope,
    datasets: &BTreeSet<&str>,
    scorer: Scorer,
) -> Result<String> {
    let mut html = "<table>\n<tr><th>Model<th>Files<th>Score<th>95% interval<th>Exact".to_owned();
    for name in datasets {
        write!(html, "<th>{}", escaped(name))?;
    }
    for system in systems {
        let summary = scorer.summarize(&scope.pairs(system))?;
        write!(
            html,
            "\n<tr><th>{}<td>{}<td>{:.1}<td>{:.1} to {:.1}<td>{:.1}%",
            escaped(system.name()),
            summary.count,
            100.0 * summary.score,
            100.0 * summary.interval.low,
            100.0 * summary.interval.high,
            100.0 * summary.accuracy,
        )?;
        for name in datasets {
            let score = scorer.score(&scope.pairs_in(system, name))?;
            write!(html, "<td>{:.1}", 100.0 * score)?;
        }
    }
    let fifths = match scorer.fifths {
        Fifths::Both => "a fifth either way",
        Fifths::Above => "the fifth above",
    };
    writeln!(
        html,
        "\n</table>\n<p>The right key earns 1, {fifths} 0.5, the relative 0.3 and the parallel 0.2."
    )?;
    Ok(html)
}

fn kinds<'a>(title: String, rows: impl Iterator<Item = (&'a str, Vec<Pair>)>) -> Bars {
    let row = |(name, pairs): (&str, Vec<Pair>)| {
        let confusion: Confusion = pairs.into_iter().collect();
        (
            name.to_owned(),
            Relation::ALL.map(|kind| confusion.count_of(kind)).to_vec(),
        )
    };
    let series = Relation::ALL
        .map(|kind| kind.name().replace('_', " "))
        .to_vec();
    Bars {
        title,
        series,
        rows: rows.map(row).collect(),
        as_shares: true,
    }
}
