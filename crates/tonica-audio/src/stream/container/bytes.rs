//! The bytes that symphonia is shown.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use symphonia::core::io::MediaSource;

use super::matroska::MatroskaFilter;
use super::mp4::Mp4Outline;
use super::ogg::OggFilter;
use crate::input::Input;

/// Which of the input is shown.
pub(super) enum View {
    Whole,
    Mp4(Mp4Outline),
    Matroska(MatroskaFilter),
    Ogg(OggFilter),
}

struct Shared {
    input: Input,
    view: View,
}

/// Symphonia keeps what it reads from, so it gets a clone, and the input can be taken back.
#[derive(Clone)]
pub(super) struct ContainerBytes {
    shared: Arc<Mutex<Shared>>,
    /// The offset in the input that is shown as zero, because a container's offsets ignore whatever
    /// was put before it.
    start: u64,
    /// Where the shown bytes end, if they can be read in any order.
    end: Option<u64>,
}

impl ContainerBytes {
    pub fn new(input: Input, view: View) -> Self {
        let end = match &view {
            View::Whole => input.len(),
            View::Mp4(outline) => Some(outline.end),
            View::Matroska(_) | View::Ogg(_) => None,
        };
        Self {
            start: input.position(),
            end,
            shared: Arc::new(Mutex::new(Shared { input, view })),
        }
    }

    /// The same bytes from their start again, as Ogg pages that can only be read in order.
    pub fn into_ogg_pages(mut self) -> io::Result<Self> {
        self.rewind()?;
        self.lock().view = View::Ogg(OggFilter::default());
        Ok(Self { end: None, ..self })
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The IDs of the tracks that are not played by default.
    pub fn secondary_tracks(&self) -> Vec<u32> {
        match &self.lock().view {
            View::Whole | View::Ogg(_) => Vec::new(),
            View::Mp4(outline) => outline.secondary_tracks.clone(),
            View::Matroska(filter) => filter.secondary_tracks.clone(),
        }
    }

    pub fn has_skipped_damage(&self) -> bool {
        match &self.lock().view {
            View::Whole | View::Ogg(_) => false,
            View::Mp4(outline) => !outline.holes.is_empty(),
            View::Matroska(filter) => filter.has_skipped_damage,
        }
    }

    /// The true timestamp of a track's packet, if it is the first after lost fragments.
    pub fn resumed_timestamp(&self, track: u32, packet_index: u64) -> Option<u64> {
        match &self.lock().view {
            View::Mp4(outline) => outline
                .resumed_timestamps
                .get(&(track, packet_index))
                .copied(),
            _ => None,
        }
    }

    pub fn has_lost_end(&self) -> bool {
        matches!(&self.lock().view, View::Mp4(outline) if outline.has_lost_end)
    }

    /// The bytes after the container. Symphonia's clone must have been dropped.
    pub fn into_rest(self) -> io::Result<Option<Input>> {
        let Some(shared) = Arc::into_inner(self.shared) else {
            return Ok(None);
        };
        let Shared { mut input, view } =
            shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        match view {
            View::Matroska(_) => Ok(Some(input)),
            View::Ogg(filter) if filter.has_ended_stream => Ok(Some(input)),
            View::Mp4(Mp4Outline {
                rest: Some(offset), ..
            }) => input.seek_to(offset).map(|()| Some(input)),
            _ => Ok(None),
        }
    }
}

impl Read for ContainerBytes {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let Shared { input, view } = &mut *self.lock();
        match view {
            View::Matroska(filter) => return filter.read(input, out),
            View::Ogg(filter) => return filter.read(input, out),
            View::Whole | View::Mp4(_) => {}
        }
        let left = self
            .end
            .unwrap_or(u64::MAX)
            .saturating_sub(input.position());
        let offset = input.position();
        let len = input.take(left).read(out)?;
        if let View::Mp4(outline) = view {
            outline.cover_holes(offset, &mut out[..len]);
        }
        Ok(len)
    }
}

impl Seek for ContainerBytes {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let end = self.end.ok_or(io::ErrorKind::NotSeekable)?;
        let input = &mut self.lock().input;
        let offset = match to {
            SeekFrom::Start(offset) => self.start.saturating_add(offset),
            SeekFrom::Current(delta) => input.position().saturating_add_signed(delta),
            SeekFrom::End(delta) => end.saturating_add_signed(delta),
        };
        input.seek_to(offset)?;
        Ok(offset.saturating_sub(self.start))
    }
}

impl MediaSource for ContainerBytes {
    fn is_seekable(&self) -> bool {
        self.end.is_some()
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.end?.saturating_sub(self.start))
    }
}
