//! Chooses the stream that reads a format.

use tonica_format::Format;

use crate::input::Input;
use crate::stream::{Adts, Container, Mpeg, Raw, SampleStream};
use crate::{Error, header};

pub(crate) fn open(mut input: Input) -> Result<Box<dyn SampleStream>, Error> {
    let format = identify(&mut input)?;
    let layout = match format {
        Format::Wav | Format::BigEndianWav => match header::wav(&mut input)? {
            Some(layout) => layout,
            None if identify(&mut input)? == Format::MpegAudio => {
                return Ok(Box::new(Mpeg::new(input)?));
            }
            None => return Err(Error::NotAudio),
        },
        Format::Aiff => header::aiff(&mut input)?,
        Format::Au => header::au(&mut input)?,
        Format::Caf => match header::caf(&mut input)? {
            Some(layout) => layout,
            None => return container(input.into_seekable()?),
        },
        Format::Mp4 => return mp4(input),
        // Given the file's length, symphonia refuses a cut-off Matroska file outright.
        Format::Matroska => return container(input.forward_only()),
        // A tag would count as part of the last frame and fail its checksum.
        Format::Flac => return container(input.without_trailing_tags()),
        Format::Ogg if input.peek(33)?.ends_with(b"Speex") => {
            return Err(Error::Unsupported("Speex".into()));
        }
        Format::Ogg => return container(input),
        Format::MpegAudio => return Ok(Box::new(Mpeg::new(input)?)),
        Format::Adts => return Ok(Box::new(Adts::new(input))),
        Format::Archive | Format::OtherRiff => return Err(Error::NotAudio),
        other => return Err(Error::Unsupported(other.name().into())),
    };
    Ok(Box::new(Raw::new(input, layout)))
}

/// Moves to the start of the format.
fn identify(input: &mut Input) -> Result<Format, Error> {
    match tonica_format::identify(input) {
        Ok(identity) => Ok(identity.format),
        Err(tonica_format::Error::Io(error)) => Err(Error::Io(error)),
        Err(tonica_format::Error::Empty) => Err(Error::Empty),
        Err(tonica_format::Error::OnlyTags) => Err(Error::CUT_HEADER),
        Err(_) => Err(Error::NotAudio),
    }
}

fn container(input: Input) -> Result<Box<dyn SampleStream>, Error> {
    Ok(Box::new(Container::new(input.starting_here())?))
}

fn mp4(input: Input) -> Result<Box<dyn SampleStream>, Error> {
    let mut input = input.starting_here().into_seekable()?;
    // Symphonia passes over a box that runs past the end of the file, and all the audio in it.
    if let Some(len) = header::uncut_mp4_len(&mut input)? {
        input.claim_len(len);
    }
    container(input)
}
