//! Faults that can only be injected from inside.

use std::io;
use std::path::PathBuf;

use tempfile::TempDir;
use tonica_key::Notation;

use super::*;
use crate::edit::apply;
use crate::fields::Scope;

const FILES: [&str; 6] = [
    "serato.mp3",
    "serato.flac",
    "shrinks.opus",
    "index-first.m4a",
    "odd.wav",
    "bare.aiff",
];

struct Scene {
    folder: TempDir,
    path: PathBuf,
    original: Vec<u8>,
    fields: Fields,
}

impl Scene {
    fn new(name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        let original = fs::read(Path::new("tests/fixtures/before").join(name)).unwrap();
        fs::write(&path, &original).unwrap();
        Self {
            folder,
            path,
            original,
            fields: Fields::writing("F#m".parse().unwrap(), Notation::Short, Scope::Replace),
        }
    }

    fn tagged(&self) -> Vec<u8> {
        fs::read(Path::new("tests/fixtures/after").join(self.path.file_name().unwrap())).unwrap()
    }

    /// Tags the file, with `meddle` run once the copy is written.
    fn tag_while(&self, meddle: impl FnOnce()) -> Result<(), Error> {
        replace(&self.path, &self.fields, |reader, edits, out| {
            apply(reader, edits, out).map(|()| meddle())
        })
    }

    fn assert_only_file_is(&self, content: &[u8]) {
        assert!(fs::read(&self.path).unwrap() == content, "{:?}", self.path);
        assert_eq!(fs::read_dir(self.folder.path()).unwrap().count(), 1);
    }
}

struct Disk<'a> {
    out: &'a mut dyn Write,
    room: usize,
}

impl Write for Disk<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.room == 0 {
            return Err(io::ErrorKind::StorageFull.into());
        }
        let written = self.out.write(&bytes[..bytes.len().min(self.room)])?;
        self.room -= written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[test]
fn a_disk_that_fills_after_any_byte_leaves_the_original() {
    for scene in FILES.map(Scene::new) {
        let tag = |room| {
            replace(&scene.path, &scene.fields, |reader, edits, out| {
                apply(reader, edits, &mut Disk { out, room })
            })
        };
        let tagged = scene.tagged();
        for room in 0..tagged.len() {
            assert!(
                matches!(tag(room), Err(Error::Io(error)) if error.kind() == io::ErrorKind::StorageFull)
            );
            scene.assert_only_file_is(&scene.original);
        }
        tag(tagged.len()).unwrap();
        scene.assert_only_file_is(&tagged);
    }
}

#[test]
fn the_check_catches_a_wrong_copy() {
    for scene in FILES.map(Scene::new) {
        let tagged = scene.tagged();
        let mut copies = vec![scene.original.clone(), tagged[..tagged.len() - 2].to_vec()];
        for at in (1..8).map(|eighth| tagged.len() * eighth / 8) {
            copies.push([&tagged[..at], &[!tagged[at]], &tagged[at + 1..]].concat());
        }
        for copy in copies {
            let outcome = replace(&scene.path, &scene.fields, |_, _, out| {
                Ok(out.write_all(&copy)?)
            });
            assert!(
                matches!(outcome, Err(Error::CheckFailed)),
                "{:?}: {outcome:?}",
                scene.path
            );
            scene.assert_only_file_is(&scene.original);
        }
    }
}

#[test]
fn the_check_catches_chunk_offsets_that_were_not_moved() {
    let scene = Scene::new("index-first.m4a");
    let table = |file: &[u8]| file.windows(4).position(|name| name == b"stco").unwrap() + 12;
    let mut copy = scene.tagged();
    let at = table(&copy);
    copy[at + 3] += 1;
    let outcome = replace(&scene.path, &scene.fields, |_, _, out| {
        Ok(out.write_all(&copy)?)
    });
    assert!(matches!(outcome, Err(Error::CheckFailed)));
}

#[test]
fn a_file_that_changes_meanwhile_is_left_to_its_other_writer() {
    let scene = Scene::new("serato.mp3");
    let longer = [&scene.original[..], b"more"].concat();
    assert!(matches!(
        scene.tag_while(|| fs::write(&scene.path, &longer).unwrap()),
        Err(Error::Changed)
    ));
    scene.assert_only_file_is(&longer);

    let outcome = scene.tag_while(|| {
        let other = scene.folder.path().join("other");
        fs::write(&other, &scene.original).unwrap();
        fs::rename(other, &scene.path).unwrap();
    });
    assert!(matches!(outcome, Err(Error::Changed)));
    scene.assert_only_file_is(&scene.original);

    assert!(matches!(
        scene.tag_while(|| fs::remove_file(&scene.path).unwrap()),
        Err(Error::Changed)
    ));
    assert_eq!(fs::read_dir(scene.folder.path()).unwrap().count(), 0);
}

#[test]
fn a_second_writer_is_turned_away() {
    let scene = Scene::new("serato.mp3");
    scene
        .tag_while(|| assert!(matches!(scene.tag_while(|| ()), Err(Error::Busy))))
        .unwrap();
    scene.assert_only_file_is(&scene.tagged());
}

#[test]
fn the_check_catches_fragment_offsets_that_were_not_moved() {
    for (name, atom, last_byte_of_offset) in [
        ("fragments.m4a", b"tfhd", 19),
        ("fragments.m4a", b"tfra", 35),
        ("dash-sidx-first.m4a", b"sidx", 31),
    ] {
        let scene = Scene::new(name);
        let place = |file: &[u8]| file.windows(4).position(|it| it == atom).unwrap();
        let mut copy = scene.tagged();
        let at = place(&copy) + last_byte_of_offset;
        copy[at] = scene.original[place(&scene.original) + last_byte_of_offset];
        let outcome = replace(&scene.path, &scene.fields, |_, _, out| {
            Ok(out.write_all(&copy)?)
        });
        assert!(matches!(outcome, Err(Error::CheckFailed)), "{name}");
    }
}

/// Windows refuses to rename over an open file. Linux can at least list the open ones.
#[test]
#[cfg(target_os = "linux")]
fn no_file_is_open_when_the_copy_is_ready_to_be_renamed() {
    let scene = Scene::new("serato.mp3");
    let folder = scene.folder.path().canonicalize().unwrap();
    let open_files = || {
        let handles = fs::read_dir("/proc/self/fd").unwrap();
        let targets = handles.filter_map(|handle| fs::read_link(handle.ok()?.path()).ok());
        targets.filter(|target| target.starts_with(&folder)).count()
    };
    let copy = checked_copy(&folder, &scene.path, &scene.fields, |reader, edits, out| {
        assert_eq!(open_files(), 2);
        apply(reader, edits, out)
    })
    .unwrap();
    assert_eq!(open_files(), 0);
    assert!(fs::read(&copy).unwrap() == scene.tagged());
}

#[test]
fn a_named_draft_is_visible_and_the_next_write_removes_one_that_was_left() {
    let scene = Scene::new("serato.mp3");
    let Ok(Draft::Named(draft)) = Draft::named(scene.folder.path(), &scene.path, true) else {
        panic!("no named draft");
    };
    let (_, leftover) = draft.keep().unwrap();
    let name = leftover.file_name().unwrap().to_str().unwrap();
    assert!(name.starts_with("tonica-unfinished-") && !name.contains("mp3"));
    scene.tag_while(|| ()).unwrap();
    scene.assert_only_file_is(&scene.tagged());
}

#[test]
fn a_closed_draft_is_safe_from_the_next_writer() {
    let scene = Scene::new("serato.mp3");
    let folder = scene.folder.path();
    let first = Draft::named(folder, &scene.path, true).unwrap();
    first.file().write_all(b"whole").unwrap();
    let closed = first.close(folder).unwrap();
    drop(Draft::new(folder, &scene.path, true).unwrap());
    assert_eq!(fs::read(&closed).unwrap(), b"whole");
    drop(closed);
    scene.assert_only_file_is(&scene.original);
}
