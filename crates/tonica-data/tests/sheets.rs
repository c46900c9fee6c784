//! Sheets as people save them give the clean result, or the line and the cause.

use std::{fs, path::PathBuf};

use tempfile::TempDir;
use tonica_data::{Dataset, Error, Predictions, SkipReason, Split, Timeline, text_cell};
use tonica_key::{Key, Segment};

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    fn labels(&self, bytes: impl AsRef<[u8]>) -> Result<Dataset, Error> {
        Dataset::from_csv(self.write("set/labels.csv", bytes))
    }

    /// The line of the prediction that each label is matched to.
    fn matched(&self, labels: &str, predictions: &str) -> Result<Vec<Option<usize>>, Error> {
        let dataset = self.labels(format!("file,key\n{labels}"))?;
        let predictions = Predictions::from_csv(
            self.write("peers/answers.csv", format!("file,key\n{predictions}")),
        )?;
        Ok(predictions
            .match_to(&dataset)?
            .iter()
            .map(|found| found.map(|prediction| prediction.line))
            .collect())
    }
}

fn key(text: &str) -> Key {
    text.parse().unwrap()
}

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Result<T, Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn every_column_is_read() {
    let folder = Folder::new();
    let dataset = folder
        .labels("file,key,dataset,split,group\na\\b.wav,11A,pop,Val,song\nc.wav,None\n")
        .unwrap();
    let [first, second] = &dataset.examples[..] else {
        panic!("{dataset:?}")
    };
    assert_eq!(
        (first.file.as_str(), &first.path),
        ("a\\b.wav", &folder.0.path().join("set/a/b.wav"))
    );
    assert_eq!(
        (first.key, first.split),
        (Some(key("F# minor")), Some(Split::Validation))
    );
    assert_eq!(
        (first.dataset.as_deref(), first.group.as_deref()),
        (Some("pop"), Some("song"))
    );
    assert_eq!(
        (second.key, second.split, &second.dataset),
        (None, None, &None)
    );
}

#[test]
fn saved_forms_give_the_clean_result() {
    let folder = Folder::new();
    let clean = folder
        .labels("file,key\n\"é, b.wav\",C major\nc.wav,A minor\n")
        .unwrap();
    for text in [
        "\u{feff}file,key\r\n\"é, b.wav\",C major\r\nc.wav,A minor",
        "sep=;\rFile Name;KEY\ré, b.wav;8B\r;\rc.wav ; Am\r",
        "My keys, 2nd try\n\nKey\tnotes\tpath\t\nC\tsure\té, b.wav\t\n\n1m\t\tc.wav\n",
        "file,key\n\"é, b.wav\",C\nfile,key\nc.wav,A:min,,\n",
    ] {
        assert_eq!(folder.labels(text).unwrap(), clean, "{text:?}");
    }
    let utf16 = "\u{feff}file\tkey\r\né, b.wav\tC\r\nc.wav\tAm\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    assert_eq!(folder.labels(utf16.collect::<Vec<u8>>()).unwrap(), clean);
}

#[test]
fn doubtful_sheets_name_the_line_and_the_cause() {
    let folder = Folder::new();
    for (text, words) in [
        (
            "file,key\r\n\r\na,C\r\n\r\nb,H dur\r\n",
            "line 5: \"H dur\" is not a major or minor key",
        ),
        (
            "file,key\ra,C\r./a,C\r",
            "line 3: \"./a\" is already on line 2",
        ),
        ("file,key\na,\n", "line 2: the key cell is empty"),
        ("file,key\na,b,C\n", "line 2: 3 cells under a header of 2"),
        (
            "file,key,Key\na,C,D\n",
            "line 1: there is more than one key column",
        ),
        (
            "file,key,split\na,C,tset\n",
            "line 2: \"tset\" is not a split",
        ),
        ("a,C\n", "no header row with the columns file, key"),
        ("file,key\n", "no rows"),
    ] {
        assert_says(folder.labels(text), words);
    }
    assert_says(
        folder.labels(b"file,key\n\xe9.wav,C\n"),
        "line 2: this is not UTF-8",
    );
    assert_says(Dataset::open(folder.write("song.mp3", "")), "is audio");
}

#[test]
fn a_file_cannot_come_from_two_sheets() {
    let folder = Folder::new();
    let other =
        Dataset::from_csv(folder.write("other/labels.csv", "file,key\n../set/a.wav,C\n")).unwrap();
    assert_says(
        Dataset::concat([folder.labels("file,key\na.wav,C\n").unwrap(), other]),
        "count twice",
    );
}

#[test]
fn names_that_look_like_formulas_stay_text_and_read_back() {
    assert_eq!(text_cell("=1+1.mp3"), "'=1+1.mp3");
    for name in ["=1+1.mp3", "-a.mp3", "'@a.mp3", "'til dawn.mp3"] {
        let dataset = Folder::new()
            .labels(format!("file,key\n{},C\n", text_cell(name)))
            .unwrap();
        assert_eq!(dataset.examples[0].file, name);
    }
}

#[test]
fn predictions_find_their_labels() {
    let folder = Folder::new();
    let labels = "x/a.wav,C\nx/b.wav,C\nx/c.wav,C\nx/d.wav,C\nx/e.wav,C\nx/f.wav,C\n";
    let predictions =
        "d.wav,C\nD:\\music\\x\\c.wav,C\nx/b.wav,none\n../set/x/a.wav,C\nx/e.wav,\ny/f.wav,C\n";
    assert_eq!(
        folder.matched(labels, predictions).unwrap(),
        [Some(5), Some(4), Some(3), Some(2), None, None]
    );
    assert_eq!(
        folder
            .matched("a.wav,C\nx/a.wav,C\n", "x/a.wav,C\n")
            .unwrap(),
        [None, Some(2)]
    );
    assert_eq!(
        folder.matched("a.wav,C\n", "a.wav,\nx/a.wav,C\n").unwrap(),
        [None]
    );
    assert_eq!(
        folder
            .matched("\u{e9}.wav,C\n", "e\u{301}.wav,C\n")
            .unwrap(),
        [Some(2)]
    );
}

#[test]
fn a_tie_between_predictions_or_labels_is_an_error() {
    let folder = Folder::new();
    assert_says(
        folder.matched("x/a.wav,C\ny/a.wav,D\n", "a.wav,C\n"),
        "line 2: cannot tell",
    );
    assert_says(
        folder.matched("a.wav,C\n", "x/a.wav,C\ny/a.wav,D\n"),
        "line 3: cannot tell",
    );
    assert_says(
        folder.matched("a.wav,C\n", "a.wav,C\na.wav,D\n"),
        "already on line 2",
    );
}

#[test]
fn segments_are_grouped_and_put_in_order() {
    let text =
        "File;Start (s);End (s);Key\na;12,5;20;D\nb;0;3;Am\na;0;10.25;C\na;10,25;12,5;none\n";
    let timelines = Timeline::from_csv(Folder::new().write("segments.csv", text)).unwrap();
    assert_eq!(
        timelines
            .iter()
            .map(|timeline| timeline.file.as_str())
            .collect::<Vec<_>>(),
        ["a", "b"]
    );
    let expected = [
        Segment {
            start: 0.0,
            end: 10.25,
            key: key("C"),
        },
        Segment {
            start: 12.5,
            end: 20.0,
            key: key("D"),
        },
    ];
    assert_eq!(timelines[0].segments, expected);
}

#[test]
fn impossible_segments_are_refused() {
    for (rows, words) in [
        (
            "a,0,10,C\na,5,20,D\n",
            "line 3: the segment overlaps the one on line 2",
        ),
        ("a,10,5,C\n", "line 2: the segment ends at 5 s"),
        ("a,0,NaN,C\n", "line 2: \"NaN\" is not a time"),
        ("a,0,10,5,C\n", "line 2: 5 cells"),
    ] {
        assert_says(
            Timeline::from_csv(Folder::new().write("s.csv", format!("file,start,end,key\n{rows}"))),
            words,
        );
    }
}

#[test]
fn a_column_of_modes_is_part_of_the_key() {
    let folder = Folder::new();
    let dataset = folder
        .labels("file,key,Scale\na,A,minor\nb,Bb,Major\nc,F#m,minor\nd,E,0\ne,G,\n")
        .unwrap();
    let keys: Vec<_> = dataset
        .examples
        .iter()
        .filter_map(|example| example.key)
        .collect();
    assert_eq!(keys, ["Am", "Bb", "F#m", "Em", "G"].map(key));
    assert_says(folder.labels("file,key,mode\na,Am,major\n"), "disagree");
    assert_says(
        folder.labels("file,key,mode\na,D,dorian\n"),
        "not major or minor",
    );
}

#[test]
fn a_quote_that_takes_in_rows_is_refused_and_a_note_of_two_lines_is_not() {
    let folder = Folder::new();
    assert_says(
        folder.labels("file,key,note\na,C,\"12 inch\nb.wav,D,x\n"),
        "a quote here",
    );
    assert_says(
        folder.labels("file\tkey\tnote\na\tC\t\"Heroes\nb.wav\tD\t12\" mix\nc\tE\n"),
        "a quote here",
    );
    assert_eq!(
        folder
            .labels("file,key,note\na,C,\"Chords:\nC, G, Am\"\nb,D\n")
            .unwrap()
            .examples
            .len(),
        2
    );
}

#[test]
fn letter_case_that_may_stand_for_the_mode_is_refused() {
    let folder = Folder::new();
    assert_says(
        folder.labels("file,key\n1,C\n2,a\n"),
        "may be major or minor",
    );
    assert!(
        folder.labels("file,key\n1,c\n2,a\n").is_ok()
            && folder.labels("file,key\n1,C\n2,a\n3,Em\n").is_ok()
    );
}

#[test]
fn mir_evals_x_is_keyless_and_its_other_mode_is_reported() {
    let folder = Folder::new();
    for text in [
        "file,key\na,X\nb,C other\nc,8A (Am)\n",
        "file,key,mode\na,x,\nb,C,other\nc,A,minor\n",
        "file,start,end,key\na,0,9,X\nb,0,9,C other\nc,0,9,D other\nc,9,12,Am\n",
    ] {
        let dataset = folder.labels(text).unwrap();
        let keys: Vec<_> = dataset.examples.iter().map(|it| it.key).collect();
        assert_eq!(keys, [None, Some(key("Am"))], "{text:?}");
        let skipped: Vec<_> = dataset
            .skipped
            .iter()
            .map(|it| (it.line, it.reason))
            .collect();
        assert_eq!(skipped, [(Some(3), SkipReason::OtherMode)]);
    }
    assert_says(
        folder.labels("file,key\na,C other\n"),
        "every label has the mode",
    );
    assert_says(
        folder.labels("file,key\na,Am other\n"),
        "is not a major or minor key",
    );
    assert_says(
        folder.labels("file,key\na,8A (Em)\n"),
        "two keys, A minor and E minor",
    );
}

const COMPOSED: &str = "\u{e9}";
const DECOMPOSED: &str = "e\u{301}";

#[test]
fn a_file_is_found_however_its_accents_are_composed() {
    for (on_disk, in_sheet) in [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED)] {
        let folder = Folder::new();
        let audio = folder.write(&format!("set/{on_disk}/{in_sheet}/{on_disk}.wav"), "");
        let name = format!("{in_sheet}/{in_sheet}/{in_sheet}.wav");
        let other_name = format!("{on_disk}/{on_disk}/{on_disk}.wav");
        let segments = format!("file,start,end,key\n{other_name},0,5,C\n{name},5,9,D\n");
        folder.write("set/segments.csv", segments);

        let dataset = folder.labels(format!("file,key\n{name},C\n")).unwrap();
        assert_eq!(dataset.examples[0].path, audio);
        assert_eq!(dataset.examples[0].file, name);
        assert_eq!(dataset.timelines[0].segments.len(), 2);
    }
}

#[test]
fn two_spellings_of_a_name_are_one_file_unless_the_disk_has_both() {
    let folder = Folder::new();
    let sheet = format!("file,key\n{COMPOSED}.wav,C\n{DECOMPOSED}.wav,D\n");
    assert_says(folder.labels(&sheet), "already on line 2");
    let first = folder.write(&format!("set/{COMPOSED}.wav"), "");
    assert_says(folder.labels(&sheet), "already on line 2");
    if cfg!(target_os = "linux") {
        let second = folder.write(&format!("set/{DECOMPOSED}.wav"), "");
        let examples = folder.labels(&sheet).unwrap().examples;
        assert_eq!([&examples[0].path, &examples[1].path], [&first, &second]);
    }
}

#[test]
fn a_dataset_or_group_is_one_however_its_name_is_typed() {
    let mut sheet = "file,key,dataset,group,split\n0,C,Café pop,Café pop,test\n".to_owned();
    for (file, name) in (1..).zip(["Cafe\u{301} pop", "CAFÉ  POP", "Ｃafé pop."]) {
        sheet += &format!("{file},C,{name},{name},train\n");
    }
    let examples = Folder::new().labels(sheet).unwrap().examples;
    assert!(
        examples
            .iter()
            .all(|it| it.dataset.as_deref() == Some("Café pop"))
    );
    let with_audio: Vec<_> = examples.iter().zip(0..).collect();
    assert_eq!(
        tonica_data::assign_splits(&with_audio, 0.0, 1),
        [Split::Test; 4]
    );
}

#[test]
fn thousands_in_a_time_are_read_unless_they_could_be_decimals() {
    let end = |time: &str| {
        let sheet = format!("file;start;end;key\na;0.5;{time};C\n");
        Timeline::from_csv(Folder::new().write("s.csv", sheet)).map(|it| it[0].segments[0].end)
    };
    for time in [
        "1,230.25",
        "1.230,25",
        "1\u{a0}230,25",
        "1'230.25",
        "1.23025E+3",
    ] {
        assert_eq!(end(time).unwrap(), 1230.25, "{time}");
    }
    assert_eq!(end("1.230").unwrap(), 1.23);
    assert_says(end("1,230"), "may set off thousands or decimals");
    for time in ["1,23.5", "1.230.250", "1 23", ","] {
        assert_says(end(time), "is not a time");
    }
}
