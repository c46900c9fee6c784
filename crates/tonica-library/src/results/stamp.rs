//! What a record was made from, as one line of text that a spreadsheet does not take for a number.

use std::{collections::HashMap, ffi::OsStr, fmt, time::Duration};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tonica_detect::Detector;
use tonica_infer::{Builtin, ModelFile};
use tonica_key::Notation;

use super::disk::FileState;

/// Everything that needs quotes in CSV or an escape in JSON is encoded, and so is all that is not ASCII.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'#')
    .remove(b'+')
    .remove(b'-')
    .remove(b'.')
    .remove(b'/')
    .remove(b':')
    .remove(b'_');
/// It comes last, so that a stamp that was cut off is not read as a shorter one.
const VERSION: &str = " v=1";

/// How estimates are made: all that can change the answer for a file that has not changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Method {
    model: String,
    fingerprint: String,
    options: String,
}

impl Method {
    /// The model that [`Detector::load`] gives for this name or path. It is known by its weights.
    ///
    /// # Errors
    ///
    /// A model file that cannot be read.
    pub fn of_model(model: impl AsRef<OsStr>) -> Result<Self, tonica_infer::Error> {
        let name = model.as_ref().to_string_lossy();
        let plain = name.to_lowercase();
        // The key profiles have no file.
        if Detector::model_names().contains(&&*plain) && Builtin::named(&name).is_none() {
            return Ok(Self::new(&name, &plain));
        }
        let fingerprint = ModelFile::open(model.as_ref())?.fingerprint();
        Ok(Self::new(&name, &format!("{fingerprint:016x}")))
    }

    /// A model of your own. It is known by its `fingerprint`, and its name is only for people.
    pub fn new(model: &str, fingerprint: &str) -> Self {
        Self {
            model: model.to_owned(),
            fingerprint: fingerprint.to_owned(),
            options: String::new(),
        }
    }

    /// Adds a setting that changes the answers, such as where in each file the analysis starts.
    #[must_use]
    pub fn with_option(mut self, name: &str, value: impl fmt::Display) -> Self {
        if !self.options.is_empty() {
            self.options.push('+');
        }
        self.options += &format!("{name}:{value}");
        self
    }

    pub(super) fn answers_as(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint && self.options == other.options
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the model {} ({})", self.model, self.fingerprint)?;
        if !self.options.is_empty() {
            write!(f, " with {}", self.options)?;
        }
        Ok(())
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Stamp {
    /// Records of the first release do not say.
    pub method: Option<Method>,
    pub notation: Notation,
    /// The [label](super::record::label) of the model's answer. It is empty if the file could not be read.
    pub key: String,
    /// The label that the user put in its place.
    pub corrected: Option<String>,
    /// The file as it was when it was analysed.
    pub state: Option<FileState>,
    /// Without a state, the time by which the record had been made.
    pub before: Option<Duration>,
    /// A hash of the file's content, less its key tags.
    pub content: Option<u64>,
    /// Where the file's drive was mounted.
    pub volume: Option<String>,
    /// The folder that a relative path starts from, unless that is the folder of the results.
    pub from: Option<String>,
}

impl Stamp {
    pub fn parse(text: &str) -> Option<Self> {
        let fields: HashMap<_, _> = text
            .trim()
            .strip_suffix(VERSION)?
            .split_whitespace()
            .map(|field| field.split_once('='))
            .collect::<Option<_>>()?;
        let field = |name: &str| {
            let value = percent_decode_str(fields.get(name)?);
            Some(value.decode_utf8_lossy().into_owned())
        };
        let method = || {
            Some(Method {
                model: field("model")?,
                fingerprint: field("weights")?,
                options: field("options").unwrap_or_default(),
            })
        };
        let state = || {
            Some(FileState {
                size: fields.get("size")?.parse().ok()?,
                modified: parse_time(fields.get("modified")?)?,
            })
        };
        let content = || u64::from_str_radix(fields.get("content")?, 16).ok();
        let notation = fields.get("notation")?;
        Some(Self {
            method: method(),
            notation: Notation::ALL
                .into_iter()
                .find(|it| it.name() == *notation)?,
            key: field("key")?,
            corrected: field("corrected"),
            state: state(),
            before: fields.get("before").and_then(|time| parse_time(time)),
            content: content(),
            volume: field("volume"),
            from: field("from"),
        })
    }

    pub fn has_failed(&self) -> bool {
        self.key.is_empty()
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let method = self.method.as_ref();
        let model = method.map_or("unknown", |it| &it.model);
        write!(f, "model={}", utf8_percent_encode(model, ENCODED))?;
        let options = method.map(|it| it.options.clone());
        let fields = [
            ("weights", method.map(|it| it.fingerprint.clone())),
            ("options", options.filter(|it| !it.is_empty())),
            ("notation", Some(self.notation.to_string())),
            ("key", Some(self.key.clone())),
            ("corrected", self.corrected.clone()),
            ("size", self.state.map(|it| it.size.to_string())),
            ("modified", self.state.map(|it| time_text(it.modified))),
            ("before", self.before.map(time_text)),
            ("content", self.content.map(|hash| format!("{hash:016x}"))),
            ("volume", self.volume.clone()),
            ("from", self.from.clone()),
        ];
        for (name, value) in fields {
            if let Some(value) = value {
                write!(f, " {name}={}", utf8_percent_encode(&value, ENCODED))?;
            }
        }
        f.write_str(VERSION)
    }
}

/// Seconds since 1970.
fn time_text(time: Duration) -> String {
    format!("{}.{:09}", time.as_secs(), time.subsec_nanos())
}

fn parse_time(text: &str) -> Option<Duration> {
    let (seconds, nanoseconds) = text.split_once('.')?;
    let fraction = Duration::from_nanos(nanoseconds.parse().ok()?);
    Duration::from_secs(seconds.parse().ok()?).checked_add(fraction)
}
