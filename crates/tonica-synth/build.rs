//! Hashes the source, so that music which was cached from other source is not taken for this one's.

use std::{fs, io};

use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

fn main() -> io::Result<()> {
    let mut hasher = Xxh3::new();
    hasher.update(env!("CARGO_PKG_VERSION").as_bytes());
    for entry in WalkDir::new("src").sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            hasher.update(&fs::read(entry.path())?);
        }
    }
    println!("cargo::rerun-if-changed=src");
    println!(
        "cargo::rustc-env=TONICA_SYNTH_REVISION={:016x}",
        hasher.digest()
    );
    Ok(())
}
