//! Tones from SoundFonts, through rustysynth.

use std::{fs, path::Path, sync::Arc};

use rustysynth::{
    InstrumentRegion, LoopMode, PresetRegion, SoundFont, Synthesizer, SynthesizerSettings,
};

use super::{Playback, sf2, sf3};
use crate::Error;
use crate::dice::Dice;

pub(super) const DRUM_CHANNEL: i32 = 9;
const DRUM_BANK: i32 = 128;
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
        sf2::check(&bytes).map_err(invalid)?;
        let font =
            SoundFont::new(&mut bytes.as_slice()).map_err(|error| invalid(error.to_string()))?;
        Ok(Self(Arc::new(font)))
    }
}

/// One program of one SoundFont, struck with one force.
pub(super) struct Sampler {
    synthesizer: Synthesizer,
    channel: i32,
    program: i32,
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
            program: program.into(),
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
        let key = key.clamp(0, 127);
        if self.can_play(key) {
            self.synthesizer.note_on(self.channel, key, self.velocity);
        }
        self.synthesizer.render(&mut left, &mut right);
        self.synthesizer.note_off_all(true);
        super::effects::add(&mut left, &right, 1.0);
        left
    }

    /// rustysynth runs off the end of its samples if one step skips a whole loop. Such a note lies above the sample
    /// rate, so nothing is lost by leaving it out.
    fn can_play(&self, key: i32) -> bool {
        let font = self.synthesizer.get_sound_font();
        let bank = if self.channel == DRUM_CHANNEL {
            DRUM_BANK
        } else {
            0
        };
        // The order in which rustysynth looks for a preset.
        let preset = font.get_presets().iter().rev().min_by_key(|preset| {
            let id = (preset.get_bank_number(), preset.get_patch_number());
            (
                id != (bank, self.program),
                bank != DRUM_BANK || id != (DRUM_BANK, 0),
                id,
            )
        });
        let regions = preset.iter().flat_map(|preset| preset.get_regions());
        regions
            .filter(|outer| outer.contains(key, self.velocity))
            .all(|outer| {
                let regions = font.get_instruments()[outer.get_instrument_id()]
                    .get_regions()
                    .iter();
                let mut sounding = regions.filter(|inner| inner.contains(key, self.velocity));
                sounding.all(|inner| self.fastest_step(outer, inner, key) <= cycle_len(inner))
            })
    }

    /// The most frames of its sample that a region moves on for each frame that it plays.
    fn fastest_step(&self, outer: &PresetRegion, inner: &InstrumentRegion, key: i32) -> f32 {
        let depths = [
            outer.get_modulation_lfo_to_pitch() + inner.get_modulation_lfo_to_pitch(),
            outer.get_vibrato_lfo_to_pitch() + inner.get_vibrato_lfo_to_pitch(),
            outer.get_modulation_envelope_to_pitch() + inner.get_modulation_envelope_to_pitch(),
        ];
        let wavering: f32 = depths.iter().map(|cents| cents.abs() as f32 / 100.0).sum();
        let cents_per_key = (outer.get_scale_tuning() + inner.get_scale_tuning()) as f32;
        let tuning = 100 * (outer.get_coarse_tune() + inner.get_coarse_tune())
            + outer.get_fine_tune()
            + inner.get_fine_tune();
        let cents = tuning as f32
            + cents_per_key * (key - inner.get_root_key()) as f32
            + cents_per_key.abs() * wavering;
        let sample = &self.synthesizer.get_sound_font().get_sample_headers()[inner.get_sample_id()];
        sample.get_sample_rate() as f32 / self.synthesizer.get_sample_rate() as f32
            * (cents / 1200.0).exp2()
    }
}

/// The frames of a region's loop, or of its whole sample if it has none.
fn cycle_len(region: &InstrumentRegion) -> f32 {
    let looped = region.get_sample_end_loop() - region.get_sample_start_loop();
    if region.get_sample_modes() != LoopMode::NoLoop && looped > 0 {
        looped as f32
    } else {
        (region.get_sample_end() - region.get_sample_start()) as f32
    }
}
