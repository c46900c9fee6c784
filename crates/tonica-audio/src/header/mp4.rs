use std::io::Seek;

use symphonia::core::io::MediaSource;

use crate::Error;
use crate::codec::Endian::Big;
use crate::input::Input;

/// The length that a cut-off MP4 file should have had, or `None` if it is whole. Rewinds `input`.
pub(crate) fn uncut_mp4_len(input: &mut Input) -> Result<Option<u64>, Error> {
    let Some(file_len) = input.byte_len() else {
        return Ok(None);
    };
    let mut uncut_len = None;
    while let Some(&header) = input.peek(16)?.first_chunk::<16>() {
        let size = match Big.read(&header[..4]) {
            1 => Big.read(&header[8..]),
            size => size,
        };
        let end = input.position().saturating_add(size);
        if size < 8 || end > file_len {
            uncut_len = (end > file_len && &header[4..8] == b"mdat").then_some(end);
            break;
        }
        input.skip(size)?;
    }
    input.rewind()?;
    Ok(uncut_len)
}
