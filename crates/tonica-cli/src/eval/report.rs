//! Table 1 and Figures 1 to 7 of Owers and McLeod (2018), for any datasets and systems.

use std::{
    collections::BTreeSet,
    fmt::Write as _,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Result;
use tonica::{
    data::{Example, Split},
    mirex::{Confusion, Fifths, Pair, Relation, Scorer},
};

use super::System;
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

/// The headline figures are for the test split if there is one, and else for all the files.
pub fn write(
    folder: &Path,
    examples: &[Example],
    systems: &[System],
    scorer: Scorer,
) -> Result<()> {
    let splits: BTreeSet<Split> = examples
        .iter()
        .filter_map(|example| example.split)
        .collect();
    let has_test = splits.contains(&Split::Test);
    let tested = |example: &Example| !has_test || example.split == Some(Split::Test);
    let scope = if has_test {
        "the test split"
    } else {
        "all files"
    };
    let datasets: BTreeSet<&String> = examples
        .iter()
        .filter(|it| tested(it))
        .flat_map(|it| &it.dataset)
        .collect();
    let in_dataset = |system: &System, name| {
        system.pairs(examples, |it| {
            tested(it) && it.dataset.as_ref() == Some(name)
        })
    };
    let mut page = Page {
        folder,
        html: HEAD.to_owned(),
    };

    page.heading(&format!("Table 1. MIREX score on {scope}"));
    page.html += "<table>\n<tr><th>Model<th>Files<th>Score<th>95% interval<th>Exact";
    datasets
        .iter()
        .try_for_each(|name| write!(page.html, "<th>{}", escaped(name)))?;
    for system in systems {
        let summary = scorer.summarize(&system.pairs(examples, tested))?;
        let [score, low, high, exact] = [
            summary.score,
            summary.interval.low,
            summary.interval.high,
            summary.accuracy,
        ]
        .map(|it| 100.0 * it);
        write!(
            page.html,
            "\n<tr><th>{}<td>{}<td>{score:.1}<td>{low:.1} to {high:.1}<td>{exact:.1}%",
            escaped(&system.name),
            summary.count
        )?;
        for name in &datasets {
            write!(
                page.html,
                "<td>{:.1}",
                100.0 * scorer.score(&in_dataset(system, name))?
            )?;
        }
    }
    let fifths = if scorer.fifths == Fifths::Both {
        "a fifth either way"
    } else {
        "the fifth above"
    };
    writeln!(
        page.html,
        "\n</table>\n<p>The right key earns 1, {fifths} 0.5, the relative 0.3 and the parallel 0.2."
    )?;

    let stats = Stats::new(examples);
    page.heading("Figure 1. Keys in the datasets");
    page.bars("keys", &stats.keys())?;
    page.heading("Figure 2. Modes in the datasets");
    page.bars("modes", &stats.modes())?;

    page.heading(&format!("Figure 3. Confusion matrices on {scope}"));
    for (number, system) in (1..).zip(systems) {
        let title = format!("{} on {scope}", shortened(&system.name));
        let counts = system.pairs(examples, tested).into_iter().collect();
        page.figure(&format!("confusion-{number}"), &title, |out| {
            confusion::write(out, &title, &counts)
        })?;
    }

    page.heading("Figures 4 and 5. Kinds of answer by model");
    for split in splits
        .iter()
        .copied()
        .map(Some)
        .chain((!has_test).then_some(None))
    {
        let (name, scope) = split.map_or(("all".into(), scope.into()), |it| {
            (it.to_string(), format!("the {it} split"))
        });
        let rows = systems.iter().map(|it| {
            (
                &it.name,
                it.pairs(examples, |example| {
                    split.is_none() || example.split == split
                }),
            )
        });
        page.bars(
            &format!("errors-{name}"),
            &kinds(format!("Answers on {scope}"), rows),
        )?;
    }

    page.heading("Figures 6 and 7. Kinds of answer by dataset");
    for (number, system) in (1..).zip(systems) {
        let rows = datasets
            .iter()
            .map(|&name| (name, in_dataset(system, name)));
        page.bars(
            &format!("datasets-{number}"),
            &kinds(format!("{} on {scope}", shortened(&system.name)), rows),
        )?;
    }

    let index = folder.join("index.html");
    write_file(&index, |out| Ok(out.write_all(page.html.as_bytes())?))?;
    note(format_args!("wrote {}", index.display()));
    Ok(())
}

fn kinds<'a>(title: String, rows: impl Iterator<Item = (&'a String, Vec<Pair>)>) -> Bars {
    let row = |(name, pairs): (&String, Vec<Pair>)| {
        let confusion: Confusion = pairs.into_iter().collect();
        (
            name.clone(),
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
