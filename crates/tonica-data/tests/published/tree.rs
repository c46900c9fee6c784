use std::{fs, path::PathBuf};

use tempfile::TempDir;
use tonica_data::{Dataset, Error, SkipReason};
use tonica_key::Notation;

/// A download in a temporary folder.
pub struct Tree(TempDir);

impl Tree {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let tree = Self(TempDir::new().unwrap());
        for (name, text) in files {
            tree.write(name, text);
        }
        tree
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn open(&self, kind: &str, inside: &str) -> Result<Dataset, Error> {
        Dataset::open(format!("{kind}:{}", self.path(inside).display()))
    }

    #[track_caller]
    pub fn assert_paths(&self, dataset: &Dataset, expected: &[&str]) {
        let paths: Vec<_> = dataset
            .examples
            .iter()
            .map(|example| example.path.clone())
            .collect();
        assert_eq!(
            paths,
            expected
                .iter()
                .map(|name| self.path(name))
                .collect::<Vec<_>>()
        );
    }
}

/// A file from `tests/reference/msd_fixtures.py`.
#[cfg(feature = "hdf5")]
pub fn hdf5(name: &str) -> Vec<u8> {
    fs::read(format!(
        "{}/tests/fixtures/{name}.h5",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

/// A JAMS file with a dense annotation, then one key annotation of time, duration and value.
pub fn jams(keys: &[(f64, f64, &str)]) -> String {
    let observation = |(time, duration, value): &(f64, f64, &str)| {
        format!(
            r#"{{"time": {time}, "duration": {duration}, "value": "{value}", "confidence": NaN}}"#
        )
    };
    let data = keys.iter().map(observation).collect::<Vec<_>>().join(",\n");
    format!(
        r#"{{"annotations": [{{"namespace": "pitch_contour", "data": {{"time": [0]}}}},
        {{"data": [{data}], "namespace": "key_mode"}}], "sandbox": {{}}}}"#
    )
}

/// Each example as `file key`.
pub fn keys(dataset: &Dataset) -> Vec<String> {
    let name = |key: tonica_key::Key| key.name(Notation::Short);
    let line = |file: &str, key: Option<String>| {
        format!(
            "{} {}",
            file.replace('\\', "/"),
            key.unwrap_or("none".into())
        )
    };
    dataset
        .examples
        .iter()
        .map(|example| line(&example.file, example.key.map(name)))
        .collect()
}

/// Each segment of one timeline as `start end key`.
pub fn segments(dataset: &Dataset, timeline: usize) -> Vec<String> {
    let segments = dataset.timelines[timeline].segments.iter();
    segments
        .map(|it| format!("{} {} {}", it.start, it.end, it.key.name(Notation::Short)))
        .collect()
}

pub fn reasons(dataset: &Dataset) -> Vec<SkipReason> {
    dataset
        .skipped
        .iter()
        .map(|skipped| skipped.reason)
        .collect()
}

#[track_caller]
pub fn assert_says(result: Result<Dataset, Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
