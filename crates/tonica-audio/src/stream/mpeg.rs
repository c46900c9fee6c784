//! Bare MPEG audio: MP3, MP2 and MP1.

use std::ops::Range;

use nanomp3::VbrTag;
use tonica_format::find_signature;

use super::frame_sizes::FrameSizes;
use super::sample_stream::{Decoded, SampleStream};
use super::warnings::Warnings;
use crate::codec::MpegCodec;
use crate::input::Input;
use crate::{Error, Warning};

/// nanomp3 trusts a frame once it has seen the ten after it.
const WINDOW_BYTES: usize = 32 * 1024;
/// Frames by which the synthesis filter bank delays the audio.
const DECODER_DELAY: u64 = 529;

pub(crate) struct Mpeg {
    input: Input,
    codec: MpegCodec,
    /// Sample frames so far, whether kept, trimmed or lost.
    position: u64,
    last_frame_bytes: usize,
    last_rate: u32,
    frame_sizes: FrameSizes,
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
            last_rate: 0,
            frame_sizes: FrameSizes::default(),
            delay,
            padding,
            stated_seconds,
        })
    }
}

impl SampleStream for Mpeg {
    fn read(
        &mut self,
        out: &mut Vec<f32>,
        warnings: &mut Warnings,
    ) -> Result<Option<Decoded>, Error> {
        let start = self.input.position();
        // What was skipped is damage only if audio lies on both sides of it, and it is not a tag.
        let mut skipped_damage = None;
        loop {
            let mut window = self.input.peek(WINDOW_BYTES)?;
            let is_last = window.len() < WINDOW_BYTES;
            if is_last {
                window = nanomp3::strip_trailing_tags(window);
            }
            let (used, frame) = self.codec.decode(window);
            if frame.as_ref().is_none_or(|frame| used > frame.max_bytes) {
                let skipped = &window[..used];
                skipped_damage.get_or_insert_with(|| !holds_tag(skipped));
                if let Some((offset, _)) = find_signature(skipped) {
                    self.input.consume(offset);
                    return Ok(None);
                }
            }
            if let Some(frame) = frame {
                self.input.consume(used);
                let shape = frame.shape;
                let frames = (frame.samples.len() / shape.channels()) as u64;
                let mut lost_frames = 0;
                if skipped_damage.is_none() {
                    self.frame_sizes.add_frame(used);
                } else if skipped_damage == Some(true) && shape.rate() == self.last_rate {
                    warnings.add_damaged_packet();
                    let passed = self.frame_sizes.frames_in(self.input.position() - start);
                    lost_frames = passed.saturating_sub(1) * frames;
                    self.position += lost_frames;
                }

                let index = |at: u64| {
                    at.saturating_sub(self.position).min(frames) as usize * shape.channels()
                };
                // Audio past the declared end is another file, joined on.
                let end = if self.position < self.padding.end {
                    index(self.padding.start)
                } else {
                    frame.samples.len()
                };
                out.extend_from_slice(&frame.samples[index(self.delay).min(end)..end]);
                self.position += frames;
                self.last_frame_bytes = used;
                self.last_rate = shape.rate();
                return Ok(Some(Decoded {
                    shape,
                    lost_seconds: shape.seconds(lost_frames),
                }));
            }
            let is_cut_frame = window.starts_with(&[0xff]) && window.len() < self.last_frame_bytes;
            if is_last && is_cut_frame && used == window.len() {
                warnings.add(Warning::Truncated);
            }
            if used == 0 && is_last {
                // Encoders disagree on whether the tag counts itself, and the frame before a long tag is lost.
                let is_short = self.position + 2 * 1152 < self.padding.end;
                if is_short && !warnings.has_damage() {
                    warnings.add(Warning::Truncated);
                }
                self.input.skip(WINDOW_BYTES as u64)?;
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

    fn stated_seconds(&self) -> Option<f64> {
        self.stated_seconds
    }

    fn into_rest(self: Box<Self>) -> Result<Option<Input>, Error> {
        Ok(Some(self.input))
    }
}

fn holds_tag(bytes: &[u8]) -> bool {
    bytes
        .windows(4)
        .any(|bytes| matches!(bytes, [b'I', b'D', b'3', 2..=4] | [b'T', b'A', b'G', _]))
}
