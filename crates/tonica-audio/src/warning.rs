use std::fmt;

/// Something wrong with a file whose audio could still be read.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The file ends early. The part that is there was decoded.
    Truncated,
    /// Parts that could not be decoded were replaced by silence of the same length.
    DamagedPackets {
        /// Packets, or runs of them, that were skipped.
        count: u64,
    },
    /// Samples that were NaN, infinite or absurdly large were replaced by silence.
    InvalidSamples {
        /// Samples replaced, over all channels.
        count: u64,
    },
    /// The audio goes on past the size in its header, and was read to the end of the file.
    LongerThanDeclared,
    /// The timestamps jump by more than is filled with silence, so later audio comes that much earlier.
    GapLeftOut,
    /// The default audio track cannot be decoded, so another was read.
    OtherTrack {
        /// Why it cannot be decoded.
        cause: String,
    },
    /// Another file was joined on to this one, and cannot be decoded.
    JoinedFileUnread {
        /// Why it cannot be decoded.
        cause: String,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truncated => write!(f, "the file is truncated; the part that is there was read"),
            Self::DamagedPackets { count } => write!(f, "damaged packets were skipped ({count})"),
            Self::InvalidSamples { count } => {
                write!(f, "invalid samples were replaced by silence ({count})")
            }
            Self::LongerThanDeclared => {
                write!(f, "the audio is longer than its header says; all was read")
            }
            Self::GapLeftOut => write!(f, "a very long gap was left out, so later times are early"),
            Self::OtherTrack { cause } => write!(
                f,
                "another track than the default one was read, because {cause}"
            ),
            Self::JoinedFileUnread { cause } => {
                write!(f, "a file joined on to this one was not read: {cause}")
            }
        }
    }
}
