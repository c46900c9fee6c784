use serde_json::json;

use crate::scratch::Scratch;

/// Four files in C major, answered with C, G, F and A minor.
fn sheets() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "labels.csv",
        "file,key,dataset,split\na,C,x,test\nb,C,x,test\nc,C,y,train\nd,C,y,train\n",
    );
    scratch.write("answers.csv", "file,key\nd,Am\nc,F\nb,G\na,8B\n");
    scratch
}

#[test]
fn predictions_get_the_mirex_weights() {
    let scratch = sheets();
    let scores = |more| {
        scratch
            .run(
                &format!("eval . --predictions answers.csv --format json {more}"),
                0,
            )
            .json()
            .remove(0)
    };
    let both = scores("");
    assert_eq!(
        [&both["score"], &both["count"], &both["accuracy"]],
        [57.5, 4.0, 25.0]
    );
    assert_eq!(
        [
            &both["datasets"]["x"]["score"],
            &both["datasets"]["y"]["score"]
        ],
        [75.0, 40.0]
    );
    assert_eq!(
        [
            &both["kinds"]["relative"],
            &both["confusion"]["counts"][0][7]
        ],
        [1, 1]
    );
    assert_eq!(scores("--fifths above")["score"], 45.0);
    assert_eq!(scores("--split test")["score"], 75.0);
    let against = &scores("--against labels.csv")["against"];
    assert_eq!(
        [&against["score"], &against["difference"], &against["worse"]],
        [100.0, -42.5, 3.0]
    );
    assert!(
        scratch
            .run("eval labels.csv --predictions answers.csv", 0)
            .out
            .contains(" 57.5 ")
    );
}

#[test]
fn nothing_is_left_out_or_counted_twice_unasked() {
    let scratch = sheets();
    scratch.write("few.csv", "file,key\na,C\nb,\nc,none\n");
    scratch.assert_refuses(
        "eval labels.csv --predictions few.csv",
        1,
        "no answer for 2 of the 4",
    );
    scratch.assert_refuses(
        "eval labels.csv --predictions answers.csv --against few.csv",
        1,
        "few.csv has no",
    );
    scratch.assert_refuses(
        "eval labels.csv . --predictions answers.csv",
        1,
        "count twice",
    );
    scratch.assert_refuses(
        "eval labels.csv --predictions answers.csv --split val",
        1,
        "no row with",
    );
    scratch.assert_refuses(
        "eval labels.csv --save-predictions ./labels.csv",
        2,
        "also an input",
    );

    let rest = &scratch
        .run(
            "eval labels.csv --predictions few.csv --skip-missing --format json",
            0,
        )
        .json()[0];
    assert_eq!(
        [&rest["score"], &rest["count"], &rest["skipped"]],
        [50.0, 2.0, 2.0]
    );
}

#[test]
fn a_model_scores_as_its_saved_answers_do() {
    let scratch = Scratch::new();
    scratch.cadence("set/C major/right.wav", 0);
    scratch.cadence("set/8B/fifth.wav", 7);
    scratch.chords("set/D/silent.wav", &[vec![], vec![]]);
    let live = &scratch
        .run(
            "eval set -m profile --format json --save-predictions saved.csv",
            0,
        )
        .json()[0];
    assert_eq!([&live["score"], &live["no_key"]], [&json!(50.0), &json!(1)]);

    scratch.write(
        "detected.csv",
        &scratch
            .run("set -m profile --format csv -n open-key --probabilities", 0)
            .out,
    );
    for sheet in ["saved.csv", "detected.csv"] {
        let again = scratch.run(&format!("eval set --format json --predictions {sheet}"), 0);
        assert_eq!(again.json()[0]["confusion"], live["confusion"]);
    }

    scratch.write("set/D/broken.wav", "");
    scratch.assert_refuses("eval set -m profile", 1, "broken.wav: the file is empty");
}

#[test]
fn the_answer_for_another_split_is_not_taken_for_a_file_of_the_same_name() {
    let scratch = Scratch::new();
    scratch.write(
        "labels.csv",
        "file,key,split\na.wav,C,test\nx/a.wav,G,train\n",
    );
    scratch.write("answers.csv", "file,key\nx/a.wav,G\n");
    scratch.assert_refuses(
        "eval labels.csv --predictions answers.csv --split test",
        1,
        "no prediction for a.wav",
    );
}

#[test]
fn a_published_dataset_can_be_given_with_a_number_of_jobs() {
    let scratch = Scratch::new();
    scratch.write("set/annotations/key/1.LOFI.key", "C major");
    scratch.write("answers.csv", "file,key\n1.LOFI.mp3,G major\n");
    let words = "eval giantsteps:set --predictions answers.csv --jobs 1 --format json";
    assert_eq!(scratch.run(words, 0).each("score"), [json!(50.0)]);
}

#[test]
fn labels_of_another_mode_are_left_out_with_a_note() {
    let scratch = Scratch::new();
    scratch.write("labels.csv", "file,key\na,X\nb,C other\nc,C major\n");
    scratch.write("answers.csv", "file,key\na,X\nb,C major\nc,C other\n");
    let printed = scratch.run("eval labels.csv --predictions answers.csv --format json", 0);
    assert_eq!(printed.each("score"), [json!(60.0)]);
    assert!(printed.err.contains("skipped 1 (neither major nor minor)"));
}
