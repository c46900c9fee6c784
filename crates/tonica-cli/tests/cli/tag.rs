//! `tag` with weak answers, sheets and other notations.

use std::fs;

use tonica::{
    Notation,
    tags::{read_key, write_key},
};

use crate::scratch::{Scratch, finish};

/// The text of each file's key, or `-`.
fn keys(scratch: &Scratch, names: &str) -> String {
    let text = |name| {
        let tag = read_key(scratch.path(format!("m/{name}.wav"))).unwrap();
        tag.map_or("-".to_owned(), |tag| tag.text)
    };
    names.split(' ').map(text).collect::<Vec<_>>().join(" ")
}

fn give_key(scratch: &Scratch, name: &str, key: &str) {
    write_key(scratch.path(name), key.parse().unwrap(), Notation::Short).unwrap();
}

#[test]
fn an_unsure_key_is_shown_and_not_written() {
    let scratch = Scratch::new();
    scratch.cadence("m/a.wav", 2);
    let confidence = scratch.run("m --format json", 0).each("confidence");
    let unsure = scratch.run("tag m --min-confidence 1 --format json", 0);
    assert_eq!(unsure.each("action"), ["unsure"]);
    assert_eq!(unsure.each("new"), ["D"]);
    assert_eq!(unsure.each("confidence"), confidence);
    assert_eq!(keys(&scratch, "a"), "-");

    let percent = 100.0 * confidence[0].as_f64().unwrap();
    let line = scratch.run("tag m", 0).out;
    let (_, shown) = line.split_once("\twritten\t-\tD\t").unwrap();
    let shown: f64 = shown.strip_suffix("%\n").unwrap().parse().unwrap();
    assert!((shown - percent).abs() < 0.56, "{line}");
    scratch.assert_refuses("tag m --min-confidence 30", 2, "from 0 to 1");
}

#[test]
fn a_sheet_of_results_is_written_as_it_was_corrected() {
    let scratch = Scratch::new();
    for name in ["a", "b", "c", "d"] {
        scratch.cadence(format!("m/{name}.wav"), 2);
    }
    scratch.chords("m/silent.wav", &[vec![], vec![]]);
    scratch.write("m/text.mp3", "not music");
    for name in ["m/c.wav", "m/d.wav", "m/silent.wav"] {
        give_key(&scratch, name, "F#m");
    }
    let sheet_path = scratch.path("sheets/keys.csv");
    scratch.run("m --resume sheets/keys.csv", 1);
    let sheet = fs::read_to_string(&sheet_path)
        .unwrap()
        .replace("b.wav,D major", "b.wav,Bm")
        .replace("c.wav,D major", "c.wav,9b");
    // As a spreadsheet in Germany saves it.
    let sheet = sheet.replace(',', ";").replace(";0.", ";0,");
    fs::write(
        sheet_path,
        format!("\u{feff}{}", sheet.replace('\n', "\r\n")),
    )
    .unwrap();

    let keys_after = |options: &str| {
        scratch.run(&format!("tag --from sheets/keys.csv {options}"), 0);
        keys(&scratch, "a b c d silent")
    };
    assert_eq!(keys_after("--overwrite --dry-run"), "- - F#m F#m F#m");
    assert_eq!(keys_after("--min-confidence 1"), "- Bm F#m F#m F#m");
    assert_eq!(keys_after("--overwrite --only-corrected"), "- Bm G F#m F#m");
    assert_eq!(keys_after(""), "D Bm G F#m F#m");
    assert_eq!(keys_after("--overwrite"), "D Bm G D F#m");
}

#[test]
fn a_results_file_knows_its_corrections_and_its_folder() {
    let scratch = Scratch::new();
    for name in ["m/a.wav", "m/b.wav", "m/c.wav", "elsewhere/m/a.wav"] {
        scratch.cadence(name, 2);
    }
    let correct = |old, new| {
        let sheet = scratch.read("sheets/keys.csv");
        assert!(sheet.contains(old), "{sheet}");
        scratch.write("sheets/keys.csv", &sheet.replace(old, new));
    };
    scratch.write("sheets/keys.csv", "");
    scratch.run("m --resume sheets/keys.csv", 0);
    // The next run takes this correction up, and makes the row's other cells agree with it.
    correct("b.wav,D major", "b.wav,Bm");
    scratch.run("m --resume sheets/keys.csv", 0);
    correct("a.wav,D major,10B", "a.wav,D major,8A");

    let mut command = scratch.command("tag --from ../sheets/keys.csv --only-corrected");
    finish(command.current_dir(scratch.path("elsewhere")), 0);
    assert_eq!(keys(&scratch, "a b c"), "Am Bm -");
    assert_eq!(read_key(scratch.path("elsewhere/m/a.wav")).unwrap(), None);
}

#[test]
fn a_sheet_with_a_mistake_writes_nothing() {
    let scratch = Scratch::new();
    scratch.cadence("m/a.wav", 0);
    scratch.write("m/keys.csv", "file,key\na.wav,Am\nb.wav,Hm\n");
    scratch.assert_refuses("tag --from m/keys.csv", 1, "line 3");
    scratch.cadence("a.wav", 0);
    scratch.write("m/keys.csv", "file,key\na.wav,Am\n");
    scratch.assert_refuses("tag --from m/keys.csv", 1, "two files");
    assert_eq!(keys(&scratch, "a"), "-");

    scratch.write("m/keys.csv", "file,key\nlost.wav,C\na.wav,Am\n");
    let mut command = scratch.command("tag --from keys.csv");
    let printed = finish(command.current_dir(scratch.path("m")), 1);
    assert!(printed.err.contains("lost.wav"));
    assert_eq!(keys(&scratch, "a"), "Am");
}

#[test]
#[cfg(target_os = "linux")]
fn a_sheet_finds_the_files_whose_names_it_spells_out() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let scratch = Scratch::new();
    let names: [&[u8]; 4] = [b"caf\xe9.wav", b"=a\tb.wav", b"AC\\DC.wav", b"a,\"b.wav"];
    let names = names.map(OsStr::from_bytes);
    names.iter().for_each(|name| scratch.cadence(name, 2));
    let sheet = finish(scratch.command("--format csv").args(names), 0).out;
    scratch.write("keys.csv", &sheet);
    scratch.run("tag --from keys.csv", 0);
    for name in names {
        assert_eq!(read_key(scratch.path(name)).unwrap().unwrap().text, "D");
    }
}

#[test]
fn renotating_keeps_the_key_and_analyses_nothing() {
    let scratch = Scratch::new();
    scratch.cadence("m/a.wav", 0);
    scratch.cadence("m/b.wav", 0);
    give_key(&scratch, "m/a.wav", "F#m");
    let printed = scratch.run("tag m --renotate -n camelot --format json", 0);
    assert_eq!(printed.each("action"), ["renotated", "no key"]);
    assert_eq!(keys(&scratch, "a b"), "11A -");
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_lists_what_it_wrote_and_leaves_no_other_file() {
    use std::{
        io::{BufRead, BufReader},
        os::unix::process::ExitStatusExt,
        process::{Command, Stdio},
    };
    let scratch = Scratch::new();
    scratch.cadence("a.wav", 0);
    let names: Vec<_> = (0..300).map(|number| format!("m/{number}.wav")).collect();
    for name in &names {
        fs::copy(scratch.path("a.wav"), scratch.path(name)).unwrap();
    }
    let mut command = scratch.command("tag m -j 2");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    let kill = format!("kill -INT {}", child.id());
    Command::new("sh").args(["-c", &kill]).status().unwrap();
    let listed = 1 + lines.count();
    assert_eq!(child.wait().unwrap().signal(), Some(2));

    let has_key = |name: &&String| read_key(scratch.path(name)).unwrap().is_some();
    assert_eq!(names.iter().filter(has_key).count(), listed);
    assert!(listed < names.len());
    assert_eq!(
        fs::read_dir(scratch.path("m")).unwrap().count(),
        names.len()
    );
}

#[test]
fn a_results_file_gives_no_key_to_a_file_that_was_replaced_since() {
    let scratch = Scratch::new();
    scratch.cadence("m/a.wav", 0);
    scratch.cadence("m/b.wav", 2);
    let analyse = "m -m profile --resume keys.csv";
    let write = "tag --from keys.csv --overwrite --min-confidence 0";
    scratch.run(analyse, 0);
    scratch.cadences("m/a.wav", &[5, 5]);
    give_key(&scratch, "m/b.wav", "Gm");

    let err = scratch.run(write, 1).err;
    assert!(err.contains("a.wav: the file has changed"), "{err}");
    assert_eq!(keys(&scratch, "a b"), "- D");
    scratch.run(analyse, 0);
    scratch.run(write, 0);
    assert_eq!(keys(&scratch, "a b"), "F D");
}
