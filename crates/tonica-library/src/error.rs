use std::{
    io,
    path::{Path, PathBuf},
};

/// Why a results file cannot be kept. After any of these it is as it was last saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file could not be read or written.
    #[error("cannot use {}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Another run is working on the file.
    #[error("another run is updating {}; wait for it to end", .0.display())]
    Busy(PathBuf),
    /// Another program saved the file during the run.
    #[error("{} was saved by another program during the run, and is left as that saved it; run again to go on", .0.display())]
    SavedMeanwhile(PathBuf),
    /// The file holds something else, or results in another format or with other columns.
    #[error("{} is not as a run with these options would leave it", .0.display())]
    Foreign(PathBuf),
    /// The file has the heading of results, and a line that cannot be read.
    #[error("{}, line {line}: {cause}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: usize,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// The file's records were made by another model or with other options.
    #[error("{} holds results of {earlier}, and does not go on with these options: {present}", path.display())]
    OtherMethod {
        /// The file.
        path: PathBuf,
        /// How its records were made.
        earlier: String,
        /// How new ones would be made.
        present: String,
    },
    /// The format holds one file's timeline, and so cannot be kept for a library.
    #[error("a .lab file holds one timeline, and cannot be resumed")]
    Lab,
    /// Steps are for study, and are too many to be kept for a library.
    #[error("a report of steps cannot be resumed")]
    Steps,
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }
}
