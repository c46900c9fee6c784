//! A DJ's library: `tag`, `--resume`, and the call that beets makes.

use std::fs;

use tonica::{
    Notation,
    tags::{read_key, write_key},
};

use crate::scratch::Scratch;

#[test]
fn only_tag_writes_and_it_keeps_a_key_unless_told() {
    let scratch = Scratch::new();
    scratch.cadence("music/a.wav", 2);
    scratch.cadence("music/b.wav", 0);
    scratch.chords("music/silent.wav", &[vec![], vec![]]);
    write_key(
        scratch.path("music/b.wav"),
        "F#m".parse().unwrap(),
        Notation::Short,
    )
    .unwrap();
    let bytes = || {
        ["a", "b", "silent"]
            .map(|name| fs::read(scratch.path(format!("music/{name}.wav"))).unwrap())
    };
    let keys = || {
        ["a", "b"].map(|name| {
            read_key(scratch.path(format!("music/{name}.wav")))
                .unwrap()
                .unwrap()
                .text
        })
    };

    let before = bytes();
    scratch.run("music", 0);
    let plan = scratch.run("tag music --dry-run", 0).out.replace('\\', "/");
    let before_confidence = |line| str::rsplit_once(line, '\t').unwrap().0;
    assert_eq!(
        plan.lines().map(before_confidence).collect::<Vec<_>>(),
        [
            "music/a.wav\twould write\t-\tD",
            "music/b.wav\tkept\tF#m\tC",
            "music/silent.wav\tno key\t-\t-"
        ]
    );
    assert!(bytes() == before);

    scratch.run("tag music music/a.wav", 0);
    assert!(keys() == ["D", "F#m"] && bytes()[1..] == before[1..]);
    scratch.write("music/text.mp3", "not music");
    assert!(
        scratch
            .run("tag music --overwrite -n camelot", 1)
            .err
            .contains("text.mp3")
    );
    assert_eq!(
        (keys(), scratch.read("music/text.mp3")),
        (["10B", "8B"].map(String::from), "not music".into())
    );
}

#[test]
fn beets_gets_a_bare_key_or_nothing() {
    let scratch = Scratch::new();
    scratch.cadence("a.wav", 3);
    scratch.chords("silent.wav", &[vec![], vec![]]);
    assert_eq!(
        [
            scratch.run("-f a.wav", 0).out,
            scratch.run("-f silent.wav", 0).out
        ],
        ["Eb\n", ""]
    );
    scratch.assert_refuses("-f lost.wav", 1, "lost.wav");
}

#[test]
fn a_run_goes_on_from_wherever_it_was_cut() {
    let scratch = Scratch::new();
    scratch.cadence("m/=a,\"b.wav", 0);
    scratch.cadences("m/b.wav", &[0, 0, 0, 0, 1, 1, 1, 1]);
    scratch.chords("m/c.wav", &[vec![], vec![]]);
    for options in [
        "--format json",
        "--format csv",
        "--format csv --changes",
        "--changes",
    ] {
        let whole = scratch.run(&format!("m {options}"), 0).out;
        for cut in [
            0,
            3 * usize::from(options.contains("format")),
            whole.len() * 3 / 5,
            whole.len() * 4 / 5,
            whole.len() - 2,
            whole.len(),
        ] {
            scratch.write("results", &whole[..cut]);
            scratch.run(&format!("m {options} --resume results"), 0);
            assert_eq!(scratch.read("results"), whole, "{options}, cut at {cut}");
        }
    }
}

#[test]
fn finished_files_are_not_read_again_and_failed_ones_are() {
    let scratch = Scratch::new();
    scratch.cadence("m/a.wav", 0);
    scratch.write("m/b.wav", "");
    scratch.run("m --resume keys.csv", 1);
    scratch.write("m/a.wav", "");
    scratch.cadence("m/b.wav", 2);
    scratch.run("m --resume keys.csv", 0);
    let sheet = scratch.read("keys.csv");
    assert!(
        sheet.lines().count() == 3
            && sheet.contains("a.wav,C major,")
            && sheet.contains("b.wav,D major,")
    );

    scratch.assert_refuses("m --resume keys.csv -n camelot", 1, "with these options");
    for (name, text) in [
        ("notes.txt", "my notes"),
        ("labels.csv", "file,key\na,C\n"),
        ("a.json", "{}\n"),
    ] {
        scratch.write(name, text);
        scratch.assert_refuses(&format!("m --resume {name}"), 1, "with these options");
        assert_eq!(scratch.read(name), text);
    }
}

#[test]
fn a_second_thread_changes_no_result() {
    let scratch = Scratch::new();
    scratch.cadences("a.wav", &[0; 6]);
    let [one, two] = [1, 2].map(|jobs| {
        scratch
            .run(&format!("a.wav --format json --probabilities -j {jobs}"), 0)
            .out
    });
    assert_eq!(one, two);
}

#[test]
fn completions_name_the_commands() {
    assert!(
        Scratch::new()
            .run("completions bash", 0)
            .out
            .contains("--dry-run")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_utf8_are_told_apart_when_a_run_goes_on() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let scratch = Scratch::new();
    scratch.cadence(OsStr::from_bytes(b"m/\xe9.wav"), 0);
    scratch.run("m --resume keys.csv", 0);
    scratch.cadence(OsStr::from_bytes(b"m/\xe8.wav"), 2);
    scratch.run("m --resume keys.csv", 0);
    let sheet = scratch.read("keys.csv");
    assert!(
        sheet.contains("m/\\xe9.wav,C major,") && sheet.contains("m/\\xe8.wav,D major,"),
        "{sheet}"
    );
}

#[test]
fn tagging_goes_on_when_nobody_reads_the_list() {
    let scratch = Scratch::new();
    let names = (0..8).map(|number| format!("m/{number}.wav"));
    names.clone().for_each(|name| scratch.cadence(name, 0));
    let (_, writer) = std::io::pipe().unwrap();
    crate::scratch::finish(scratch.command("tag m -j 1").stdout(writer), 0);
    assert!(
        names
            .clone()
            .all(|name| read_key(scratch.path(name)).unwrap().is_some())
    );
}

#[test]
fn a_dry_run_promises_no_write_that_would_be_refused() {
    let scratch = Scratch::new();
    scratch.cadence("a.wav", 0);
    let mut permissions = fs::metadata(scratch.path("a.wav")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(scratch.path("a.wav"), permissions).unwrap();
    scratch.assert_refuses("tag a.wav --dry-run", 1, "read-only");
}
