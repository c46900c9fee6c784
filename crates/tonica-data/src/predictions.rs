use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use tonica_audio::has_audio_extension;
use tonica_key::{Key, Mode, Segment, main_key};

use crate::{
    Dataset, Error, Example,
    cell::{self, Tonality},
    file_name::{beside, comparable, identity, portable, tails},
    sheet::{FILE, FileRows, KEY, Sheet},
    timeline::TimedSheet,
};

/// A system's answer for one file.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PredictedKey {
    /// The file as the sheet names it.
    pub file: String,
    /// The key, or `None` for the answer "no key".
    pub key: Option<Key>,
    /// The keys over time, if the sheet has times.
    pub segments: Vec<Segment>,
    /// Where its last row ends, in seconds, if the sheet has times.
    pub end: Option<f64>,
    /// Its line in the sheet.
    pub line: usize,
}

/// A sheet of one system's answers.
#[derive(Debug, Clone)]
pub struct Predictions {
    path: PathBuf,
    rows: Vec<Row>,
}

/// A row with an empty key still claims its file, so that no other row is taken for that file's answer.
#[derive(Debug, Clone)]
struct Row {
    prediction: PredictedKey,
    answered: bool,
    /// Of an answer such as `C other`, the minor key. `prediction` then has the major one.
    as_minor: Option<PredictedKey>,
}

impl Row {
    fn read(sheet: &Sheet, timed: Option<&TimedSheet>, file: &FileRows) -> Result<Self, Error> {
        let key = sheet.field(KEY)?;
        let first = match timed {
            Some(_) => file.rows[0],
            None => sheet.only_row(file)?,
        };
        let answer = sheet.at(first, first.optional(key).map(cell::tonality).transpose())?;
        let mut prediction = PredictedKey {
            file: file.name.to_owned(),
            key: answer.and_then(Tonality::key),
            segments: Vec::new(),
            end: None,
            line: first.line,
        };
        if let Some(timed) = timed {
            let mut rows = file.rows.clone();
            rows.retain(|row| row.optional(key).is_some());
            let spans = timed.spans(&rows)?;
            prediction.end = spans.iter().map(|span| span.end).reduce(f64::max);
            prediction.segments = timed.segments(spans)?;
            prediction.key = main_key(&prediction.segments);
        }
        let mut as_minor = None;
        if let (None, Some(Tonality::OtherMode(tonic))) = (prediction.key, answer) {
            prediction.key = Some(Key::new(tonic, Mode::Major));
            as_minor = Some(PredictedKey {
                key: Some(Key::new(tonic, Mode::Minor)),
                ..prediction.clone()
            });
        }
        Ok(Self {
            prediction,
            answered: answer.is_some(),
            as_minor,
        })
    }

    /// All that mir_eval asks of the mode `other` is whether it is the label's, which it never is. The key
    /// on the same tonic in the mode that the label lacks therefore earns just the same credit.
    fn answer_for(&self, example: &Example) -> Option<&PredictedKey> {
        let label_is_major = example.key.is_some_and(|key| key.mode == Mode::Major);
        match &self.as_minor {
            Some(minor) if label_is_major => Some(minor),
            _ => self.answered.then_some(&self.prediction),
        }
    }
}

/// Rows by a path that each may stand for.
type Index = HashMap<PathBuf, Vec<usize>>;

impl Predictions {
    /// Reads a sheet with the columns `file` and `key`. An empty key means that the system gave no answer.
    /// A repeated file or an unknown key is an error.
    ///
    /// A sheet that also has `start` and `end` has a row for each segment, and a file's key is the one that
    /// lasts longest.
    pub fn from_csv(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let sheet = Sheet::read(path, &[FILE, KEY])?;
        let timed = TimedSheet::if_timed(&sheet)?;
        let rows = sheet
            .files()?
            .iter()
            .map(|file| Row::read(&sheet, timed.as_ref(), file))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            path: path.to_owned(),
            rows,
        })
    }

    /// The answer for each example, in order, or `None` where there is none. Rows for other files are ignored.
    ///
    /// The first of these rules that finds a row decides, and a tie is an error:
    /// 1. The row names the example's path, from the sheet's folder.
    /// 2. It does so from the working directory.
    /// 3. It is written as the example's file is.
    /// 4. It ends with the example's file, as when it was written on another machine.
    /// 5. It is the end of the example's path, such as the bare file name.
    /// 6. Rule 4, then 5, holds but for the extension, and the example has no audio to say which is right.
    ///
    /// An answer such as mir_eval's `C other` is given as the key on that tonic in the mode that the example
    /// is not in, which scores as mir_eval scores it.
    pub fn match_to(&self, dataset: &Dataset) -> Result<Vec<Option<&PredictedKey>>, Error> {
        let mut matches = Matches {
            of: self,
            examples: &dataset.examples,
            rows: vec![None; dataset.examples.len()],
        };
        let place = |example: &Example| vec![identity(&example.path)];
        let name = |example: &Example| vec![portable(&example.file)];
        let all_tails = |path: PathBuf| tails(&path).map(Path::to_owned).collect();
        matches.apply(|file| vec![identity(&beside(&self.path, file))], place)?;
        matches.apply(|file| vec![identity(&portable(file))], place)?;
        matches.apply(|file| vec![portable(file)], name)?;
        matches.apply(|file| all_tails(portable(file)), name)?;
        matches.apply(
            |file| vec![portable(file)],
            |example| all_tails(identity(&example.path)),
        )?;
        let if_absent = |example: &Example, paths| {
            if has_audio(example) {
                Vec::new()
            } else {
                paths
            }
        };
        matches.apply(
            |file| all_tails(without_format(portable(file))),
            |example| if_absent(example, vec![without_format(portable(&example.file))]),
        )?;
        matches.apply(
            |file| vec![without_format(portable(file))],
            |example| if_absent(example, all_tails(without_format(identity(&example.path)))),
        )?;

        let found = dataset.examples.iter().zip(matches.rows);
        Ok(found
            .map(|(example, row)| self.rows[row?].answer_for(example))
            .collect())
    }
}

fn has_audio(example: &Example) -> bool {
    has_audio_extension(&example.path) && example.path.exists()
}

/// `path` less an audio or MIDI extension. Any other ending, as in `blues.00000`, is part of the name.
fn without_format(path: PathBuf) -> PathBuf {
    let is_midi = path.extension().is_some_and(|extension| extension == "mid");
    if is_midi || has_audio_extension(&path) {
        path.with_extension("")
    } else {
        path
    }
}

/// The row found so far for each example.
struct Matches<'a> {
    of: &'a Predictions,
    examples: &'a [Example],
    rows: Vec<Option<usize>>,
}

impl Matches<'_> {
    /// Pairs the rows and examples that are still free and have a path in common.
    fn apply(
        &mut self,
        row_paths: impl Fn(&str) -> Vec<PathBuf>,
        example_paths: impl Fn(&Example) -> Vec<PathBuf>,
    ) -> Result<(), Error> {
        let mut taken: HashSet<usize> = self.rows.iter().flatten().copied().collect();
        let mut index = Index::new();
        for (number, row) in self
            .of
            .rows
            .iter()
            .enumerate()
            .filter(|(number, _)| !taken.contains(number))
        {
            for path in row_paths(&row.prediction.file) {
                index.entry(comparable(&path)).or_default().push(number);
            }
        }
        for (example, found) in self
            .examples
            .iter()
            .zip(&mut self.rows)
            .filter(|(_, found)| found.is_none())
        {
            for &row in example_paths(example)
                .iter()
                .filter_map(|path| index.get(&comparable(path)))
                .flatten()
            {
                if found.replace(row).is_some() || !taken.insert(row) {
                    let PredictedKey { file, line, .. } = self.of.rows[row].prediction.clone();
                    let (path, label) = (self.of.path.clone(), example.path.clone());
                    return Err(Error::AmbiguousMatch {
                        path,
                        line,
                        prediction: file,
                        label,
                    });
                }
            }
        }
        Ok(())
    }
}
