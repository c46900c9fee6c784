//! Gives the copy the owner, extended attributes and permissions of the original.

use std::fs::File;
use std::io::{self, ErrorKind};

pub(super) fn copy(from: &File, to: &File) -> io::Result<()> {
    let metadata = from.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        // Apart, because a user who may not give the file away may still set its group.
        if_allowed(fchown(to, None, Some(metadata.gid())))?;
        if_allowed(fchown(to, Some(metadata.uid()), None))?;
        if_allowed(copy_extended(from, to))?;
    }
    // Last, because a change of owner clears some of the bits.
    if_allowed(to.set_permissions(metadata.permissions()))
}

#[cfg(unix)]
fn copy_extended(from: &File, to: &File) -> io::Result<()> {
    use xattr::FileExt;

    // A new file inherits its folder's access list, which the original may not have.
    for name in to.list_xattr()? {
        if from.get_xattr(&name)?.is_none() {
            if_allowed(to.remove_xattr(&name))?;
        }
    }
    for name in from.list_xattr()? {
        if_allowed(
            from.get_xattr(&name)
                .and_then(|value| to.set_xattr(&name, &value.unwrap_or_default())),
        )?;
    }
    Ok(())
}

/// Passes over what the user or the file system cannot do, as on a FAT drive, but not over a full disk.
fn if_allowed(outcome: io::Result<()>) -> io::Result<()> {
    match outcome.as_ref().map_err(io::Error::kind) {
        Err(ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => outcome,
        _ => Ok(()),
    }
}
