use std::{
    io,
    path::{Path, PathBuf},
};

use crate::{Skipped, published};

/// Data that cannot be used as it is.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields hold")]
pub enum Error {
    /// A file could not be read or written.
    #[error("{path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    /// An audio file could not be decoded.
    #[error("{path}: {cause}")]
    Audio {
        path: PathBuf,
        cause: tonica_audio::Error,
    },
    /// An audio file's sample rate is too low for the transform.
    #[error("{path}: {cause}")]
    FrontEnd {
        path: PathBuf,
        cause: tonica_dsp::Error,
    },
    /// An audio file was given in place of a sheet.
    #[error("{path} is audio; give a CSV sheet with the columns file and key")]
    AudioForSheet { path: PathBuf },
    /// A sheet is past the size limit.
    #[error("{path}: a sheet may hold at most {limit_mib} MiB")]
    TooLarge { path: PathBuf, limit_mib: u64 },
    /// No row of a sheet names the columns that are needed.
    #[error(
        "{path}: found no header row with the columns {columns}, separated by commas, semicolons or tabs"
    )]
    NoHeader { path: PathBuf, columns: String },
    /// A sheet has a header and nothing else.
    #[error("{path}: there are no rows below the header")]
    NoRows { path: PathBuf },
    /// Every label of a sheet has the mode `other`.
    #[error("{path}: every label has the mode \"other\"; only major and minor keys can be used")]
    OnlyOtherModes { path: PathBuf },
    /// A sheet of keys over time was given in place of one with a key for each file.
    #[error("{path} has a row for each segment; give a sheet with one key for each file")]
    SegmentsForKeys { path: PathBuf },
    /// One row of a sheet is wrong.
    #[error("{path}, line {line}: {problem}")]
    Row {
        path: PathBuf,
        line: usize,
        problem: RowProblem,
    },
    /// A dataset's folder has no sheet, and audio outside the subfolders that are named by key.
    #[error(
        "{path} has no label; move it to a subfolder of {folder} named by its key (Am, 8A, C major), or list the files in a labels.csv there"
    )]
    Unlabelled { path: PathBuf, folder: PathBuf },
    /// A dataset's folder has neither a sheet nor audio.
    #[error(
        "{path} holds no labels.csv and no audio files; for a published dataset, write KIND:{path}"
    )]
    EmptyFolder { path: PathBuf },
    /// The word before the colon of `KIND:DIR` names no reader.
    #[error("{kind:?} is not a kind of dataset; use one of {}", published::kinds())]
    UnknownKind { kind: String },
    /// Nothing follows the colon of `KIND:DIR`.
    #[error("give a folder right after the colon, as in {kind}:DIR")]
    NoFolder { kind: &'static str },
    /// The reader of this kind of dataset was not compiled.
    #[error("{kind} labels need the Cargo feature `{feature}` of tonica or tonica-data")]
    FeatureOff {
        kind: &'static str,
        feature: &'static str,
    },
    /// A folder has no label files of the kind that was asked for.
    #[error("{path} holds no {kind} labels; expected {layout}")]
    NoLabels {
        path: PathBuf,
        kind: &'static str,
        layout: &'static str,
    },
    /// A published dataset gave no example.
    #[error(
        "{path} holds no usable {kind} labels; expected {layout}. Skipped {count}, the first being {first}"
    )]
    AllSkipped {
        path: PathBuf,
        kind: &'static str,
        layout: &'static str,
        count: usize,
        first: Box<Skipped>,
    },
    /// A split left nothing for the final score.
    #[error("no piece is left to test on; mark some `test`, or name no splits")]
    NothingToTest,
    /// Two label sheets list the same file.
    #[error("{file:?} is in more than one dataset, so it would count twice")]
    Overlap { file: PathBuf },
    /// Predictions and labels do not pair off one to one.
    #[error(
        "{path}, line {line}: cannot tell whether {prediction:?} is the labelled file {label:?}; write fuller paths"
    )]
    AmbiguousMatch {
        path: PathBuf,
        line: usize,
        prediction: String,
        label: PathBuf,
    },
}

/// What is wrong with one row of a sheet.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields hold")]
pub enum RowProblem {
    /// The bytes are not Unicode text.
    #[error("this is not UTF-8 text; save the sheet as \"CSV UTF-8\"")]
    NotText,
    /// The row is not CSV.
    #[error("{0}")]
    Malformed(String),
    /// The header names a column twice.
    #[error("there is more than one {0} column")]
    DuplicateColumn(&'static str),
    /// The row is longer than the header.
    #[error(
        "{found} cells under a header of {expected}; put quotes around a cell that holds the separator"
    )]
    TooManyCells { found: usize, expected: usize },
    /// A quoted cell holds lines that look like rows.
    #[error(
        "a quote here takes in the rows below; close it, or double it and put quotes around the cell"
    )]
    OpenQuote,
    /// The mode column names neither mode for a tonic alone.
    #[error(
        "{0:?} in the mode or scale column is not major or minor; correct it, or rename the column"
    )]
    UnknownMode(String),
    /// The key and mode columns contradict each other.
    #[error("the key and the mode disagree in {0:?}")]
    OtherMode(String),
    /// A tonic in lower case stands among tonics in upper case, and no key is named minor.
    #[error("{0:?} may be major or minor; write the mode, as in \"A minor\" or \"Am\"")]
    LetterCase(String),
    /// A cell that is needed is empty.
    #[error("the {0} cell is empty")]
    Empty(&'static str),
    /// The key cannot be read.
    #[error(transparent)]
    Key(#[from] tonica_key::Error),
    /// The split cannot be read.
    #[error("{0:?} is not a split; use train, validation or test")]
    UnknownSplit(String),
    /// A time cannot be read.
    #[error("{0:?} is not a time; write seconds, such as 83.5")]
    Time(String),
    /// A sheet's times have both points and commas, and this one can be read in two ways.
    #[error(
        "the mark in {0:?} may set off thousands or decimals; write all times in one way, without a thousands separator"
    )]
    DecimalMark(String),
    /// A confidence cannot be read.
    #[error("{0:?} is not a confidence; write a number from 0 to 1, or leave the cell empty")]
    Confidence(String),
    /// The Camelot code differs from the other two spellings, and nothing shows which of them a person changed.
    #[error("the camelot cell names another key than the key cell; make the two agree")]
    CamelotDisagrees,
    /// A relative path leads to one file from the sheet's folder, and to another from the working directory.
    #[error(
        "{0:?} names two files, one from the sheet's folder and one from here; put the sheet in the folder that its paths start from, and run the command there"
    )]
    TwoFiles(String),
    /// The file has an earlier row.
    #[error("{file:?} is already on line {first}; keep one of the two rows")]
    DuplicateFile { file: String, first: usize },
    /// A segment ends before it starts.
    #[error("the segment ends at {end} s, before its start at {start} s")]
    Backwards { start: f64, end: f64 },
    /// A segment starts before another of the same file ends.
    #[error("the segment overlaps the one on line {0}")]
    OverlappingSegment(usize),
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }
}
