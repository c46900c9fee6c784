//! The feature cache, splits and augmentation.

use std::{
    f32::consts::TAU,
    fs,
    path::{Path, PathBuf},
};

use ndarray::Array2;
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use tonica_data::{
    Augmentation, Clip, Dataset, Example, FeatureCache, PAPER_TEST_SHARE, Split, assign_splits,
};
use tonica_dsp::CqtParams;

fn write_tone(path: &Path, hz: f32) {
    let samples: Vec<f32> = (0..24_000)
        .map(|n| 0.5 * (TAU * hz * n as f32 / 8e3).sin())
        .collect();
    tonica_audio::write_wav(path, &samples, 8_000).unwrap();
}

/// The strongest bin in the middle of a clip, and its magnitude.
fn peak(clip: &Clip) -> (usize, f32) {
    clip.read(7..8)
        .unwrap()
        .into_iter()
        .enumerate()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap()
}

fn entries(root: &Path) -> Vec<PathBuf> {
    let paths = |folder: PathBuf| {
        fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    paths(root.to_owned()).flat_map(paths).collect()
}

#[test]
fn a_change_of_audio_or_front_end_makes_a_new_entry_and_a_rename_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let [root, audio, renamed] = ["cache", "a.wav", "b.wav"].map(|name| folder.path().join(name));
    let cache = FeatureCache::open(&root, CqtParams::default_model()).unwrap();

    write_tone(&audio, 440.0);
    let clip = cache.fetch(&audio).unwrap();
    assert_eq!((clip.frames(), peak(&clip).0), (16, 4 * 36 + 1));
    assert!((peak(&clip).1 - 0.5).abs() < 0.005 && clip.tuning_cents().abs() < 2.0);

    // The same length and the same time of change.
    let changed = fs::metadata(&audio).unwrap().modified().unwrap();
    write_tone(&audio, 220.0);
    fs::File::options()
        .write(true)
        .open(&audio)
        .unwrap()
        .set_modified(changed)
        .unwrap();
    assert_eq!(peak(&cache.fetch(&audio).unwrap()).0, 3 * 36 + 1);

    fs::rename(&audio, &renamed).unwrap();
    cache.fetch(&renamed).unwrap();
    assert_eq!(entries(&root).len(), 2);

    // A3 is 33 semitones above C1.
    let other = FeatureCache::open(&root, CqtParams::paper()).unwrap();
    assert_eq!(peak(&other.fetch(&renamed).unwrap()).0, 66);
}

#[test]
fn a_whole_entry_is_reused_and_a_cut_one_is_made_again() {
    let folder = tempfile::tempdir().unwrap();
    let [root, audio, missing] =
        ["cache", "a.wav", "gone.wav"].map(|name| folder.path().join(name));
    write_tone(&audio, 440.0);
    let cache = FeatureCache::open(&root, CqtParams::default_model()).unwrap();
    let results = [&missing, &audio].map(|path| cache.fetch(path));
    assert!(
        results[0]
            .as_ref()
            .unwrap_err()
            .to_string()
            .contains("gone.wav")
            && results[1].is_ok()
    );

    let entry = &entries(&root)[0];
    let mut bytes = fs::read(entry).unwrap();
    bytes[20..].fill(0);
    fs::write(entry, &bytes).unwrap();
    assert_eq!(peak(&cache.fetch(&audio).unwrap()).1, 0.0);

    fs::write(entry, &bytes[..1_000]).unwrap();
    assert!(peak(&cache.fetch(&audio).unwrap()).1 > 0.49);
}

#[test]
fn a_shifted_copy_is_an_entry_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let audio = folder.path().join("a.wav");
    write_tone(&audio, 220.0);
    let cache = FeatureCache::open(folder.path().join("cache"), CqtParams::paper()).unwrap();
    let clips = [
        cache.fetch(&audio),
        cache.fetch_shifted(&audio, 3),
        cache.fetch_shifted(&audio, -5),
    ];
    assert_eq!(
        clips
            .map(Result::unwrap)
            .map(|clip| (clip.frames(), peak(&clip).0)),
        [(16, 66), (16, 72), (16, 56)]
    );
}

/// Caches outlive releases, so the names and layout of format 1 are frozen here.
#[test]
fn an_entry_of_format_1_is_found_and_read() {
    let folder = tempfile::tempdir().unwrap();
    let audio = folder.path().join("a.wav");
    fs::write(&audio, "abc").unwrap();
    let cache =
        FeatureCache::open(folder.path(), CqtParams::builder().bins(2).build().unwrap()).unwrap();

    let header = [
        *b"TONI",
        *b"CAF\x01",
        1_u32.to_le_bytes(),
        2_u32.to_le_bytes(),
        12.5_f32.to_le_bytes(),
    ];
    let entry = folder
        .path()
        .join("ab9bcb3dc1119dc6/06b05ab6733a618578af5f94892f3950.frames");
    fs::write(
        entry,
        [header.as_flattened(), &[0x80, 0x3f, 0x00, 0x40]].concat(),
    )
    .unwrap();

    let clip = cache.fetch(&audio).unwrap();
    assert_eq!(
        (clip.tuning_cents(), clip.read(0..9).unwrap()),
        (12.5, ndarray::array![[1.0, 2.0]])
    );

    fs::create_dir(folder.path().join("beats-1")).unwrap();
    let entry = folder
        .path()
        .join("beats-1/06b05ab6733a618578af5f94892f3950.json");
    fs::write(entry, r#"{"tempo":120.0,"times":[0.5,1.0]}"#).unwrap();
    assert_eq!(cache.beats(&audio, &clip).unwrap().times, [0.5, 1.0]);
}

fn example(group: Option<u32>, split: Option<Split>) -> Example {
    let group = group.map(|group| group.to_string());
    Example {
        file: String::new(),
        path: PathBuf::new(),
        key: None,
        dataset: None,
        split,
        group,
    }
}

#[test]
fn a_piece_and_its_copies_share_a_split_in_any_order() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for seed in 0..50 {
        let mut random = || {
            let group = rng.random_bool(0.5).then(|| rng.random_range(0..40));
            (
                example(group, rng.random_bool(0.05).then_some(Split::Test)),
                rng.random_range(0..150_u128),
            )
        };
        let examples: Vec<_> = (0..100).map(|_| random()).collect();
        let in_order = |order: &[usize]| {
            assign_splits(
                &order
                    .iter()
                    .map(|&i| (&examples[i].0, examples[i].1))
                    .collect::<Vec<_>>(),
                0.2,
                seed,
            )
        };
        let mut order: Vec<usize> = (0..100).collect();
        let splits = in_order(&order);

        assert!(splits.contains(&Split::Train) && splits.contains(&Split::Validation));
        for ((a, audio_a), split_a) in examples.iter().zip(&splits) {
            assert!(a.split.is_none() || *split_a == Split::Test);
            for ((b, audio_b), split_b) in examples.iter().zip(&splits) {
                let copies = audio_a == audio_b || (a.group.is_some() && a.group == b.group);
                assert!(!copies || split_a == split_b);
            }
        }
        order.shuffle(&mut rng);
        assert_eq!(
            in_order(&order),
            order.iter().map(|&i| splits[i]).collect::<Vec<_>>()
        );
    }
}

#[test]
fn the_validation_share_is_of_the_pieces_without_a_split() {
    let (open, fixed) = (example(None, None), example(None, Some(Split::Train)));
    let examples: Vec<_> = (0..70)
        .map(|audio| (if audio < 50 { &open } else { &fixed }, audio))
        .collect();
    let splits = assign_splits(&examples, 0.2, 1);
    assert_eq!(
        splits
            .iter()
            .filter(|&&split| split == Split::Validation)
            .count(),
        10
    );
    assert_eq!(splits[50..], [Split::Train; 20]);
    assert_ne!(splits, assign_splits(&examples, 0.2, 2));
}

#[test]
fn a_sheet_of_train_and_test_rows_gives_validation_pieces_from_the_training_ones() {
    let (train, test) = (
        example(None, Some(Split::Train)),
        example(None, Some(Split::Test)),
    );
    let examples: Vec<_> = (0..70)
        .map(|audio| (if audio < 50 { &train } else { &test }, audio))
        .collect();
    let splits = assign_splits(&examples, 0.2, 1);
    assert_eq!(
        splits
            .iter()
            .filter(|&&split| split == Split::Validation)
            .count(),
        10
    );
    assert_eq!(splits[50..], [Split::Test; 20]);
}

#[test]
fn variations_fill_their_ranges_and_the_default_changes_nothing() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let varied = Augmentation {
        shift_semitones: 2,
        tempo_octaves: 1.0,
        ..Augmentation::default()
    };
    let draws: Vec<_> = (0..300).map(|_| varied.variation(&mut rng)).collect();
    assert!(
        (-3..=3).all(|shift| draws.iter().any(|it| it.semitones == shift) == (i32::abs(shift) < 3))
    );
    assert!(
        draws
            .iter()
            .all(|it| (0.5..2.0).contains(&it.speed) && it.cents == 0.0 && it.gain == 1.0)
    );

    let mut flat = Array2::ones((2, 252));
    Augmentation::default().equalise(&mut flat, 36, &mut rng);
    assert!(flat.iter().all(|&gain| gain == 1.0));
}

#[test]
fn the_equaliser_is_smooth_and_steady() {
    let mut gains = Array2::ones((2, 252));
    let augmentation = Augmentation {
        equaliser_db: 5.0,
        ..Augmentation::default()
    };
    augmentation.equalise(&mut gains, 36, &mut ChaCha8Rng::seed_from_u64(3));
    let db = 20.0 * gains.log10();
    assert_eq!(db.row(0), db.row(1));
    assert!(
        db.std(0.0) > 1.0
            && db
                .row(0)
                .windows(2)
                .into_iter()
                .all(|pair| (pair[0] - pair[1]).abs() < 0.75)
    );
}

/// The command of 0.1.0 wrote `cache-1/features` for `cache-1/chord.wav`, with the paper's front end
/// widened by 6 semitones.
#[test]
fn an_entry_that_the_first_release_wrote_is_used_and_is_what_would_be_computed() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/cache-1");
    let audio = fixtures.join("chord.wav");
    let [frozen] = &entries(&fixtures.join("features"))[..] else {
        panic!("one entry is frozen")
    };
    let root = tempfile::tempdir().unwrap();
    let copy = root
        .path()
        .join(frozen.strip_prefix(fixtures.join("features")).unwrap());
    fs::create_dir(copy.parent().unwrap()).unwrap();
    fs::copy(frozen, &copy).unwrap();

    let paper = CqtParams::paper();
    let widened = paper
        .to_builder()
        .lowest_hz(paper.frequency(0) * (-0.5_f64).exp2());
    let transform = widened.bins(168).build().unwrap();
    let stored = FeatureCache::open(&root, transform)
        .unwrap()
        .fetch(&audio)
        .unwrap();
    assert_eq!(entries(root.path()), [copy]);

    let empty = tempfile::tempdir().unwrap();
    let fresh = FeatureCache::open(&empty, transform)
        .unwrap()
        .fetch(&audio)
        .unwrap();
    assert_eq!(stored.frames(), 6);
    assert!((stored.tuning_cents() - fresh.tuning_cents()).abs() < 0.01);
    let [stored, fresh] = [stored, fresh].map(|clip| clip.read(0..6).unwrap());
    // Values that round apart lie one step of bfloat16 from each other.
    let is_near = |(a, b): (&f32, &f32)| (a - b).abs() <= a.abs() / 128.0 + 1e-6;
    assert!(stored.dim() == fresh.dim() && stored.iter().zip(&fresh).all(is_near));
}

#[test]
fn a_drawn_test_split_takes_no_piece_that_a_sheet_named() {
    let folder = tempfile::tempdir().unwrap();
    let piece = |number: u32| {
        let path = folder.path().join(number.to_string());
        fs::write(&path, number.to_le_bytes()).unwrap();
        let split = (number >= 40).then_some(Split::Train);
        Example {
            path,
            ..example(None, split)
        }
    };
    let mut dataset = Dataset {
        examples: (0..50).map(piece).collect(),
        ..Dataset::default()
    };
    let mut named = dataset.clone();
    named.examples.drain(..40);

    dataset.draw_splits(PAPER_TEST_SHARE, 0.1, 1).unwrap();
    let splits: Vec<_> = dataset.examples.iter().filter_map(|it| it.split).collect();
    let count = |split| splits.iter().filter(|&&it| it == split).count();
    assert_eq!(
        [Split::Train, Split::Validation, Split::Test].map(count),
        [37, 3, 10]
    );
    assert_eq!(splits[40..], [Split::Train; 10]);

    let refused = named.draw_splits(PAPER_TEST_SHARE, 0.1, 1);
    assert!(matches!(refused, Err(tonica_data::Error::NothingToTest)));
}
