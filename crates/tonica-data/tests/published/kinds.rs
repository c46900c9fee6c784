//! Each reader, on labels as they are published and as people save them.

use tonica_data::SkipReason::*;

use crate::tree::{Tree, assert_says, jams, keys, reasons, segments};

#[test]
fn gtzan_counts_keys_from_a() {
    let tree = Tree::with(&[
        ("gtzan_key/KeyEnumeration.txt", "Labels"),
        ("gtzan_key/genres/pop/pop.00000.lerch.txt", "0"),
        (
            "gtzan_key/genres/pop/pop.00001.lerch.txt",
            "\u{feff} 15 \r\n\r\n",
        ),
        ("gtzan_key/genres/pop/pop.00002.lerch.txt", "-1"),
        ("gtzan_key/genres/pop/pop.00003.lerch.txt", "24"),
        ("gtzan_key/genres/pop/pop.00003.pk", ""),
        ("gtzan_key/genres/pop/._pop.00000.lerch.txt", "3"),
        ("old/pop.00000.lerch.txt", "5"),
    ]);
    let dataset = tree.open("gtzan", "").unwrap();
    assert_eq!(keys(&dataset), ["pop.00000.au A", "pop.00001.au Cm"]);
    assert_eq!(
        reasons(&dataset),
        [UnknownKey, Damaged, Duplicate, StrayFile, StrayFile]
    );
    assert!(
        dataset.skipped[0]
            .to_string()
            .ends_with("pop.00002.lerch.txt: unknown key (-1)")
    );
    assert_eq!(dataset.examples[0].dataset.as_deref(), Some("gtzan"));
    tree.assert_paths(
        &dataset,
        &["genres/pop/pop.00000.au", "genres/pop/pop.00001.au"],
    );
}

#[test]
fn giantsteps_is_not_taken_for_its_sibling() {
    let tree = Tree::with(&[
        ("a/annotations/key/1.LOFI.key", "\u{feff}Gb minor \r\n"),
        ("b/annotations/key/2.LOFI.key", "d minor\t2\t\n"),
    ]);
    let dataset = tree.open("giantsteps", "a").unwrap();
    assert_eq!(keys(&dataset), ["1.LOFI.mp3 F#m"]);
    tree.assert_paths(&dataset, &["a/audio/1.LOFI.mp3"]);
    assert_says(tree.open("giantsteps", "b"), "as in giantsteps-mtg");
    assert_says(tree.open("giantsteps-mtg", "a"), "no tab and confidence");
}

#[test]
fn giantsteps_mtg_keeps_single_keys_of_enough_confidence() {
    let tree = Tree::with(&[
        ("key/1.LOFI.key", "c# major \t2\t\r\n"),
        ("key/2.LOFI.key", "d minor\t1\tor… f major / a minor\n"),
        ("key/3.LOFI.key", "e minor\t0"),
        ("key/4.LOFI.key", "-\t0\t\n"),
        ("key/5.LOFI.key", " \t0\t\n"),
        ("key/6.LOFI.key", "a minor / c major\t2\t\n"),
        ("key/7.LOFI.key", "a-a# minor\t0\t\n"),
        ("key/8.LOFI.key", "a minor\t3\t\n"),
    ]);
    let all = tree.open("giantsteps-mtg", "").unwrap();
    assert_eq!(
        keys(&all),
        ["1.LOFI.mp3 Db", "2.LOFI.mp3 Dm", "3.LOFI.mp3 Em"]
    );
    assert_eq!(
        reasons(&all),
        [UnknownKey, UnknownKey, SeveralKeys, SeveralKeys, Damaged]
    );
    assert_eq!(tree.open("giantsteps-mtg@1", "").unwrap().examples.len(), 2);
    let sure = tree.open("giantsteps-mtg@2", "").unwrap();
    assert_eq!(keys(&sure), ["1.LOFI.mp3 Db"]);
    assert_eq!(reasons(&sure)[..2], [LowConfidence; 2]);
    assert_eq!(sure.examples[0].dataset.as_deref(), Some("giantsteps-mtg"));
}

#[cfg(not(feature = "hdf5"))]
#[test]
fn msd_names_its_feature() {
    assert_says(Tree::with(&[]).open("msd", ""), "Cargo feature `hdf5`");
}

#[cfg(feature = "hdf5")]
#[test]
fn msd_needs_both_confidences_above_a_half() {
    let tree = Tree::with(&[("lmd_matched_mp3/A/a_minor.mp3", "")]);
    for name in [
        "a_minor",
        "f_sharp_major",
        "key_12",
        "two_songs",
        "unsure_key",
        "unsure_mode",
    ] {
        tree.write(
            &format!("lmd_matched_h5/A/{name}.h5"),
            crate::tree::hdf5(name),
        );
    }
    for inside in ["", "lmd_matched_h5/A"] {
        let dataset = tree.open("msd", inside).unwrap();
        assert_eq!(keys(&dataset), ["a_minor.mp3 Am", "f_sharp_major.mp3 F#"]);
        assert_eq!(
            reasons(&dataset),
            [Damaged, Damaged, LowConfidence, LowConfidence]
        );
        tree.assert_paths(
            &dataset,
            &[
                "lmd_matched_mp3/A/a_minor.mp3",
                "lmd_matched_mp3/A/f_sharp_major.mp3",
            ],
        );
        assert_eq!(dataset.missing_audio(), [&dataset.examples[1]]);
    }
}

#[test]
fn fmak_reads_past_its_doubled_header_and_bad_rows() {
    let sheet = "\u{feff},spotify,key_and_mode\r\ntrack_id,spotify_uri,key_and_mode\r\n2,x,F# Major\r\n\
                 124911,, Bb minor\r\n3,,\r\nfour,,C Major\r\n5,,H Major\r\n2,,C Major\r\n";
    let tree = Tree::with(&[
        ("keys.csv", sheet),
        ("tracks.csv", ""),
        ("fma_large/000/000002.mp3", ""),
    ]);
    for inside in ["", "keys.csv"] {
        let dataset = tree.open("fmak", inside).unwrap();
        assert_eq!(keys(&dataset), ["000002.mp3 F#", "124911.mp3 Bbm"]);
        tree.assert_paths(&dataset, &["fma_large/000/000002.mp3", "124/124911.mp3"]);
        assert_eq!(reasons(&dataset), [UnknownKey, Damaged, Damaged, Duplicate]);
        assert_eq!(
            dataset.skipped.iter().map(|it| it.line).collect::<Vec<_>>(),
            [5, 6, 7, 8].map(Some)
        );
    }
}

#[test]
fn isophonics_takes_the_key_that_lasts_longest_and_no_chords() {
    let song = "\u{feff}0.0\t1.5\tSilence\r\n1.5 21 Key  D:dorian \r\n21\t50\tKey\tE:mixolydian\r\n\r\n\
                50\t70\tKey\tD:minor\r\n";
    let tree = Tree::with(&[
        ("chordlab/Album/song.lab", "0 1 N\n1 9 E\n"),
        ("keylab/Album/noise.lab", "0 9 Silence\n"),
        ("keylab/Album/song.lab", song),
        ("keylab/Album/torn.lab", "0 9 Key A\n9 99 Ke"),
    ]);
    let dataset = tree.open("isophonics", "").unwrap();
    assert_eq!(keys(&dataset), ["song.wav Dm"]);
    assert_eq!(segments(&dataset, 0), ["1.5 21 Dm", "21 50 E", "50 70 Dm"]);
    assert_eq!(dataset.timelines[0].path, dataset.examples[0].path);
    assert_eq!(reasons(&dataset), [OtherAnnotation, UnknownKey, Damaged]);
    assert_eq!(dataset.skipped[2].line, Some(2));
    assert_eq!(
        tree.open("isophonics", "keylab/Album/song.lab")
            .unwrap()
            .examples,
        dataset.examples
    );
}

#[test]
fn jams_gives_its_first_key_annotation() {
    let twice = jams(&[(0.0, 0.0, "G")]).replace(
        r#""key_mode"}"#,
        r#""key_mode"}, {"namespace": "key_mode", "data": [{"time": 0, "duration": 9, "value": "A"}]}"#,
    );
    let tree = Tree::with(&[
        (
            "a.jams",
            &format!(
                "\u{feff}{}",
                jams(&[
                    (0.0, 50.0, "N"),
                    (60.0, 20.0, "E:phrygian"),
                    (50.0, 10.0, "Bb")
                ])
            ),
        ),
        ("b.jams", &twice),
        (
            "c.jams",
            r#"{"annotations": [{"namespace": "chord", "data": []}]}"#,
        ),
        ("d.jams", &jams(&[(0.0, 10.0, "C"), (5.0, 10.0, "D")])),
    ]);
    let dataset = tree.open("jams", "").unwrap();
    assert_eq!(keys(&dataset), ["a.wav Em", "b.wav G"]);
    assert_eq!(dataset.timelines.len(), 1);
    assert_eq!(segments(&dataset, 0), ["50 60 Bb", "60 80 Em"]);
    assert_eq!(reasons(&dataset), [Duplicate, OtherAnnotation, Damaged]);
}

#[test]
fn pop909_points_at_its_midi_unless_there_is_audio() {
    let tree = Tree::with(&[
        ("POP909/001/001.mid", ""),
        ("POP909/001/chord_audio.txt", "0 1 N\n"),
        (
            "POP909/001/key_audio.txt",
            "2.5\t190\tGb:maj\n190\t200\tG:maj\n",
        ),
        ("POP909/001/versions/001-v1.mid", ""),
        ("POP909/002/002.mid", ""),
        ("POP909/002/key_audio.txt", "0 9 A:min\r\n"),
        ("rendered/002.flac", ""),
    ]);
    let dataset = tree.open("pop909", "").unwrap();
    assert_eq!(keys(&dataset), ["001.mid F#", "002.flac Am"]);
    assert_eq!(segments(&dataset, 0), ["2.5 190 F#", "190 200 G"]);
    tree.assert_paths(&dataset, &["POP909/001/001.mid", "rendered/002.flac"]);
    assert_eq!(reasons(&dataset), []);
}

#[test]
fn fmak_is_found_under_each_published_name() {
    for (name, sheet) in [
        (
            "fma_keys_metadata.csv",
            "track_id,spotify_uri,key_and_mode\n10,x,F# Major\n",
        ),
        (
            "fmakv2.csv",
            ",key_and_mode,track_id,spotify_uri\n0,F# Major,10,x\n",
        ),
        (
            "metadata/metadata_fmakv2.csv",
            "key_and_mode,track_id\nF# Major,10\n",
        ),
    ] {
        let tree = Tree::with(&[
            (name, sheet),
            ("000/000010.mp3", ""),
            ("fma_metadata/tracks.csv", ""),
        ]);
        let dataset = tree.open("fmak", "").unwrap();
        assert_eq!(keys(&dataset), ["000010.mp3 F#"]);
        assert_eq!(reasons(&dataset), []);
        tree.assert_paths(&dataset, &["000/000010.mp3"]);
    }
}

#[test]
fn the_second_folder_of_giantsteps_is_no_fault_and_can_stand_alone() {
    for (kind, plain, own_format) in [
        ("giantsteps", "Ab major", "key 0 Ab major\n"),
        (
            "giantsteps-mtg",
            "g# major\t2\t\n",
            "key\t0\tg# major\t2\t\n",
        ),
    ] {
        let own_format = format!("#@format: key\ttimestamp(float)\tkey(string)\n{own_format}");
        let tree = Tree::with(&[
            ("giantsteps/annotations/key/1.LOFI.key", plain),
            ("giantsteps/annotations/giantsteps/1.LOFI.key", &own_format),
            (
                "giantsteps/annotations/giantsteps/1.LOFI.genre",
                "tag 0 house",
            ),
        ]);
        for inside in ["", "giantsteps/annotations/giantsteps"] {
            let dataset = tree.open(kind, inside).unwrap();
            assert_eq!(keys(&dataset), ["1.LOFI.mp3 Ab"]);
            assert_eq!(reasons(&dataset), []);
            tree.assert_paths(&dataset, &["giantsteps/audio/1.LOFI.mp3"]);
        }
    }
}

#[test]
fn faraldos_revisions_keep_the_files_with_one_major_or_minor_key() {
    for (kind, folder) in [("giantsteps", "keys_gs+"), ("beatport", "keys")] {
        let tree = Tree::with(&[("audio/1 A feat. B - C (Mix).mp3", ""), ("README.txt", "")]);
        for (name, line) in [
            ("1 A feat. B - C (Mix)", "F minor phrygian"),
            ("2 a", "Eb^ major\n"),
            ("3 a", "E minor dorian| E minor phrygian"),
            ("4 a", "C major | A minor"),
            ("5 a", "Eb other monotonic"),
            ("6 a", "G"),
            ("7 a", "X"),
            ("8 a", "unknown"),
            ("9 a", "H minor"),
        ] {
            tree.write(&format!("{folder}/{name}.txt"), line);
        }
        let dataset = tree.open(kind, "").unwrap();
        assert_eq!(
            keys(&dataset),
            ["1 A feat. B - C (Mix).mp3 Fm", "2 a.mp3 Eb", "3 a.mp3 Em"]
        );
        assert_eq!(
            reasons(&dataset),
            [
                SeveralKeys,
                OtherMode,
                OtherMode,
                UnknownKey,
                UnknownKey,
                Damaged
            ]
        );
        assert!(dataset.examples[0].path.exists());
    }
}

#[test]
fn a_track_in_both_editions_of_giantsteps_counts_once() {
    let tree = Tree::with(&[
        ("annotations/key/1.LOFI.key", "C major"),
        ("keys_gs+/1 A - B.txt", "C minor"),
    ]);
    let dataset = tree.open("giantsteps", "").unwrap();
    assert_eq!(keys(&dataset), ["1.LOFI.mp3 C"]);
    assert_eq!(reasons(&dataset), [Duplicate]);
}
