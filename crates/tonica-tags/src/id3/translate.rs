//! Turns frames into the named fields of other kinds of tag, and those into frames.

use super::encoding::Encoding;
use super::frames::Layout;
use super::text::TextFrame;
use crate::masked::{Cover, Masked, Text};

/// A field's name, and the ID of its frame in version 2.2 and in later versions.
const TEXT_FRAMES: [(&str, &str, &str); 30] = [
    ("ALBUM", "TAL", "TALB"),
    ("ALBUMARTIST", "TP2", "TPE2"),
    ("ALBUMARTISTSORT", "TS2", "TSO2"),
    ("ALBUMSORT", "TSA", "TSOA"),
    ("ARTIST", "TP1", "TPE1"),
    ("ARTISTSORT", "TSP", "TSOP"),
    ("BPM", "TBP", "TBPM"),
    ("COMPILATION", "TCP", "TCMP"),
    ("COMPOSER", "TCM", "TCOM"),
    ("CONDUCTOR", "TP3", "TPE3"),
    ("COPYRIGHT", "TCR", "TCOP"),
    ("DATE", "TYE", "TYER"),
    ("DISCNUMBER", "TPA", "TPOS"),
    ("ENCODEDBY", "TEN", "TENC"),
    ("ENCODING", "TSS", "TSSE"),
    ("GENRE", "TCO", "TCON"),
    ("ISRC", "TRC", "TSRC"),
    ("LABEL", "TPB", "TPUB"),
    ("LANGUAGE", "TLA", "TLAN"),
    ("LENGTH", "TLE", "TLEN"),
    ("LYRICIST", "TXT", "TEXT"),
    ("MEDIA", "TMT", "TMED"),
    ("ORIGINALALBUM", "TOT", "TOAL"),
    ("ORIGINALARTIST", "TOA", "TOPE"),
    ("REMIXER", "TP4", "TPE4"),
    ("SUBTITLE", "TT3", "TIT3"),
    ("TITLE", "TT2", "TIT2"),
    ("TITLESORT", "TST", "TSOT"),
    ("TRACKNUMBER", "TRK", "TRCK"),
    ("WORK", "TT1", "TIT1"),
];
/// The same for the frames that have a language and a description before their text.
const PROSE_FRAMES: [(&str, &str, &str); 2] =
    [("COMMENT", "COM", "COMM"), ("LYRICS", "ULT", "USLT")];
/// The frame for a date in version 2.4. Readers also take it in 2.3, whose `TYER` holds only a year.
const FULL_DATE: &str = "TDRC";
const UNKNOWN_LANGUAGE: &[u8] = b"XXX";

/// The field that a frame holds, if it is text.
pub(super) fn text_of(raw: &[u8], layout: Layout) -> Option<Text> {
    let id = str::from_utf8(&raw[..layout.id_len()]).ok()?;
    let name_in = |table: &[(&'static str, &str, &str)]| {
        let row = table.iter().find(|row| id == row.1 || id == row.2);
        row.map(|row| row.0)
    };
    if let Some(name) = name_in(&PROSE_FRAMES) {
        let frame = TextFrame::parse(raw, layout)?;
        let (description, value) = frame.described(UNKNOWN_LANGUAGE.len())?;
        let name = if description.is_empty() {
            name.to_owned()
        } else {
            format!("{name}:{description}")
        };
        return Some((name, frame.encoding.decode(value)));
    }
    if !id.starts_with('T') {
        return None;
    }
    let frame = TextFrame::parse(raw, layout)?;
    if raw.starts_with(layout.user_text_id()) {
        let (name, value) = frame.described(0)?;
        return Some((name, frame.encoding.decode(value)));
    }
    let name = match id {
        FULL_DATE => "DATE",
        "TKE" => "TKEY",
        _ => name_in(&TEXT_FRAMES).unwrap_or(id),
    };
    Some((name.to_owned(), frame.encoding.decode(&frame.content)))
}

/// The frames that hold the `masked` fields.
pub(super) fn frames_for(masked: &Masked, layout: Layout) -> Vec<Vec<u8>> {
    let mut frames = Vec::new();
    for (name, values) in &masked.texts {
        let id_in = |table: &[(&str, &'static str, &'static str)]| {
            let &(_, old, new) = table.iter().find(|row| row.0 == name)?;
            Some(if layout.version == 2 { old } else { new })
        };
        let values: Vec<&str> = values.iter().map(String::as_str).collect();
        let mut add = |id: &[u8], language: &[u8], strings: &[&str]| {
            frames.push(layout.new_frame(id, &text_body(language, strings)));
        };
        if let Some(id) = id_in(&PROSE_FRAMES) {
            for value in values {
                add(id.as_bytes(), UNKNOWN_LANGUAGE, &["", value]);
            }
        } else if let Some(id) = id_in(&TEXT_FRAMES) {
            let is_year = layout.version == 3 && values.iter().all(|value| value.len() == 4);
            let id = if id == "TYER" && !is_year {
                FULL_DATE
            } else {
                id
            };
            add(id.as_bytes(), &[], &values);
        } else {
            let strings = [&[name.as_str()], &values[..]].concat();
            add(layout.user_text_id(), &[], &strings);
        }
    }
    frames.extend(masked.covers.iter().map(|cover| picture(cover, layout)));
    frames
}

fn text_body(language: &[u8], strings: &[&str]) -> Vec<u8> {
    let encoding = Encoding::for_text(&strings.concat());
    let encoded: Vec<_> = strings.iter().map(|it| encoding.encode(it, &[])).collect();
    let text = encoded.join(encoding.terminator());
    [&[encoding as u8], language, &text].concat()
}

fn picture(cover: &Cover, layout: Layout) -> Vec<u8> {
    let is_png = cover.image.starts_with(b"\x89PNG");
    let (id, format): (&[u8], &[u8]) = match (layout.version, is_png) {
        (2, true) => (b"PIC", b"PNG"),
        (2, false) => (b"PIC", b"JPG"),
        (_, true) => (b"APIC", b"image/png\0"),
        (_, false) => (b"APIC", b"image/jpeg\0"),
    };
    let side = if cover.is_front { 3 } else { 4 };
    let no_description = 0;
    let body = [
        &[Encoding::Latin1 as u8],
        format,
        &[side, no_description],
        &cover.image,
    ];
    layout.new_frame(id, &body.concat())
}
