//! What sets each style apart.

use super::{Traits, bands, lines, progressions};

pub(super) const HOUSE: Traits = Traits {
    weight: 9.0,
    minor: 0.8,
    progressions: &progressions::DANCE,
    paces: &[0, 1, 1, 1, 2, 2],
    sevenths: 0.45,
    phrygian: 0.12,
    tempo: (116.0, 130.0),
    swing: 0.0,
    triple_time: 0.0,
    bands: &[bands::HOUSE],
    grooves: lines::FOUR_ON_THE_FLOOR,
    drums: 0.93,
    speech: 0.18,
    electronic: true,
};
pub(super) const TECHNO: Traits = Traits {
    weight: 7.0,
    minor: 0.9,
    progressions: &progressions::VAMPS,
    sevenths: 0.3,
    phrygian: 0.35,
    tempo: (120.0, 145.0),
    bands: &[bands::TECHNO],
    ..HOUSE
};
pub(super) const TRANCE: Traits = Traits {
    weight: 5.0,
    paces: &[1, 1, 2, 2, 2],
    sevenths: 0.1,
    phrygian: 0.25,
    tempo: (126.0, 146.0),
    bands: &[bands::TRANCE],
    drums: 0.8,
    speech: 0.05,
    ..HOUSE
};
pub(super) const DRUM_AND_BASS: Traits = Traits {
    weight: 5.0,
    minor: 0.85,
    paces: &[1, 2, 2],
    phrygian: 0.25,
    tempo: (165.0, 178.0),
    bands: &[bands::BASS_MUSIC],
    grooves: lines::BREAKS,
    ..HOUSE
};
pub(super) const DUBSTEP: Traits = Traits {
    weight: 4.0,
    tempo: (136.0, 150.0),
    bands: &[bands::BASS_MUSIC],
    grooves: lines::HALF_TIME,
    sevenths: 0.15,
    ..TECHNO
};
pub(super) const ELECTRO: Traits = Traits {
    weight: 5.0,
    sevenths: 0.1,
    phrygian: 0.3,
    tempo: (122.0, 134.0),
    bands: &[bands::ELECTRO],
    ..HOUSE
};
pub(super) const POP: Traits = Traits {
    weight: 10.0,
    minor: 0.35,
    progressions: &progressions::POP,
    paces: &[0, 1, 1, 1, 1],
    sevenths: 0.2,
    phrygian: 0.02,
    tempo: (68.0, 140.0),
    swing: 0.1,
    triple_time: 0.05,
    bands: &[bands::POP, bands::POP, bands::SYNTH_POP],
    grooves: lines::BACKBEAT,
    drums: 0.82,
    speech: 0.03,
    electronic: false,
};
pub(super) const COUNTRY: Traits = Traits {
    weight: 5.0,
    minor: 0.08,
    progressions: &progressions::COUNTRY,
    sevenths: 0.02,
    tempo: (80.0, 190.0),
    swing: 0.3,
    triple_time: 0.15,
    bands: &[bands::COUNTRY],
    drums: 0.7,
    ..POP
};
pub(super) const SOUL: Traits = Traits {
    weight: 6.0,
    minor: 0.5,
    progressions: &progressions::SOUL,
    sevenths: 0.55,
    tempo: (88.0, 132.0),
    triple_time: 0.0,
    bands: &[bands::SOUL],
    drums: 0.97,
    ..POP
};
pub(super) const REGGAE: Traits = Traits {
    weight: 4.0,
    minor: 0.42,
    progressions: &progressions::REGGAE,
    sevenths: 0.1,
    tempo: (68.0, 150.0),
    swing: 0.25,
    bands: &[bands::REGGAE],
    grooves: lines::ONE_DROP,
    speech: 0.2,
    ..SOUL
};
pub(super) const ROCK: Traits = Traits {
    weight: 7.0,
    progressions: &progressions::ROCK,
    sevenths: 0.05,
    tempo: (80.0, 170.0),
    bands: &[bands::ROCK],
    drums: 0.95,
    ..POP
};
pub(super) const METAL: Traits = Traits {
    weight: 4.0,
    minor: 0.9,
    progressions: &progressions::METAL,
    sevenths: 0.0,
    phrygian: 0.45,
    tempo: (85.0, 195.0),
    swing: 0.04,
    bands: &[bands::METAL],
    grooves: lines::THRASH,
    speech: 0.35,
    ..ROCK
};
pub(super) const HIP_HOP: Traits = Traits {
    weight: 4.0,
    minor: 0.8,
    progressions: &progressions::HIP_HOP,
    paces: &[0, 1, 1],
    phrygian: 0.25,
    tempo: (72.0, 108.0),
    bands: &[bands::HIP_HOP],
    grooves: lines::BREAKS,
    drums: 0.98,
    speech: 0.92,
    ..HOUSE
};
pub(super) const BLUES: Traits = Traits {
    weight: 4.0,
    minor: 0.35,
    progressions: &progressions::BLUES,
    paces: &[1],
    tempo: (62.0, 170.0),
    swing: 0.75,
    triple_time: 0.0,
    bands: &[bands::BLUES],
    ..POP
};
pub(super) const JAZZ: Traits = Traits {
    weight: 13.0,
    progressions: &progressions::JAZZ,
    paces: &[0, 1, 1, 1, 1, 1],
    sevenths: 0.9,
    tempo: (62.0, 240.0),
    swing: 0.8,
    bands: &[
        bands::JAZZ_COMBO,
        bands::JAZZ_COMBO,
        bands::JAZZ_BALLAD,
        bands::JAZZ_PIANO,
        bands::BIG_BAND,
    ],
    grooves: lines::RIDE,
    drums: 0.7,
    speech: 0.0,
    ..POP
};
pub(super) const CLASSICAL: Traits = Traits {
    weight: 3.0,
    minor: 0.42,
    progressions: &progressions::CLASSICAL,
    paces: &[0, 1],
    sevenths: 0.0,
    phrygian: 0.0,
    tempo: (58.0, 150.0),
    swing: 0.0,
    triple_time: 0.35,
    bands: &[bands::KEYBOARD, bands::ORCHESTRA],
    drums: 0.0,
    speech: 0.0,
    ..POP
};
pub(super) const MODAL: Traits = Traits {
    weight: 5.0,
    minor: 0.35,
    progressions: &progressions::MODAL,
    bands: &[
        bands::ROCK,
        bands::ROCK,
        bands::SOUL,
        bands::POP,
        bands::SYNTH_POP,
        bands::COUNTRY,
    ],
    ..POP
};
