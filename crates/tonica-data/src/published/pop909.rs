//! POP909: a folder to a song, with a MIDI file and lines of `start end Gb:maj`.

use std::path::Path;

use super::{
    kind::{Kind, Naming},
    label::{Entry, read_text},
    timed,
};

pub(super) const KIND: Kind = Kind {
    name: "pop909",
    layout: "files such as POP909/001/key_audio.txt, beside 001.mid",
    is_label: |path| path.ends_with("key_audio.txt"),
    is_spare: |_, _| false,
    read: |path| vec![read(path)],
    naming: Naming::Id,
    labels_lie_apart: false,
    top_confidence: None,
};

fn read(path: &Path) -> Entry {
    let segments = timed::read_lines(path, &read_text(path)?, |words| {
        timed::key(&words.join(" "))
    })?;
    let mut midi = path
        .parent()
        .and_then(Path::file_name)
        .unwrap_or_default()
        .to_owned();
    midi.push(".mid");
    timed::label(path, segments, path.with_file_name(midi))
}
