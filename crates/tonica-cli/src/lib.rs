//! The `tonica` command, for the two programs that start it: its own binary and the Python package.

mod batch;
mod console;
mod dataset;
mod detect;
mod draw;
mod eval;
mod features;
mod interrupt;
mod mirex;
mod options;
mod output;
mod reproduce;
mod synth;
mod tag;
mod train;

use std::{
    ffi::OsString,
    fmt,
    io::{self, Write},
    path::Path,
};

use anyhow::{Result, bail};
use clap::{CommandFactory, Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  tonica song.mp3
  tonica ~/Music --notation camelot --format csv > keys.csv
  tonica song.mp3 --changes
  tonica tag ~/Music --dry-run
  tonica eval labels.csv
  tonica help train";

/// Tells the musical key of a recording
#[derive(Debug, Parser)]
#[command(name = "tonica", version, after_help = EXAMPLES)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    detect: detect::Args,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Tell the key of files and folders (the default command)
    Detect(detect::Args),
    /// Write the key into the tags of files
    Tag(tag::Args),
    /// Score a model, or another system's answers, against labels
    Eval(eval::Args),
    /// Count and balance the keys of datasets
    #[command(subcommand)]
    Dataset(dataset::Command),
    /// Export or draw the CQT, chroma, STFT, HPCP or beats of a file
    Features(features::Args),
    /// Make labelled music for training and testing
    Synth(synth::Args),
    /// Train or fine-tune a model
    Train(train::Args),
    /// Repeat the experiment of Owers and McLeod (2018) on your datasets
    Reproduce(reproduce::Args),
    /// Write one file's key in the form of the MIREX task
    Mirex(mirex::Args),
    /// Print the completions for a shell
    #[command(
        after_help = "Example:\n  tonica completions bash > ~/.local/share/bash-completion/completions/tonica"
    )]
    Completions { shell: clap_complete::Shell },
}

/// A mistake in the arguments that their parser cannot see. It ends in the parser's exit code.
#[derive(Debug)]
struct Usage(String);

impl Usage {
    fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// glibc hands freed tensors back to the system, and faults their pages in again for the next window, until it
/// has seen a larger block freed. The block is never touched, so it takes no memory.
fn keep_freed_pages() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
}

/// A command line that has been read, and is ready to run. It takes over the process: it prints, handles
/// signals and sets up global thread pools.
#[derive(Debug)]
pub struct Invocation(Cli);

impl Invocation {
    /// Reads the program's name and its arguments. For `--help` or a mistake, it prints and ends the process.
    pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Self {
        Self(Cli::parse_from(arguments))
    }

    /// The environment variables that the command needs. If they are not set, it sets them by starting the
    /// current executable again, so a host such as an interpreter must set them first.
    pub fn environment(&self) -> &'static [(&'static str, &'static str)] {
        match self.0.command {
            Some(Command::Train(_) | Command::Reproduce(_)) => &[("RAYON_NUM_THREADS", "1")],
            _ => &[],
        }
    }

    /// Runs the command, and gives its exit code.
    pub fn run(self) -> u8 {
        keep_freed_pages();
        let outcome = run(self.0);
        // Only a Rust `main` does this by itself.
        let flushed = io::stdout().flush();
        let Err(error) = outcome.and_then(|()| Ok(flushed?)) else {
            return 0;
        };
        // The reader has all that it wants, as in `tonica ~/Music | head`.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return 0;
        }
        format!("error: {error:#}").lines().for_each(console::note);
        if error.is::<Usage>() { 2 } else { 1 }
    }
}

fn run(cli: Cli) -> Result<()> {
    match cli.command {
        Some(Command::Detect(args)) => detect::run(&args),
        Some(Command::Eval(args)) => eval::run(&args),
        Some(Command::Features(args)) => features::run(&args),
        Some(Command::Synth(args)) => synth::run(&args),
        Some(Command::Train(args)) => train::run(&args),
        Some(Command::Dataset(command)) => dataset::run(&command),
        Some(Command::Reproduce(args)) => reproduce::run(&args),
        Some(Command::Mirex(args)) => mirex::run(&args),
        Some(Command::Tag(args)) => tag::run(&args),
        Some(Command::Completions { shell }) => {
            // By way of memory, because the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tonica", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
        None => {
            cli.detect
                .paths
                .first()
                .map_or(Ok(()), |word| refuse_mistyped_command(word))?;
            detect::run(&cli.detect)
        }
    }
}

/// A first word that is no command is taken for a file, so the parser suggests nothing for it.
fn refuse_mistyped_command(word: &Path) -> Result<()> {
    let Some(word) = word
        .to_str()
        .filter(|_| word.extension().is_none() && !word.exists())
    else {
        return Ok(());
    };
    let is_near =
        |name: &&str| strsim::damerau_levenshtein(name, word) <= 2 || word.starts_with(name);
    if let Some(name) = Cli::command()
        .get_subcommands()
        .map(clap::Command::get_name)
        .find(is_near)
    {
        bail!(Usage(if name == word {
            format!("the command goes before its options: `tonica {name} [OPTIONS] ...`")
        } else {
            format!("there is no command or file `{word}`; did you mean `tonica {name}`?")
        }));
    }
    Ok(())
}
