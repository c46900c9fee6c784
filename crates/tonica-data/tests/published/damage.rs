//! A damaged label file is reported, and costs no other file its label.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tonica_data::Error;

use crate::tree::{Tree, assert_says, jams};
#[cfg(feature = "hdf5")]
use crate::tree::{hdf5, keys, reasons};

const ROUNDS: usize = 300;

#[cfg(feature = "hdf5")]
#[test]
fn damaged_hdf5_files_are_skipped() {
    let good = hdf5("a_minor");
    let tree = Tree::with(&[("empty.h5", ""), ("page.h5", "<html>Not found</html>")]);
    tree.write("cut.h5", &good[..good.len() - 40]);
    tree.write("half.h5", &good[..good.len() / 2]);
    tree.write("good.h5", &good);
    let dataset = tree.open("msd", "").unwrap();
    assert_eq!(keys(&dataset), ["good.mp3 Am"]);
    assert_eq!(reasons(&dataset), [tonica_data::SkipReason::Damaged; 4]);
}

#[test]
fn damaged_jams_files_name_the_cause() {
    let good = jams(&[(1.0, 9.0, "C")]);
    for (text, words) in [
        (good[..good.len() / 2].to_owned(), "EOF"),
        ("[".repeat(100_000), "damaged label"),
        (good.replace("[0]", &"[".repeat(100_000)), "damaged label"),
        (good.replace(": 9", ": NaN"), "expected f64"),
        (good.replace(": 9", ": 1e999"), "out of range"),
        (
            jams(&[(1.0, -9.0, "C")]),
            "observation 1: the segment ends at -8 s",
        ),
        (jams(&[(-1.0, 9.0, "C")]), "is not a time"),
        (jams(&[(f64::MAX, f64::MAX, "C")]), "damaged label"),
        (jams(&[(0.0, 9.0, "C:blues")]), "\"C:blues\" is not"),
        (jams(&[]), "unknown key"),
    ] {
        assert_says(Tree::with(&[("a.jams", &text)]).open("jams", ""), words);
    }
}

#[test]
fn oversized_and_binary_text_labels_are_refused() {
    let tree = Tree::with(&[("a.key", &" ".repeat(2 << 20))]);
    assert_says(tree.open("giantsteps", ""), "larger than 1 MiB");
    tree.write("a.key", b"C\xff");
    assert_says(tree.open("giantsteps", ""), "not UTF-8 text");
}

fn mutate(bytes: &mut Vec<u8>, rng: &mut ChaCha8Rng) {
    // Most of an HDF5 file is padding, so aim at and just after the bytes that are in use.
    let used: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at] != 0).collect();
    for _ in 0..rng.random_range(1..4) {
        let at =
            (used[rng.random_range(0..used.len())] + rng.random_range(0..4)).min(bytes.len() - 1);
        let syntax = b"\0\t\n -.,:/#\"019e";
        match rng.random_range(0..4) {
            0 => bytes[at] = rng.random(),
            1 => bytes[at] ^= 1 << rng.random_range(0..8),
            2 => bytes[at] = syntax[rng.random_range(0..syntax.len())],
            _ => bytes[at..]
                .iter_mut()
                .take(rng.random_range(1..9))
                .for_each(|byte| *byte = 0xff),
        }
    }
    if rng.random_ratio(1, 8) {
        bytes.truncate(rng.random_range(0..bytes.len()));
    }
}

#[test]
fn every_mutated_file_gives_an_example_or_a_skip() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (kind, name, good) in [
        ("gtzan", "pop.00000.lerch.txt", b"17\n".to_vec()),
        ("giantsteps", "1.key", b"Eb minor\n".to_vec()),
        (
            "giantsteps-mtg",
            "1.key",
            b"c#/db minor\t2\tdorian\n".to_vec(),
        ),
        (
            "giantsteps",
            "1.key",
            b"#@format: key\nkey 0 D major\n".to_vec(),
        ),
        ("beatport", "keys/1 a.txt", b"F^ minor | F minor".to_vec()),
        #[cfg(feature = "hdf5")]
        ("msd", "a.h5", hdf5("a_minor")),
        (
            "fmak",
            "keys.csv",
            b"track_id,key_and_mode\n10,F# Major\n141,F minor\n".to_vec(),
        ),
        (
            "isophonics",
            "a.lab",
            b"0 0.5 Silence\n0.5 83.1 Key Bb\n83.1 99 Key D:dorian\n".to_vec(),
        ),
        (
            "jams",
            "a.jams",
            jams(&[(0.5, 9.0, "Bb"), (9.5, 20.0, "D:dorian")]).into_bytes(),
        ),
        (
            "pop909",
            "key_audio.txt",
            b"2.5 190 Gb:maj\n190 200 G:min\n".to_vec(),
        ),
    ] {
        let tree = Tree::with(&[]);
        let mut refused = 0;
        for _ in 0..ROUNDS {
            let mut bytes = good.clone();
            mutate(&mut bytes, &mut rng);
            tree.write(name, &bytes);
            match tree.open(kind, "") {
                Ok(dataset) => {
                    assert!(!dataset.examples.is_empty());
                    let mut segments = dataset
                        .timelines
                        .iter()
                        .flat_map(|timeline| &timeline.segments);
                    assert!(
                        segments
                            .all(|it| 0.0 <= it.start && it.start < it.end && it.end.is_finite())
                    );
                }
                Err(Error::AllSkipped { .. }) => refused += 1,
                Err(error) => panic!("{kind}: {error}"),
            }
        }
        assert!(
            refused > ROUNDS / 10,
            "{kind}: the mutations did too little harm"
        );
    }
}
