//! Encoded files. They stay in JavaScript and are read a piece at a time, because the memory of
//! WebAssembly never shrinks.

use std::io::{self, Read, Seek, SeekFrom};

use tonica_audio::Decoder;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// `FileSource` of `js/file-source.ts`. Neither method throws.
    pub type FileSource;

    #[wasm_bindgen(method, getter)]
    fn size(this: &FileSource) -> f64;

    /// Fills the start of `buffer` and gives the count, or `None` if the file cannot be read.
    #[wasm_bindgen(method)]
    fn read(this: &FileSource, offset: f64, buffer: &mut [u8]) -> Option<u32>;
}

impl FileSource {
    pub fn into_decoder(self) -> Result<Decoder, tonica_audio::Error> {
        Decoder::from_seekable(Reader {
            source: self,
            position: 0,
        })
    }
}

struct Reader {
    source: FileSource,
    position: u64,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(self.position as f64, buffer);
        let count = count.ok_or_else(|| io::Error::other("the file cannot be read"))?;
        self.position += u64::from(count);
        Ok(count as usize)
    }
}

impl Seek for Reader {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => (self.source.size() as u64).checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// The file's audio as a mono 16-bit WAV file.
#[wasm_bindgen(js_name = toWav)]
pub fn to_wav(source: FileSource) -> Result<Vec<u8>, JsError> {
    Ok(source.into_decoder()?.read_to_end()?.to_wav()?)
}

/// Whether the command takes a file of this name when it searches a folder.
#[wasm_bindgen(js_name = isAudioFile)]
pub fn is_audio_file(name: &str) -> bool {
    tonica_data::is_audio(name.as_ref())
}
