//! Folders of audio, and folders as datasets.

use std::{fs, path::Path};

use tempfile::TempDir;
use tonica_data::{Dataset, Error, audio_files};

fn folder_with(files: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for file in files {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }
    folder
}

fn assert_finds(folder: &Path, expected: &[&str]) {
    let found: Vec<_> = audio_files(folder).map(Result::unwrap).collect();
    assert_eq!(
        found,
        expected
            .iter()
            .map(|file| folder.join(file))
            .collect::<Vec<_>>()
    );
}

#[test]
fn only_audio_is_found_and_in_order() {
    let folder = folder_with(&[
        "b.MP3",
        "a/z.flac",
        "a/._z.flac",
        "cover.jpg",
        "set.m3u",
        "...And/x.wav",
    ]);
    assert_finds(folder.path(), &["...And/x.wav", "a/z.flac", "b.MP3"]);
}

#[cfg(unix)]
#[test]
fn links_neither_loop_nor_repeat_a_folder() {
    let folder = folder_with(&["music/a.wav", "elsewhere/b.wav"]);
    let music = folder.path().join("music");
    for (target, link) in [
        (".", "here"),
        ("..", "up"),
        ("../elsewhere", "link"),
        ("link", "link2"),
        ("gone", "broken"),
    ] {
        std::os::unix::fs::symlink(target, music.join(link)).unwrap();
    }
    assert_finds(&music, &["a.wav", "link/b.wav"]);
}

#[test]
fn subfolders_give_the_keys_unless_there_is_a_sheet() {
    let folder = folder_with(&[
        "8A/a.wav",
        "C major/album/b.wav",
        "none/c.wav",
        "art/cover.jpg",
    ]);
    let keys = || {
        Dataset::open(folder.path())
            .unwrap()
            .examples
            .iter()
            .map(|it| it.key)
            .collect::<Vec<_>>()
    };
    assert_eq!(keys(), ["Am".parse().ok(), "C".parse().ok(), None]);
    fs::write(folder.path().join("labels.csv"), "file,key\n8A/a.wav,D\n").unwrap();
    assert_eq!(keys(), ["D".parse().ok()]);
}

#[test]
fn audio_without_a_label_is_an_error() {
    for stray in ["b.wav", "unsorted/b.wav"] {
        let result = Dataset::open(folder_with(&["Am/a.wav", stray]).path());
        assert!(matches!(result, Err(Error::Unlabelled { path, .. }) if path.ends_with(stray)));
    }
    assert!(matches!(
        Dataset::open(folder_with(&[]).path()),
        Err(Error::EmptyFolder { .. })
    ));
}
