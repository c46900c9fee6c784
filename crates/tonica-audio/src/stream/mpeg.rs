//! Bare MPEG audio: MP3, MP2 and MP1.

use std::ops::Range;

use nanomp3::VbrTag;

use super::{SampleStream, Warnings};
use crate::codec::MpegCodec;
use crate::input::Input;
use crate::shape::AudioShape;
use crate::{Error, Warning};

/// nanomp3 trusts a frame once it has seen the ten after it.
const WINDOW_BYTES: usize = 32 * 1024;
const MAX_FRAME_BYTES: usize = 2881;
/// Frames by which the synthesis filter bank delays the audio.
const DECODER_DELAY: u64 = 529;

pub(crate) struct Mpeg {
    input: Input,
    codec: MpegCodec,
    /// Sample frames decoded so far, kept or not.
    position: u64,
    last_frame_bytes: usize,
    /// From a Xing or LAME tag: the encoder's start-up, and its padding up to the declared end.
    delay: u64,
    padding: Range<u64>,
    stated_seconds: Option<f64>,
}

impl Mpeg {
    /// `input` is at the first frame.
    pub fn new(mut input: Input) -> Result<Self, Error> {
        let mut delay = 0;
        let mut padding = 0..0;
        let mut stated_seconds = None;
        if let Some(frame) = nanomp3::frames(input.peek(WINDOW_BYTES)?).next()
            && let Some(tag) = VbrTag::parse(frame.data)
        {
            let end = u64::from(tag.frames.unwrap_or(0)) * frame.samples as u64;
            padding = end..end;
            if let Some((before, after)) = tag.encoder_delay_padding {
                delay = u64::from(before) + DECODER_DELAY;
                padding.start = end.saturating_sub(u64::from(after).saturating_sub(DECODER_DELAY));
            }
            let frames = padding.start.saturating_sub(delay);
            stated_seconds = Some(frames as f64 / f64::from(frame.sample_rate));
            let tag_end = frame.offset + frame.data.len();
            input.consume(tag_end);
        }
        Ok(Self {
            input,
            codec: MpegCodec::default(),
            position: 0,
            last_frame_bytes: 0,
            delay,
            padding,
            stated_seconds,
        })
    }
}

impl SampleStream for Mpeg {
    fn stated_seconds(&self) -> Option<f64> {
        self.stated_seconds
    }

    fn read(
        &mut self,
        out: &mut Vec<f32>,
        warnings: &mut Warnings,
    ) -> Result<Option<AudioShape>, Error> {
        // What was skipped is damage only if audio lies on both sides of it, and it is not a tag.
        let mut skipped_damage = None;
        loop {
            let window = self.input.peek(WINDOW_BYTES)?;
            let is_last = window.len() < WINDOW_BYTES;
            let window = if is_last {
                nanomp3::strip_trailing_tags(window)
            } else {
                window
            };
            let (used, audio) = self.codec.decode(window);
            if skipped_damage.is_none() && (audio.is_none() || used > MAX_FRAME_BYTES) {
                skipped_damage = Some(self.position > 0 && !holds_tag(&window[..used]));
            }
            if let Some((samples, shape)) = audio {
                let frames = (samples.len() / shape.channels()) as u64;
                let index = |at: u64| {
                    at.saturating_sub(self.position).min(frames) as usize * shape.channels()
                };
                // Audio past the declared end is another file, joined on.
                let end = if self.position < self.padding.end {
                    index(self.padding.start)
                } else {
                    samples.len()
                };
                out.extend_from_slice(&samples[index(self.delay).min(end)..end]);
                self.position += frames;
                self.last_frame_bytes = used;
                self.input.consume(used);
                if skipped_damage == Some(true) {
                    warnings.add_damaged_packet();
                }
                return Ok(Some(shape));
            }
            if is_last
                && window.starts_with(&[0xff])
                && window.len() < self.last_frame_bytes
                && used == window.len()
            {
                warnings.add(Warning::Truncated);
            }
            if used == 0 && is_last {
                // Encoders disagree on whether the tag counts itself, and the frame before a long tag is lost.
                let is_short = self.position + 2 * 1152 < self.padding.end;
                if is_short && !warnings.has_damage() {
                    warnings.add(Warning::Truncated);
                }
                return Ok(None);
            }
            // The far half of a window of junk is searched again, in case frames start near its edge.
            self.input.consume(if is_last {
                used
            } else {
                used.clamp(1, WINDOW_BYTES / 2)
            });
        }
    }
}

fn holds_tag(bytes: &[u8]) -> bool {
    bytes
        .windows(4)
        .any(|bytes| matches!(bytes, [b'I', b'D', b'3', 2..=4] | [b'T', b'A', b'G', _]))
}
