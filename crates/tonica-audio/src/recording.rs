//! All the audio of an input on one timeline: joined files one after another, and silence in place
//! of what damage has taken.

use crate::bitstream::BitstreamCheck;
use crate::input::Input;
use crate::limits::{CHUNK_FRAMES, MAX_FILL_MINUTES};
use crate::open::open;
use crate::shape::AudioShape;
use crate::stream::{SampleStream, Warnings};
use crate::{Error, Warning};

pub(crate) struct Recording {
    /// The file that is being read, or `None` after the last.
    stream: Option<Box<dyn SampleStream>>,
    bitstream_check: BitstreamCheck,
    /// How much more silence may be put in, so that false timestamps cost a bounded time.
    fill_allowance_seconds: f64,
    gap: Option<Gap>,
}

/// Silence that is still to be delivered, and the packet that follows it.
struct Gap {
    silent_frames: usize,
    samples_after: Vec<f32>,
    shape: AudioShape,
}

impl Recording {
    pub fn new(input: Input) -> Result<Self, Error> {
        Ok(Self {
            stream: Some(open(input)?),
            bitstream_check: BitstreamCheck::default(),
            fill_allowance_seconds: f64::from(MAX_FILL_MINUTES * 60),
            gap: None,
        })
    }

    /// The length that the present file states.
    pub fn stated_seconds(&self) -> Option<f64> {
        self.stream.as_ref()?.stated_seconds()
    }

    /// Appends some whole frames to `out` and returns their shape, or `None` at the end.
    pub fn read(
        &mut self,
        out: &mut Vec<f32>,
        warnings: &mut Warnings,
    ) -> Result<Option<AudioShape>, Error> {
        loop {
            if let Some(gap) = self.gap.take() {
                return self.read_gap(gap, out).map(Some);
            }
            let Some(stream) = &mut self.stream else {
                return Ok(None);
            };
            let start = out.len();
            let Some(decoded) = stream.read(out, warnings)? else {
                self.open_next_file(warnings)?;
                continue;
            };
            let shape = decoded.shape;
            self.bitstream_check.check(&out[start..])?;
            let frames = (out.len() - start) / shape.channels();
            self.fill_allowance_seconds += shape.seconds(frames as u64);

            if decoded.lost_seconds == 0.0 {
                return Ok(Some(shape));
            }
            if decoded.lost_seconds > self.fill_allowance_seconds {
                warnings.add(Warning::GapLeftOut);
                return Ok(Some(shape));
            }
            self.fill_allowance_seconds -= decoded.lost_seconds;
            self.gap = Some(Gap {
                silent_frames: (decoded.lost_seconds * f64::from(shape.rate())).round() as usize,
                samples_after: out.split_off(start),
                shape,
            });
        }
    }

    fn read_gap(&mut self, mut gap: Gap, out: &mut Vec<f32>) -> Result<AudioShape, Error> {
        if gap.silent_frames == 0 {
            out.append(&mut gap.samples_after);
            return Ok(gap.shape);
        }
        let frames = gap.silent_frames.min(CHUNK_FRAMES);
        out.resize(out.len() + frames, 0.0);
        gap.silent_frames -= frames;
        // Silence needs only one channel.
        let mono = AudioShape::new(gap.shape.rate(), 1);
        self.gap = Some(gap);
        mono
    }

    fn open_next_file(&mut self, warnings: &mut Warnings) -> Result<(), Error> {
        let Some(finished) = self.stream.take() else {
            return Ok(());
        };
        let Some(rest) = finished.into_rest()? else {
            return Ok(());
        };
        self.bitstream_check = BitstreamCheck::default();
        match open(rest) {
            Ok(stream) => self.stream = Some(stream),
            // Most files are followed by nothing, or by tags and padding.
            Err(Error::Empty | Error::NotAudio | Error::OnlyTags) => {}
            Err(Error::Io(error)) => return Err(Error::Io(error)),
            Err(error) => warnings.add(Warning::JoinedFileUnread {
                cause: error.to_string(),
            }),
        }
        Ok(())
    }
}
