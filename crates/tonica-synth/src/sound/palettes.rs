//! The sounds of each role. Programs that sound another pitch or a fifth (bells, timpani, effects,
//! the fifths lead) are left out.

use super::Palette;
use super::Patch::*;

pub(crate) const PIANO: Palette = Palette {
    programs: &[0, 0, 0, 1, 2, 3],
    patches: &[Pluck, Tine],
    sampled: 1.0,
    sung: 0.0,
    driven: 0.0,
    expressive: 0.0,
};
pub(crate) const KEYS: Palette = Palette {
    programs: &[0, 0, 0, 1, 2, 4, 4, 5, 7, 16, 17, 18, 21, 25, 27, 46],
    patches: &[Pluck, Tine, Organ],
    sampled: 0.85,
    ..PIANO
};
pub(crate) const JAZZ_CHORDS: Palette = Palette {
    programs: &[0, 0, 0, 0, 0, 1, 4, 11, 16, 24, 26, 26],
    ..PIANO
};
pub(crate) const GUITAR: Palette = Palette {
    programs: &[24, 25, 25, 25, 26, 27, 27, 105],
    patches: &[Pluck],
    sampled: 0.92,
    driven: 0.08,
    ..PIANO
};
pub(crate) const OVERDRIVE: Palette = Palette {
    programs: &[25, 26, 27, 27, 29, 30],
    sampled: 0.7,
    driven: 0.92,
    expressive: 0.15,
    ..GUITAR
};
pub(crate) const BASS: Palette = Palette {
    programs: &[32, 33, 33, 33, 34, 34, 35, 36, 38, 39],
    patches: &[Sub, Pluck],
    sampled: 0.8,
    driven: 0.05,
    ..PIANO
};
pub(crate) const UPRIGHT: Palette = Palette {
    programs: &[32, 32, 32, 32, 33, 35],
    sampled: 0.9,
    driven: 0.0,
    ..BASS
};
pub(crate) const STRINGS: Palette = Palette {
    programs: &[16, 18, 44, 48, 48, 49, 50, 51, 52, 53, 54, 89],
    patches: &[Pad, Organ],
    sampled: 0.8,
    ..PIANO
};
pub(crate) const BOWED: Palette = Palette {
    programs: &[19, 42, 44, 45, 48, 48, 49, 52, 60],
    sampled: 1.0,
    ..STRINGS
};
pub(crate) const SECTION: Palette = Palette {
    programs: &[48, 56, 57, 61, 61, 62, 65, 66, 71],
    patches: &[Saw],
    expressive: 0.3,
    ..PIANO
};
pub(crate) const HORN: Palette = Palette {
    programs: &[
        0, 0, 0, 11, 26, 56, 56, 57, 59, 64, 65, 65, 66, 66, 66, 71, 73,
    ],
    expressive: 0.6,
    ..SECTION
};
pub(crate) const WINDS: Palette = Palette {
    programs: &[40, 40, 41, 48, 48, 60, 68, 70, 71, 73],
    sung: 0.12,
    ..SECTION
};
pub(crate) const FIDDLE: Palette = Palette {
    programs: &[0, 22, 22, 25, 26, 27, 27, 29, 40, 66, 105, 110],
    driven: 0.15,
    ..HORN
};
pub(crate) const LEAD: Palette = Palette {
    programs: &[
        0, 0, 4, 8, 10, 11, 12, 24, 25, 27, 29, 40, 45, 48, 56, 65, 73, 80, 81, 107,
    ],
    patches: &[Saw, Square, Pluck, Tine],
    sampled: 0.75,
    ..SECTION
};
pub(crate) const VOICE: Palette = Palette {
    programs: &[22, 40, 53, 54, 65, 66, 73, 85],
    sung: 0.88,
    expressive: 1.0,
    ..SECTION
};
pub(crate) const SYNTH: Palette = Palette {
    programs: &[0, 1, 45, 62, 63, 80, 81, 84, 87, 90],
    patches: &[
        Saw, Square, Supersaw, Supersaw, Pluck, Pluck, Acid, Tine, Fm,
    ],
    sampled: 0.22,
    driven: 0.1,
    expressive: 0.1,
    ..PIANO
};
pub(crate) const STAB: Palette = Palette {
    programs: &[0, 1, 2, 4, 5, 11, 12, 16, 17, 27, 45, 50, 53, 62],
    patches: &[Pluck, Pluck, Tine, Organ, Supersaw, Fm],
    sampled: 0.45,
    ..PIANO
};
pub(crate) const PAD: Palette = Palette {
    programs: &[4, 48, 49, 50, 51, 52, 54, 89, 90, 91, 94, 95],
    patches: &[Pad, Pad, Supersaw],
    sampled: 0.4,
    ..PIANO
};
pub(crate) const SYNTH_BASS: Palette = Palette {
    programs: &[33, 35, 38, 38, 39, 87],
    patches: &[
        Sine, Sub, Sub, Sub, Pluck, Pluck, Acid, Saw, Square, Reese, Fm,
    ],
    sampled: 0.15,
    driven: 0.1,
    ..PIANO
};
pub(crate) const SUB_BASS: Palette = Palette {
    patches: &[Sine, Sub, Sub, Boom, Boom, Reese],
    sampled: 0.05,
    ..SYNTH_BASS
};
pub(crate) const GROWL: Palette = Palette {
    patches: &[Reese, Wobble, Wobble, Acid, Saw, Square, Fm],
    driven: 0.5,
    expressive: 0.15,
    ..SYNTH_BASS
};
