//! A DJ's library: `tag`, playlists, and the call that beets makes.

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
fn a_playlist_stands_for_its_files() {
    let scratch = Scratch::new();
    scratch.cadence("music/a b.wav", 2);
    scratch.write(
        "lists/set.m3u8",
        "#EXTM3U\r\n../music/a%20b.wav\r\nrtsp://radio.invalid/live\r\n",
    );
    let printed = scratch.run("lists/set.m3u8", 1);
    assert!(printed.out.ends_with("\tD major\n"));
    assert!(
        printed
            .err
            .contains("radio.invalid/live: this entry of the playlist is a stream")
    );
    scratch.run("tag lists/set.m3u8", 1);
    assert_eq!(
        read_key(scratch.path("music/a b.wav"))
            .unwrap()
            .unwrap()
            .text,
        "D"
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
