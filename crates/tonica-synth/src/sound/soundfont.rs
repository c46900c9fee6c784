//! Tones from SoundFonts, through rustysynth.

use std::{fs, path::Path, sync::Arc};

use rustysynth::{SoundFont, Synthesizer, SynthesizerSettings};

use super::{Playback, sf3};
use crate::Error;
use crate::dice::Dice;

pub(super) const DRUM_CHANNEL: i32 = 9;
const PROGRAM_CHANGE: i32 = 0xC0;

pub(crate) struct Font(Arc<SoundFont>);

impl Font {
    pub fn load(path: &Path) -> Result<Self, Error> {
        let bytes = fs::read(path).map_err(|cause| Error::ReadSoundFont {
            path: path.into(),
            cause,
        })?;
        let invalid = |reason| Error::InvalidSoundFont {
            path: path.into(),
            reason,
        };
        let bytes = sf3::decompressed(bytes).map_err(invalid)?;
        let font =
            SoundFont::new(&mut bytes.as_slice()).map_err(|error| invalid(error.to_string()))?;
        Ok(Self(Arc::new(font)))
    }
}

/// One program of one SoundFont, struck with one force.
pub(super) struct Sampler {
    synthesizer: Synthesizer,
    channel: i32,
    velocity: i32,
}

impl Playback<'_> {
    /// A program from one of the SoundFonts, if there is any.
    pub(super) fn sampler(&self, channel: i32, program: u8, dice: &mut Dice) -> Option<Sampler> {
        let font = self.fonts.get(dice.below(self.fonts.len().max(1)))?;
        let mut settings = SynthesizerSettings::new(self.rate as i32);
        settings.enable_reverb_and_chorus = false;
        settings.maximum_polyphony = 8;
        let mut synthesizer =
            Synthesizer::new(&font.0, &settings).expect("the studio checked its sample rate");
        synthesizer.process_midi_message(channel, PROGRAM_CHANGE, program.into(), 0);
        Some(Sampler {
            synthesizer,
            channel,
            velocity: 60 + dice.below(64) as i32,
        })
    }
}

impl Sampler {
    /// At least `length` samples of a held key.
    pub fn tone(&mut self, key: i32, length: usize) -> Vec<f32> {
        // Whole blocks, so that nothing of this tone is left over for the next.
        let length = length.next_multiple_of(self.synthesizer.get_block_size());
        let (mut left, mut right) = (vec![0.0; length], vec![0.0; length]);
        self.synthesizer
            .note_on(self.channel, key.clamp(0, 127), self.velocity);
        self.synthesizer.render(&mut left, &mut right);
        self.synthesizer.note_off_all(true);
        super::effects::add(&mut left, &right, 1.0);
        left
    }
}
