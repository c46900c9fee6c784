//! `tonica mirex`: the calling form of the MIREX Audio Key Detection task.

use std::{fs, io::Write, path::PathBuf};

use anyhow::{Context, Result, bail};
use tonica::audio::has_audio_extension;

use crate::{
    Usage,
    batch::tell_warnings,
    options::DetectorChoice,
    output::{Guard, Kind, mirex_answer, write_file},
};

const EXAMPLES: &str = "\
Examples:
  tonica mirex song.wav key.txt
  tonica mirex -i song.wav -o key.txt --model om1

The output is the tonic, a tab and the mode. It names a key even for silence, as the task requires.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The audio file, then the text file to write
    #[arg(value_names = ["IN", "OUT"], num_args = 2, required_unless_present = "input", conflicts_with_all = ["input", "output"])]
    paths: Vec<PathBuf>,
    /// The audio file
    #[arg(short, long, value_name = "IN", requires = "output")]
    input: Option<PathBuf>,
    /// The text file to write
    #[arg(short, long, value_name = "OUT", requires = "input")]
    output: Option<PathBuf>,
    #[command(flatten)]
    detector: DetectorChoice,
    #[command(flatten)]
    guard: Guard,
}

pub fn run(args: &Args) -> Result<()> {
    let paths: Vec<_> = args
        .paths
        .iter()
        .chain(&args.input)
        .chain(&args.output)
        .collect();
    let [input, output] = paths[..] else {
        bail!(Usage::new("give one audio file and one output"))
    };
    if has_audio_extension(output) && !args.guard.force {
        bail!(Usage(format!(
            "the output {} has the name of an audio file; name a text file",
            output.display()
        )));
    }
    // A device or a pipe, such as /dev/stdout, holds nothing that could be lost.
    let is_stream = fs::metadata(output).is_ok_and(|it| !it.is_file() && !it.is_dir());
    if !is_stream {
        args.guard
            .check(output, Kind::MirexAnswer, [input, args.detector.path()])?;
    }
    let estimate = args.detector.load()?.detect_file(input)?;
    tell_warnings(input, &estimate.warnings);
    let answer = mirex_answer(estimate.best_guess());
    if is_stream {
        return fs::write(output, answer)
            .with_context(|| format!("cannot write {}", output.display()));
    }
    write_file(output, |out| Ok(out.write_all(answer.as_bytes())?))
}
