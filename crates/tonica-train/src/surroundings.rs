//! Puts an example where people record music: in rooms, in crowds, and between talk and noise.

use ndarray::{Array2, Axis};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;
use tonica_dsp::PitchAxis;

use crate::{
    Error,
    acoustics::{add_sound, amplitude, cut_bass, gain_to, keep_bass, keep_lead, reverberate},
    target::{LabelledFrames, Target},
};

/// The chances that each of these happens to an example. By default, none does.
///
/// Rooms, backgrounds and interruptions draw on the recipe's keyless sound.
#[derive(Debug, Clone, Copy, PartialEq, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Surroundings {
    /// From some point on, it is transposed, or another piece takes over as in a mix.
    pub splice: f64,
    /// It comes from a small loudspeaker across a noisy room.
    pub room: f64,
    /// It echoes, as in a hall.
    pub hall: f64,
    /// Only its bass is heard.
    pub bass_only: f64,
    /// Only its strongest partials above the bass are heard, which in a song are mostly the voice.
    pub lead_only: f64,
    /// Talk, drums or noise go on behind it.
    pub background: f64,
    /// Keyless sound, which may be far louder or softer, takes the place of a part of it.
    pub interruption: f64,
}

/// Gives so many frames of keyless sound, or `None` if there is none.
pub(crate) type DrawKeyless<'a> =
    &'a dyn Fn(usize, &mut ChaCha8Rng) -> Result<Option<Array2<f32>>, Error>;

impl Surroundings {
    pub(crate) fn chances(&self) -> [(&'static str, f64); 7] {
        [
            ("splice", self.splice),
            ("room", self.room),
            ("hall", self.hall),
            ("bass_only", self.bass_only),
            ("lead_only", self.lead_only),
            ("background", self.background),
            ("interruption", self.interruption),
        ]
    }

    /// Changes the magnitudes of an example, and the labels of what is interrupted.
    pub(crate) fn apply(
        &self,
        example: &mut LabelledFrames,
        axis: PitchAxis,
        hop_seconds: f64,
        keyless: DrawKeyless,
        rng: &mut ChaCha8Rng,
    ) -> Result<(), Error> {
        // Once the octaves are folded, there is no bass to cut or to keep.
        let has_octaves = !axis.circular();
        // A din is better given a doubtful key than music in a din is refused, so only music is put in one.
        let is_music = example.overall_target().key().is_some();
        if has_octaves && rng.random_bool(self.bass_only) {
            keep_bass(&mut example.values, axis, rng);
        } else if has_octaves && rng.random_bool(self.lead_only) {
            keep_lead(&mut example.values, axis, rng);
        } else if is_music && rng.random_bool(self.room) {
            let db = rng.random_range(-12.0..15.0);
            let voices = rng.random_range(3..=7);
            // Either the loudspeaker has no bass, or the microphone, which hears the noise too.
            let cuts_noise_too = rng.random_bool(0.5);
            if has_octaves && !cuts_noise_too {
                cut_bass(&mut example.values, axis, rng);
            }
            add_noise(&mut example.values, voices, db, keyless, rng)?;
            reverberate(&mut example.values, hop_seconds as f32, rng);
            if has_octaves && cuts_noise_too {
                cut_bass(&mut example.values, axis, rng);
            }
        } else if rng.random_bool(self.hall) {
            reverberate(&mut example.values, hop_seconds as f32, rng);
        }
        if rng.random_bool(self.background) {
            let db = rng.random_range(-25.0..5.0);
            add_noise(&mut example.values, 1, db, keyless, rng)?;
        }
        if rng.random_bool(self.interruption) {
            interrupt(example, keyless, rng)?;
        }
        Ok(())
    }
}

/// Adds a number of keyless sounds, which together are `db` above the sound.
fn add_noise(
    sound: &mut Array2<f32>,
    count: usize,
    db: f32,
    keyless: DrawKeyless,
    rng: &mut ChaCha8Rng,
) -> Result<(), Error> {
    let mut noise = Array2::zeros(sound.dim());
    for _ in 0..count {
        let Some(voice) = keyless(sound.nrows(), rng)? else {
            return Ok(());
        };
        let gain = gain_to(voice.view(), rng.random_range(-10.0..0.0), sound.view());
        add_sound(noise.view_mut(), voice.view(), gain);
    }
    let gain = gain_to(noise.view(), db, sound.view());
    add_sound(sound.view_mut(), noise.view(), gain);
    Ok(())
}

fn interrupt(
    example: &mut LabelledFrames,
    keyless: DrawKeyless,
    rng: &mut ChaCha8Rng,
) -> Result<(), Error> {
    let all = example.values.nrows();
    let length = rng.random_range(1..=(2 * all).div_ceil(3));
    let first = [0, all - length, rng.random_range(0..=all - length)][rng.random_range(0..3)];
    let Some(sound) = keyless(length, rng)? else {
        return Ok(());
    };
    let gain = gain_to(sound.view(), 0.0, example.values.view())
        * amplitude(rng.random_range(-35.0..25.0));
    example
        .values
        .slice_axis_mut(Axis(0), (first..first + length).into())
        .assign(&(sound * gain));
    example.relabel(first..first + length, Target::certain(None));
    Ok(())
}
