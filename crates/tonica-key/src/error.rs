use crate::Key;

/// Text that does not name a key or a notation.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a major or minor key in any notation.
    #[error("{0:?} is not a major or minor key; write it like F# minor, F#m, 11A or 4m")]
    UnknownKey(String),
    /// The mode is a lone `M`: major in chord charts, minor in text that was put in capitals.
    #[error("{0:?} could be major or minor; write maj or min for the M")]
    AmbiguousMode(String),
    /// The text has two spellings that disagree, as `8A (Em)` does.
    #[error("{text:?} names two keys, {first} and {second}; keep one")]
    TwoKeys {
        /// The whole text.
        text: String,
        /// The key of the first spelling.
        first: Key,
        /// The key of the second.
        second: Key,
    },
    /// The text is not the name of a [`Notation`](crate::Notation).
    #[error("{0:?} is not a notation; use standard, short, camelot, open-key or jams")]
    UnknownNotation(String),
}
