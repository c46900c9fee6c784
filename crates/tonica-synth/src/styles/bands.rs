//! Line-ups. Each role gives its chance of playing, its line, its sounds, its register and its level.

use super::Line::{Harmony, Solo, Tune};
use super::lines::*;
use super::{Line, Role};
use crate::sound::Palette;
use crate::sound::palettes::*;

const fn role(
    chance: f32,
    line: Line,
    palette: &'static Palette,
    register: i32,
    level_db: f32,
) -> Role {
    Role {
        chance,
        line,
        palette,
        register,
        level_db,
    }
}

const SINGER: Role = role(0.85, Tune(&SONG), &VOICE, 55, 2.0);
const BELTER: Role = role(0.8, Tune(&BELTED), &VOICE, 56, 1.0);
const SECOND_VOICE: Role = role(0.3, Harmony(&SONG), &VOICE, 55, -5.0);
const VOCAL_HOOK: Role = role(0.3, Tune(&SONG), &VOICE, 57, -3.0);

pub(crate) const A_CAPPELLA: &[Role] = &[
    role(1.0, Tune(&UNACCOMPANIED), &VOICE, 54, 2.0),
    role(0.15, Harmony(&UNACCOMPANIED), &VOICE, 54, -8.0),
];
pub(super) const HOUSE: &[Role] = &[
    role(0.95, CLUB_BASS, &SYNTH_BASS, 26, 1.0),
    role(0.65, STABS, &STAB, 48, -5.0),
    role(0.45, HELD, &PAD, 48, -8.0),
    role(0.25, ARPEGGIO, &SYNTH, 52, -9.0),
    role(0.4, Solo(&HOOK), &SYNTH, 60, -6.0),
    role(0.15, DRONE, &PAD, 60, -13.0),
    VOCAL_HOOK,
];
pub(super) const TECHNO: &[Role] = &[
    role(0.95, CLUB_BASS, &SYNTH_BASS, 25, 0.0),
    role(0.55, SEQUENCE, &SYNTH, 43, -7.0),
    role(0.35, STABS, &STAB, 46, -8.0),
    role(0.3, DRONE, &PAD, 46, -11.0),
    role(0.2, HELD, &PAD, 48, -12.0),
    role(0.2, Solo(&HOOK), &SYNTH, 58, -9.0),
];
pub(super) const TRANCE: &[Role] = &[
    role(0.95, CLUB_BASS, &SYNTH_BASS, 27, 0.0),
    role(0.4, CLUB_BASS, &SYNTH, 39, -7.0),
    role(0.7, HELD, &PAD, 48, -5.0),
    role(0.55, ARPEGGIO, &SYNTH, 54, -6.0),
    role(0.25, STABS, &SYNTH, 50, -5.0),
    role(0.6, Solo(&HOOK), &SYNTH, 63, -3.0),
    role(0.2, SEQUENCE, &SYNTH, 55, -9.0),
    VOCAL_HOOK,
];
pub(super) const BASS_MUSIC: &[Role] = &[
    role(0.97, HEAVY_BASS, &SUB_BASS, 24, 4.0),
    role(0.5, HEAVY_BASS, &GROWL, 29, -3.0),
    role(0.55, HELD, &PAD, 48, -8.0),
    role(0.25, STABS, &STAB, 50, -8.0),
    role(0.25, ARPEGGIO, &STAB, 56, -9.0),
    role(0.4, Solo(&HOOK), &SYNTH, 62, -6.0),
    VOCAL_HOOK,
];
pub(super) const ELECTRO: &[Role] = &[
    role(0.95, CLUB_BASS, &GROWL, 27, 1.0),
    role(0.4, HEAVY_BASS, &SUB_BASS, 25, 0.0),
    role(0.45, SEQUENCE, &SYNTH, 50, -4.0),
    role(0.45, STABS, &SYNTH, 50, -4.0),
    role(0.3, HELD, &PAD, 48, -8.0),
    role(0.5, Solo(&HOOK), &SYNTH, 62, -3.0),
    VOCAL_HOOK,
];
pub(super) const POP: &[Role] = &[
    role(0.9, POP_BASS, &BASS, 27, 0.0),
    role(0.7, STRUM, &KEYS, 40, -3.0),
    role(0.5, STRUM, &GUITAR, 40, -5.0),
    role(0.5, HELD, &STRINGS, 48, -8.0),
    role(0.35, ARPEGGIO, &KEYS, 48, -7.0),
    role(0.3, Solo(&FILLS), &LEAD, 62, -7.0),
    SINGER,
    SECOND_VOICE,
];
pub(super) const SYNTH_POP: &[Role] = &[
    role(0.95, CLUB_BASS, &SYNTH_BASS, 27, 0.0),
    role(0.7, HELD, &PAD, 48, -6.0),
    role(0.55, STABS, &STAB, 48, -6.0),
    role(0.35, ARPEGGIO, &STAB, 52, -8.0),
    role(0.3, Solo(&HOOK), &SYNTH, 64, -8.0),
    SINGER,
    SECOND_VOICE,
];
pub(super) const COUNTRY: &[Role] = &[
    role(0.88, TWO_BEAT_BASS, &BASS, 28, 0.0),
    role(0.9, STRUM, &GUITAR, 40, -4.0),
    role(0.4, ARPEGGIO, &GUITAR, 48, -8.0),
    role(0.3, STRUM, &PIANO, 40, -7.0),
    role(0.25, HELD, &STRINGS, 52, -11.0),
    role(0.6, Solo(&FILLS), &FIDDLE, 60, -5.0),
    SINGER,
    SECOND_VOICE,
];
pub(super) const SOUL: &[Role] = &[
    role(0.97, FUNK_BASS, &BASS, 27, 1.0),
    role(0.7, CHOPS, &GUITAR, 52, -7.0),
    role(0.65, COMPING, &KEYS, 46, -5.0),
    role(0.5, HELD, &STRINGS, 54, -8.0),
    role(0.25, STABS, &SECTION, 54, -8.0),
    role(0.4, Solo(&FILLS), &SECTION, 64, -6.0),
    BELTER,
    role(0.4, Harmony(&BELTED), &VOICE, 56, -4.0),
];
pub(super) const REGGAE: &[Role] = &[
    role(0.97, REGGAE_BASS, &BASS, 26, 4.0),
    role(0.9, SKANK, &GUITAR, 54, -6.0),
    role(0.65, SKANK, &KEYS, 50, -7.0),
    role(0.35, Solo(&FILLS), &HORN, 58, -6.0),
    SINGER,
    SECOND_VOICE,
];
pub(super) const ROCK: &[Role] = &[
    role(0.95, POP_BASS, &BASS, 27, -1.0),
    role(0.75, POWER, &OVERDRIVE, 38, -1.0),
    role(0.55, STRUM, &GUITAR, 40, -4.0),
    role(0.3, HELD, &KEYS, 48, -8.0),
    role(0.2, ARPEGGIO, &GUITAR, 48, -7.0),
    role(0.35, Solo(&LICKS), &OVERDRIVE, 60, -4.0),
    BELTER,
    role(0.25, Harmony(&BELTED), &VOICE, 56, -5.0),
];
pub(super) const METAL: &[Role] = &[
    role(0.9, RIFF_BASS, &BASS, 24, -2.0),
    role(1.0, CHUG, &OVERDRIVE, 36, 1.0),
    role(0.5, CHUG, &OVERDRIVE, 36, -1.0),
    role(0.12, HELD, &STRINGS, 48, -9.0),
    role(0.3, Solo(&LICKS), &OVERDRIVE, 64, -3.0),
    role(0.55, Tune(&BELTED), &VOICE, 57, -2.0),
];
pub(super) const HIP_HOP: &[Role] = &[
    role(0.65, HEAVY_BASS, &SUB_BASS, 24, 3.0),
    role(0.4, FUNK_BASS, &BASS, 27, 0.0),
    role(0.55, COMPING, &KEYS, 48, -7.0),
    role(0.3, HELD, &STRINGS, 48, -10.0),
    role(0.3, SEQUENCE, &STAB, 54, -8.0),
    role(0.5, Solo(&HOOK), &LEAD, 62, -8.0),
    VOCAL_HOOK,
];
pub(super) const BLUES: &[Role] = &[
    role(0.8, BOOGIE_BASS, &BASS, 28, -1.0),
    role(0.8, SHUFFLE, &GUITAR, 39, -3.0),
    role(0.5, COMPING, &KEYS, 48, -6.0),
    role(0.7, Solo(&LICKS), &FIDDLE, 58, -2.0),
    role(0.65, Tune(&LICKS), &VOICE, 53, 1.0),
];
pub(super) const JAZZ_COMBO: &[Role] = &[
    role(0.97, WALKING_BASS, &UPRIGHT, 28, -1.0),
    role(0.9, COMPING, &JAZZ_CHORDS, 46, -4.0),
    role(0.95, Solo(&BEBOP), &HORN, 57, 1.0),
];
pub(super) const JAZZ_BALLAD: &[Role] = &[
    role(0.85, TWO_BEAT_BASS, &UPRIGHT, 28, -2.0),
    role(0.95, COMPING, &JAZZ_CHORDS, 46, -3.0),
    role(0.2, HELD, &STRINGS, 48, -9.0),
    role(0.8, Tune(&STANDARD), &HORN, 56, 2.0),
    role(0.25, Solo(&STANDARD), &VOICE, 54, 2.0),
    role(0.35, Solo(&BEBOP), &PIANO, 64, -7.0),
];
pub(super) const JAZZ_PIANO: &[Role] = &[
    role(1.0, STRIDE, &PIANO, 33, -1.0),
    role(0.45, COMPING, &PIANO, 54, -4.0),
    role(0.65, Tune(&STANDARD), &PIANO, 64, 0.0),
    role(0.55, Solo(&BEBOP), &PIANO, 64, -1.0),
];
pub(super) const BIG_BAND: &[Role] = &[
    role(0.97, WALKING_BASS, &UPRIGHT, 28, -2.0),
    role(0.7, COMPING, &JAZZ_CHORDS, 46, -7.0),
    role(0.6, HELD, &SECTION, 48, -5.0),
    role(0.5, COMPING, &SECTION, 55, -4.0),
    role(0.9, Tune(&STANDARD), &HORN, 60, 0.0),
    role(0.6, Harmony(&STANDARD), &HORN, 60, -3.0),
    role(0.35, Solo(&BEBOP), &HORN, 60, -3.0),
];
pub(super) const KEYBOARD: &[Role] = &[
    role(0.7, CONTINUO, &PIANO, 35, -4.0),
    role(1.0, ALBERTI, &PIANO, 40, -3.0),
    role(0.95, Tune(&THEME), &PIANO, 65, 0.0),
    role(0.3, Harmony(&THEME), &PIANO, 65, -4.0),
];
pub(super) const ORCHESTRA: &[Role] = &[
    role(0.9, CONTINUO, &BOWED, 33, -3.0),
    role(0.8, HELD, &BOWED, 48, -4.0),
    role(0.5, ALBERTI, &BOWED, 46, -6.0),
    role(0.95, Tune(&THEME), &WINDS, 64, 0.0),
    role(0.4, Solo(&THEME), &WINDS, 55, -5.0),
];
