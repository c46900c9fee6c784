//! Figures against values worked out by hand, and against mir_eval.

use std::fs;

use tempfile::TempDir;
use tonica_data::{Dataset, Predictions, Split};
use tonica_detect::Detector;
use tonica_eval::{Answer, Error, Evaluation, Selection};
use tonica_key::Segment;
use tonica_mirex::{Fifths, Scorer};

fn labels(text: &str) -> Dataset {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("labels.csv"), text).unwrap();
    Dataset::open(folder.path()).unwrap()
}

fn evaluate<'a>(labels: impl Into<Selection<'a>>, answers: &str) -> Evaluation<'a> {
    let folder = TempDir::new().unwrap();
    let sheet = folder.path().join("answers.csv");
    fs::write(&sheet, answers).unwrap();
    Evaluation::of_predictions("sheet", labels, &Predictions::from_csv(sheet).unwrap()).unwrap()
}

#[test]
fn each_dataset_of_a_split_has_its_own_score() {
    let labels = labels(
        "file,key,dataset,split\na,C,pop,test\nb,C,pop,test\nx/b,D,pop,train\nc,C,rock,test\n",
    );
    let test = Selection::new(&labels, Some(Split::Test));
    let evaluation = evaluate(test, "file,key\nx/b,C\nb,Am\na,C\nc,Cm\n");
    let scores = evaluation.scores(Scorer::default()).unwrap();
    assert_eq!((scores.overall.count, scores.overall.score), (3, 50.0));
    assert_eq!(scores.datasets["pop"].score, 65.0);
    assert_eq!(scores.datasets["rock"].score, 20.0);
    assert_eq!(scores.calibration, None);
}

#[test]
fn a_missing_answer_is_refused_until_it_is_skipped_for_every_system() {
    let labels = labels("file,key\na,C\nb,C\nc,C\n");
    let scorer = Scorer::default();
    let mut ours = evaluate(&labels, "file,key\na,C\nb,C\n");
    let mut theirs = evaluate(&labels, "file,key\nb,G\nc,C\n");
    assert_eq!(
        ours.scores(scorer).unwrap_err().to_string(),
        "there is no answer for 1 of the 3 labelled files, such as c"
    );

    // Skipped apart, the two have equal labels but not the same files.
    let mut apart = [ours.clone(), theirs.clone()];
    for evaluation in &mut apart {
        Evaluation::skip_unanswered([evaluation]);
    }
    let refused = apart[0].compare(&apart[1], scorer);
    assert!(matches!(refused, Err(Error::DifferentFiles { .. })));

    assert_eq!(Evaluation::skip_unanswered([&mut ours, &mut theirs]), 2);
    assert_eq!(ours.scores(scorer).unwrap().skipped, 2);
    let difference = ours.compare(&theirs, scorer).unwrap();
    assert_eq!((difference.score, difference.difference), (50.0, 50.0));
}

#[test]
fn a_file_that_cannot_be_read_is_shown_and_left_unanswered() {
    let labels = labels("file,key\na.wav,C\nb.wav,C\n");
    let mut failed = Vec::new();
    let evaluation = Evaluation::of_detector_with(
        "",
        &labels,
        &Detector::new().unwrap(),
        2,
        |path, outcome| {
            failed.push((path.ends_with("a.wav"), outcome.is_err()));
            Ok::<_, ()>(())
        },
    );
    assert_eq!(failed, [(true, true), (false, true)]);
    assert_eq!(evaluation.unwrap().unanswered().len(), 2);
}

#[test]
fn confidence_is_counted_in_bands_without_the_keyless_answers() {
    let labels = labels("file,key\na,C\nb,C\nc,C\nd,C\n");
    let mut answers = [("C", 1.0), ("D", 0.875), ("C", 0.375), ("none", 0.0)].into_iter();
    let evaluation = Evaluation::of_answers("", &labels, |_| {
        let (key, confidence) = answers.next()?;
        let mut answer = Answer::new(key.parse().ok());
        answer.confidence = Some(confidence);
        Some(answer)
    });
    let calibration = evaluation
        .scores(Scorer::default())
        .unwrap()
        .calibration
        .unwrap();
    assert_eq!(
        (calibration.no_key, calibration.mean_confidence),
        (1, Some(0.75))
    );
    let bands = calibration.confidence_bands.iter();
    assert_eq!(
        bands
            .map(|it| (it.from, it.count, it.accuracy))
            .collect::<Vec<_>>(),
        [(0.2, 1, 100.0), (0.8, 2, 50.0)]
    );
}

#[test]
fn timelines_and_clips_are_scored_against_timed_labels() {
    let labels = labels("file,start,end,key\na,0,40,C\na,40,100,D\n");
    let segment = |(start, end, key): (f64, f64, &str)| Segment {
        start,
        end,
        key: key.parse().unwrap(),
    };
    let mut answer = Answer::new(None);
    answer.segments = [(0.0, 42.0, "C"), (42.0, 80.0, "D"), (80.0, 100.0, "A")]
        .map(segment)
        .into();
    // Right, the relative, wrong since most of it is in D, right, and past the labels.
    answer.clips = [
        (0.0, 20.0, "C"),
        (20.0, 35.0, "Am"),
        (35.0, 60.0, "C"),
        (60.0, 100.0, "D"),
        (100.0, 110.0, "D"),
    ]
    .map(segment)
    .into();
    let evaluation = Evaluation::of_answers("", &labels, |_| Some(answer.clone()));
    let changes = evaluation.changes(Fifths::Both).unwrap();
    assert_eq!(changes.time_weighted_score, Some(40.0 + 38.0 + 0.5 * 20.0));
    assert_eq!((changes.precision, changes.recall), (Some(0.5), Some(1.0)));
    let clips = changes.clips.unwrap();
    assert_eq!(
        (clips.count, clips.accuracy, clips.signature_accuracy),
        (4, 50.0, 75.0)
    );
}

#[test]
fn timelines_need_a_time_from_one_side() {
    let labels = labels("file,key\na,C\n");
    let untimed = evaluate(&labels, "file,key\na,C\n").changes(Fifths::Both);
    assert!(matches!(untimed, Err(Error::NoTimes { .. })));
    let timed = evaluate(&labels, "file,start,end,key\na,0,5,C\na,5,10,F#\n").changes(Fifths::Both);
    assert_eq!(timed.unwrap().time_weighted_score, Some(50.0));
}

/// The credits are those of `mir_eval.key.weighted_score` in mir_eval 0.8.2.
#[test]
fn x_and_other_modes_score_as_in_mir_eval() {
    for (label, answer, credit) in [
        ("X", "X", 1.0),
        ("X", "C major", 0.0),
        ("X", "C other", 0.0),
        ("C major", "X", 0.0),
        ("C major", "C other", 0.2),
        ("C major", "A other", 0.3),
        ("C major", "G other", 0.0),
        ("C major", "Eb other", 0.0),
        ("C minor", "C other", 0.2),
        ("C minor", "Eb other", 0.3),
        ("C minor", "G other", 0.0),
        ("C minor", "A other", 0.0),
    ] {
        let labels = labels(&format!("file,key\na,{label}\n"));
        let pairs = evaluate(&labels, &format!("file,key\na,{answer}\n")).pairs(|_| true);
        assert_eq!(pairs[0].score(Fifths::Above), credit, "{label}, {answer}");
    }
}
