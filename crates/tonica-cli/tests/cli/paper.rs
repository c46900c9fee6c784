//! `dataset`, `eval --report`, `reproduce` and `mirex`.

use crate::scratch::Scratch;

#[test]
fn stats_need_no_audio_and_tell_what_was_skipped() {
    let scratch = Scratch::new();
    for (number, index) in ["3", "3", "12", "-1"].into_iter().enumerate() {
        scratch.write(
            &format!("set/gtzan_key/genres/pop/pop.0000{number}.lerch.txt"),
            index,
        );
    }
    let printed = scratch.run("dataset stats gtzan:set --format json --plot figures", 0);
    let stats = &printed.json()[0];
    assert_eq!(
        [
            &stats["total"],
            &stats["major"],
            &stats["minor"],
            &stats["missing_audio"]
        ],
        [3, 2, 1, 3]
    );
    assert_eq!(
        [&stats["keys"]["C major"], &stats["keys"]["A minor"]],
        [2, 1]
    );
    assert!(
        printed.err.contains("skipped 1 (unknown key)")
            && scratch.read("figures/modes.svg").contains(">67<")
    );

    for command in [
        "eval gtzan:set",
        "train gtzan:set -o m.safetensors",
        "reproduce gtzan:set -o out",
    ] {
        scratch.assert_refuses(command, 1, "pop.00002.au");
    }
}

#[test]
fn the_plan_copies_no_held_out_piece_and_owns_up_to_a_shortfall() {
    let scratch = Scratch::new();
    scratch.write(
        "labels.csv",
        "file,key,split,group\na,C,,\nb,C,,\nc,Am,,\nd,C,test,x\ne,D,train,x\n",
    );
    let printed = scratch.run("dataset balance . --format json --copies copies.csv", 0);
    assert_eq!(
        [
            &printed.json()[0]["copies"],
            &printed.json()[0]["shortfall"]
        ],
        [33, 12]
    );
    assert!(
        printed.err.contains("too few minor pieces"),
        "{}",
        printed.err
    );
    let copies = scratch.read("copies.csv");
    assert!(
        copies.contains("c,-2,G minor\n") && !copies.contains("d,") && !copies.contains("/e,"),
        "{copies}"
    );
}

#[test]
fn a_report_has_the_scores_of_each_system_and_keeps_names_as_text() {
    let scratch = Scratch::new();
    scratch.write(
        "labels.csv",
        "file,key,dataset,split\na,C,<b>,test\nb,C,y,test\nc,C,y,train\n",
    );
    scratch.write("<i>.csv", "file,key\na,C\nb,G\nc,D\n");
    let printed = scratch.run(
        "eval . --predictions <i>.csv --predictions labels.csv --report out --format json",
        0,
    );
    assert_eq!(printed.each("score"), [50.0, 100.0]);
    let page = scratch.read("out/index.html");
    assert!(page.contains("<th>&lt;i&gt;.csv<td>2<td>75.0<"), "{page}");
    let figures: Vec<_> = page
        .split("src=\"")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap())
        .collect();
    assert_eq!(figures.len(), 8);
    for text in figures
        .iter()
        .map(|name| scratch.read(&format!("out/{name}")))
        .chain([page.clone()])
    {
        assert!(!text.contains("<b>") && !text.contains("<i>"));
    }
}

#[test]
fn one_command_splits_trains_and_reports() {
    let scratch = Scratch::new();
    for semitones in 0..8 {
        scratch.cadence(
            format!("set/{}/a.wav", tonica::Key::ALL[semitones as usize]),
            semitones,
        );
    }
    let printed = scratch.run("reproduce set -o out --steps 1 --cache cache", 0);
    assert!(printed.out.starts_with("OM1\t") && printed.out.lines().count() == 3);
    let splits = scratch.read("out/splits.csv");
    assert_eq!(
        [",test\n", ",validation\n", ",train\n"].map(|split| splits.matches(split).count()),
        [2, 1, 5]
    );
    assert!(scratch.read("out/index.html").contains("<th>OM3<td>2<"));
    scratch.run("eval out/splits.csv --split test -m out/om1.safetensors", 0);
}

#[test]
fn mirex_always_names_a_key_and_never_writes_over_audio() {
    let scratch = Scratch::new();
    scratch.cadence("a.wav", 6);
    scratch.chords("silent.wav", &[vec![]]);
    for (words, key) in [
        ("a.wav key.txt", "F#\tmajor\n"),
        ("-i silent.wav -o key.txt -m om2", "C\tmajor\n"),
    ] {
        scratch.run(&format!("mirex {words}"), 0);
        assert_eq!(scratch.read("key.txt"), key);
    }
    scratch.assert_refuses("mirex a.wav silent.wav", 2, "name a text file");
    scratch.assert_refuses("mirex a.wav", 2, "OUT");
}

#[test]
fn reproduce_tests_on_no_training_piece_and_says_so_before_it_trains() {
    let scratch = Scratch::new();
    for (name, semitones) in [("a.wav", 0), ("b.wav", 2), ("c.wav", 4), ("d.wav", 5)] {
        scratch.cadence(name, semitones);
    }
    // The only row without a split is a copy of a training piece.
    let rows = "a.wav,C,train,x\nb.wav,D,train,\nc.wav,E,train,\nd.wav,F,,x\n";
    scratch.write("labels.csv", &format!("file,key,split,group\n{rows}"));
    scratch.assert_refuses(
        "reproduce labels.csv -o out --steps 1 --cache cache",
        1,
        "no piece is left to test on",
    );
    assert!(!scratch.path("cache").exists());
}
