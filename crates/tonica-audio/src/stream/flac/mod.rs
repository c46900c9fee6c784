//! Bare FLAC, cut into frames here and decoded by symphonia.
//!
//! Symphonia's reader refuses a whole file for one odd metadata block, and drops every frame whose
//! rate is not the first one's. Frames describe themselves and carry checksums, so they are simply
//! searched for.

mod frame;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_FLAC;
use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};
use tonica_format::find_signature;

use self::frame::{
    FrameHeader, MAX_HEADER_BYTES, SampleFormat, StreamInfo, frame_len, header_offsets,
};
use super::sample_stream::{Decoded, SampleStream};
use super::warnings::Warnings;
use crate::codec::Codec;
use crate::codec::Endian::Big;
use crate::input::Input;
use crate::shape::AudioShape;
use crate::{Error, Warning};

/// How much is searched at once, and how far past a frame a tag or another file is noticed.
const WINDOW_BYTES: usize = 16 * 1024;
/// A search for the next frame ends after this many bytes.
const MAX_DAMAGE_BYTES: u64 = 4 << 30;

pub(crate) struct Flac {
    input: Input,
    info: StreamInfo,
    codec: Option<(SampleFormat, Codec)>,
    previous: Option<FrameHeader>,
    /// The sample that follows the previous frame, counted from the start of the stream.
    position: u64,
    /// Where in the input the next frame should start.
    expected_offset: u64,
    /// Whether a header without a sound frame has been passed since the previous frame.
    passed_broken_frame: bool,
}

/// A frame whose checksum fits.
struct Frame {
    header: FrameHeader,
    len: usize,
}

impl Flac {
    /// `input` is at the signature.
    pub fn new(mut input: Input) -> Result<Self, Error> {
        input.skip(4)?;
        let info = input.peek(22)?.get(4..).and_then(StreamInfo::parse);
        let mut flac = Self {
            input,
            info: info.ok_or(Error::CUT_HEADER)?,
            codec: None,
            previous: None,
            position: 0,
            expected_offset: 0,
            passed_broken_frame: false,
        };
        flac.pass_metadata()?;
        flac.expected_offset = flac.input.position();
        flac.passed_broken_frame = false;
        Ok(flac)
    }

    /// The length of a block may be wrong, so each is searched for the first frame.
    fn pass_metadata(&mut self) -> Result<(), Error> {
        while let Some(&[kind, ref size @ ..]) = self.input.peek(4)?.first_chunk::<4>() {
            let block_bytes = 4 + Big.read(size);
            let is_last = kind & 0x80 != 0;
            // Zeros are damage, not an empty STREAMINFO.
            let is_blank = kind == 0 && block_bytes == 4;
            if is_blank || self.find_frame(block_bytes, false)?.is_some() || is_last {
                break;
            }
        }
        Ok(())
    }

    /// Moves to the first sound frame that starts within `limit` bytes. Without one, it moves by
    /// `limit`, or if it `stops_at_next_file` to the signature of a file that was joined on.
    fn find_frame(&mut self, limit: u64, stops_at_next_file: bool) -> Result<Option<Frame>, Error> {
        let end = self.input.position() + limit;
        while self.input.position() < end {
            if let Some(frame) = self.frame_here()? {
                return Ok(Some(frame));
            }
            let reach = (end - self.input.position()).min(WINDOW_BYTES as u64) as usize;
            let window = self.input.peek(reach + MAX_HEADER_BYTES)?;
            if window.is_empty() {
                break;
            }
            let next_header = header_offsets(window, self.info).find(|&offset| offset > 0);
            let passed = &window[..next_header.unwrap_or(window.len())];
            if stops_at_next_file && let Some((offset, _)) = find_signature(passed) {
                self.input.consume(offset);
                break;
            }
            let step = passed.len().min(reach);
            self.input.consume(step);
        }
        Ok(None)
    }

    fn frame_here(&mut self) -> Result<Option<Frame>, Error> {
        let Some(header) = FrameHeader::parse(self.input.peek(MAX_HEADER_BYTES)?, self.info) else {
            return Ok(None);
        };
        let is_last = self.first_sample(&header) + header.block_size == self.info.total_frames;
        let bytes = self.input.peek(header.max_frame_bytes() + WINDOW_BYTES)?;
        let len = frame_len(bytes, self.info, is_last);
        self.passed_broken_frame |= len.is_none();
        Ok(len.map(|len| Frame { header, len }))
    }

    /// Where in the stream a frame says that it belongs.
    fn first_sample(&self, header: &FrameHeader) -> u64 {
        // Only the last frame is shorter than the others.
        let usual_size = self.previous.unwrap_or(*header).block_size;
        // Before 2007, encoders counted samples without saying so.
        if header.counts_samples || header.number == self.position {
            header.number
        } else {
            header.number * usual_size
        }
    }

    /// Appends the samples of the frame that the input is at, and says whether it could.
    fn decode(&mut self, frame: &Frame, out: &mut Vec<f32>) -> Result<bool, Error> {
        let format = frame.header.format;
        let codec = match &mut self.codec {
            Some((current, codec)) if *current == format => codec,
            stale => {
                let mut params = AudioCodecParameters::new();
                params
                    .for_codec(CODEC_ID_FLAC)
                    .with_extra_data(format.to_stream_info());
                &mut stale.insert((format, Codec::new(params)?)).1
            }
        };
        // The checksum of a last frame can fit too early by chance, so the decoder may read on.
        let bytes = self
            .input
            .peek(frame.header.max_frame_bytes() + WINDOW_BYTES)?;
        let packet = PacketRef::new(0, Timestamp::ZERO, Duration::ZERO, bytes);
        let is_sound = codec.decode(&packet, out)?.is_some();
        self.input.consume(frame.len);
        Ok(is_sound)
    }

    fn next_frame(&mut self, warnings: &mut Warnings) -> Result<Option<Frame>, Error> {
        let total_frames = self.info.total_frames;
        if total_frames > 0 && self.position == total_frames {
            return self.frame_here();
        }
        let frame = self.find_frame(MAX_DAMAGE_BYTES, true)?;
        if frame.is_none() && (self.position < total_frames || self.passed_broken_frame) {
            warnings.add(Warning::Truncated);
        }
        Ok(frame)
    }
}

impl SampleStream for Flac {
    fn read(
        &mut self,
        out: &mut Vec<f32>,
        warnings: &mut Warnings,
    ) -> Result<Option<Decoded>, Error> {
        while let Some(frame) = self.next_frame(warnings)? {
            let header = frame.header;
            let shape = AudioShape::new(header.format.rate, header.format.channels.into())?;
            let passed_bytes = self.input.position() > self.expected_offset;
            if !self.decode(&frame, out)? {
                self.passed_broken_frame = true;
                continue;
            }
            // A piece cut from a longer stream starts at a later sample, with nothing lost.
            let continues = match self.previous {
                Some(previous) => previous.format == header.format,
                None => passed_bytes,
            };
            let first_sample = self.first_sample(&header);
            let lost_frames = if continues {
                first_sample.saturating_sub(self.position)
            } else {
                0
            };
            if lost_frames > 0 {
                warnings.add_damaged_packet();
            }
            self.previous = Some(header);
            self.position = first_sample + header.block_size;
            self.expected_offset = self.input.position();
            self.passed_broken_frame = false;
            return Ok(Some(Decoded {
                shape,
                lost_seconds: shape.seconds(lost_frames),
            }));
        }
        Ok(None)
    }

    fn stated_seconds(&self) -> Option<f64> {
        (self.info.rate > 0).then(|| self.info.total_frames as f64 / f64::from(self.info.rate))
    }

    fn into_rest(self: Box<Self>) -> Result<Option<Input>, Error> {
        Ok(Some(self.input))
    }
}
