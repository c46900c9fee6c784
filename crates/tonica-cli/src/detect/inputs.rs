//! From the paths on the command line to the files to analyse.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use tonica::library::{Found, Search};

use crate::{Usage, batch::Input};

const STDIN: &str = "-";

pub fn gather(paths: &[PathBuf], list: Option<&Path>) -> Result<Vec<Input>> {
    let input = |found| match found {
        Found::File(path) if path == Path::new(STDIN) && names_stdin(paths) => Input::Stdin,
        Found::File(path) => Input::File(path),
        Found::Failed(path, cause) => Input::Failed(path, cause),
    };
    Ok(search(paths, list)?.found.into_iter().map(input).collect())
}

pub fn names_stdin(paths: &[PathBuf]) -> bool {
    paths.iter().any(|path| path == STDIN)
}

pub fn search(paths: &[PathBuf], list: Option<&Path>) -> Result<Search> {
    let named = paths.iter().map(PathBuf::as_path).chain(list);
    if named.filter(|path| *path == STDIN).count() > 1 {
        bail!(Usage::new(
            "standard input can be read only once; give `-` once"
        ));
    }
    let mut search = Search::default();
    for path in paths {
        search.add(path);
    }
    if let Some(list) = list {
        let added = if list == STDIN {
            search.add_list(io::stdin())
        } else {
            File::open(list).and_then(|file| search.add_list(file))
        };
        added.with_context(|| format!("cannot read the list {}", list.display()))?;
    }
    Ok(search)
}
