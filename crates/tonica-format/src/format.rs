//! The known formats, with their names, signatures and extensions.

use std::path::Path;

/// How many bytes [`Format::from_signature`] can use.
pub const SIGNATURE_BYTES: usize = 512;

/// A kind of file that holds audio, or that can be mistaken for one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// WAV, also as RF64 and BW64.
    Wav,
    /// WAV with big-endian numbers (RIFX).
    BigEndianWav,
    /// AIFF and AIFF-C.
    Aiff,
    /// Sun and NeXT audio.
    Au,
    /// Apple's Core Audio Format.
    Caf,
    /// FLAC outside any container.
    Flac,
    /// Ogg, with any codec.
    Ogg,
    /// MP4, M4A and QuickTime.
    Mp4,
    /// Matroska and WebM.
    Matroska,
    /// MP3, MP2 and MP1 outside any container, also in free format.
    MpegAudio,
    /// AAC outside any container.
    Adts,
    /// Windows Media.
    WindowsMedia,
    /// Monkey's Audio.
    MonkeysAudio,
    /// WavPack.
    WavPack,
    /// DSD in Sony's container.
    Dsf,
    /// DSD in Philips' container.
    Dff,
    /// Musepack.
    Musepack,
    /// True Audio.
    TrueAudio,
    /// Sony's Wave64.
    Wave64,
    /// Adaptive Multi-Rate speech.
    Amr,
    /// Dolby Digital.
    Ac3,
    /// DTS, in words of 14 or 16 bits and either byte order.
    Dts,
    /// AVI video.
    Avi,
    /// A RIFF file that is neither WAV nor AVI, such as a SoundFont or a WebP picture.
    OtherRiff,
    /// Flash Video.
    FlashVideo,
    /// An MPEG program stream, as on a DVD.
    MpegProgramStream,
    /// An MPEG transport stream, as in a broadcast.
    MpegTransportStream,
    /// A zip, RAR, 7z or tar archive, which can hold audio files uncompressed.
    Archive,
}

/// Bytes that a format has at an offset. The first match counts.
const SIGNATURES: &[(usize, &[u8], Format)] = &[
    (0, b".snd", Format::Au),
    (0, b"caff", Format::Caf),
    (0, b"fLaC", Format::Flac),
    (0, b"OggS", Format::Ogg),
    (4, b"ftyp", Format::Mp4),
    // Old QuickTime files start with one of these boxes instead.
    (4, b"moov", Format::Mp4),
    (4, b"mdat", Format::Mp4),
    (4, b"wide", Format::Mp4),
    (0, b"\x1a\x45\xdf\xa3", Format::Matroska),
    (0, b"\x30\x26\xb2\x75", Format::WindowsMedia),
    (0, b"MAC ", Format::MonkeysAudio),
    (0, b"wvpk", Format::WavPack),
    (0, b"DSD ", Format::Dsf),
    (0, b"FRM8", Format::Dff),
    (0, b"MPCK", Format::Musepack),
    (0, b"MP+", Format::Musepack),
    (0, b"TTA1", Format::TrueAudio),
    (0, b"riff\x2e\x91", Format::Wave64),
    (0, b"#!AMR", Format::Amr),
    (0, b"\x0b\x77", Format::Ac3),
    (0, b"\x7f\xfe\x80\x01", Format::Dts),
    (0, b"\xfe\x7f\x01\x80", Format::Dts),
    (0, b"\x1f\xff\xe8\x00\x07", Format::Dts),
    (0, b"\xff\x1f\x00\xe8", Format::Dts),
    (0, b"RIFF", Format::OtherRiff),
    (0, b"RIFX", Format::OtherRiff),
    (0, b"FLV\x01", Format::FlashVideo),
    (0, b"\0\0\x01\xba", Format::MpegProgramStream),
    (0, b"PK\x03\x04", Format::Archive),
    (0, b"Rar!", Format::Archive),
    (0, b"7z\xbc\xaf", Format::Archive),
    (257, b"ustar", Format::Archive),
];

const EXTENSIONS: &[&str] = &[
    "aac", "ac3", "adts", "aif", "aifc", "aiff", "alac", "ape", "au", "bwf", "caf", "dff", "dsf",
    "flac", "m4a", "m4b", "m4p", "m4r", "m4v", "mka", "mkv", "mov", "mp1", "mp2", "mp3", "mp4",
    "mpc", "mpga", "oga", "ogg", "opus", "rf64", "snd", "tta", "w64", "wav", "wave", "weba",
    "webm", "wma", "wv",
];

impl Format {
    /// The format whose signature `head` starts with. MPEG audio and ADTS have none, so only
    /// [`identify`](crate::identify) finds them.
    pub fn from_signature(head: &[u8]) -> Option<Self> {
        let has = |offset: usize, bytes: &[u8]| {
            head.get(offset..)
                .is_some_and(|rest| rest.starts_with(bytes))
        };
        match (head.get(..4), head.get(8..12)) {
            (Some(b"RIFF" | b"RF64" | b"BW64"), Some(b"WAVE")) => return Some(Self::Wav),
            (Some(b"RIFX"), Some(b"WAVE")) => return Some(Self::BigEndianWav),
            (Some(b"RIFF"), Some(b"AVI ")) => return Some(Self::Avi),
            (Some(b"FORM"), Some(b"AIFF" | b"AIFC")) => return Some(Self::Aiff),
            _ => {}
        }
        for &(offset, bytes, format) in SIGNATURES {
            if has(offset, bytes) {
                return Some(format);
            }
        }
        // Every packet of a transport stream has 188 bytes and starts with the same one.
        let has_packets = (0..3).all(|packet| has(188 * packet, &[0x47]));
        has_packets.then_some(Self::MpegTransportStream)
    }

    /// The name to show a user.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wav => "WAV",
            Self::BigEndianWav => "big-endian WAV (RIFX)",
            Self::Aiff => "AIFF",
            Self::Au => "Sun audio (AU)",
            Self::Caf => "Core Audio (CAF)",
            Self::Flac => "FLAC",
            Self::Ogg => "Ogg",
            Self::Mp4 => "MP4",
            Self::Matroska => "Matroska and WebM",
            Self::MpegAudio => "MPEG audio",
            Self::Adts => "raw AAC (ADTS)",
            Self::WindowsMedia => "Windows Media (WMA)",
            Self::MonkeysAudio => "Monkey's Audio (APE)",
            Self::WavPack => "WavPack",
            Self::Dsf => "DSD (DSF)",
            Self::Dff => "DSD (DFF)",
            Self::Musepack => "Musepack",
            Self::TrueAudio => "True Audio (TTA)",
            Self::Wave64 => "Wave64",
            Self::Amr => "AMR",
            Self::Ac3 => "Dolby Digital (AC-3)",
            Self::Dts => "DTS",
            Self::Avi => "AVI",
            Self::OtherRiff => "RIFF that is not WAV",
            Self::FlashVideo => "Flash Video (FLV)",
            Self::MpegProgramStream => "MPEG program stream",
            Self::MpegTransportStream => "MPEG transport stream",
            Self::Archive => "an archive",
        }
    }
}

/// Whether the extension, in any letter case, is one that audio files have.
///
/// This is for choosing files in a folder; decoding ignores the name. Some formats that cannot be
/// decoded count too (such as `.wma`), so that they get an error instead of being passed over in
/// silence.
pub fn has_audio_extension(path: &Path) -> bool {
    path.extension().is_some_and(|found| {
        EXTENSIONS
            .iter()
            .any(|known| found.eq_ignore_ascii_case(known))
    })
}
