use std::fs::{self, Permissions};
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
    // Only the superuser may give a file away, and not every file system has attributes.
    let _ = chown(&file.path, Some(1234), Some(5678));
    let _ = xattr::set(&file.path, "user.rating", b"5");
    fs::set_permissions(&file.path, Permissions::from_mode(0o754)).unwrap();
    let attributes = || {
        let metadata = file.path.metadata().unwrap();
        (
            metadata.mode(),
            metadata.uid(),
            metadata.gid(),
            xattr::get(&file.path, "user.rating").ok(),
        )
    };
    let at_first = attributes();
    tag(&file.path).unwrap();
    assert_eq!(attributes(), at_first);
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
fn a_killed_writer_leaves_the_original_and_the_next_run_clears_up() {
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
        let [leftover] = &file.neighbours()[..] else {
            panic!("{:?}", file.neighbours())
        };
        let name = leftover.file_name().unwrap().to_str().unwrap();
        assert!(
            name.starts_with('.') && name.ends_with(".tmp") && !name.contains("ogg"),
            "{name}"
        );
    }
    tag(&file.path).unwrap();
    assert!(file.content() == after("spanning.ogg") && file.neighbours().is_empty());
}
