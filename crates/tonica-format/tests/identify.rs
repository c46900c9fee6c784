//! Formats are found behind tags, padding and junk, and nowhere else.

use std::io::Cursor;

use tonica_format::{Error, Format, Identity, MAX_ID3_TAGS, MAX_JUNK_BYTES, identify_reader};

const EMPTY_TAG: &[u8] = b"ID3\x03\0\0\0\0\0\0";

fn identify(parts: &[&[u8]]) -> Result<Identity, Error> {
    identify_reader(Cursor::new(parts.concat()))
}

fn frames(header: &[u8], frame_bytes: usize) -> Vec<u8> {
    let mut frame = header.to_vec();
    frame.resize(frame_bytes, 0x55);
    frame.repeat(20)
}

/// MPEG-1 layer III at 128 kbit/s and 48 kHz has frames of 144 * 128 / 48 bytes.
fn mp3() -> Vec<u8> {
    frames(&[0xff, 0xfb, 0x94, 0x00], 384)
}

#[test]
fn each_format_is_found_behind_tags_and_padding() {
    let cases = [
        (b"RIFF\0\0\0\0WAVE".to_vec(), Format::Wav),
        (b"RF64\0\0\0\0WAVE".to_vec(), Format::Wav),
        (b"RIFX\0\0\0\0WAVE".to_vec(), Format::BigEndianWav),
        (b"RIFF\0\0\0\0AVI ".to_vec(), Format::Avi),
        (b"RIFF\0\0\0\0sfbk".to_vec(), Format::OtherRiff),
        (b"FORM\0\0\0\0AIFC".to_vec(), Format::Aiff),
        (b"\0\0\0\x18ftypM4A ".to_vec(), Format::Mp4),
        (b"\0\0\x01\xba".to_vec(), Format::MpegProgramStream),
        (frames(&[0x47], 188), Format::MpegTransportStream),
        (mp3(), Format::MpegAudio),
        // Free format: the header states no bitrate.
        (frames(&[0xff, 0xfb, 0x04, 0x00], 1200), Format::MpegAudio),
        (
            frames(&[0xff, 0xf1, 0x50, 0x80, 0x20, 0x1f, 0xfc], 256),
            Format::Adts,
        ),
    ];
    let tag_with_footer = b"ID3\x04\0\x10\0\0\0\x013DI\x04\0\x10\0\0\0\x01.";
    for (bytes, format) in cases {
        assert_eq!(identify(&[&bytes]).unwrap().format, format);
        let found = identify(&[tag_with_footer, &[0; 1000], EMPTY_TAG, &[0; 9], &bytes]).unwrap();
        assert_eq!(found.format, format);
        assert_eq!(found.id3_tags, [0..21, 1021..1031]);
        assert_eq!((found.start, found.junk_bytes), (1040, 0), "{format:?}");
    }
}

#[test]
fn junk_before_frames_is_counted() {
    for junk_bytes in [1, 300, 65_000, 200_000] {
        let found = identify(&[EMPTY_TAG, &vec![b'x'; junk_bytes], &mp3()]).unwrap();
        assert_eq!(found.format, Format::MpegAudio);
        assert_eq!(found.junk_bytes, junk_bytes as u64);
        assert_eq!(found.start, 10 + junk_bytes as u64);
    }
}

#[test]
fn frames_inside_an_archive_do_not_make_it_audio() {
    let found = identify(&[b"PK\x03\x04", &mp3()]).unwrap();
    assert_eq!(found.format, Format::Archive);
}

#[test]
fn each_refusal_has_its_own_error() {
    assert!(matches!(identify(&[]), Err(Error::Empty)));
    assert!(matches!(identify(&[b"text"]), Err(Error::Unknown)));
    assert!(matches!(identify(&[&[0; 100]]), Err(Error::Unknown)));
    let cut_tag = b"ID3\x03\0\0\0\0\x01\0TIT2";
    assert!(matches!(identify(&[cut_tag]), Err(Error::OnlyTags)));
    let tags = EMPTY_TAG.repeat(MAX_ID3_TAGS + 1);
    assert!(matches!(identify(&[&tags]), Err(Error::TooManyTags)));
    let junk = vec![b'x'; MAX_JUNK_BYTES as usize];
    assert!(matches!(identify(&[&junk, &mp3()]), Err(Error::Unknown)));
    let quiet_pcm = [0xff, 0xff, 0, 0].repeat(5000);
    assert!(matches!(identify(&[&quiet_pcm]), Err(Error::Unknown)));
}
