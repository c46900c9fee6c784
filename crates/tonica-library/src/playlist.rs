//! M3U and M3U8 playlists: a path or URL on each line that is not a comment.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use percent_encoding::percent_decode_str;
use tonica_data::Finder;

/// A file, or the entry's text and why it names none.
pub(crate) type Entry = Result<PathBuf, (String, &'static str)>;

pub(crate) fn is_playlist(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("m3u") || extension.eq_ignore_ascii_case("m3u8")
}

/// The entries of a playlist that lies in `folder`.
pub(crate) fn entries(bytes: &[u8], folder: &Path) -> Result<Vec<Entry>, &'static str> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err("this is not the text of a playlist; export it as M3U8");
    }
    let mut finder = Finder::default();
    // iTunes ends its lines with a carriage return alone. Joined playlists have a byte-order mark each.
    let entries: Vec<_> = text
        .split(['\r', '\n'])
        .map(|line| line.trim_start_matches('\u{feff}').trim())
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(|line| locate(line, folder, &mut finder).map_err(|cause| (line.to_owned(), cause)))
        .collect();
    if entries.is_empty() {
        return Err("the playlist has no entries");
    }
    Ok(entries)
}

fn locate(entry: &str, folder: &Path, finder: &mut Finder) -> Result<PathBuf, &'static str> {
    let path = match entry.split_once(':') {
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("file") => path_of_file_url(rest),
        Some((scheme, rest)) if is_scheme(scheme) && rest.starts_with("//") => {
            return Err("this entry of the playlist is a stream, and streams are not fetched");
        }
        _ => entry,
    };
    // VLC percent-encodes even a relative path, and other players write a `%` as it is. Only the disk tells.
    let decoded = |text: &str| {
        let bytes: Vec<u8> = percent_decode_str(text).collect();
        folder.join(bytes.to_path_lossy())
    };
    let with_slashes = path.replace('\\', "/");
    let mut readings = [
        folder.join(path),
        folder.join(&with_slashes),
        decoded(&with_slashes),
    ];
    if path != entry {
        readings.rotate_right(1);
    }
    for reading in &readings {
        if reading.exists() {
            return Ok(reading.clone());
        }
        let respelled = finder.find(reading);
        if respelled.exists() {
            return Ok(respelled);
        }
    }
    if entry.contains(char::REPLACEMENT_CHARACTER) {
        return Err("this entry of the playlist is not UTF-8; export the playlist as M3U8");
    }
    if !cfg!(windows) && has_drive_letter(path) {
        return Err(
            "this entry of the playlist names a Windows drive; export it with relative paths",
        );
    }
    let [likeliest, ..] = readings;
    Ok(likeliest)
}

/// A single letter is a Windows drive.
fn is_scheme(text: &str) -> bool {
    text.len() > 1
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
}

/// The path in what follows `file:` (RFC 8089), still percent-encoded. With another host it is `//host/...`.
fn path_of_file_url(rest: &str) -> &str {
    let local = ["//localhost", "//"].into_iter().find_map(|host| {
        let path = rest.strip_prefix(host)?;
        (path.starts_with('/') || has_drive_letter(path)).then_some(path)
    });
    let path = local.unwrap_or(rest);
    let on_drive = path.strip_prefix('/').filter(|it| has_drive_letter(it));
    on_drive.unwrap_or(path)
}

fn has_drive_letter(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::path_of_file_url;

    #[test]
    fn file_urls_of_each_system_give_their_path() {
        for (rest, path) in [
            ("///Users/dj/a.mp3", "/Users/dj/a.mp3"),
            ("//localhost/Users/dj/a.mp3", "/Users/dj/a.mp3"),
            ("/home/dj/a.mp3", "/home/dj/a.mp3"),
            ("///C:/Music/a.mp3", "C:/Music/a.mp3"),
            ("//localhost/C:/Music/a.mp3", "C:/Music/a.mp3"),
            ("//C:/Music/a.mp3", "C:/Music/a.mp3"),
            ("//nas/share/a.mp3", "//nas/share/a.mp3"),
        ] {
            assert_eq!(path_of_file_url(rest), path);
        }
    }
}
