use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;
use std::{env, thread};

use tonica_tags::Error;

use crate::{Scratch, after, before, tag};

const SONG: &str = "serato.mp3";

#[test]
fn a_symlink_stays_a_link_to_the_tagged_file() {
    let (file, elsewhere) = (Scratch::of(SONG), tempfile::tempdir().unwrap());
    let link = elsewhere.path().join("link.mp3");
    symlink(&file.path, &link).unwrap();
    tag(&link).unwrap();
    assert_eq!(fs::read_link(link).unwrap(), file.path);
    assert!(file.content() == after(SONG));
}

#[test]
fn permissions_owner_and_extended_attributes_stay() {
    let file = Scratch::of(SONG);
    let created = file.path.metadata().unwrap();
    let (owner, group) = if created.uid() == 0 {
        // Only the superuser may give a file away.
        (1234, 5678)
    } else {
        (created.uid(), last_group_of_user())
    };
    chown(&file.path, Some(owner), Some(group)).unwrap();
    let has_attributes = match xattr::set(&file.path, "user.rating", b"5") {
        Err(error) if error.kind() == ErrorKind::Unsupported => false,
        outcome => outcome.map(|()| true).unwrap(),
    };
    fs::set_permissions(&file.path, Permissions::from_mode(0o754)).unwrap();

    tag(&file.path).unwrap();
    let tagged = file.path.metadata().unwrap();
    assert_ne!(tagged.ino(), created.ino());
    assert_eq!((tagged.uid(), tagged.gid()), (owner, group));
    assert_eq!(tagged.mode() & 0o7777, 0o754);
    if has_attributes {
        let rating = xattr::get(&file.path, "user.rating").unwrap();
        assert_eq!(rating.unwrap(), b"5");
    }
}

/// Of a user with several groups, one that new files do not get.
fn last_group_of_user() -> u32 {
    let groups = Command::new("id").arg("-G").output().unwrap().stdout;
    let groups = String::from_utf8(groups).unwrap();
    groups.split_whitespace().last().unwrap().parse().unwrap()
}

#[test]
fn a_read_only_file_is_refused() {
    let file = Scratch::of(SONG);
    fs::set_permissions(&file.path, Permissions::from_mode(0o444)).unwrap();
    assert!(matches!(tag(&file.path), Err(Error::ReadOnly)));
    assert!(file.content() == before(SONG));
}

#[test]
fn hard_links_are_not_split() {
    let file = Scratch::of(SONG);
    fs::hard_link(&file.path, file.folder.path().join("twin.mp3")).unwrap();
    assert!(matches!(tag(&file.path), Err(Error::HardLinked(2))));
    assert!(file.content() == before(SONG));
}

#[test]
fn the_longest_file_name_works() {
    let file = Scratch::new(&format!("{}x.mp3", "é".repeat(125)), &before(SONG));
    tag(&file.path).unwrap();
    assert!(file.content() == after(SONG));
}

#[test]
fn racing_writers_leave_one_whole_file() {
    for _ in 0..20 {
        let file = Scratch::of(SONG);
        let outcomes = thread::scope(|scope| {
            [(); 4]
                .map(|()| scope.spawn(|| tag(&file.path)))
                .map(|it| it.join().unwrap())
        });
        assert!(
            outcomes
                .iter()
                .all(|it| matches!(it, Ok(()) | Err(Error::Busy | Error::Changed))),
            "{outcomes:?}"
        );
        assert!(file.content() == after(SONG) && file.neighbours().is_empty());
    }
}

/// The test runs itself as a child, which the system kills as its copy passes a file size limit.
#[test]
fn a_killed_writer_leaves_the_original_and_no_hidden_file() {
    const VARIABLE: &str = "TONICA_TEST_FILE_TO_TAG";
    if let Some(path) = env::var_os(VARIABLE) {
        return tag(Path::new(&path)).unwrap();
    }
    let file = Scratch::of("spanning.ogg");
    for blocks in 0..4 {
        let child = Command::new("sh")
            .args([
                "-c",
                &format!("ulimit -c 0; ulimit -f {blocks}; exec \"$0\" a_killed_writer"),
            ])
            .arg(env::current_exe().unwrap())
            .env(VARIABLE, &file.path)
            .output()
            .unwrap();
        assert!(child.status.signal().is_some(), "{child:?}");
        assert!(file.content() == before("spanning.ogg"));
        let leftovers = file.neighbours();
        if has_unnamed_files(file.folder.path()) {
            assert!(leftovers.is_empty(), "{leftovers:?}");
        } else {
            assert_eq!(leftovers.len(), 1);
            let name = leftovers[0].file_name().unwrap().to_str().unwrap();
            assert!(name.starts_with("tonica-unfinished-") && name.ends_with(".tmp"));
        }
    }
    tag(&file.path).unwrap();
    assert!(file.content() == after("spanning.ogg") && file.neighbours().is_empty());
}

#[cfg(target_os = "linux")]
fn has_unnamed_files(folder: &Path) -> bool {
    use rustix::fs::{Mode, OFlags, open};
    open(folder, OFlags::TMPFILE | OFlags::RDWR, Mode::RUSR).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn has_unnamed_files(_: &Path) -> bool {
    false
}
