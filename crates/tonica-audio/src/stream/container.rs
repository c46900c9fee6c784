//! The audio track of a FLAC, Ogg, MP4, Matroska or CAF file, through symphonia.

use std::io::ErrorKind;

use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::well_known::{FORMAT_ID_FLAC, FORMAT_ID_MKV, FORMAT_ID_OGG};
use symphonia::core::formats::{FormatReader, TrackFlags};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use super::{SampleStream, Warnings};
use crate::codec::Codec;
use crate::input::Input;
use crate::shape::AudioShape;
use crate::{Error, Warning};

/// An index can describe billions of empty packets in a few bytes. This many are hours of video.
const MAX_FRUITLESS_PACKETS: usize = 1 << 20;
/// A reader that fails this often in a row is stuck.
const MAX_READER_ERRORS: usize = 64;
/// Timestamps that jump by this many frames mark a lost packet; encoders' rounding stays below it.
const MIN_GAP_FRAMES: i64 = 1024;
/// The last packet of a whole Matroska file starts at most this long before its declared end.
const MAX_MKV_SHORTFALL_SECONDS: f64 = 0.5;

pub(crate) struct Container {
    reader: Box<dyn FormatReader>,
    track: Track,
    /// The highest timestamp seen in any track.
    latest: Timestamp,
}

struct Track {
    id: u32,
    codec: Codec,
    declared_frames: Option<u64>,
    /// The timestamp at which the last packet ended.
    end: Option<i64>,
}

impl Track {
    /// The default audio track if it can be decoded, or else the first that can.
    fn choose(reader: &dyn FormatReader) -> Result<Self, Error> {
        let mut tracks: Vec<_> = reader.tracks().iter().collect();
        tracks.sort_by_key(|track| !track.flags.contains(TrackFlags::DEFAULT));
        let mut first_error = None;
        for track in tracks {
            let Some(params) = track
                .codec_params
                .as_ref()
                .and_then(|params| params.audio())
            else {
                continue;
            };
            match Codec::new(params.clone()) {
                Ok(codec) => {
                    return Ok(Self {
                        id: track.id,
                        codec,
                        declared_frames: track.num_frames,
                        end: None,
                    });
                }
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        // A track of a kind that the reader does not know may well be audio.
        let has_unknown = reader
            .tracks()
            .iter()
            .any(|track| track.codec_params.is_none());
        let otherwise = if has_unknown || reader.tracks().is_empty() {
            Codec::unknown()
        } else {
            Error::NoAudio
        };
        Err(first_error.unwrap_or(otherwise))
    }
}

impl Container {
    pub fn new(input: Input) -> Result<Self, Error> {
        let stream = MediaSourceStream::new(Box::new(input), Default::default());
        let reader = symphonia::default::get_probe()
            .probe(
                &Default::default(),
                stream,
                Default::default(),
                Default::default(),
            )
            .map_err(Error::from_symphonia)?;
        Ok(Self {
            track: Track::choose(&*reader)?,
            reader,
            latest: Timestamp::ZERO,
        })
    }

    fn next_packet(&mut self, warnings: &mut Warnings) -> Result<Option<Packet>, Error> {
        let mut failures = 0;
        let was_cut = loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) => {
                    if failures > 0 {
                        warnings.add_damaged_packet();
                    }
                    return Ok(Some(packet));
                }
                Ok(None) => break false,
                // Chained Ogg: the next stream has its own codec, rate and channels.
                Err(SymphoniaError::ResetRequired) => self.track = Track::choose(&*self.reader)?,
                Err(SymphoniaError::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    break true;
                }
                Err(SymphoniaError::IoError(error)) => return Err(error.into()),
                Err(_) if failures == MAX_READER_ERRORS => break true,
                Err(_) => failures += 1,
            }
        };
        let is_truncated = match self.reader.format_info().format {
            // This reader ends quietly wherever the file does.
            FORMAT_ID_FLAC => was_cut || self.missing_frames() > 0,
            // This one, read forwards, runs into the end of a whole file too.
            FORMAT_ID_MKV => self.missing_seconds() > MAX_MKV_SHORTFALL_SECONDS,
            FORMAT_ID_OGG if !was_cut && self.missing_frames() > MIN_GAP_FRAMES => {
                warnings.add_damaged_packet();
                false
            }
            _ => was_cut,
        };
        if is_truncated || failures > 0 {
            warnings.add(Warning::Truncated);
        }
        Ok(None)
    }

    /// How far the track is from its declared end, where timestamps count frames.
    fn missing_frames(&self) -> i64 {
        let declared = self.track.declared_frames.unwrap_or(0);
        i64::try_from(declared)
            .unwrap_or(i64::MAX)
            .saturating_sub(self.track.end.unwrap_or(0))
    }

    /// How far the latest packet of any track is from the declared end of the file.
    fn missing_seconds(&self) -> f64 {
        let media = self.reader.media_info();
        let Some((time_base, duration)) = media.time_base.zip(media.duration) else {
            return 0.0;
        };
        time_base.calc_duration_saturating(duration).as_secs_f64()
            - time_base.calc_time_saturating(self.latest).as_secs_f64()
    }

    /// The FLAC and Ogg readers quietly drop what fails its checksum, which leaves a gap in the timestamps.
    fn note_gap(&mut self, packet: &Packet, warnings: &mut Warnings) {
        let start = packet.pts.get();
        let last_end = self
            .track
            .end
            .replace(start.saturating_add_unsigned(packet.block_dur().get()));
        let counts_frames =
            [FORMAT_ID_FLAC, FORMAT_ID_OGG].contains(&self.reader.format_info().format);
        if counts_frames && last_end.is_some_and(|end| start.saturating_sub(end) > MIN_GAP_FRAMES) {
            warnings.add_damaged_packet();
        }
    }
}

impl SampleStream for Container {
    fn stated_seconds(&self) -> Option<f64> {
        let tracks = self.reader.tracks();
        let track = tracks.iter().find(|track| track.id == self.track.id)?;
        let media = self.reader.media_info();
        let of_track = track
            .time_base
            .zip(track.duration)
            .filter(|(_, duration)| duration.get() > 0);
        let (time_base, duration) = of_track.or(media.time_base.zip(media.duration))?;
        Some(time_base.calc_duration_saturating(duration).as_secs_f64())
    }

    fn read(
        &mut self,
        out: &mut Vec<f32>,
        warnings: &mut Warnings,
    ) -> Result<Option<AudioShape>, Error> {
        let len = out.len();
        for _ in 0..MAX_FRUITLESS_PACKETS {
            let Some(packet) = self.next_packet(warnings)? else {
                return Ok(None);
            };
            self.latest = self.latest.max(packet.pts);
            if packet.track_id != self.track.id {
                continue;
            }
            self.note_gap(&packet, warnings);
            match self.track.codec.decode(&packet.as_packet_ref(), out)? {
                Some(shape) if out.len() > len => return Ok(Some(shape)),
                Some(_) => {}
                None => warnings.add_damaged_packet(),
            }
        }
        Err(Error::Damaged(
            "over a million packets in a row hold no audio",
        ))
    }
}
