//! `tonica dataset balance`: the plan of transposed copies, without making them.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Result;
use serde_json::json;
use tonica::{
    Key,
    data::{BalancePlan, Balancing},
};

use super::stats::by_key;
use crate::{
    console::tell_shortfall,
    options::{TableFormat, one_of},
    output::{Guard, Kind, csv_text, write_csv_row, write_file, write_json_line},
};

const EXAMPLES: &str = "\
Examples:
  tonica dataset balance gtzan:GTZAN
  tonica dataset balance labels.csv --strategy every-shift --copies copies.csv

Rows of the validation and test splits, and the rest of their groups, are neither counted nor copied.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(value_name = "DATASET", required = true, help = super::HELP)]
    datasets: Vec<PathBuf>,
    /// Which copies to make
    #[arg(long, default_value = "balanced", value_parser = one_of(&Balancing::ALL, Balancing::name))]
    strategy: Balancing,
    /// Chooses among the donors of one key
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Write each copy's file, semitones and key to this sheet
    #[arg(long, value_name = "CSV")]
    copies: Option<PathBuf>,
    /// How to print the counts
    #[arg(long, value_enum, default_value = "text")]
    format: TableFormat,
    #[command(flatten)]
    guard: Guard,
}

pub fn run(args: &Args) -> Result<()> {
    let examples = super::open(&args.datasets)?.examples;
    let plan = BalancePlan::for_examples(args.strategy, &examples, args.seed);
    tell_shortfall(&plan);
    if let Some(path) = &args.copies {
        args.guard
            .check(path, Kind::Copies, super::files(&args.datasets, &examples))?;
        write_file(path, |out| {
            write_csv_row(out, ["file", "semitones", "key"])?;
            for copy in &plan.copies {
                let file = csv_text(&examples[copy.source].path.to_string_lossy());
                write_csv_row(
                    out,
                    [file, copy.semitones.to_string(), copy.key.to_string()],
                )?;
            }
            Ok(())
        })?;
    }

    let mut out = io::stdout().lock();
    if args.format == TableFormat::Json {
        let short: usize = plan.shortfall.iter().map(|(_, lacking)| lacking).sum();
        let fields = json!({
            "copies": plan.copies.len(),
            "shortfall": short,
            "before": by_key(&plan.before),
            "after": by_key(&plan.after),
        });
        return Ok(write_json_line(&mut out, &fields)?);
    }
    let mut row = |name: &str, before: usize, after: usize, farthest: &str| {
        writeln!(
            out,
            "{name:9} {before:7} {:7} {after:7} {farthest:>15}",
            after - before
        )
    };
    writeln!(
        io::stdout(),
        "Key        Pieces  Copies   Total  Farthest shift"
    )?;
    for key in Key::ALL {
        let farthest = plan
            .copies
            .iter()
            .rfind(|copy| copy.key == key)
            .map(|copy| format!("{:+}", copy.semitones));
        row(
            &key.to_string(),
            plan.before[key],
            plan.after[key],
            &farthest.unwrap_or_default(),
        )?;
    }
    Ok(row("All", plan.before.total(), plan.after.total(), "")?)
}
