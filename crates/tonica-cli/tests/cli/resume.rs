//! `--resume`, as the way to keep a library's results current.

use std::fs::{self, File};

use tonica::{Notation, tags::write_key};

use crate::scratch::{Scratch, finish};

const RUN: &str = "m -m profile --resume keys.csv";
const OLD_HEADING: &str =
    "file,key,camelot,open_key,confidence,runner_up,tuning_cents,duration,reason,error\n";

/// `m/a.wav` in C major and `m/b.wav` in D major.
fn library() -> Scratch {
    let scratch = Scratch::new();
    scratch.cadence("m/a.wav", 0);
    scratch.cadence("m/b.wav", 2);
    scratch
}

fn analysed_library() -> Scratch {
    let scratch = library();
    scratch.run(RUN, 0);
    scratch
}

impl Scratch {
    /// The first two cells of each row of `keys.csv`.
    fn keys(&self) -> Vec<String> {
        let mut sheet = csv::Reader::from_path(self.path("keys.csv")).unwrap();
        let rows = sheet.records().map(Result::unwrap);
        rows.map(|row| format!("{} {}", row[0].replace('\\', "/"), &row[1]))
            .collect()
    }

    #[track_caller]
    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{text}");
        self.write(name, &text.replacen(old, new, 1));
    }

    #[track_caller]
    fn assert_tells(&self, words: &str, message: &str) {
        let err = self.run(words, 0).err;
        assert!(err.contains(message), "{err}");
    }

    fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }
}

#[test]
fn a_run_goes_on_from_wherever_it_was_cut() {
    let scratch = Scratch::new();
    scratch.cadence("m/=a,é.wav", 0);
    scratch.cadences("m/b.wav", &[0, 0, 0, 0, 1, 1, 1, 1]);
    scratch.chords("m/c.wav", &[vec![], vec![]]);
    for options in [
        "--format json",
        "--format csv",
        "--format csv --changes",
        "--changes",
    ] {
        let run = format!("m -m profile {options} --resume results");
        scratch.write("results", "");
        scratch.run(&run, 0);
        let whole = fs::read(scratch.path("results")).unwrap();
        let first_cut = if options.contains("format") {
            3
        } else {
            whole.len() / 2
        };
        let cuts = (first_cut..whole.len())
            .step_by(whole.len() / 11)
            .chain([whole.len() - 1]);
        let line_ends = (1..=whole.len()).filter(|&end| whole[end - 1] == b'\n');
        for cut in cuts.chain(line_ends) {
            fs::write(scratch.path("results"), &whole[..cut]).unwrap();
            scratch.run(&run, 0);
            assert_eq!(
                scratch.read("results"),
                String::from_utf8_lossy(&whole),
                "{options}, cut at {cut}"
            );
        }
    }
}

#[test]
fn only_new_changed_and_failed_files_are_analysed() {
    for results in ["keys.csv", "keys.jsonl", "keys.txt"] {
        let scratch = library();
        let run = format!("m -m profile --resume {results}");
        scratch.write("m/c.wav", "");
        scratch.run(&run, 1);
        scratch.cadence("m/b.wav", 4);
        scratch.cadence("m/c.wav", 5);
        scratch.cadence("m/d.wav", 7);
        scratch.assert_tells(&run, "3 analysed, 1 unchanged");
        scratch.assert_tells(&run, "0 analysed, 4 unchanged");

        let text = scratch.read(results);
        let records: Vec<_> = text.lines().filter(|line| line.contains(".wav")).collect();
        assert_eq!(records.len(), 4);
        for (record, key) in records
            .iter()
            .zip(["C major", "E major", "F major", "G major"])
        {
            let first_key = record.find(" major").map(|end| &record[end - 1..end + 6]);
            assert_eq!(first_key, Some(key), "{text}");
        }
    }
}

#[test]
fn a_file_has_one_record_however_it_is_spelled() {
    let scratch = analysed_library();
    let before = scratch.read("keys.csv");
    scratch.write("sub/list.m3u", "../m/a.wav\n");
    let mut absolute =
        scratch.command("./m m/../m/b.wav sub/list.m3u -m profile --resume keys.csv");
    finish(absolute.arg(scratch.path("m")), 0);
    finish(
        scratch
            .command(". -m profile --resume ../keys.csv")
            .current_dir(scratch.path("m")),
        0,
    );
    assert_eq!(scratch.read("keys.csv"), before);
}

#[test]
fn a_name_is_known_with_its_accents_composed_the_other_way() {
    let scratch = Scratch::new();
    scratch.cadence("m/e\u{301}.wav", 0);
    scratch.run(RUN, 0);
    scratch.edit("keys.csv", "e\u{301}", "\u{e9}");
    scratch.assert_tells(RUN, "0 analysed, 1 unchanged, 0 dropped");
}

#[test]
fn the_same_name_from_two_folders_is_two_files() {
    let scratch = Scratch::new();
    for (folder, semitones) in [("x", 0), ("y", 2)] {
        scratch.cadence(format!("{folder}/1.wav"), semitones);
        let mut command = scratch.command("1.wav -m profile --resume ../keys.csv");
        finish(command.current_dir(scratch.path(folder)), 0);
    }
    scratch.assert_tells(
        "x y -m profile --resume keys.csv",
        "0 analysed, 2 unchanged",
    );
    let keys = scratch.keys();
    assert!(
        keys[0] == "1.wav C major" && keys[1].ends_with("y/1.wav D major"),
        "{keys:?}"
    );
}

#[test]
fn a_second_run_is_refused_while_the_first_has_the_results() {
    use tonica::library::{Format, Method, Report, Results};
    let scratch = analysed_library();
    let first = Results::open(
        &scratch.path("keys.csv"),
        Report::new(Format::Csv),
        Method::new("", ""),
    );
    scratch.assert_refuses("m -m profile --resume ./keys.csv", 1, "another run");
    drop(first);
    scratch.run(RUN, 0);
    assert_eq!(fs::read_dir(scratch.path(".")).unwrap().count(), 2);
}

#[test]
fn a_file_that_is_gone_loses_its_record_unless_its_drive_may_be_absent() {
    let scratch = library();
    for name in ["m/album/c.wav", "m/usb/d.wav", "other/e.wav"] {
        scratch.cadence(name, 4);
    }
    scratch.run(&format!("other {RUN}"), 0);
    for name in ["m/a.wav", "m/usb/d.wav", "other/e.wav"] {
        scratch.remove(name);
    }
    fs::remove_dir_all(scratch.path("m/album")).unwrap();
    scratch.assert_tells(RUN, "2 dropped");
    let kept = [
        "other/e.wav E major",
        "m/b.wav D major",
        "m/usb/d.wav E major",
    ];
    assert_eq!(scratch.keys(), kept);

    // The searched folder is an empty mount point, then missing, and then a list names one of its files.
    fs::rename(scratch.path("m"), scratch.path("away")).unwrap();
    fs::create_dir(scratch.path("m")).unwrap();
    scratch.run(RUN, 1);
    fs::remove_dir(scratch.path("m")).unwrap();
    scratch.run(RUN, 1);
    scratch.run("m/b.wav -m profile --resume keys.csv", 1);
    fs::rename(scratch.path("away"), scratch.path("m")).unwrap();
    scratch.assert_tells(RUN, "0 analysed, 1 unchanged");
    assert_eq!(scratch.keys(), kept);
}

#[test]
fn records_stay_when_their_mount_point_has_vanished() {
    let scratch = library();
    scratch.cadence("m/usb/c.wav", 4);
    scratch.run(RUN, 0);
    // A test cannot mount a drive, so the record is made to say that it was on one.
    let sheet = scratch.read("keys.csv");
    let (head, _) = sheet.rsplit_once("volume=").unwrap();
    scratch.write("keys.csv", &format!("{head}volume=/media/usb v=1\n"));
    fs::remove_dir_all(scratch.path("m/usb")).unwrap();
    scratch.assert_tells(RUN, "may not be mounted");
    assert_eq!(scratch.keys().len(), 3);
}

#[test]
fn another_model_or_option_is_not_mixed_in() {
    let scratch = analysed_library();
    scratch.edit("keys.csv", "a.wav,C major", "a.wav,Am");
    scratch.cadence("new.wav", 0);
    let before = scratch.read("keys.csv");
    for words in [
        "m -m krumhansl",
        "new.wav -m krumhansl",
        "m -m profile -n camelot",
        "m -m profile --start 1",
    ] {
        scratch.assert_refuses(&format!("{words} --resume keys.csv"), 1, "--reanalyse");
    }
    for options in ["--changes", "--probabilities", "--format json"] {
        scratch.assert_refuses(&format!("{RUN} {options}"), 1, "with these options");
    }
    assert_eq!(scratch.read("keys.csv"), before);

    let other = "m -m krumhansl -n camelot --resume keys.csv";
    scratch.assert_tells(&format!("{other} --reanalyse"), "2 analysed");
    scratch.assert_tells(other, "2 unchanged");
    assert_eq!(scratch.keys(), ["m/a.wav Am", "m/b.wav 10B"]);
}

#[test]
fn a_model_is_known_by_its_weights_and_not_its_name() {
    let scratch = library();
    let save = |name: &str| {
        tonica::models::Model::open(name)
            .unwrap()
            .save(scratch.path("mine"))
            .unwrap()
    };
    save("om3");
    scratch.run("m -m om3 --resume keys.csv", 0);
    scratch.assert_tells("m -m mine --resume keys.csv", "2 unchanged");
    save("om2");
    scratch.assert_refuses("m -m mine --resume keys.csv", 1, "--reanalyse");
}

#[test]
fn a_file_of_another_kind_is_replaced_only_by_force() {
    let scratch = library();
    for (name, text) in [
        ("notes.txt", "my notes"),
        ("labels.csv", "file,key\na,C\n"),
        ("a.json", "{}\n"),
    ] {
        let run = format!("m -m profile --resume {name}");
        scratch.write(name, text);
        scratch.assert_refuses(&run, 1, "--force");
        assert_eq!(scratch.read(name), text);
        scratch.assert_tells(&format!("{run} --force"), "2 analysed");
    }
    scratch.assert_refuses("m --resume m/a.wav --force", 2, "also an input");
}

#[test]
fn a_correction_follows_its_recording() {
    let scratch = analysed_library();
    scratch.edit("keys.csv", "a.wav,C major", "a.wav,Am");
    scratch.edit("keys.csv", ",10B,", ",10A,");
    write_key(
        scratch.path("m/a.wav"),
        "Am".parse().unwrap(),
        Notation::Short,
    )
    .unwrap();
    scratch.assert_tells(RUN, "0 analysed, 2 unchanged");
    assert_eq!(scratch.keys(), ["m/a.wav Am", "m/b.wav B minor"]);
    assert!(scratch.read("keys.csv").contains("a.wav,Am,8A,1m,,"));
    let plan = scratch.run(
        "tag --from keys.csv --only-corrected --dry-run --format json",
        0,
    );
    assert_eq!(plan.each("new"), ["Am", "Bm"]);

    // Another program changes some bytes of one file, and the other file moves.
    let mut bytes = fs::read(scratch.path("m/b.wav")).unwrap();
    bytes[1000] ^= 1;
    fs::write(scratch.path("m/b.wav"), bytes).unwrap();
    fs::rename(scratch.path("m/a.wav"), scratch.path("m/new/z.wav")).unwrap();
    scratch.assert_tells(RUN, "2 analysed");
    assert_eq!(scratch.keys(), ["m/new/z.wav Am", "m/b.wav B minor"]);

    scratch.cadence("m/b.wav", 5);
    scratch.assert_tells(RUN, "the correction to Bm is dropped");
    assert_eq!(scratch.keys(), ["m/new/z.wav Am", "m/b.wav F major"]);
}

#[test]
fn a_correction_follows_a_file_that_leaves_its_folder_empty() {
    let scratch = library();
    scratch.cadence("m/inbox/c.wav", 4);
    scratch.run(RUN, 0);
    scratch.edit("keys.csv", "c.wav,E major", "c.wav,Am");
    fs::rename(scratch.path("m/inbox/c.wav"), scratch.path("m/c.wav")).unwrap();
    let err = scratch.run(RUN, 0).err;
    assert!(!err.contains("mounted"), "{err}");
    assert_eq!(
        scratch.keys(),
        ["m/a.wav C major", "m/b.wav D major", "m/c.wav Am"]
    );
}

#[test]
fn a_correction_follows_a_library_to_another_place() {
    let scratch = analysed_library();
    scratch.edit("keys.csv", "a.wav,C major", "a.wav,Am");
    fs::rename(scratch.path("m"), scratch.path("n")).unwrap();
    scratch.run("n -m profile --resume keys.csv", 0);
    let old = ["m/a.wav Am", "m/b.wav D major"];
    let new = ["n/a.wav Am", "n/b.wav D major"];
    assert_eq!(scratch.keys(), [old, new].concat());

    // A search of the folder above shows the old place to be gone, and no correction goes with it.
    let err = scratch.run(". -m profile --resume keys.csv", 0).err;
    assert!(!err.contains("correction"), "{err}");
    assert_eq!(scratch.keys(), new);
}

#[test]
fn a_key_that_was_accepted_outlasts_another_model() {
    let scratch = library();
    let rows =
        "m/a.wav,F major,7B,12d,,C major,1.5,5,,\nm/b.wav,F major,7B,12d,0.2,C major,1.5,5,,\n";
    scratch.write("keys.csv", &format!("{OLD_HEADING}{rows}"));
    scratch.run(&format!("{RUN} --reanalyse"), 0);
    assert_eq!(scratch.keys(), ["m/a.wav F major", "m/b.wav D major"]);
}

#[test]
fn a_key_that_was_typed_for_an_unreadable_file_stays() {
    let scratch = library();
    scratch.write("m/a.wav", "");
    scratch.run(RUN, 1);
    scratch.edit("keys.csv", "a.wav,", "a.wav,F#m");
    scratch.run(RUN, 1);
    scratch.cadence("m/a.wav", 0);
    scratch.run(RUN, 0);
    assert_eq!(scratch.keys(), ["m/a.wav F#m", "m/b.wav D major"]);
}

#[test]
fn a_sheet_goes_on_as_a_spreadsheet_saved_it() {
    let scratch = Scratch::new();
    scratch.cadence("=a.wav", 0);
    scratch.cadence("b.wav", 2);
    let run = "=a.wav b.wav -m profile --resume keys.csv";
    scratch.run(run, 0);
    let sheet = scratch.read("keys.csv");
    let stamps: Vec<_> = sheet
        .lines()
        .map(|line| line.rsplit(',').next().unwrap())
        .collect();
    let head = "\u{feff}My keys;;;;;;\r\nNotes;File;Key;Camelot;Confidence;Duration;Made from\r\n";
    let (a, b) = (stamps[1], stamps[2]);
    scratch.write(
        "keys.csv",
        &format!(
            "{head}opener;b.wav;D major;10B;0,9;5;{b}\r\n;;;;;;\r\n;=a.wav;a minor;8B;0,3;5;{a}"
        ),
    );

    scratch.cadence("b.wav", 4);
    scratch.cadence("c.wav", 5);
    scratch.assert_tells(&format!("c.wav {run}"), "2 analysed, 1 unchanged");
    let sheet = scratch.read("keys.csv");
    let rows: Vec<_> = sheet
        .strip_prefix(head)
        .unwrap()
        .split_terminator("\r\n")
        .collect();
    let starts = [
        "opener;b.wav;E major;12B;0,",
        ";'=a.wav;a minor;8A;;5;",
        ";c.wav;F major;7B;0,",
    ];
    assert_eq!(rows.len(), starts.len());
    assert!(
        rows.iter()
            .zip(starts)
            .all(|(row, start)| row.starts_with(start)),
        "{sheet}"
    );

    scratch.write("labels.csv", "file,key\n=a.wav,Am\nb.wav,E\nc.wav,F\n");
    let scores = scratch.run("eval labels.csv --predictions keys.csv --format json", 0);
    assert_eq!(scores.each("score"), [100.0]);
}

#[test]
fn a_sheet_in_a_windows_encoding_is_left_alone() {
    let scratch = library();
    let sheet = [
        OLD_HEADING.as_bytes(),
        b"m/caf\xe9.wav,A minor,8B,1d,0.9,F major,0,5,,\n",
    ]
    .concat();
    fs::write(scratch.path("keys.csv"), &sheet).unwrap();
    scratch.assert_refuses(
        &format!("{RUN} --force"),
        1,
        "line 2: the text is not UTF-8",
    );
    assert_eq!(fs::read(scratch.path("keys.csv")).unwrap(), sheet);
}

#[test]
fn results_of_the_first_release_carry_on() {
    let csv = format!(
        "{OLD_HEADING}m/a.wav,F major,7B,12d,0.7,C major,1.5,5,,\n./m/a.wav,F major,7B,12d,0.7,C major,1.5,5,,\nm/b.wav,,,,,,,,,the file is empty\n"
    );
    let json = r#"{"path":"m/a.wav","key":"F major","camelot":"7B","open_key":"12d","confidence":0.7,"runner_up":"C major","tuning_cents":1.5,"duration":5.0}"#;
    for (name, old, rows) in [
        ("keys.csv", csv, 3),
        ("keys.json", format!("{json}\n"), 2),
        ("keys.txt", "m/a.wav\t70%\tF major\n".into(), 2),
    ] {
        let scratch = library();
        let run = format!("m -m profile --resume {name}");
        scratch.write(name, &old);
        scratch.assert_refuses(&format!("{run} -n camelot"), 1, "standard notation");
        scratch.assert_tells(&run, "1 analysed, 1 unchanged");
        scratch.assert_tells(&run, "1 of the records do not say which model");
        let text = scratch.read(name);
        assert!(
            text.contains("F major") && text.lines().count() == rows,
            "{text}"
        );

        scratch.assert_tells(&format!("{run} --reanalyse"), "1 analysed, 1 unchanged");
        assert!(!scratch.run(&run, 0).err.contains("which model"));
    }
}

#[test]
fn an_old_record_is_replaced_if_its_file_is_newer_and_keeps_its_correction() {
    let scratch = library();
    let rows =
        "m/a.wav,Am,7B,12d,0.7,C major,1.5,5,,\nm/b.wav,F major,7B,12d,0.7,C major,1.5,5,,\n";
    scratch.write("keys.csv", &format!("{OLD_HEADING}{rows}"));
    let sheet = File::options()
        .write(true)
        .open(scratch.path("keys.csv"))
        .unwrap();
    sheet.set_modified(std::time::UNIX_EPOCH).unwrap();
    // The first run does not reach the second file, and must not make its record look fresh.
    scratch.run("m/a.wav -m profile --resume keys.csv", 0);
    scratch.run(RUN, 0);
    assert_eq!(scratch.keys(), ["m/a.wav Am", "m/b.wav D major"]);
}

#[test]
#[cfg(target_os = "linux")]
fn odd_names_and_links_are_known_again() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let scratch = Scratch::new();
    for name in [
        &b"m/\xe9.wav"[..],
        b"m/\xe8.wav",
        b"m/\x1b\t\"\n.wav",
        b"m/a\\x41.wav",
    ] {
        scratch.cadence(OsStr::from_bytes(name), 0);
    }
    std::os::unix::fs::symlink("m", scratch.path("link")).unwrap();
    for results in ["keys.csv", "keys.json", "keys.txt"] {
        scratch.run(&format!("m -m profile --resume {results}"), 0);
        scratch.assert_tells(
            &format!("link -m profile --resume {results}"),
            "0 analysed, 4 unchanged",
        );
    }
}
