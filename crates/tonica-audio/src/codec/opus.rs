//! Opus, with any number of streams in a packet (RFC 7845, section 5.1).
//!
//! The streams are separated here, because rusty-opus's multistream decoder misreads all but the
//! last of them.

use rusty_opus::OpusDecoder;
use rusty_opus::repacketizer::parse_packet;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::packet::PacketRef;

use super::pcm::Endian;
use crate::Error;
use crate::shape::AudioShape;

const RATE: u32 = 48_000;
/// A packet lasts at most 120 ms.
const MAX_PACKET_FRAMES: usize = 5760;
const BAD_HEADER: Error = Error::Damaged("its Opus header is missing or broken");

/// The identification header.
struct OpusHead {
    pre_skip: usize,
    gain_decibels: f32,
    streams: usize,
    /// How many of the streams are stereo. They come first.
    stereo_streams: usize,
    /// For each channel, its index among the channels of all streams.
    mapping: Vec<u8>,
}

impl OpusHead {
    /// One stream of mono or stereo.
    fn plain(channels: usize) -> Option<Self> {
        (1..=2).contains(&channels).then(|| Self {
            pre_skip: 0,
            gain_decibels: 0.0,
            streams: 1,
            stereo_streams: channels - 1,
            mapping: (0..channels as u8).collect(),
        })
    }

    fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let (fields, table) = bytes.split_first_chunk::<19>().ok_or(BAD_HEADER)?;
        // Version 0 is MP4's `dOps` box, which is big-endian.
        let endian = if fields[8] == 0 {
            Endian::Big
        } else {
            Endian::Little
        };
        let channels = usize::from(fields[9]);
        let family = fields[18];
        let mut head = match (family, table) {
            (0, _) => Self::plain(channels).ok_or(BAD_HEADER)?,
            (1 | 2 | 255, &[streams @ 1..=255, stereo_streams, ref mapping @ ..]) => Self {
                pre_skip: 0,
                gain_decibels: 0.0,
                streams: streams.into(),
                stereo_streams: stereo_streams.min(streams).into(),
                mapping: mapping.get(..channels).ok_or(BAD_HEADER)?.to_vec(),
            },
            (1 | 2 | 255, _) => return Err(BAD_HEADER),
            _ => {
                let name = format!("Opus with channel mapping family {family}");
                return Err(Error::Unsupported(name));
            }
        };
        head.pre_skip = endian.read(&fields[10..12]) as usize;
        head.gain_decibels = f32::from(endian.read(&fields[16..18]) as i16) / 256.0;
        Ok(head)
    }
}

/// One mono or stereo stream, and its samples from the latest packet.
struct ElementaryStream {
    decoder: OpusDecoder,
    channels: usize,
    samples: Vec<f32>,
}

impl ElementaryStream {
    /// Decodes this stream's part from the front of `bytes`, and returns how many frames it held.
    fn decode(&mut self, bytes: &mut &[u8], is_last: bool) -> Option<usize> {
        if is_last {
            let result = self
                .decoder
                .decode(bytes, MAX_PACKET_FRAMES, &mut self.samples);
            // The decoder takes an empty packet for a lost one, and makes up samples.
            return result.ok().filter(|_| !bytes.is_empty());
        }
        // The other parts state their own length (RFC 6716, appendix B). Each coded frame of one
        // becomes a plain packet, whose first byte says that it holds a single frame.
        let (table_of_contents, coded_frames, len) = parse_packet(bytes, true).ok()?;
        let mut frames = 0;
        for (start, len) in coded_frames {
            let packet = [&[table_of_contents & !3], bytes.get(start..start + len)?].concat();
            let space = self.samples.get_mut(frames * self.channels..)?;
            let capacity = space.len() / self.channels;
            frames += self.decoder.decode(&packet, capacity, space).ok()?;
        }
        bytes.split_off(..len)?;
        Some(frames)
    }
}

pub(crate) struct Opus {
    streams: Vec<ElementaryStream>,
    /// For each channel, its stream and its place there. `None` is a silent channel.
    origins: Vec<Option<(usize, usize)>>,
    shape: AudioShape,
    gain: f32,
    /// Frames of encoder start-up still to be dropped (RFC 7845, 4.2).
    pre_skip: usize,
}

impl Opus {
    pub fn new(params: &AudioCodecParameters) -> Result<Self, Error> {
        let head = match params.extra_data.as_deref() {
            Some(bytes) if bytes.starts_with(b"OpusHead") => OpusHead::parse(bytes)?,
            // CAF stores no header, and mono or stereo needs none.
            _ => {
                let channels = params.channels.as_ref().map_or(0, |all| all.count());
                OpusHead::plain(channels).ok_or(BAD_HEADER)?
            }
        };
        let mut streams = Vec::new();
        let mut coded_channels = Vec::new();
        for stream in 0..head.streams {
            let channels = if stream < head.stereo_streams { 2 } else { 1 };
            coded_channels.extend((0..channels).map(|place| (stream, place)));
            streams.push(ElementaryStream {
                decoder: OpusDecoder::new(RATE as i32, channels).map_err(|_| BAD_HEADER)?,
                channels,
                samples: vec![0.0; MAX_PACKET_FRAMES * channels],
            });
        }
        let origin = |&index: &u8| coded_channels.get(usize::from(index)).copied();
        Ok(Self {
            streams,
            origins: head.mapping.iter().map(origin).collect(),
            shape: AudioShape::new(RATE, head.mapping.len())?,
            gain: 10f32.powf(head.gain_decibels / 20.0),
            pre_skip: head.pre_skip,
        })
    }

    pub fn decode(&mut self, packet: &PacketRef<'_>, out: &mut Vec<f32>) -> Option<AudioShape> {
        let frames = self.decode_streams(packet.data)?;
        let first = self.pre_skip.min(frames);
        self.pre_skip -= first;
        let kept = (frames - first).saturating_sub(packet.trim_end.get() as usize);

        let channels = self.shape.channels();
        let start = out.len();
        out.resize(start + kept * channels, 0.0);
        for (channel, origin) in self.origins.iter().enumerate() {
            let Some((stream, place)) = *origin else {
                continue;
            };
            let stream = &self.streams[stream];
            let decoded = stream.samples.chunks_exact(stream.channels).skip(first);
            for (frame, decoded) in out[start..].chunks_exact_mut(channels).zip(decoded) {
                frame[channel] = decoded[place] * self.gain;
            }
        }
        Some(self.shape)
    }

    /// Returns the number of frames, which must be the same in every stream.
    fn decode_streams(&mut self, mut bytes: &[u8]) -> Option<usize> {
        // Zeros, as an unfinished download leaves, would pass for 10 ms of speech.
        if bytes.len() > 1 && bytes.iter().all(|&byte| byte == 0) {
            return None;
        }
        let last = self.streams.len() - 1;
        let mut agreed = None;
        for (index, stream) in self.streams.iter_mut().enumerate() {
            let frames = stream.decode(&mut bytes, index == last)?;
            if *agreed.get_or_insert(frames) != frames {
                return None;
            }
        }
        agreed
    }
}
