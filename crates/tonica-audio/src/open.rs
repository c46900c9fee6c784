//! Chooses the stream that reads a format.

use memchr::memmem;
use tonica_format::Format;

use crate::header::Layout;
use crate::input::Input;
use crate::stream::{Adts, Container, Flac, Mpeg, Raw, SampleStream};
use crate::{Error, header};

/// Enough for the first page of each stream in an Ogg file.
const OGG_HEAD_BYTES: usize = 512;

pub(crate) fn open(mut input: Input) -> Result<Box<dyn SampleStream>, Error> {
    match identify(&mut input)? {
        Format::Wav | Format::BigEndianWav => match header::wav(&mut input)? {
            Some(layout) => raw(layout, input),
            None => stream_inside_wav(input),
        },
        Format::Aiff => raw(header::aiff(&mut input)?, input),
        Format::Au => raw(header::au(&mut input)?, input),
        Format::Caf => match header::caf(&mut input)? {
            Some(layout) => raw(layout, input),
            None => Ok(Box::new(Container::caf(input.into_seekable()?)?)),
        },
        Format::Mp4 => Ok(Box::new(Container::mp4(input.into_seekable()?)?)),
        Format::Matroska => Ok(Box::new(Container::matroska(input)?)),
        Format::Ogg => ogg(input),
        Format::Flac => Ok(Box::new(Flac::new(input)?)),
        Format::MpegAudio => Ok(Box::new(Mpeg::new(input)?)),
        Format::Adts => Ok(Box::new(Adts::new(input))),
        Format::Archive | Format::OtherRiff => Err(Error::NotAudio),
        other => Err(Error::Unsupported(other.name().into())),
    }
}

/// Moves to the start of the format.
fn identify(input: &mut Input) -> Result<Format, Error> {
    match tonica_format::identify(input) {
        Ok(identity) => Ok(identity.format),
        Err(tonica_format::Error::Io(error)) => Err(Error::Io(error)),
        Err(tonica_format::Error::Empty) => Err(Error::Empty),
        Err(tonica_format::Error::OnlyTags) => Err(Error::OnlyTags),
        Err(_) => Err(Error::NotAudio),
    }
}

fn raw(layout: Layout, input: Input) -> Result<Box<dyn SampleStream>, Error> {
    Ok(Box::new(Raw::new(input, layout)))
}

fn stream_inside_wav(mut input: Input) -> Result<Box<dyn SampleStream>, Error> {
    match identify(&mut input) {
        Ok(Format::MpegAudio) => Ok(Box::new(Mpeg::new(input)?)),
        Ok(Format::Ogg) if starts_ogg_stream(input.peek(OGG_HEAD_BYTES)?) => ogg(input),
        Ok(Format::Ogg) => Err(Error::Unsupported(
            "Ogg Vorbis in WAV that is stored without its headers".into(),
        )),
        Err(Error::Empty) => Err(Error::NoAudio),
        Err(Error::Io(error)) => Err(Error::Io(error)),
        _ => Err(Error::Damaged("it does not hold the codec that it names")),
    }
}

fn starts_ogg_stream(page: &[u8]) -> bool {
    const BEGINNING_OF_STREAM: u8 = 2;
    page.get(5)
        .is_some_and(|flags| flags & BEGINNING_OF_STREAM != 0)
}

/// Symphonia passes over a stream that it cannot map without saying why, so the causes are named here.
fn ogg(mut input: Input) -> Result<Box<dyn SampleStream>, Error> {
    let head = input.peek(OGG_HEAD_BYTES)?;
    if head.get(28..33) == Some(b"Speex") {
        return Err(Error::Unsupported("Speex".into()));
    }
    let opus_head = memmem::find(head, b"OpusHead");
    if let Some(family @ 2..) = opus_head.and_then(|offset| head.get(offset + 18)) {
        return Err(Error::Unsupported(format!(
            "Ogg Opus with channel mapping family {family}"
        )));
    }
    Ok(Box::new(Container::ogg(input)?))
}
