//! `--changes`, in `detect` and `eval`.

use crate::scratch::Scratch;

/// 30 s in C major, then 25 s in D major.
fn modulating() -> Scratch {
    let scratch = Scratch::new();
    scratch.cadences("a.wav", &[0, 0, 0, 0, 0, 0, 2, 2, 2, 2, 2]);
    scratch
}

#[test]
fn every_format_gives_the_same_timeline() {
    let scratch = modulating();
    let json = &scratch.run("a.wav --changes --format json", 0).json()[0];
    let [first, second] = [&json["segments"][0], &json["segments"][1]];
    assert_eq!(
        [&json["key"], &first["key"], &second["key"]],
        ["C major", "C major", "D major"]
    );
    let change = second["start"].as_f64().unwrap();
    assert!(
        (change - 30.0).abs() < 3.0 && first["end"] == change && second["end"] == 55.0,
        "{json}"
    );

    let lab = format!("0.000\t{change:.3}\t8B\n{change:.3}\t55.000\t10B\n");
    assert_eq!(scratch.run("a.wav --format lab -n camelot", 0).out, lab);
    assert!(
        scratch
            .run("a.wav --changes --format csv", 0)
            .out
            .contains(&format!("\na.wav,{change},55,D major,"))
    );
    assert!(scratch.run("a.wav --changes", 0).out.contains(" to 0:55\t"));
    assert!(
        scratch.run("a.wav --format json", 0).json()[0]
            .get("segments")
            .is_none()
    );
    scratch.assert_refuses("a.wav a.wav --format lab", 2, "one timeline");
}

#[test]
fn a_saved_timeline_scores_as_the_model_does() {
    let scratch = modulating();
    scratch.cadence("b.wav", 0);
    scratch.write(
        "segments.csv",
        "file;start;end;key\na.wav;0;30,0;C\na.wav;30,0;55;D\nb.wav;0;5;C\n",
    );
    let changes = &scratch
        .run("eval segments.csv --changes --format json", 0)
        .json()[0]["changes"];
    assert_eq!(
        [&changes["f_measure"], &changes["left_whole"]],
        [1.0, 100.0]
    );

    scratch.write(
        "saved.csv",
        &scratch
            .run("a.wav b.wav lost.wav --changes --format csv", 1)
            .out,
    );
    let saved = scratch.run(
        "eval segments.csv --changes --format json --predictions saved.csv",
        0,
    );
    let saved = &saved.json()[0]["changes"];
    // Saved times are rounded to milliseconds.
    let [ours, theirs] = [changes, saved].map(|it| it["time_weighted_score"].as_f64().unwrap());
    assert!(
        (ours - theirs).abs() < 0.01 && saved["f_measure"] == 1.0,
        "{saved}"
    );

    scratch.run("eval segments.csv --changes --save-predictions kept.csv", 0);
    let kept = scratch.run(
        "eval segments.csv --changes --format json --predictions kept.csv",
        0,
    );
    assert_eq!(&kept.json()[0]["changes"], saved);

    let located = scratch.run(
        "eval segments.csv --changes --locator --clip-beats 10 --format json",
        0,
    );
    assert!(
        located.json()[0]["changes"]["clips"]["signature_accuracy"]
            .as_f64()
            .unwrap()
            > 70.0
    );
}

#[test]
fn a_name_in_a_plot_stays_text() {
    let scratch = Scratch::new();
    scratch.cadence("<b>&.wav", 0);
    scratch.run("<b>&.wav --plot a.svg", 0);
    let svg = scratch.read("a.svg");
    assert!(svg.contains(">&lt;b&gt;&amp;.wav: C major<") && !svg.contains("<b>"));
    scratch.assert_refuses("<b>&.wav --plot other.wav", 2, ".svg");
}

#[test]
fn a_refused_file_earns_nothing_for_its_whole_length() {
    let scratch = Scratch::new();
    scratch.write("labels.csv", "file,key\na.wav,C\nb.wav,C\n");
    scratch.write(
        "answers.csv",
        "file,start,end,key\na.wav,0,10,C\nb.wav,0,30,none\n",
    );
    let scores = scratch
        .run(
            "eval labels.csv --changes --format json --predictions answers.csv",
            0,
        )
        .json();
    assert_eq!(
        [
            &scores[0]["changes"]["time_weighted_score"],
            &scores[0]["changes"]["left_whole"]
        ],
        [25.0, 50.0]
    );
}
