//! The text in the `INFO` list of a WAV file and in the chunks of an AIFF file.

use std::collections::BTreeMap;

use super::{Text, before_nul};
use crate::reader::{latin1, little_endian};

/// The meanings are TagLib's, since it is the reader that stops showing these chunks.
const INFO_NAMES: [(&[u8; 4], &str); 25] = [
    (b"IART", "ARTIST"),
    (b"IBPM", "BPM"),
    (b"IBSU", "ARTISTWEBPAGE"),
    (b"ICMT", "COMMENT"),
    (b"ICNT", "RELEASECOUNTRY"),
    (b"ICOP", "COPYRIGHT"),
    (b"ICRD", "DATE"),
    (b"IDIT", "ENCODINGTIME"),
    (b"IEDT", "REMIXER"),
    (b"IENG", "ARRANGER"),
    (b"IGNR", "GENRE"),
    (b"ILNG", "LANGUAGE"),
    (b"IMED", "MEDIA"),
    (b"IMUS", "COMPOSER"),
    (b"INAM", "TITLE"),
    (b"IPRD", "ALBUM"),
    (b"IPRT", "TRACKNUMBER"),
    (b"IPUB", "LABEL"),
    (b"ISFT", "ENCODING"),
    (b"ISRC", "ISRC"),
    (b"ISTR", "PERFORMER"),
    (b"ITCH", "ENCODEDBY"),
    (b"IWRI", "LYRICIST"),
    (b"PRT1", "DISCSUBTITLE"),
    // libsndfile's name for the track. It comes last, so that `IPRT` is preferred.
    (b"ITRK", "TRACKNUMBER"),
];
const AIFF_NAMES: [(&[u8; 4], &str); 4] = [
    (b"NAME", "TITLE"),
    (b"AUTH", "ARTIST"),
    (b"(c) ", "COPYRIGHT"),
    (b"ANNO", "COMMENT"),
];

pub(super) fn read_info(mut list: &[u8]) -> Vec<Text> {
    // Of two chunks with one name, readers show the later.
    let mut bodies = BTreeMap::new();
    while let Some((header, rest)) = list.split_first_chunk::<8>() {
        let (id, size) = header.split_at(4);
        let Some((body, rest)) = rest.split_at_checked(little_endian(size) as usize) else {
            break;
        };
        if let Some(index) = INFO_NAMES.iter().position(|(known, _)| *known == id) {
            bodies.insert(index, body);
        }
        // Some programs leave out the pad byte, or fill it with a space. No name starts with either.
        let has_pad = body.len() % 2 == 1 && matches!(rest.first(), Some(0 | b' '));
        list = &rest[usize::from(has_pad)..];
    }
    bodies
        .into_iter()
        .map(|(index, body)| (INFO_NAMES[index].1.to_owned(), text(body)))
        .collect()
}

pub(crate) fn is_aiff_text(id: [u8; 4]) -> bool {
    AIFF_NAMES.iter().any(|(known, _)| **known == id)
}

pub(super) fn read_aiff_text(id: [u8; 4], body: &[u8]) -> Vec<Text> {
    AIFF_NAMES
        .iter()
        .filter(|(known, _)| **known == id)
        .map(|&(_, name)| (name.to_owned(), text(body)))
        .collect()
}

/// These chunks name no encoding. TagLib and ffmpeg take them for UTF-8. Other bytes go into the new tag as
/// they are, which ID3 calls Latin-1.
fn text(body: &[u8]) -> String {
    let bytes = before_nul(body);
    str::from_utf8(bytes).map_or_else(|_| latin1(bytes), str::to_owned)
}
