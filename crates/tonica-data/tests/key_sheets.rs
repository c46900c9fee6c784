//! The keys to write, from a detector's results as a spreadsheet saves them.

use std::fs;

use tonica_data::{Error, KeySheet};

fn read(text: &str) -> Result<KeySheet, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keys.csv");
    fs::write(&path, text).unwrap();
    KeySheet::from_csv(path)
}

#[test]
fn a_corrected_key_loses_the_confidence_of_the_one_that_it_replaced() {
    let sheet = read(
        "\u{feff}file;key;camelot;open_key;confidence;error\r\n\
         untouched.mp3;A minor;8A;1m;0,25;\r\n\
         respelled.mp3;8A;8A;1m;25 %;\r\n\
         camelot-as-a-time.mp3;A minor;8:00 AM;1m;0.25;\r\n\
         corrected.mp3;Em;8A;1m;0,25;\r\n\
         corrected-twice.mp3;Em;9A;1m;0,25;\r\n\
         confirmed.mp3;A minor;8A;1m;;\r\n\
         keyless.mp3;none;;;;\r\n\
         failed.mp3;;;;;not audio\r\n\
         failed-and-typed.mp3;G;;;;not audio\r\n",
    )
    .unwrap();
    let read: Vec<_> = sheet
        .keys
        .iter()
        .map(|it| (it.key, it.confidence, it.is_corrected()))
        .collect();
    let key = |text: &str| text.parse().ok();
    let detected = (key("Am"), Some(0.25), false);
    let corrected = |text| (key(text), None, true);
    assert_eq!(
        read,
        [
            detected,
            detected,
            detected,
            corrected("Em"),
            corrected("Em"),
            corrected("Am"),
            (None, None, false),
            corrected("G"),
        ]
    );
    assert_eq!(sheet.empty_rows, 1);
}

#[test]
fn a_file_may_be_repeated_only_with_the_same_key() {
    let sheet = read("file,key,confidence\na.mp3,Am,0.2\n./a.mp3,8A,\n").unwrap();
    assert!(sheet.keys.len() == 1 && sheet.keys[0].is_corrected());
    let error = read("file,key\na.mp3,Am\n./a.mp3,C\n").unwrap_err();
    assert!(error.to_string().contains("already on line 2"), "{error}");
}

#[test]
fn a_sheet_in_doubt_is_refused_with_the_cause() {
    for (text, cause) in [
        ("file,key\na.mp3,Am\nb.mp3,Hm\n", "line 3"),
        ("file,key,confidence\na.mp3,Am,812\n", "not a confidence"),
        (
            "file,key,camelot,open_key\na.mp3,Am,9A,1m\n",
            "camelot cell",
        ),
        ("file,start,end,key\na.mp3,0,9,Am\n", "each segment"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
