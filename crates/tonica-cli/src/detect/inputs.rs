//! From the paths on the command line to the files to analyse.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use tonica::data::{self, audio_files};

use crate::{Usage, batch::Input};

const STDIN: &str = "-";
/// Room for about a million paths.
const LIST_LIMIT_MIB: u64 = 128;

pub fn gather(paths: &[PathBuf], list: Option<&Path>) -> Result<Vec<Input>> {
    if paths
        .iter()
        .map(PathBuf::as_path)
        .chain(list)
        .filter(|path| *path == STDIN)
        .count()
        > 1
    {
        bail!(Usage::new(
            "standard input can be read only once; give `-` once"
        ));
    }
    let mut inputs = Vec::new();
    for path in paths {
        inputs.extend(if path == STDIN {
            vec![Input::Stdin]
        } else {
            expand(path)
        });
    }
    if let Some(list) = list {
        let listed =
            read_list(list).with_context(|| format!("cannot read the list {}", list.display()))?;
        inputs.extend(listed.iter().flat_map(|path| expand(path)));
    }
    Ok(inputs)
}

fn expand(path: &Path) -> Vec<Input> {
    if !path.is_dir() {
        return vec![Input::File(path.to_owned())];
    }
    let found = audio_files(path).map(|found| match found {
        Ok(file) => Input::File(file),
        Err(data::Error::Io { path, cause }) => Input::Failed(path, cause.to_string()),
        Err(other) => Input::Failed(path.to_owned(), other.to_string()),
    });
    let mut inputs: Vec<_> = found.collect();
    if inputs.is_empty() {
        let cause =
            "nothing in this folder has the extension of an audio file; name the files themselves";
        inputs.push(Input::Failed(path.to_owned(), cause.to_owned()));
    }
    inputs
}

/// Lines are taken as bytes, since a file's name need not be UTF-8.
fn read_list(list: &Path) -> Result<Vec<PathBuf>> {
    let source: Box<dyn Read> = if list == STDIN {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(list)?)
    };
    let limit = LIST_LIMIT_MIB << 20;
    let mut bytes = Vec::new();
    let length = source.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(
        length as u64 <= limit,
        "it is over {LIST_LIMIT_MIB} MiB; split it"
    );
    ensure!(
        !bytes.contains(&0),
        "it holds NUL bytes; save it as UTF-8 text with one path on each line"
    );
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let lines = text.lines().filter(|line| !line.trim_ascii().is_empty());
    Ok(lines
        .map(|line| line.to_path_lossy().into_owned())
        .collect())
}
