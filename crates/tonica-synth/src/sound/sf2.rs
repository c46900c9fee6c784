//! The layout of a SoundFont file, and a check of what rustysynth trusts without looking.

use std::ops::Range;

/// Each table whose records say where their share of the next table begins: its name, the bytes of a record,
/// the offset of that index, the next table, and the bytes of its records (SF2 sections 7.2 to 7.9).
const INDEXES: [(&str, usize, usize, &str, usize); 4] = [
    ("phdr", 38, 24, "pbag", 4),
    ("pbag", 4, 0, "pgen", 4),
    ("inst", 22, 20, "ibag", 4),
    ("ibag", 4, 0, "igen", 4),
];

/// Bytes in a sample header, and the offset of its four positions, which its sample rate follows (section 7.10).
pub(super) const HEADER: usize = 46;
pub(super) const POSITIONS: usize = 20;

pub(super) fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// The contents of the chunk or list called `name`, among the chunks in `within`.
pub(super) fn find(
    bytes: &[u8],
    within: &Range<usize>,
    name: &str,
) -> Result<Range<usize>, String> {
    let mut at = within.start;
    while let Some(size) =
        word(&bytes[..within.end], at + 4).filter(|size| at + 8 + size <= within.end)
    {
        let (id, body) = (&bytes[at..at + 4], at + 8..at + 8 + size);
        if id == name.as_bytes() {
            return Ok(body);
        }
        if matches!(id, b"RIFF" | b"LIST") && bytes[body.clone()].starts_with(name.as_bytes()) {
            return Ok(body.start + 4..body.end);
        }
        at = body.end;
    }
    Err(format!("its {name} chunk is missing or cut short"))
}

/// Checks that the tables of an SF2 file point into each other, and that its samples have a place and a rate.
pub(super) fn check(bytes: &[u8]) -> Result<(), String> {
    let whole = find(bytes, &(0..bytes.len()), "sfbk")?;
    let tables = find(bytes, &whole, "pdta")?;
    let table = |name| find(bytes, &tables, name).map(|place| &bytes[place]);
    for (name, record_len, offset, next, next_record_len) in INDEXES {
        let next_count = table(next)?.len() / next_record_len;
        let index =
            |record: &[u8]| usize::from(u16::from_le_bytes([record[offset], record[offset + 1]]));
        let indexes: Vec<usize> = table(name)?.chunks_exact(record_len).map(index).collect();
        if !indexes.is_sorted() || indexes.last() >= Some(&next_count) {
            return Err(format!("its {name} table points outside its {next} table"));
        }
    }
    // The last header only ends the list.
    for header in table("shdr")?.chunks_exact(HEADER).rev().skip(1) {
        // Larger numbers would overflow when a region's offsets are added.
        let fits = |field: usize| word(header, POSITIONS + 4 * field) < Some(1 << 30);
        if !(0..5).all(fits) {
            return Err("a sample's place or rate is out of range".into());
        }
    }
    Ok(())
}
