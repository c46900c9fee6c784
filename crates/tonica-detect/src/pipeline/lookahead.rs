/// How long a stage may wait for later audio. It is all that differs between a file and live audio.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lookahead {
    /// For a file, whose answer is wanted only at its end.
    Long,
    /// For live audio, where every wait delays the answer.
    Short,
}
