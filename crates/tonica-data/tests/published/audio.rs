//! Labels find their own audio and predictions, and no one else's.

use tonica_data::Predictions;

use crate::tree::{Tree, keys};

const LAB: &str = "0 9 Key C\n";

#[test]
fn audio_is_found_in_any_folder_and_format() {
    let tree = Tree::with(&[
        ("gtzan_key/genres/pop/pop.00000.lerch.txt", "0"),
        ("gtzan_key/genres/pop/pop.00001.lerch.txt", "0"),
        ("gtzan_key/genres/pop/pop.00002.lerch.txt", "0"),
        ("Data/genres_original/pop/pop.00000.WAV", ""),
        ("copies/pop.00001.mp3", ""),
        ("genres_original/pop/pop.00001.wav", ""),
        ("genres/pop/._pop.00002.au", ""),
    ]);
    let (found, absent) = (
        "genres_original/pop/pop.00001.wav",
        "genres/pop/pop.00002.au",
    );
    let whole = tree.open("gtzan", "").unwrap();
    tree.assert_paths(
        &whole,
        &["Data/genres_original/pop/pop.00000.WAV", found, absent],
    );
    assert_eq!(whole.missing_audio(), [&whole.examples[2]]);
    let inside = tree.open("gtzan", "gtzan_key/genres/pop").unwrap();
    tree.assert_paths(&inside, &["genres/pop/pop.00000.au", found, absent]);
}

#[test]
fn a_title_is_not_taken_from_another_album() {
    let tree = Tree::with(&[
        ("keylab/Band/A/Caf\u{e9}.lab", LAB),
        ("keylab/Band/A/Intro.lab", LAB),
        ("keylab/Band/A/Outro.lab", LAB),
        ("keylab/Band/B/Intro.lab", LAB),
        ("keylab/Band/C/Intro.lab", LAB),
        ("audio/Band/A/Cafe\u{301}.mp3", ""),
        ("audio/Band/A/Intro.mp3", ""),
        ("audio/Band/C/Intro.flac", ""),
        ("audio/Band/Unlabelled/Outro.mp3", ""),
    ]);
    let dataset = tree.open("isophonics", "").unwrap();
    let expected = [
        "audio/Band/A/Cafe\u{301}.mp3",
        "audio/Band/A/Intro.mp3",
        "keylab/Band/A/Outro.wav",
        "keylab/Band/B/Intro.wav",
        "audio/Band/C/Intro.flac",
    ];
    tree.assert_paths(&dataset, &expected);
    assert_eq!(
        keys(&dataset)[1..],
        [
            "A/Intro.mp3 C",
            "Outro.wav C",
            "B/Intro.wav C",
            "C/Intro.flac C"
        ]
    );
}

#[test]
fn audio_in_doubt_counts_as_missing() {
    let labels = ["A/Intro.lab", "A/One.lab", "A/Two.lab", "B/Intro.lab"].map(|name| (name, LAB));
    let audio = ["x/Intro.mp3", "x/One.mp3", "x/Two.mp3", "y/Two.mp3"].map(|name| (name, ""));
    let tree = Tree::with(&[labels, audio].concat());
    let dataset = tree.open("isophonics", "").unwrap();
    tree.assert_paths(
        &dataset,
        &["A/Intro.wav", "x/One.mp3", "A/Two.wav", "B/Intro.wav"],
    );
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_broken_ones_reported() {
    let tree = Tree::with(&[("set/key/1.LOFI.key", "C major"), ("disk/1.LOFI.wav", "")]);
    for (target, link) in [
        ("../disk", "music"),
        (".", "loop"),
        ("key", "same"),
        ("gone", "key/2.LOFI.key"),
    ] {
        std::os::unix::fs::symlink(target, tree.path("set").join(link)).unwrap();
    }
    let dataset = tree.open("giantsteps", "set").unwrap();
    tree.assert_paths(&dataset, &["set/music/1.LOFI.wav"]);
    assert_eq!(
        crate::tree::reasons(&dataset),
        [tonica_data::SkipReason::Unreadable]
    );
}

#[test]
fn predictions_match_absent_audio_in_any_format() {
    let tree = Tree::with(&[
        ("pop.00000.lerch.txt", "0"),
        ("pop.00001.lerch.txt", "0"),
        ("pop.00002.lerch.txt", "0"),
        ("pop.00003.lerch.txt", "0"),
        ("pop.00003.au", ""),
        (
            "answers.csv",
            "file,key\n/far/pop.00001.wav,C\npop.00000.mp3,C\npop.00002.wav,C\npop.00002.au,C\npop.00003.wav,C\n",
        ),
    ]);
    let predictions = Predictions::from_csv(tree.path("answers.csv")).unwrap();
    let matched = predictions
        .match_to(&tree.open("gtzan", "").unwrap())
        .unwrap();
    let lines: Vec<_> = matched
        .iter()
        .map(|found| found.map(|prediction| prediction.line))
        .collect();
    assert_eq!(lines, [Some(3), Some(2), Some(5), None]);
}
