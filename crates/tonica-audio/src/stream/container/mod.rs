//! The audio track of an Ogg, MP4, Matroska or CAF file, through symphonia.

mod bytes;
mod matroska;
mod mp4;
mod mp4_box;
mod ogg;
mod track;

use std::io::ErrorKind;

use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::FormatReader;
use symphonia::core::formats::well_known::{FORMAT_ID_ISOMP4, FORMAT_ID_MKV, FORMAT_ID_OGG};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use self::bytes::{ContainerBytes, View};
use self::matroska::MatroskaFilter;
use self::mp4::Mp4Outline;
use self::ogg::OggFilter;
use self::track::{Track, stated_media_seconds, tick_seconds};
use super::sample_stream::{Decoded, SampleStream};
use super::warnings::Warnings;
use crate::input::Input;
use crate::{Error, Warning};

/// An index can describe billions of empty packets in a few bytes. This many are hours of video.
const MAX_FRUITLESS_PACKETS: usize = 1 << 20;
/// A reader that fails this often in a row is stuck.
const MAX_READER_ERRORS: usize = 64;
/// Ogg timestamps that jump by this many frames mark a lost page; encoders' rounding stays below it.
const MIN_OGG_GAP_FRAMES: f64 = 1024.0;
/// Matroska's timestamps are rounded to a millisecond.
const MIN_GAP_SECONDS: f64 = 0.002;
/// The last packet of a whole Matroska file starts at most this long before its stated end.
const MAX_MKV_SHORTFALL_SECONDS: f64 = 0.5;

pub(crate) struct Container {
    reader: Box<dyn FormatReader>,
    bytes: ContainerBytes,
    track: Track,
    /// The highest timestamp seen in any track.
    latest: Timestamp,
    /// The timestamp of the track's previous packet.
    previous: Option<Timestamp>,
    /// The time in the track at which the audio so far ends, in seconds.
    audio_end: Option<f64>,
    /// Whether a packet has been lost, after which jumps in the timestamps are believed.
    has_lost_packet: bool,
    packets_read: u64,
    /// The length of the MP4 fragments lost so far, which the reader's timestamps leave out.
    lost_ticks: f64,
}

impl Container {
    /// The input must be able to seek.
    pub fn caf(input: Input) -> Result<Self, Error> {
        Self::with_view(input, View::Whole)
    }

    pub fn ogg(input: Input) -> Result<Self, Error> {
        if input.len().is_none() {
            return Self::with_view(input, View::Ogg(OggFilter::default()));
        }
        let bytes = ContainerBytes::new(input, View::Whole);
        match Self::of_bytes(bytes.clone()) {
            // The reader takes the length from the last page, and gives up if none is near the end. That is
            // so after an unfinished download, and before a large tag or a joined file.
            Err(Error::Damaged(_)) => Self::of_bytes(bytes.into_ogg_pages()?),
            opened => opened,
        }
    }

    pub fn matroska(input: Input) -> Result<Self, Error> {
        Self::with_view(input, View::Matroska(MatroskaFilter::default()))
    }

    /// The input must be able to seek.
    pub fn mp4(mut input: Input) -> Result<Self, Error> {
        let input_len = input.len().unwrap_or(0);
        let outline = Mp4Outline::read(&mut input, input_len)?;
        Self::with_view(input, View::Mp4(outline))
    }

    fn with_view(input: Input, view: View) -> Result<Self, Error> {
        Self::of_bytes(ContainerBytes::new(input, view))
    }

    fn of_bytes(bytes: ContainerBytes) -> Result<Self, Error> {
        let stream = MediaSourceStream::new(Box::new(bytes.clone()), Default::default());
        let reader = symphonia::default::get_probe()
            .probe(
                &Default::default(),
                stream,
                Default::default(),
                Default::default(),
            )
            .map_err(Error::from_symphonia)?;
        Ok(Self {
            track: Track::choose(&*reader, &bytes.secondary_tracks())?,
            reader,
            bytes,
            latest: Timestamp::ZERO,
            previous: None,
            audio_end: None,
            has_lost_packet: false,
            packets_read: 0,
            lost_ticks: 0.0,
        })
    }

    fn is_ogg(&self) -> bool {
        self.reader.format_info().format == FORMAT_ID_OGG
    }

    fn next_packet(&mut self, warnings: &mut Warnings) -> Result<Option<Packet>, Error> {
        let mut failures = 0;
        let was_cut = loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) => {
                    if failures > 0 {
                        self.note_lost_packet(warnings);
                    }
                    return Ok(Some(packet));
                }
                Ok(None) => break false,
                // Chained Ogg: the next stream has its own codec, rate, channels and timestamps.
                Err(SymphoniaError::ResetRequired) => {
                    self.track = Track::choose(&*self.reader, &[])?;
                    self.previous = None;
                    self.audio_end = None;
                }
                Err(SymphoniaError::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    break true;
                }
                Err(SymphoniaError::IoError(error)) => return Err(error.into()),
                Err(_) if failures == MAX_READER_ERRORS => break true,
                Err(_) => failures += 1,
            }
        };
        let is_truncated = match self.reader.format_info().format {
            // This reader runs into the end of a whole file too.
            FORMAT_ID_MKV => self.missing_media_seconds() > MAX_MKV_SHORTFALL_SECONDS,
            FORMAT_ID_OGG if !was_cut && self.missing_ogg_frames() > MIN_OGG_GAP_FRAMES => {
                warnings.add_damaged_packet();
                false
            }
            _ => was_cut || self.bytes.has_lost_end(),
        };
        if self.bytes.has_skipped_damage() && !warnings.has_damage() {
            warnings.add_damaged_packet();
        }
        if is_truncated || failures > 0 {
            warnings.add(Warning::Truncated);
        }
        Ok(None)
    }

    fn note_lost_packet(&mut self, warnings: &mut Warnings) {
        self.has_lost_packet = true;
        warnings.add_damaged_packet();
    }

    /// How far the track is from its stated end. In Ogg, a tick is a frame.
    fn missing_ogg_frames(&self) -> f64 {
        let frames_read = self.audio_end.unwrap_or(0.0) / self.track.tick_seconds;
        self.track.stated_frames.unwrap_or(0) as f64 - frames_read
    }

    /// How far the latest packet of any track is from the stated end of the file.
    fn missing_media_seconds(&self) -> f64 {
        let tick_seconds = self.reader.media_info().time_base.map_or(0.0, tick_seconds);
        let seconds_read = self.latest.get() as f64 * tick_seconds;
        stated_media_seconds(&*self.reader).unwrap_or(0.0) - seconds_read
    }

    /// How much is missing between the audio so far and a packet that starts at `start` seconds.
    fn lost_seconds_before(&self, start: f64) -> f64 {
        let gap = start - self.audio_end.unwrap_or(start);
        let smallest_loss = if self.is_ogg() {
            // The Ogg reader quietly drops a page that fails its checksum.
            MIN_OGG_GAP_FRAMES * self.track.tick_seconds
        } else if self.has_lost_packet || self.bytes.has_skipped_damage() {
            MIN_GAP_SECONDS
        } else {
            // Live recordings have uneven timestamps, with nothing lost.
            f64::INFINITY
        };
        if gap > smallest_loss { gap } else { 0.0 }
    }

    /// The time in seconds at which the track's next packet starts.
    fn start_of(&mut self, packet: &Packet) -> f64 {
        let ticks = packet.pts.get() as f64;
        if let Some(resumed) = self
            .bytes
            .resumed_timestamp(self.track.id, self.packets_read)
        {
            self.lost_ticks = resumed as f64 - ticks;
        }
        self.packets_read += 1;
        let stated_start = (ticks + self.lost_ticks) * self.track.tick_seconds;
        // The packets of one Matroska block can share its timestamp.
        let is_same_block = self.previous.replace(packet.pts) == Some(packet.pts);
        let start = self
            .audio_end
            .filter(|_| is_same_block)
            .unwrap_or(stated_start);
        if self.audio_end.is_none() {
            // A track may start late. It starts at zero only if its first blocks were skipped.
            let first = if self.bytes.has_skipped_damage() {
                0.0
            } else {
                start
            };
            self.audio_end = Some(first);
        }
        start
    }

    /// In a damaged file, garbage can pass for a longer packet of Opus. An MP4 index knows better,
    /// except that it trims the last packet.
    fn longest_believable(&self, packet: &Packet, start: f64) -> Option<f64> {
        let seconds = packet.block_dur().get() as f64 * self.track.tick_seconds;
        let is_last = (start + seconds - self.track.stated_seconds?).abs() < MIN_GAP_SECONDS;
        let is_mp4 = self.reader.format_info().format == FORMAT_ID_ISOMP4;
        (is_mp4 && self.has_lost_packet && !is_last).then_some(seconds)
    }

    /// Appends the samples of a packet of the track. Returns `None` if there is nothing to deliver.
    fn decode(
        &mut self,
        packet: &Packet,
        out: &mut Vec<f32>,
        warnings: &mut Warnings,
    ) -> Result<Option<Decoded>, Error> {
        let start = self.start_of(packet);
        let len = out.len();
        let Some(shape) = self.track.codec.decode(&packet.as_packet_ref(), out)? else {
            self.note_lost_packet(warnings);
            return Ok(None);
        };
        let mut frames = ((out.len() - len) / shape.channels()) as u64;
        if let Some(stated_seconds) = self.longest_believable(packet, start)
            && shape.seconds(frames) > stated_seconds + MIN_GAP_SECONDS
        {
            frames = (stated_seconds * f64::from(shape.rate())).round() as u64;
            out.truncate(len + frames as usize * shape.channels());
        }
        let lost_seconds = self.lost_seconds_before(start);
        if lost_seconds > 0.0 && !self.has_lost_packet {
            warnings.add_damaged_packet();
        }
        // Ogg's timestamps also count the frames that are trimmed from a packet.
        let packet_seconds = if self.is_ogg() {
            packet.block_dur().get() as f64 * self.track.tick_seconds
        } else {
            shape.seconds(frames)
        };
        self.audio_end = Some(start + packet_seconds);
        Ok((frames > 0 || lost_seconds > 0.0).then_some(Decoded {
            shape,
            lost_seconds,
        }))
    }
}

impl SampleStream for Container {
    fn read(
        &mut self,
        out: &mut Vec<f32>,
        warnings: &mut Warnings,
    ) -> Result<Option<Decoded>, Error> {
        if let Some(warning) = self.track.warning.take() {
            warnings.add(warning);
        }
        for _ in 0..MAX_FRUITLESS_PACKETS {
            let Some(packet) = self.next_packet(warnings)? else {
                return Ok(None);
            };
            self.latest = self.latest.max(packet.pts);
            if packet.track_id == self.track.id
                && let Some(decoded) = self.decode(&packet, out, warnings)?
            {
                return Ok(Some(decoded));
            }
        }
        Err(Error::Damaged(
            "over a million packets in a row hold no audio",
        ))
    }

    fn stated_seconds(&self) -> Option<f64> {
        self.track.stated_seconds
    }

    fn into_rest(self: Box<Self>) -> Result<Option<Input>, Error> {
        drop(self.reader);
        Ok(self.bytes.into_rest()?)
    }
}
