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

#[test]
fn results_say_how_much_is_in_the_main_key() {
    let scratch = modulating();
    scratch.cadence("b.wav", 0);
    let shares = scratch
        .run("a.wav b.wav --format json", 0)
        .each("key_share");
    let share = shares[0].as_f64().unwrap();
    assert!(
        (share - 30.0 / 55.0).abs() < 0.05 && shares[1] == 1.0,
        "{shares:?}"
    );
    let csv = scratch.run("a.wav --format csv", 0).out;
    assert!(
        csv.contains(",key_share,") && csv.ends_with(&format!(",{share},\n")),
        "{csv}"
    );

    // Scripts read the key from the end of each line, so the hint is not among the lines.
    let text = scratch.run("a.wav b.wav", 0);
    assert!(text.out.lines().all(|line| line.ends_with("\tC major")));
    assert!(
        text.err.contains("a.wav changes key") && !text.err.contains("b.wav"),
        "{}",
        text.err
    );
    assert_eq!(scratch.run("a.wav --changes", 0).err, "");
}

#[test]
fn the_steps_follow_each_other_and_their_probabilities_sum_to_one() {
    let scratch = modulating();
    let json = &scratch.run("a.wav --steps --format json", 0).json()[0];
    let steps = json["steps"].as_array().unwrap();
    assert!(
        steps
            .windows(2)
            .all(|pair| pair[0]["end"] == pair[1]["start"])
    );
    for (part, key) in [(&steps[..30], "C major"), (&steps[45..], "D major")] {
        let sum: f64 = part
            .iter()
            .map(|step| step["probabilities"][key].as_f64().unwrap())
            .sum();
        assert!(sum > part.len() as f64 / 2.0, "{key}: {sum}");
    }

    let csv = scratch.run("a.wav --steps --format csv", 0).out;
    assert!(csv.starts_with("file,start,end,tonal,C major,"));
    assert_eq!(csv.lines().count(), 1 + steps.len());
    for row in csv.lines().skip(1) {
        let cells = row.split(',').skip(4).take(24);
        let sum: f64 = cells.map(|cell| cell.parse::<f64>().unwrap()).sum();
        assert!((sum - 1.0).abs() < 1e-4, "{row}");
    }
    scratch.assert_refuses("a.wav --steps", 2, "--format json");
}

#[test]
fn a_plot_has_clock_times_and_names_every_key_that_it_draws() {
    let scratch = Scratch::new();
    // The middle key is far too narrow for its name to fit inside.
    scratch.cadences("a.wav", &[vec![0; 60], vec![3; 3], vec![0; 60]].concat());
    scratch.run("a.wav --changes --detail fine --plot a.svg", 0);
    let svg = scratch.read("a.svg");
    let (_, segments) = svg.rsplit_once("<image").unwrap();
    assert!(svg.contains(">10:00<") && segments.matches(">Eb<").count() == 2);
}

#[test]
fn results_of_two_levels_of_detail_are_not_mixed() {
    let scratch = modulating();
    scratch.run("a.wav --changes --resume k.csv", 0);
    let mixed = scratch
        .command("a.wav --changes --detail fine --resume k.csv")
        .output()
        .unwrap();
    assert!(
        !mixed.status.success() && String::from_utf8_lossy(&mixed.stderr).contains("detail:fine")
    );
}
