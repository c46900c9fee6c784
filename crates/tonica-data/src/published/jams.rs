//! JAMS files: JSON with annotations of many sorts, of which `key_mode` holds keys.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{
    SkipReason, Skipped,
    kind::{Kind, Naming, has_extension},
    label::{Entry, Label},
    timed,
};
use crate::{
    RowProblem, sheet,
    timeline::{Span, segments},
};

/// Pitch contours and the like make some files far larger than their keys.
const LIMIT_MIB: u64 = 64;

pub(super) const KIND: Kind = Kind {
    name: "jams",
    layout: ".jams files with a key_mode annotation",
    is_label: |path| has_extension(path, "jams"),
    is_spare: |_, _| false,
    read: |path| read(path).unwrap_or_else(|skip| vec![Err(skip)]),
    naming: Naming::Title,
    labels_lie_apart: true,
    top_confidence: None,
};

#[derive(Deserialize)]
struct Jams<'a> {
    #[serde(borrow)]
    annotations: Vec<Annotation<'a>>,
}

#[derive(Deserialize)]
struct Annotation<'a> {
    namespace: String,
    /// Its shape depends on the namespace.
    #[serde(borrow)]
    data: &'a RawValue,
}

#[derive(Deserialize)]
struct Observation {
    time: f64,
    duration: f64,
    value: String,
}

/// One entry for each key annotation.
fn read(path: &Path) -> Result<Vec<Entry>, Skipped> {
    let text =
        sheet::read_text(path, LIMIT_MIB).map_err(|error| Skipped::from_error(path, error))?;
    // Python writes a missing confidence as NaN, which is not JSON.
    let text = text.replace("NaN", "null");
    let jams: Jams = serde_json::from_str(&text).map_err(|error| Skipped::damaged(path, error))?;
    let keys = jams
        .annotations
        .iter()
        .filter(|annotation| annotation.namespace == "key_mode");
    let entries: Vec<_> = keys
        .map(|annotation| label(path, annotation.data))
        .collect();
    if entries.is_empty() {
        return Err(Skipped::new(
            path,
            SkipReason::OtherAnnotation,
            "no key_mode annotation",
        ));
    }
    Ok(entries)
}

fn label(path: &Path, data: &RawValue) -> Entry {
    let observations: Vec<Observation> = serde_json::from_str(data.get())
        .map_err(|error| Skipped::damaged(path, format!("{error} of the key_mode data")))?;
    let damaged = |(number, problem)| {
        let problem = match problem {
            RowProblem::OverlappingSegment(other) => format!("it overlaps observation {other}"),
            other => other.to_string(),
        };
        Skipped::damaged(path, format!("key_mode observation {number}: {problem}"))
    };
    let spans = (1..)
        .zip(&observations)
        .map(|(number, it)| it.span(number).map_err(|problem| (number, problem)));
    let spans = spans.collect::<Result<Vec<_>, _>>().map_err(damaged)?;
    let place = path.with_extension("wav");
    // A key for the whole piece may come without a duration.
    if let [
        Span {
            start,
            end,
            key: Some(key),
            ..
        },
    ] = spans[..]
        && start == end
    {
        return Ok(Label::new(path, key, vec![place]));
    }
    timed::label(path, segments(spans).map_err(damaged)?, place)
}

impl Observation {
    fn span(&self, number: usize) -> Result<Span, RowProblem> {
        let end = self.time + self.duration;
        if self.time < 0.0 || !end.is_finite() {
            return Err(RowProblem::Time(format!("{:?}", self.time)));
        }
        Span::new(number, self.time, end, timed::key(&self.value)?)
    }
}
