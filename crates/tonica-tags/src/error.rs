use std::io;

/// Why a key could not be read or written. Messages name the cause and leave the path to the caller.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused a read or a write.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The path is a folder, a pipe or a device.
    #[error("not a regular file")]
    NotAFile,
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The content is in no known audio format.
    #[error("not audio in any format that can hold a key tag")]
    NotAudio,
    /// The named format, or variant of a format, is recognised but cannot be tagged.
    #[error("key tags are not supported for {0}")]
    Unsupported(&'static str),
    /// The file is broken in the stated way, so a write might do harm.
    #[error(
        "the file is damaged, so it cannot be tagged safely: {0}; `ffmpeg -i FILE -c copy NEW` may mend it"
    )]
    Damaged(&'static str),
    /// The file is past the stated limit of its format or of this crate.
    #[error("the file cannot be tagged: {0}")]
    TooLarge(&'static str),
    /// The file or its disk may not be written.
    #[error("the file is read-only")]
    ReadOnly,
    /// The file has this many names, and a write would give the key to only one.
    #[error(
        "the file has {0} hard links, which tagging would split into separate files; tag a copy"
    )]
    HardLinked(u64),
    /// Another writer holds the file's lock.
    #[error("the file is locked by another program or job")]
    Busy,
    /// Someone else changed or replaced the file during the write. Their version stays.
    #[error("the file changed while it was being tagged")]
    Changed,
    /// No file can be made in the folder.
    #[error("cannot make a temporary copy in the file's folder: {0}")]
    Folder(io::Error),
    /// The tagged copy differed from the original in more than the key, and was thrown away.
    #[error("the tagged copy failed its check, so the file was left as it was")]
    CheckFailed,
}

impl Error {
    pub(crate) const CUT: Self = Self::Damaged("it is cut off, or a size in it is wrong");
    pub(crate) const NO_ROOM: Self =
        Self::TooLarge("the key would take it past its format's size limit");
}
