//! Generated pieces, judged by their sound.

mod listen;

use tonica_synth::{Error, Origin, Settings, Studio, Style};

fn studio() -> Studio {
    Studio::built_in(16_000).unwrap()
}

fn settings(seconds: f64, changes: f64, keyless: f64) -> Settings {
    let settings = Settings::default().with_seconds(seconds).unwrap();
    settings
        .with_key_change_share(changes)
        .unwrap()
        .with_keyless_share(keyless)
        .unwrap()
}

#[test]
fn every_style_sounds_in_its_labelled_key() {
    let mut keys = 0;
    for (number, style) in (0..).zip(Style::ALL) {
        let settings = settings(16.0, 0.0, 0.0).with_styles(&[style]).unwrap();
        let mut tonics = 0;
        for seed in 0..32 {
            let piece = studio().generate(&settings, 32 * number + seed);
            assert_eq!(piece.origin, Origin::Generated(style));
            let (label, heard) = (piece.key.unwrap(), listen::key(&piece.samples));
            tonics += usize::from(label.tonic == heard.tonic);
            keys += usize::from(label == heard);
        }
        // Only the tonic is asked of each style, because some are meant to hide their third.
        assert!(tonics >= 12, "{style}: {tonics} of 32");
    }
    assert!(keys > 16 * Style::ALL.len(), "{keys} are right");
}

#[test]
fn segments_tile_the_piece_and_name_what_is_heard() {
    let (mut heard, mut all) = (0, 0);
    for seed in 0..100 {
        let piece = studio().generate(&settings(30.0, 1.0, 0.0), seed);
        let [first, second] = piece.segments[..] else {
            panic!("{:?}", piece.segments)
        };
        assert_eq!(
            (first.start, first.end, second.end),
            (0.0, second.start, 30.0)
        );
        assert_ne!(first.key, second.key);
        assert_eq!(
            piece.key,
            Some(if first.end > 15.0 {
                first.key
            } else {
                second.key
            })
        );
        let (before, after) = piece.samples.split_at((first.end * 16_000.0) as usize);
        heard += usize::from(listen::key(before) == first.key)
            + usize::from(listen::key(after) == second.key);
        all += 2;
    }

    assert!(2 * heard > all, "{heard} of {all}");
}

#[test]
fn short_pieces_cover_all_keys_and_are_never_silent_or_clipped() {
    let mut keys = std::collections::HashSet::new();
    for seed in 0..400 {
        let piece = studio().generate(&settings(1.0, 0.5, 0.2), seed);
        assert_eq!(piece.samples.len(), 16_000);
        assert!(
            piece.samples.iter().all(|sample| sample.abs() < 1.0),
            "seed {seed}"
        );
        assert!(
            piece.samples.iter().any(|sample| sample.abs() > 0.5),
            "seed {seed}"
        );
        assert_eq!(piece.key.is_none(), piece.origin == Origin::Keyless);
        assert_eq!(piece.key.is_none(), piece.segments.is_empty());
        keys.insert(piece.key);
    }
    assert_eq!(keys.len(), 25);
}

#[test]
fn a_seed_gives_the_same_piece_on_any_thread() {
    let (studio, settings) = (studio(), settings(4.0, 0.0, 0.0));
    let elsewhere = std::thread::scope(|scope| {
        scope
            .spawn(|| studio.generate(&settings, 5))
            .join()
            .unwrap()
    });
    assert!(studio.generate(&settings, 6) != elsewhere);
    assert!(studio.generate(&settings, 5) == elsewhere);
}

#[test]
fn bad_settings_are_refused_by_name() {
    let message = Settings::default()
        .with_keyless_share(1.5)
        .unwrap_err()
        .to_string();
    assert_eq!(
        message,
        "the share of keyless pieces must be from 0 to 1, but is 1.5"
    );
    assert!(Settings::default().with_seconds(f64::NAN).is_err());
    assert!(matches!(
        Settings::default().with_styles(&[]),
        Err(Error::NoStyles)
    ));
    assert!(Studio::built_in(8000).is_err());
    assert_eq!("Hip-Hop".parse::<Style>().unwrap(), Style::HipHop);
    assert!(
        "polka"
            .parse::<Style>()
            .unwrap_err()
            .to_string()
            .contains("house, techno")
    );
}

#[test]
fn stems_sound_their_labelled_tonic() {
    let settings = settings(10.0, 0.0, 0.0).with_stem_share(1.0).unwrap();
    let mut tonics = 0;
    for seed in 0..120 {
        let piece = studio().generate(&settings, seed);
        assert_eq!(piece.origin, Origin::Stem);
        tonics += usize::from(piece.key.unwrap().tonic == listen::key(&piece.samples).tonic);
    }
    // Guessing would find 10.
    assert!(tonics > 50, "{tonics} of 120");
}
