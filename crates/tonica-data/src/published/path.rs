use std::{
    env,
    ffi::OsStr,
    path::{Path, PathBuf},
};

use super::{faraldo, fmak, giantsteps, gtzan, isophonics, jams, kind::Kind, pop909};
use crate::Error;

const KINDS: &[&Kind] = &[
    &gtzan::KIND,
    &giantsteps::KIND,
    &giantsteps::MTG,
    &faraldo::BEATPORT,
    #[cfg(feature = "hdf5")]
    &super::msd::KIND,
    &fmak::KIND,
    &isophonics::KIND,
    &jams::KIND,
    &pop909::KIND,
];

/// `KIND:DIR` or `KIND@CONFIDENCE:DIR`, taken apart.
pub(crate) struct PublishedPath {
    pub(super) kind: &'static Kind,
    pub(super) path: PathBuf,
    pub(super) least_confidence: u8,
}

impl PublishedPath {
    /// Gives `None` for a plain path.
    pub(crate) fn parse(whole: &Path) -> Option<Result<Self, Error>> {
        let (prefix, rest) = split_at_colon(whole.as_os_str())?;
        // One letter is a Windows drive.
        let is_word = prefix.len() > 1
            && prefix
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_@".contains(c));
        (is_word && whole.symlink_metadata().is_err()).then(|| Self::new(prefix, Path::new(rest)))
    }

    fn new(prefix: &str, path: &Path) -> Result<Self, Error> {
        let unknown = || Error::UnknownKind {
            kind: prefix.to_owned(),
        };
        let (name, least) = prefix
            .split_once('@')
            .map_or((prefix, None), |(name, least)| (name, Some(least)));
        if !cfg!(feature = "hdf5") && name.eq_ignore_ascii_case("msd") {
            return Err(Error::FeatureOff {
                kind: "msd",
                feature: "hdf5",
            });
        }
        let kind = *KINDS
            .iter()
            .find(|kind| kind.name.eq_ignore_ascii_case(name))
            .ok_or_else(unknown)?;
        let least_confidence = least.map_or(Ok(0), |least| {
            least
                .parse()
                .ok()
                .filter(|&least| Some(least) <= kind.top_confidence)
                .ok_or_else(unknown)
        })?;
        if path.as_os_str().is_empty() {
            return Err(Error::NoFolder { kind: kind.name });
        }
        // A shell expands `~` only at the start of a word.
        let path = match (path.strip_prefix("~"), env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => path.to_owned(),
        };
        Ok(Self {
            kind,
            path,
            least_confidence,
        })
    }
}

/// Every `KIND`, for a message.
pub(crate) fn kinds() -> String {
    let describe = |kind: &&Kind| match kind.top_confidence {
        Some(top) => format!("{0}, {0}@N (confidence N or more, up to {top})", kind.name),
        None => kind.name.to_owned(),
    };
    KINDS.iter().map(describe).collect::<Vec<_>>().join(", ")
}

#[cfg(unix)]
fn split_at_colon(whole: &OsStr) -> Option<(&str, &OsStr)> {
    use std::os::unix::ffi::OsStrExt;
    let mut parts = whole.as_bytes().splitn(2, |&byte| byte == b':');
    Some((
        str::from_utf8(parts.next()?).ok()?,
        OsStr::from_bytes(parts.next()?),
    ))
}

#[cfg(not(unix))]
fn split_at_colon(whole: &OsStr) -> Option<(&str, &OsStr)> {
    whole
        .to_str()?
        .split_once(':')
        .map(|(prefix, rest)| (prefix, OsStr::new(rest)))
}
