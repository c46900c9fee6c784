//! What counts as `KIND:DIR`, and what a wrong one is told.

use std::path::Path;

use tonica_data::{Dataset, Error};

use crate::tree::{Tree, assert_says};

#[test]
fn a_wrong_kind_is_told_the_right_ones() {
    let tree = Tree::with(&[]);
    for kind in ["gtzam", "gtzan@0", "giantsteps-mtg@3", "giantsteps-mtg@"] {
        assert_says(
            tree.open(kind, ""),
            "use one of gtzan, giantsteps, giantsteps-mtg, giantsteps-mtg@N",
        );
    }
    assert_says(Dataset::open("gtzan:"), "give a folder");
}

#[test]
fn a_wrong_folder_is_told_the_layout() {
    let tree = Tree::with(&[("song.mp3", ""), ("notes.txt", "")]);
    for (kind, layout) in [
        ("GTZAN", ".lerch.txt"),
        ("giantsteps", "annotations/key"),
        ("giantsteps-mtg", "confidence"),
        ("beatport", "keys/"),
        #[cfg(feature = "hdf5")]
        ("msd", ".h5"),
        ("fmak", "keys.csv"),
        ("isophonics", ".lab"),
        ("jams", "key_mode"),
        ("pop909", "key_audio.txt"),
    ] {
        assert_says(tree.open(kind, ""), layout);
        assert_says(tree.open(kind, "notes.txt"), layout);
        assert!(matches!(tree.open(kind, "absent"), Err(Error::Io { .. })));
    }
}

#[test]
fn drives_and_paths_with_colons_are_not_kinds() {
    for path in [
        r"C:\music\labels.csv",
        "c:labels.csv",
        "sets/gtzan:old.csv",
        "my keys: new.csv",
    ] {
        assert_eq!(Dataset::sheet_at(Path::new(path)), Some(path.into()));
    }
    assert_eq!(Dataset::sheet_at(Path::new(r"gtzan:C:\music")), None);
}

#[cfg(target_os = "linux")]
#[test]
fn the_folder_need_not_be_unicode() {
    use std::{
        ffi::{OsStr, OsString},
        os::unix::ffi::OsStrExt,
    };

    let tree = Tree::with(&[("set/pop.00000.lerch.txt", "0")]);
    let folder = tree.path("").join(OsStr::from_bytes(b"caf\xe9"));
    std::fs::rename(tree.path("set"), &folder).unwrap();
    let mut spec = OsString::from("gtzan:");
    spec.push(&folder);
    assert!(
        Dataset::open(spec).unwrap().examples[0]
            .path
            .starts_with(folder)
    );
}
