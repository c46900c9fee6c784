//! `tonica dataset stats`: how many files are in each key.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Result;
use serde_json::{Map, Value, json};
use tonica::{
    Key, Mode,
    data::{Dataset, Example, KeyCounts},
};

use crate::{
    console::{note, printable},
    draw::bars::{Bars, shortened},
    options::TableFormat,
    output::{Guard, Kind, create_folder, write_file, write_json_line},
};

const EXAMPLES: &str = "\
Examples:
  tonica dataset stats labels.csv
  tonica dataset stats gtzan:GTZAN giantsteps:giantsteps-key-dataset --plot figures";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(value_name = "DATASET", required = true, help = super::HELP)]
    datasets: Vec<PathBuf>,
    /// How to print the counts
    #[arg(long, value_enum, default_value = "text")]
    format: TableFormat,
    /// Draw keys.svg and modes.svg in this folder
    #[arg(long, value_name = "DIR")]
    plot: Option<PathBuf>,
    /// Name each label that was skipped and each audio file that is missing
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    guard: Guard,
}

pub struct Stats {
    all: KeyCounts,
    datasets: BTreeMap<String, KeyCounts>,
}

pub fn run(args: &Args) -> Result<()> {
    let dataset = super::open(&args.datasets)?;
    let stats = Stats::new(&dataset.examples);
    if args.list {
        for skipped in &dataset.skipped {
            note(format_args!("skipped: {skipped}"));
        }
        for example in dataset.missing_audio() {
            note(format_args!("missing audio: {}", example.path.display()));
        }
    }
    if let Some(folder) = &args.plot {
        create_folder(folder)?;
        let drawings = ["keys.svg", "modes.svg"].map(|name| (folder.join(name), Kind::Drawing));
        args.guard
            .check_all(&drawings, super::files(&args.datasets, &dataset.examples))?;
        write_file(&folder.join("keys.svg"), |out| {
            Ok(stats.keys().write(out)?)
        })?;
        write_file(&folder.join("modes.svg"), |out| {
            Ok(stats.modes().write(out)?)
        })?;
    }
    let mut out = io::stdout().lock();
    match args.format {
        TableFormat::Text => Ok(stats.write_table(&mut out)?),
        TableFormat::Json => Ok(write_json_line(&mut out, &stats.json(&dataset))?),
    }
}

impl Stats {
    pub fn new<'a>(examples: impl IntoIterator<Item = &'a Example>) -> Self {
        let mut keys: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for example in examples {
            keys.entry(example.dataset.clone().unwrap_or_default())
                .or_default()
                .push(example.key);
        }
        Self {
            all: keys.values().flatten().copied().collect(),
            datasets: keys
                .into_iter()
                .map(|(name, keys)| (name, keys.into_iter().collect()))
                .collect(),
        }
    }

    pub fn keys(&self) -> Bars {
        let row = |key: Key| {
            (
                key.to_string(),
                self.datasets.values().map(|counts| counts[key]).collect(),
            )
        };
        Bars {
            title: "Files in each key".to_owned(),
            series: self.datasets.keys().cloned().collect(),
            rows: (0..Key::COUNT)
                .filter_map(Key::with_index_from_a)
                .map(row)
                .collect(),
            as_shares: false,
        }
    }

    pub fn modes(&self) -> Bars {
        let modes = [Mode::Major, Mode::Minor];
        let row = |(name, counts): (&str, &KeyCounts)| {
            (
                name.to_owned(),
                modes.map(|mode| counts.of_mode(mode)).to_vec(),
            )
        };
        Bars {
            title: "Share of each mode".to_owned(),
            series: modes.map(|mode| mode.to_string()).to_vec(),
            rows: self.columns().map(row).collect(),
            as_shares: true,
        }
    }

    /// Each dataset and, if there are several, all of them.
    fn columns(&self) -> impl Iterator<Item = (&str, &KeyCounts)> {
        let each = self
            .datasets
            .iter()
            .map(|(name, counts)| (name.as_str(), counts));
        each.chain((self.datasets.len() > 1).then_some(("All", &self.all)))
    }

    fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let mut row = |label: &str, cell: &dyn Fn(&str, &KeyCounts) -> String| {
            write!(out, "{label:9}")?;
            for (name, counts) in self.columns() {
                let name = shortened(&printable(name));
                write!(
                    out,
                    "  {:>width$}",
                    cell(&name, counts),
                    width = name.chars().count().max(6)
                )?;
            }
            writeln!(out)
        };
        row("Key", &|name, _| name.to_owned())?;
        for key in Key::ALL {
            row(&key.to_string(), &|_, counts| counts[key].to_string())?;
        }
        row("Total", &|_, counts| counts.total().to_string())?;
        for (name, mode) in [("Major", Mode::Major), ("Minor", Mode::Minor)] {
            row(name, &|_, counts| counts.of_mode(mode).to_string())?;
            row("  share", &|_, counts| {
                format!(
                    "{:.1}%",
                    100.0 * counts.of_mode(mode) as f64 / counts.total().max(1) as f64
                )
            })?;
        }
        if self.all.keyless() > 0 {
            row("No key", &|_, counts| counts.keyless().to_string())
        } else {
            Ok(())
        }
    }

    fn json(&self, dataset: &Dataset) -> Value {
        let fields = |counts: &KeyCounts| {
            json!({
                "total": counts.total(),
                "major": counts.of_mode(Mode::Major),
                "minor": counts.of_mode(Mode::Minor),
                "keyless": counts.keyless(),
                "keys": by_key(counts),
            })
        };
        let mut all = fields(&self.all);
        all["datasets"] = self
            .datasets
            .iter()
            .map(|(name, counts)| (name.clone(), fields(counts)))
            .collect();
        all["skipped"] = dataset
            .skipped_by_reason()
            .into_iter()
            .map(|(why, count)| (why.to_string(), count))
            .collect();
        all["missing_audio"] = dataset.missing_audio().len().into();
        all
    }
}

pub fn by_key(counts: &KeyCounts) -> Map<String, Value> {
    Key::ALL
        .into_iter()
        .map(|key| (key.to_string(), counts[key].into()))
        .collect()
}
