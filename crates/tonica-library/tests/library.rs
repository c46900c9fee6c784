//! Playlists as players save them, and results that another program saves.

use std::fs;

use tempfile::TempDir;
use tonica_library::{Error, Format, Found, Method, Report, Results, Search};

/// `é` as macOS spells it.
const SONG: &str = "Music/Cafe\u{301} 100%.mp3";

fn found_in(folder: &TempDir, playlist: &[u8]) -> Vec<Found> {
    let path = folder.path().join("Lists/set.M3U8");
    for file in [&path, &folder.path().join(SONG)] {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, playlist).unwrap();
    }
    let mut search = Search::default();
    search.add(&path);
    search.found
}

#[test]
fn every_way_to_list_a_file_finds_it() {
    let folder = TempDir::new().unwrap();
    let root = folder.path().to_str().unwrap().replace('\\', "/");
    let url_root = root.trim_start_matches('/');
    let utf16 = format!("\u{feff}../{SONG}\r\n");
    let mut playlists = vec![utf16.encode_utf16().flat_map(u16::to_le_bytes).collect()];
    playlists.extend(
        [
            format!("#EXTM3U\r\n#EXTINF:16,Trio - Café\r\n{root}/{SONG}\r\n"),
            format!("#EXTM3U\r#EXTINF:16,Café - Trio\r{root}/{SONG}\r"),
            format!("\u{feff}../{SONG}"),
            "\n  ..\\Music\\Caf\u{e9} 100%.mp3 \n\n".to_owned(),
            "../Music/Caf%C3%A9%20100%25.mp3\n".to_owned(),
            format!("file:///{url_root}/Music/Cafe%CC%81%20100%25.mp3\n"),
            format!("FILE://localhost/{url_root}/Music/Caf%C3%A9%20100%25.mp3\n"),
        ]
        .map(String::into_bytes),
    );
    for playlist in playlists {
        let found = found_in(&folder, &playlist);
        let [Found::File(file)] = &found[..] else {
            panic!("{found:?}")
        };
        assert!(same_file::is_same_file(file, folder.path().join(SONG)).unwrap());
    }
}

#[test]
fn an_entry_that_is_no_file_fails_alone_with_its_cause() {
    let folder = TempDir::new().unwrap();
    for (entry, words) in [
        (&b"https://radio.invalid/live.mp3"[..], "not fetched"),
        (b"set.M3U8", "inside a playlist"),
        (b"Caf\xe9.mp3", "not UTF-8"),
    ] {
        let found = found_in(&folder, &[entry, b"\n../", SONG.as_bytes()].concat());
        assert!(
            matches!(&found[..], [Found::Failed(_, cause), Found::File(_)] if cause.contains(words)),
            "{found:?}"
        );
    }
    let found = found_in(&folder, b"#EXTM3U\n");
    assert!(matches!(&found[..], [Found::Failed(_, cause)] if cause.contains("no entries")));
}

#[test]
fn a_sheet_that_is_saved_during_a_run_is_not_written_over() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("keys.csv");
    let mut search = Search::default();
    search.add(&folder.path().join("a.wav"));
    let mut results =
        Results::open(&path, Report::new(Format::Csv), Method::new("m", "0")).unwrap();
    let tasks = results.plan(&search).unwrap();

    fs::write(&path, "as the user saved it").unwrap();
    let added = results.add(&tasks[0], tasks[0].run(|_| Err("missing".to_owned())));
    assert!(matches!(added, Err(Error::SavedMeanwhile(_))));
    assert_eq!(fs::read_to_string(path).unwrap(), "as the user saved it");
}
