//! The sizes of what is read, and of what is refused.

use std::ops::RangeInclusive;

/// The sample rates that are read and written, in Hz.
pub const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=768_000;
/// The most channels that a stream may have.
pub const MAX_CHANNELS: usize = 256;
/// The longest stream that is decoded, in hours.
pub const MAX_HOURS: u32 = 100;
/// The most silence that is put in place of damage, in minutes, beyond the length of the audio
/// decoded so far.
pub const MAX_FILL_MINUTES: u32 = 20;
/// The most samples that `read_mono` and `write_wav` take:
/// 2 GiB, or 3 hours 22 minutes at 44.1 kHz.
pub const MAX_SAMPLES_IN_MEMORY: usize = 1 << 29;

/// Packets are gathered until a chunk has this many frames.
#[cfg(feature = "decoders")]
pub(crate) const CHUNK_FRAMES: usize = 4096;
