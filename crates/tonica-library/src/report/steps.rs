//! The steps of a file, as rows of CSV.

use tonica_detect::record::StepRecord;
use tonica_key::{Key, Notation};

use crate::text::csv_text;

pub fn columns(notation: Notation) -> Vec<String> {
    let mut columns = Vec::from(["file", "start", "end", "tonal"].map(String::from));
    columns.extend(Key::ALL.map(|key| key.name(notation)));
    columns.push("error".to_owned());
    columns
}

/// In the order of [`columns`].
pub fn rows(path: &str, steps: &[StepRecord]) -> Vec<Vec<String>> {
    let row = |step: &StepRecord| {
        let mut cells = vec![csv_text(path)];
        cells.extend([step.start, step.end, step.tonal].map(|number| number.to_string()));
        cells.extend(
            step.probabilities
                .iter()
                .map(|(_, value)| value.to_string()),
        );
        cells.push(String::new());
        cells
    };
    steps.iter().map(row).collect()
}
