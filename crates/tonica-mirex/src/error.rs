/// Answers that cannot be scored.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no pairs, so there is no mean.
    #[error("there is nothing to score")]
    Empty,
    /// Two systems under comparison answered for different numbers of pieces.
    #[error(
        "one system has {first} answers and the other {second}; a paired comparison needs the same pieces"
    )]
    UnequalCounts {
        /// The first system's number of answers.
        first: usize,
        /// The second system's number of answers.
        second: usize,
    },
    /// Two systems under comparison have different references at one position.
    #[error(
        "the references differ at position {0}; a paired comparison needs the same pieces in the same order"
    )]
    UnequalReferences(usize),
}
