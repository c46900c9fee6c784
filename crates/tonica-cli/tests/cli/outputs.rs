//! The one rule for what an output may replace.

use std::fs;

use crate::scratch::Scratch;

const LABELS: &str = "file,key\na.wav,C\n";
const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="960" height="9"></svg>"#;
const PAGE: &str = "<!doctype html>\n<title>My site</title>\n";

fn with_dataset() -> Scratch {
    let scratch = Scratch::new();
    scratch.cadence("a.wav", 0);
    scratch.write("labels.csv", LABELS);
    scratch
}

#[test]
fn an_output_replaces_its_own_kind_and_anything_else_only_by_force() {
    let scratch = with_dataset();
    let eval = "eval labels.csv -m profile";
    let corrected = "file,key,camelot,open_key,confidence,runner_up,tuning_cents,duration,reason,error\n\
        a.wav,A minor,8B,1d,0.9,F major,0,5,,\n";
    for (words, output, mine) in [
        (
            &*format!("{eval} --save-predictions b.ogg"),
            "b.ogg",
            "OggS",
        ),
        (&format!("{eval} --save-predictions b.csv"), "b.csv", LABELS),
        (
            &format!("{eval} --save-predictions b.csv"),
            "b.csv",
            corrected,
        ),
        (
            &format!("{eval} --save-predictions b.csv --changes"),
            "b.csv",
            LABELS,
        ),
        (&format!("{eval} --report ."), "index.html", PAGE),
        (&format!("{eval} --report ."), "confusion-1.svg", SVG),
        ("mirex a.wav track2 -m profile", "track2", "RIFF"),
        ("dataset balance . --copies b.csv", "b.csv", LABELS),
        ("dataset stats . --plot .", "modes.svg", SVG),
        ("features chroma a.wav -o b.csv", "b.csv", LABELS),
        ("features hpcp a.wav -o b.csv", "b.csv", "time,chord\n0,C\n"),
        ("features beats a.wav -o b.csv", "b.csv", LABELS),
        ("features beats a.wav -o b.npy", "b.npy", "mine"),
        ("features cqt a.wav -o b.npy", "b.npy", "mine"),
        ("features cqt a.wav -o b.svg", "b.svg", SVG),
        ("a.wav -m profile --plot b.svg", "b.svg", SVG),
    ] {
        scratch.write(output, mine);
        scratch.assert_refuses(words, 2, "--force");
        assert_eq!(scratch.read(output), mine, "{words}");
        scratch.run(&format!("{words} --force"), 0);
        assert_ne!(fs::read(scratch.path(output)).unwrap(), mine.as_bytes());
        scratch.run(words, 0);
    }
}

#[test]
fn training_refuses_before_it_starts() {
    let scratch = with_dataset();
    let train = "train labels.csv -o m.safetensors --cache cache";
    let reproduce = "reproduce labels.csv -o . --cache cache";
    for (words, output, mine) in [
        (train, "m.safetensors", "another program's weights"),
        (train, "m.curves.csv", LABELS),
        (train, "m.curves.svg", SVG),
        (
            reproduce,
            "splits.csv",
            "file,key,dataset,split\na.wav,C major,mine,test\n",
        ),
        (reproduce, "om3.safetensors", "another program's weights"),
        (reproduce, "index.html", PAGE),
    ] {
        scratch.write(output, mine);
        scratch.assert_refuses(words, 2, &format!("{output} exists"));
        assert_eq!(scratch.read(output), mine);
        fs::remove_file(scratch.path(output)).unwrap();
    }
}

#[test]
fn synth_writes_among_other_files_only_by_force() {
    let scratch = with_dataset();
    let synth = "synth -o . --count 1 --seconds 4";
    scratch.assert_refuses(synth, 1, "--force");
    scratch.assert_refuses("synth -o . --midi labels.csv --force", 2, "also an input");
    assert_eq!(scratch.read("labels.csv"), LABELS);
    scratch.run(&format!("{synth} --force"), 0);
    assert!(
        scratch.read("labels.csv").contains("piece-000000.wav") && scratch.path("a.wav").exists()
    );
}

#[test]
fn not_even_force_replaces_an_input() {
    let scratch = with_dataset();
    for words in [
        "eval labels.csv --save-predictions a.wav",
        "eval . --save-predictions labels.csv",
        "dataset balance . --copies ./labels.csv",
        "mirex a.wav ./a.wav",
    ] {
        scratch.assert_refuses(&format!("{words} --force"), 2, "also an input");
    }
}

#[test]
fn the_predictions_of_the_first_release_are_ours() {
    let scratch = with_dataset();
    scratch.write(
        "old.csv",
        "file,key,camelot,open_key,confidence,runner_up,tuning_cents,duration,reason,error\n\
         x.wav,C major,8B,1d,0.9,F major,0,5,,\ny.wav,none,,,,,,2,silent,\n",
    );
    scratch.run("eval . -m profile --save-predictions old.csv", 0);
    assert!(scratch.read("old.csv").contains("a.wav,C major"));
}

#[test]
#[cfg(unix)]
fn a_link_is_written_through() {
    let scratch = with_dataset();
    scratch.write("elsewhere/key.txt", "A\tminor\n");
    std::os::unix::fs::symlink("elsewhere/key.txt", scratch.path("link")).unwrap();
    scratch.run("mirex a.wav link -m profile", 0);
    assert_eq!(scratch.read("elsewhere/key.txt"), "C\tmajor\n");
}
