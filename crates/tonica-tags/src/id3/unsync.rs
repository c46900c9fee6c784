//! Unsynchronisation: a zero after each 0xFF that could pass for the start of an MPEG frame.

use crate::edit::Patch;

pub(super) fn decode(stored: &[u8]) -> Vec<u8> {
    places(stored).map(|at| stored[at]).collect()
}

pub(super) fn encode(plain: &[u8]) -> Vec<u8> {
    let mut stored = Vec::with_capacity(plain.len());
    for (at, &byte) in plain.iter().enumerate() {
        stored.push(byte);
        if byte == 0xff
            && plain
                .get(at + 1)
                .is_none_or(|&next| next == 0 || next >= 0xe0)
        {
            stored.push(0);
        }
    }
    stored
}

/// Turns patches to the decoded bytes into patches to the `stored` ones, so that no other is encoded anew.
pub(super) fn encode_patches(stored: &[u8], patches: &mut [Patch]) {
    let mut places = places(stored).enumerate().peekable();
    let mut place_of = |index: usize| {
        while places.next_if(|&(passed, _)| passed < index).is_some() {}
        places.peek().map_or(stored.len(), |&(_, at)| at)
    };
    for (range, bytes) in patches {
        *range = place_of(range.start)..place_of(range.end);
        *bytes = encode(bytes);
    }
}

/// Where each decoded byte is stored.
fn places(stored: &[u8]) -> impl Iterator<Item = usize> {
    (0..stored.len()).filter(|&at| at == 0 || stored[at - 1] != 0xff || stored[at] != 0)
}
