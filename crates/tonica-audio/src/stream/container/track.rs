//! Chooses the track to decode.

use symphonia::core::formats::FormatReader;
use symphonia::core::units::TimeBase;

use crate::codec::Codec;
use crate::{Error, Warning};

pub(super) struct Track {
    pub id: u32,
    pub codec: Codec,
    /// The length of one tick of its timestamps.
    pub tick_seconds: f64,
    pub stated_frames: Option<u64>,
    pub stated_seconds: Option<f64>,
    /// Set if this track stands in for one that cannot be decoded.
    pub warning: Option<Warning>,
}

impl Track {
    /// The default audio track if it can be decoded, or else the first that can.
    pub fn choose(reader: &dyn FormatReader, secondary_tracks: &[u32]) -> Result<Self, Error> {
        let mut tracks: Vec<_> = reader.tracks().iter().collect();
        tracks.sort_by_cached_key(|track| secondary_tracks.contains(&track.id));
        let mut first_error = None;
        for track in &tracks {
            let Some(params) = track.codec_params.as_ref().and_then(|any| any.audio()) else {
                continue;
            };
            let codec = match Codec::new(params.clone()) {
                Ok(codec) => codec,
                Err(error) => {
                    first_error.get_or_insert(error);
                    continue;
                }
            };
            let tick_seconds = track.time_base.map_or(0.0, tick_seconds);
            let stated_ticks = track.duration.map(|ticks| ticks.get());
            let stated_seconds = match stated_ticks {
                Some(ticks @ 1..) => Some(ticks as f64 * tick_seconds),
                _ => stated_media_seconds(reader),
            };
            return Ok(Self {
                id: track.id,
                codec,
                tick_seconds,
                stated_frames: track.num_frames,
                stated_seconds,
                warning: first_error.map(|error| Warning::OtherTrack {
                    cause: error.to_string(),
                }),
            });
        }
        // A track of a kind that the reader does not know may well be audio.
        let has_unknown = tracks.iter().any(|track| track.codec_params.is_none());
        Err(match first_error {
            Some(error) => error,
            None if has_unknown || tracks.is_empty() => Codec::unknown(),
            None => Error::NoAudio,
        })
    }
}

/// The stated length of the longest track of any kind.
pub(super) fn stated_media_seconds(reader: &dyn FormatReader) -> Option<f64> {
    let media = reader.media_info();
    Some(media.duration?.get() as f64 * tick_seconds(media.time_base?))
}

pub(super) fn tick_seconds(time_base: TimeBase) -> f64 {
    f64::from(time_base.numer.get()) / f64::from(time_base.denom.get())
}
