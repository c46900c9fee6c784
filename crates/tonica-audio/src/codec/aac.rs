//! Rewrites the configuration of AAC (ISO 14496-3, 1.6.2.1) to the plain form that symphonia takes.

use std::io;

use symphonia::core::io::{BitReaderLtr, ReadBitsLtr};

use crate::Error;

const LOW_COMPLEXITY: u32 = 2;
/// HE-AAC is AAC-LC at half the rate plus hints for rebuilding the treble, so the LC core holds the
/// notes.
const HIGH_EFFICIENCY: [u32; 2] = [5, 29];
const EXPLICIT_RATE: u32 = 15;
/// This channel configuration means that a program config element lists the channels.
const LISTED_CHANNELS: u32 = 0;

/// The AudioSpecificConfig to decode with, or `None` if `config` is to be used as it is.
pub(super) fn plain_config(config: &[u8]) -> Result<Option<[u8; 2]>, Error> {
    let unsupported = |name: &str| Err(Error::Unsupported(name.into()));
    let &[first, second, ..] = config else {
        return Ok(None);
    };
    // 5 bits of profile, 4 of rate and 4 of channels.
    let fields = u32::from(u16::from_be_bytes([first, second]));
    let profile = fields >> 11;
    let rate_index = fields >> 7 & 15;
    let channel_configuration = fields >> 3 & 15;

    let is_high_efficiency = HIGH_EFFICIENCY.contains(&profile);
    if profile != LOW_COMPLEXITY && !is_high_efficiency {
        return unsupported("AAC in a profile other than LC or HE");
    }
    let channels = match channel_configuration {
        _ if rate_index == EXPLICIT_RATE => return Ok(None),
        1 | 2 if !is_high_efficiency => return Ok(None),
        LISTED_CHANNELS => match listed_channels(config, is_high_efficiency) {
            Ok(channels @ 1..) => channels,
            _ => return unsupported("AAC with a program config element among its audio"),
        },
        channels => channels,
    };
    if channels > 2 {
        return unsupported("AAC with more than two channels");
    }
    let plain = LOW_COMPLEXITY << 11 | rate_index << 7 | channels << 3;
    Ok(Some((plain as u16).to_be_bytes()))
}

/// Counts the channels of the program config element (4.4.1.1) in `config`.
fn listed_channels(config: &[u8], is_high_efficiency: bool) -> io::Result<u32> {
    let mut bits = BitReaderLtr::new(config);
    // The profile, rate and channels, then for HE-AAC the output rate and the profile of the core.
    bits.ignore_bits(if is_high_efficiency { 22 } else { 13 })?;
    // Three flags, then the element's own tag, profile and rate.
    bits.ignore_bits(3 + 10)?;
    let mut elements = 0;
    for _position in ["front", "side", "back"] {
        elements += bits.read_bits_leq32(4)?;
    }
    let mut channels = bits.read_bits_leq32(2)?;
    // The counts of data and coupling elements, then three optional hints for mixing down.
    bits.ignore_bits(3 + 4)?;
    for hint_bits in [4, 4, 3] {
        if bits.read_bool()? {
            bits.ignore_bits(hint_bits)?;
        }
    }
    for _ in 0..elements {
        let is_pair = bits.read_bool()?;
        channels += if is_pair { 2 } else { 1 };
        bits.ignore_bits(4)?;
    }
    Ok(channels)
}
