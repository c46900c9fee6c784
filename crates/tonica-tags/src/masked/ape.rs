//! The text and the covers of an APE tag.

use super::{Cover, Text, before_nul};
use crate::Error;
use crate::ape::Tag;
use crate::reader::limit_parts;

/// The names that differ from those of Vorbis comments.
const NAMES: [(&str, &str); 7] = [
    ("ALBUM ARTIST", "ALBUMARTIST"),
    ("DISC", "DISCNUMBER"),
    ("MIXARTIST", "REMIXER"),
    ("MUSICBRAINZ_ALBUMSTATUS", "RELEASESTATUS"),
    ("MUSICBRAINZ_ALBUMTYPE", "RELEASETYPE"),
    ("TRACK", "TRACKNUMBER"),
    ("YEAR", "DATE"),
];

pub(super) fn read(tag: &[u8], covers: &mut Vec<Cover>) -> Result<Vec<Text>, Error> {
    let mut texts = Vec::new();
    for item in Tag::parse(tag)?.items() {
        let name = String::from_utf8_lossy(item.name).to_uppercase();
        let is_front = name == "COVER ART (FRONT)";
        if item.is_text() {
            let usual = NAMES.iter().find(|(ape, _)| *ape == name);
            let name = usual.map_or(name, |&(_, usual)| usual.to_owned());
            texts.push((name, String::from_utf8_lossy(item.value).into_owned()));
        } else if is_front || name == "COVER ART (BACK)" {
            // The image follows a file name.
            let start = before_nul(item.value).len() + 1;
            if let Some(image) = item.value.get(start..) {
                let image = image.to_vec();
                covers.push(Cover { is_front, image });
            }
        }
        limit_parts(texts.len() + covers.len())?;
    }
    Ok(texts)
}
