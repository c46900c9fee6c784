use std::{collections::HashMap, fs::File, io, path::Path};

use serde_json::json;

use crate::scratch::{Scratch, finish};

#[test]
fn a_file_alone_gets_its_key_at_the_end_of_the_line() {
    let scratch = Scratch::new();
    scratch.cadence("song.wav", 2);
    let line = scratch.run("song.wav", 0).out;
    assert!(
        line.starts_with("song.wav\t") && line.ends_with("\tD major\n"),
        "{line}"
    );
    assert!(
        scratch
            .run("detect song.wav -m profile --notation Camelot", 0)
            .out
            .ends_with("\t10B\n")
    );
}

#[test]
fn json_has_keys_reasons_and_errors_in_input_order() {
    let scratch = Scratch::new();
    scratch.cadence("song.wav", 0);
    scratch.chords("silence.wav", &[vec![], vec![]]);
    scratch.write("text.mp3", "not music");
    let printed = scratch.run(
        "text.mp3 song.wav silence.wav gone.wav -m profile --format json --probabilities",
        1,
    );
    assert_eq!(
        printed.each("path"),
        ["text.mp3", "song.wav", "silence.wav", "gone.wav"]
    );
    assert!(
        printed.err.contains("text.mp3: not audio")
            && printed.err.contains("gone.wav: no such file")
    );

    let [text, song, silence, _] = &printed.json()[..] else {
        panic!("{}", printed.out)
    };
    assert!(text["error"].is_string());
    assert_eq!(
        [&song["key"], &song["camelot"], &song["open_key"]],
        ["C major", "8B", "1d"]
    );
    assert_eq!(song["duration"], 5.0);
    let probabilities = song["probabilities"].as_object().unwrap();
    let sum: f64 = probabilities
        .values()
        .map(|value| value.as_f64().unwrap())
        .sum();
    assert!(probabilities.len() == 24 && (sum - 1.0).abs() < 1e-4);
    assert_eq!(
        [&silence["key"], &silence["reason"]],
        [&json!(null), &json!("silent")]
    );
}

#[test]
fn a_folder_comes_out_sorted_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let names: Vec<_> = (0..12)
        .map(|index| Path::new("music").join(format!("{index:02}.WAV")))
        .collect();
    names
        .iter()
        .zip(0..)
        .for_each(|(name, semitones)| scratch.cadence(name, semitones));
    scratch.write("music/cover.jpg", "");
    let printed = scratch.run("music -m profile --format json --jobs 5", 0);
    assert_eq!(
        printed.each("path"),
        names.iter().map(|name| json!(name)).collect::<Vec<_>>()
    );
    assert_eq!(
        printed.each("key"),
        tonica::Key::ALL.map(|key| key.to_string())[..12]
    );
    assert_eq!(
        (printed.out, printed.err),
        (
            scratch.run("music -m profile --format json -j 1", 0).out,
            "".into()
        )
    );
}

#[test]
fn standard_input_takes_audio_or_a_list() {
    let scratch = Scratch::new();
    scratch.cadence("a b.wav", 7);
    scratch.write("list.txt", "\u{feff}a b.wav\r\n\r\n");
    for (words, input) in [("-", "a b.wav"), ("--files-from -", "list.txt")] {
        let mut command = scratch.command(&format!("-m profile --format json {words}"));
        command.stdin(File::open(scratch.path(input)).unwrap());
        assert_eq!(finish(&mut command, 0).each("key"), ["G major"]);
    }
}

#[test]
fn a_cut_file_gets_a_key_and_a_warning() {
    let scratch = Scratch::new();
    scratch.cadence("cut.wav", 0);
    File::options()
        .write(true)
        .open(scratch.path("cut.wav"))
        .unwrap()
        .set_len(70_000)
        .unwrap();
    let printed = scratch.run("cut.wav -m profile --format json", 0);
    assert!(
        printed
            .err
            .contains("warning: cut.wav: the file is truncated")
    );
    assert!(printed.each("warnings")[0][0].is_string() && printed.each("key") == ["C major"]);
    for options in ["", "--changes", "--probabilities"] {
        let sheet = scratch
            .run(&format!("cut.wav -m profile --format csv {options}"), 0)
            .out;
        let mut sheet = csv::Reader::from_reader(sheet.as_bytes());
        let row: HashMap<String, String> = sheet.deserialize().next().unwrap().unwrap();
        assert!(
            row["warnings"].starts_with("the file is truncated"),
            "{row:?}"
        );
    }
}

#[test]
fn a_part_is_analysed_alone_and_keeps_the_files_clock() {
    let scratch = Scratch::new();
    scratch.cadences("a.wav", &[0, 0, 4, 4, 9]);
    let run = |options: &str| scratch.run(&format!("a.wav -m profile {options}"), 0);
    let part = &run("--start 10 --end 0:20 --changes --format json").json()[0];
    assert_eq!(
        [&part["key"], &part["start"], &part["duration"]],
        [&json!("E major"), &json!(10.0), &json!(10.0)]
    );
    assert_eq!(
        run("--start 0:20 --end 9:00 --format lab").out,
        "20.000\t25.000\tA major\n"
    );
    assert!(run("--end 10").out.ends_with("\tC major\n"));
    assert!(
        run("--start 24.5 --format csv --changes")
            .out
            .contains("a.wav,24.5,25,none")
    );
    let plan = scratch.run("tag a.wav -m profile --start 20 --dry-run --format json", 0);
    assert_eq!(plan.each("new"), ["A"]);

    scratch.assert_refuses("a.wav --start 1:00", 1, "a.wav: ");
    scratch.assert_refuses("a.wav --start 20 --end 10", 2, "end");
    scratch.assert_refuses("a.wav --start 1:5", 2, "m:ss");
}

#[test]
fn a_lab_file_in_jams_notation_is_read_back_as_labels() {
    let scratch = Scratch::new();
    scratch.cadence("set/song.wav", 2);
    let lab = scratch
        .run("set/song.wav -m profile --format lab -n jams", 0)
        .out;
    assert_eq!(lab, "0.000\t5.000\tD:major\n");
    scratch.write("set/song.lab", &lab);
    let scores = scratch.run("eval isophonics:set -m profile --format json", 0);
    assert_eq!(scores.each("score"), [100.0]);
}

#[cfg(target_os = "linux")]
#[test]
fn odd_names_stay_text() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let scratch = Scratch::new();
    let names = [&b"=1+1.wav"[..], b"\x1b[2J\xc2\x9b.wav", b"caf\xe9.wav"].map(OsStr::from_bytes);
    names.iter().for_each(|name| scratch.cadence(name, 0));
    for (format, words) in [
        ("text", "\\u001b[2J"),
        ("json", "\\u001b[2J"),
        ("csv", "\n'=1+1.wav,C major,"),
    ] {
        let out = finish(
            scratch
                .command("-m profile --format")
                .arg(format)
                .args(names),
            0,
        )
        .out;
        assert!(
            out.contains(words) && !out.contains(['\x1b', '\u{9b}']),
            "{out:?}"
        );
        assert_eq!(out.matches("C major").count(), 3);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let scratch = Scratch::new();
    scratch.cadence("song.wav", 0);
    for format in ["text", "json", "csv"] {
        let (_, writer) = io::pipe().unwrap();
        assert_eq!(
            finish(
                scratch
                    .command("song.wav song.wav --format")
                    .arg(format)
                    .stdout(writer),
                0
            )
            .err,
            ""
        );
    }
}

#[test]
fn mistakes_say_what_to_do() {
    let scratch = Scratch::new();
    scratch.write("empty/notes.txt", "");
    scratch.assert_refuses("", 2, "Usage");
    scratch.assert_refuses("evl labels.csv", 2, "did you mean `tonica eval");
    scratch.assert_refuses("a.wav --model nope", 2, "profile");
    scratch.assert_refuses("-j 2 eval labels.csv", 2, "before its options");
    scratch.assert_refuses("- -", 2, "only once");
    scratch.assert_refuses("empty", 1, "nothing in this folder");
    scratch.assert_refuses("a.wav --model empty/notes.txt", 1, "not a tonica model");
    if !cfg!(feature = "cuda") {
        scratch.assert_refuses("a.wav --device cuda", 2, "--features cuda");
    }
}
