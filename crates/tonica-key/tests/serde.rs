//! The stored forms of keys, modes and segments.

use serde_json::{from_str, to_string};
use tonica_key::{Key, Mode, Segment};

#[test]
fn a_segment_holds_its_key_by_its_standard_name() {
    let segment = Segment {
        start: 0.5,
        end: 8.0,
        key: "Gbm".parse().unwrap(),
    };
    let json = r#"{"start":0.5,"end":8.0,"key":"F# minor"}"#;
    assert_eq!(to_string(&segment).unwrap(), json);
    assert_eq!(from_str::<Segment>(json).unwrap(), segment);
}

#[test]
fn a_mode_is_a_word() {
    let json = r#"["major","minor"]"#;
    assert_eq!(to_string(&[Mode::Major, Mode::Minor]).unwrap(), json);
    assert_eq!(
        from_str::<[Mode; 2]>(json).unwrap(),
        [Mode::Major, Mode::Minor]
    );
}

#[test]
fn any_notation_is_read_and_other_text_is_named() {
    assert_eq!(from_str::<Key>(r#""8A""#).unwrap().to_string(), "A minor");
    let error = from_str::<Key>(r#""H dur""#).unwrap_err().to_string();
    assert!(error.contains(r#""H dur" is not a major"#), "{error}");
}
