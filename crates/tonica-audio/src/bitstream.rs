//! Notices surround sound that is stored as if it were 16-bit PCM, as on a DTS CD or in a capture
//! from S/PDIF. Played as samples, it is noise.

use tonica_format::Format;

use crate::Error;

/// This many samples from the first sound are checked. They hold several frames of any such codec.
const CHECKED_SAMPLES: usize = 1 << 17;
/// Noise holds one sync pattern by chance in a few files of a hundred thousand, and never three.
const MIN_SYNC_PATTERNS: usize = 3;

#[derive(Default)]
pub(crate) struct BitstreamCheck {
    checked: usize,
    /// The last three samples as 16-bit words, the oldest first.
    words: [u16; 3],
    sync_patterns: usize,
}

impl BitstreamCheck {
    /// Takes the next interleaved samples, and fails once they are seen to be coded audio.
    pub fn check(&mut self, mut samples: &[f32]) -> Result<(), Error> {
        if self.checked == 0 {
            let silence = samples.iter().take_while(|&&sample| sample == 0.0).count();
            samples = &samples[silence..];
        }
        let samples = &samples[..samples.len().min(CHECKED_SAMPLES - self.checked)];
        self.checked += samples.len();
        for &sample in samples {
            let word = (sample * 32768.0) as i32 as u16;
            self.words = [self.words[1], self.words[2], word];
            if let Some(name) = codec_with_sync_pattern(self.words) {
                self.sync_patterns += 1;
                if self.sync_patterns == MIN_SYNC_PATTERNS {
                    return Err(Error::Unsupported(format!("{name} stored as PCM")));
                }
            }
        }
        Ok(())
    }
}

/// The words can be in either byte order.
fn codec_with_sync_pattern(words: [u16; 3]) -> Option<&'static str> {
    match words {
        // DTS in words of 16 and of 14 bits (ETSI TS 102 114, 5.3). The third word tells it from
        // clipped audio.
        [0x7ffe, 0x8001, third] if third >> 10 == 0x3f => Some(Format::Dts.name()),
        [0xfe7f, 0x0180, third] if third.swap_bytes() >> 10 == 0x3f => Some(Format::Dts.name()),
        [0x1fff, 0xe800, 0x07f0..=0x07ff] => Some(Format::Dts.name()),
        [0xff1f, 0x00e8, third] if third.swap_bytes() >> 4 == 0x7f => Some(Format::Dts.name()),
        [0xf872, 0x4e1f, burst_info] => burst_codec(burst_info),
        [0x72f8, 0x1f4e, burst_info] => burst_codec(burst_info.swap_bytes()),
        _ => None,
    }
}

/// The codec of a burst of IEC 61937, by its data type.
fn burst_codec(burst_info: u16) -> Option<&'static str> {
    Some(match burst_info & 0x1f {
        // Empty bursts and pauses come before any codec.
        0 | 3 => return None,
        1 => Format::Ac3.name(),
        4..=6 | 8..=10 => Format::MpegAudio.name(),
        7 | 19 | 20 => "AAC",
        11..=13 | 17 => Format::Dts.name(),
        21 => "Dolby Digital Plus (E-AC-3)",
        22 => "Dolby TrueHD",
        _ => "coded audio (IEC 61937)",
    })
}
