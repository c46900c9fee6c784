use std::{
    f64::consts::TAU,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;

const RATE: u32 = 8_000;

/// A working directory for one test.
pub struct Scratch(TempDir);

pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// The place for a file, with its folders made.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes chords of MIDI notes, a second each.
    pub fn chords(&self, name: impl AsRef<Path>, chords: &[Vec<i32>]) {
        let mut samples = Vec::new();
        for chord in chords {
            samples.extend((0..RATE).map(|n| {
                let phase =
                    |note: &i32| TAU * 440.0 * (f64::from(note - 69) / 12.0).exp2() * f64::from(n);
                chord
                    .iter()
                    .map(|note| 0.2 * (phase(note) / f64::from(RATE)).sin())
                    .sum::<f64>() as f32
            }));
        }
        tonica::audio::write_wav(self.path(name), &samples, RATE).unwrap();
    }

    /// Writes I, IV, V, I, I in the major key that many semitones above C.
    pub fn cadence(&self, name: impl AsRef<Path>, semitones: i32) {
        self.cadences(name, &[semitones]);
    }

    /// Writes such a cadence, of five seconds, in each of the keys.
    pub fn cadences(&self, name: impl AsRef<Path>, keys: &[i32]) {
        let tonic = [48, 60, 64, 67];
        let chords = [tonic, [53, 60, 65, 69], [43, 59, 62, 67], tonic, tonic];
        let in_key = |semitones| chords.map(|chord| chord.map(|note| note + semitones).to_vec());
        self.chords(name, &keys.iter().flat_map(in_key).collect::<Vec<_>>());
    }

    /// `words` are split at spaces.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tonica"));
        command.current_dir(&self.0).args(words.split_whitespace());
        command
    }

    #[track_caller]
    pub fn run(&self, words: &str, exit_code: i32) -> Printed {
        finish(&mut self.command(words), exit_code)
    }

    #[track_caller]
    pub fn assert_refuses(&self, words: &str, exit_code: i32, message: &str) {
        let Printed { out, err } = self.run(words, exit_code);
        assert!(out.is_empty() && err.contains(message), "{out}{err}");
    }
}

#[track_caller]
pub fn finish(command: &mut Command, exit_code: i32) -> Printed {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(exit_code), "{out}{err}");
    Printed { out, err }
}

impl Printed {
    pub fn json(&self) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// One field of each JSON line.
    pub fn each(&self, field: &str) -> Vec<Value> {
        self.json().iter().map(|line| line[field].clone()).collect()
    }
}
