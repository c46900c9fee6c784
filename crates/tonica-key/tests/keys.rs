//! Keys against the printed Camelot wheel and against how people write them.

use tonica_key::{Error, Key, Notation};

fn key(text: &str) -> Key {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn the_wheel_matches_the_printed_one() {
    let majors = [
        "B", "F#", "Db", "Ab", "Eb", "Bb", "F", "C", "G", "D", "A", "E",
    ];
    let minors = [
        "G#m", "Ebm", "Bbm", "Fm", "Cm", "Gm", "Dm", "Am", "Em", "Bm", "F#m", "C#m",
    ];
    let open_keys = [6, 7, 8, 9, 10, 11, 12, 1, 2, 3, 4, 5];
    for hour in 0..12 {
        for (name, camelot, open_key) in [(majors[hour], 'B', 'd'), (minors[hour], 'A', 'm')] {
            assert_eq!(key(name).name(Notation::Short), name);
            assert_eq!(key(name).camelot(), format!("{}{camelot}", hour + 1));
            assert_eq!(
                key(name).open_key(),
                format!("{}{open_key}", open_keys[hour])
            );
        }
    }
}

#[test]
fn every_notation_and_index_reads_back() {
    assert!(Key::ALL.is_sorted());
    for (index, each) in Key::ALL.into_iter().enumerate() {
        assert_eq!(each.index(), index);
        assert_eq!(Key::with_index_from_a(each.index_from_a()), Some(each));
        for notation in Notation::ALL {
            assert_eq!(key(&each.name(notation)), each);
            assert_eq!(notation.name().parse(), Ok(notation));
        }
    }
    assert_eq!(Key::from_index(24), None);
}

#[test]
fn indices_start_at_c_or_at_a() {
    assert_eq!(
        ["C", "B", "Cm", "Bm"].map(|name| key(name).index()),
        [0, 11, 12, 23]
    );
    assert_eq!(
        ["A", "C", "G#", "Am", "G#m"].map(|name| key(name).index_from_a()),
        [0, 3, 11, 12, 23]
    );
}

#[test]
fn related_keys() {
    assert_eq!(key("C").compatible(), ["C", "Am", "G", "F"].map(key));
    assert_eq!(
        key("12A").compatible(),
        ["12A", "12B", "1A", "11A"].map(key)
    );
    assert_eq!(key("Ebm").parallel(), key("Eb"));
    assert!(!key("C").is_compatible_with(key("Cm")));
    assert_eq!(key("Cm").transpose(-13), key("Bm"));
    assert_eq!(key("B").transpose(i32::MAX), key("F#"));
}

#[test]
fn keys_are_read_as_people_write_them() {
    let spellings: [(&str, &[&str]); 9] = [
        (
            "F# minor",
            &[
                "Gb:min",
                "f#m",
                "11A",
                "11 a",
                "4m",
                "04M",
                "F sharp minor",
                "F♯/G♭ Minor",
                "F#\tminor",
            ],
        ),
        (
            "Bb major",
            &[
                "B♭ Major",
                "bb",
                "BB",
                "B-flat major",
                "Bflat",
                "A#",
                "b♭\u{fe0f}",
                " Bb:maj\r\n",
            ],
        ),
        (
            "Bb minor",
            &[
                "bbm",
                "BB MINOR",
                "A#m +50",
                "Bbm -12",
                "B b min",
                "bb_minor",
                "Bb\u{a0}minor",
            ],
        ),
        ("B minor", &["bm", "B m", "Bmin", "b-minor", "B aeolian"]),
        ("C major", &["Cmaj", "c", "B#", "C: major", "8b", "1D"]),
        ("Ab major", &["04B", "4B +50", "ab"]),
        ("A minor", &["am", "A natural minor", "Amin."]),
        ("F major", &["E#"]),
        ("B major", &["Cb"]),
    ];
    for (expected, texts) in spellings {
        for text in texts {
            assert_eq!(key(text).to_string(), expected, "{text:?}");
        }
    }
}

#[test]
fn doubtful_text_is_refused() {
    let texts = [
        "", "H", "13A", "0A", "8", "1 1A", "C dorian", "C-", "B- major", "8A (", "8A ()", "C7",
        "bad", "é",
    ];
    for text in texts {
        assert_eq!(text.parse::<Key>(), Err(Error::UnknownKey(text.into())));
    }
    assert_eq!(
        "F#M".parse::<Key>(),
        Err(Error::AmbiguousMode("F#M".into()))
    );
}

/// Mixxx's traditional names, in the order of `Key::ALL`.
const MIXXX: &str = "C D♭ D E♭ E F F♯/G♭ G A♭ A B♭ B Cm C♯m Dm D♯m/E♭m Em Fm F♯m Gm G♯m Am B♭m Bm";

#[test]
fn every_notation_of_mixxx_is_read() {
    for (name, expected) in MIXXX.split(' ').zip(Key::ALL) {
        assert_eq!(key(name), expected);
        for code in [expected.camelot(), expected.open_key()] {
            assert_eq!(key(&format!("{code} ({name})")), expected);
        }
    }
}

#[test]
fn a_key_may_be_written_twice() {
    for text in [
        "Ebm(2A)",
        "2A [D# minor]",
        "02A - Ebm",
        "2A/7m",
        "2A / D#/Eb minor",
        "2A E flat minor",
        "D#m/Ebm 2A",
        "D# minor / Eb minor",
    ] {
        assert_eq!(key(text).to_string(), "Eb minor", "{text:?}");
    }
}

#[test]
fn spellings_that_disagree_are_both_named() {
    for (text, first, second) in [
        ("8A (Em)", "Am", "Em"),
        ("8A A", "Am", "A"),
        ("C/Am", "C", "Am"),
        ("C/Cm", "C", "Cm"),
        ("2A (D♯m/Em)", "Ebm", "Em"),
    ] {
        let expected = Error::TwoKeys {
            text: text.into(),
            first: key(first),
            second: key(second),
        };
        assert_eq!(text.parse::<Key>(), Err(expected));
    }
}
