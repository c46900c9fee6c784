use serde::Deserialize;
use tonica_library::{
    Format, Outcome, Report,
    text::{csv_text, write_csv_row},
};
use wasm_bindgen::prelude::*;

/// The command's CSV, written a file at a time.
#[wasm_bindgen]
pub struct Csv {
    report: Report,
}

/// The part of a stored estimate that is lost when it is read back.
#[derive(Deserialize)]
struct StoredWarnings {
    #[serde(default)]
    warnings: Vec<String>,
}

#[wasm_bindgen]
impl Csv {
    /// With the command's options of the same names.
    #[wasm_bindgen(constructor)]
    pub fn new(notation: &str, changes: bool, probabilities: bool) -> Result<Self, JsError> {
        let mut report = Report::new(Format::Csv);
        report.notation = notation.parse()?;
        report.changes = changes;
        report.probabilities = probabilities;
        Ok(Self { report })
    }

    /// The first line.
    pub fn heading(&self) -> Result<String, JsError> {
        lines([self.report.columns()])
    }

    /// The lines of a file whose estimate is given as JSON.
    #[wasm_bindgen(js_name = estimateLines)]
    pub fn estimate_lines(&self, file: &str, estimate: &str) -> Result<String, JsError> {
        let outcome: Outcome = Ok(serde_json::from_str(estimate)?);
        let mut rows = self.report.rows(file.as_ref(), &outcome);

        let StoredWarnings { warnings } = serde_json::from_str(estimate)?;
        let columns = self.report.columns();
        if let Some(column) = columns.iter().position(|name| name == "warnings") {
            for row in &mut rows {
                row[column] = csv_text(&warnings.join(" | "));
            }
        }
        lines(rows)
    }

    /// The line of a file that could not be read.
    #[wasm_bindgen(js_name = errorLine)]
    pub fn error_line(&self, file: &str, error: String) -> Result<String, JsError> {
        lines(self.report.rows(file.as_ref(), &Err(error)))
    }
}

fn lines(rows: impl IntoIterator<Item = Vec<String>>) -> Result<String, JsError> {
    let mut bytes = Vec::new();
    for row in rows {
        write_csv_row(&mut bytes, row)?;
    }
    Ok(String::from_utf8(bytes)?)
}
