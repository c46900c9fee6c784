use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use tonica_audio::has_audio_extension;
use tonica_key::{Key, Segment, main_key};

use crate::{
    Dataset, Error, Example, Timeline, cell,
    file_name::{beside, comparable, identity, portable, tails},
    sheet::{self, FILE, KEY, Sheet},
    timeline::END,
};

/// A system's answer for one file.
#[derive(Debug, Clone, PartialEq)]
pub struct Prediction {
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
    prediction: Prediction,
    answered: bool,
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
        let mut sheet = Sheet::read(path, &[FILE, KEY])?;
        let (file, key) = (sheet.field(FILE)?, sheet.field(KEY)?);
        let row = |file: &str, row: &sheet::Row| {
            let answer = row.optional(key).map(cell::key).transpose()?;
            let prediction = Prediction {
                file: file.to_owned(),
                key: answer.flatten(),
                segments: Vec::new(),
                end: None,
                line: row.line,
            };
            Ok(Row {
                prediction,
                answered: answer.is_some(),
            })
        };
        if !Timeline::is_in(&sheet)? {
            return Ok(Self {
                path: path.to_owned(),
                rows: sheet.parse_files(row)?,
            });
        }
        let (mut rows, mut seen) = (
            sheet.parse(|cells| row(cells.required(file)?, cells))?,
            HashSet::new(),
        );
        rows.retain(|row| seen.insert(portable(&row.prediction.file)));
        sheet.retain(|row| row.optional(key).is_some());
        let (end, mut ends) = (sheet.field(END)?, HashMap::new());
        sheet.parse(|row| {
            let last: &mut f64 = ends.entry(portable(row.required(file)?)).or_default();
            *last = last.max(cell::seconds(row.required(end)?)?);
            Ok(())
        })?;
        let mut timelines: HashMap<_, _> = Timeline::from_sheet(&sheet)?
            .into_iter()
            .map(|it| (portable(&it.file), it.segments))
            .collect();
        for Row { prediction, .. } in &mut rows {
            prediction.segments = timelines
                .remove(&portable(&prediction.file))
                .unwrap_or_default();
            prediction.end = ends.remove(&portable(&prediction.file));
            prediction.key = main_key(&prediction.segments);
        }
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
    pub fn match_to(&self, dataset: &Dataset) -> Result<Vec<Option<&Prediction>>, Error> {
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

        let answer = |row: usize| {
            self.rows[row]
                .answered
                .then_some(&self.rows[row].prediction)
        };
        Ok(matches
            .rows
            .into_iter()
            .map(|row| row.and_then(answer))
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
                    let Prediction { file, line, .. } = self.of.rows[row].prediction.clone();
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
