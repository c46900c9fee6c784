/// Why an evaluation gave no figures.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The predictions could not be matched to the labels.
    #[error(transparent)]
    Data(#[from] tonica_data::Error),
    /// There is nothing to score.
    #[error(transparent)]
    Scoring(#[from] tonica_mirex::Error),
    /// Some labelled files have no answer, and they were not skipped.
    #[error("there is no answer for {count} of the {labelled} labelled files, such as {first}")]
    Unanswered {
        /// The files without an answer.
        count: usize,
        /// All the files.
        labelled: usize,
        /// The first one without an answer.
        first: String,
    },
    /// Two evaluations under comparison are of different files.
    #[error("{first} and {second} were evaluated on different files, so they cannot be compared")]
    DifferentFiles {
        /// The name of one evaluation.
        first: String,
        /// The name of the other.
        second: String,
    },
    /// Timelines were asked for, and nothing tells how long a file is.
    #[error("scoring key changes needs times, and neither sheet has any for {file}")]
    NoTimes {
        /// The file, as its label names it.
        file: String,
    },
}
