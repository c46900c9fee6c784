//! Bass lines, riffs, strums and arpeggios: a rhythmic figure laid over the chords.
//!
//! A figure has one character for each sixteenth of one or two bars:
//!
//! | Character | Plays |
//! |---|---|
//! | `-`, `.` | holds, rests |
//! | `r`, `o`, `t`, `f`, `h`, `s` | the bass note, its octave, the third, fifth, sixth, seventh |
//! | `w`, `a` | a walking note, an approach to the next bass note |
//! | `x`, `1` to `6` | the chord, one note of it |
//! | `p`, `q` | a power chord, root and sixth |
//! | `?`, `P`, `X` | a riff note; a power chord or the tonic chord moved in parallel on to it |
//! | `d` | the tonic, as a drone |

use tonica_key::Mode;

use super::chart::Chart;
use super::chord::{Chord, Degrees};
use crate::dice::Dice;
use crate::note::Note;

/// Semitones from a riff's root, with their weights in major and in minor.
const RIFF_NOTES: [(i32, f32, f32); 15] = [
    (-5, 1.2, 0.9),
    (-4, 0.0, 0.6),
    (-3, 1.0, 0.1),
    (-2, 0.5, 1.8),
    (1, 0.0, 1.8),
    (2, 1.0, 0.7),
    (3, 0.15, 2.2),
    (4, 2.0, 0.0),
    (5, 0.8, 1.2),
    (6, 0.0, 0.15),
    (7, 1.6, 1.2),
    (8, 0.0, 0.4),
    (9, 0.8, 0.1),
    (10, 0.3, 0.7),
    (12, 0.8, 1.0),
];

/// One or two bars of riff notes. Parts that share `seed` double each other.
fn riff(mode: Mode, scale: Degrees, seed: u64) -> Vec<i32> {
    let mut dice = Dice::new(seed);
    let weights = RIFF_NOTES.map(|(note, major, minor)| {
        let fit = if scale.has(note) || matches!(note, 3 | 6) {
            1.0
        } else {
            0.08
        };
        fit * dice.log_between(0.2, 3.0) * if mode == Mode::Major { major } else { minor }
    });
    let (roaming, span) = (dice.between(0.15, 0.85), dice.pick(&[1, 1, 2, 2, 3, 4]));
    let mut notes = Vec::new();
    while notes.len() < 32 {
        // Riffs set out from the root and stray towards their end.
        let strays = dice.chance(roaming * [0.1, 0.8, 0.9, 1.3][(notes.len() % 16).div_ceil(5)]);
        notes.extend(vec![
            if strays {
                RIFF_NOTES[dice.weighted(&weights)].0
            } else {
                0
            };
            span
        ]);
    }
    notes.truncate(dice.pick(&[16, 32, 32]));
    notes
}

/// Drops, adds and moves a few strokes, so that no two players have the same figure.
pub(crate) fn vary(figure: &str, dice: &mut Dice) -> Vec<u8> {
    let mut strokes = figure.as_bytes().to_vec();
    for _ in 0..dice.pick(&[0, 0, 1, 2, 3]) {
        let (to, from) = (1 + dice.below(strokes.len() - 1), dice.below(strokes.len()));
        strokes[to] = strokes[from];
    }
    strokes
}

/// One player's habits, kept for a whole piece.
pub(crate) struct Player {
    /// The lowest MIDI note of bass notes and of chords.
    bass_floor: i32,
    chord_floor: i32,
    voices: usize,
    /// Whether chords take ninths and thirteenths, and leave the root to the bass.
    extended: bool,
    /// An interval that replaces the third, for chords that hide their mode.
    suspension: Option<i32>,
    /// Whether riffs stay on the tonic under changing chords.
    pedal: bool,
    /// Whether a chord struck late in a half bar is the coming one.
    pushes: bool,
    strum: f32,
    gate: f32,
    glide: f32,
}

impl Player {
    pub fn new(floor: i32, sevenths: f32, dice: &mut Dice) -> Self {
        let bass_floor = floor + dice.below(8) as i32;
        Self {
            bass_floor,
            chord_floor: bass_floor.max(47 + dice.below(12) as i32),
            voices: 3 + dice.below(4),
            extended: dice.chance(0.05 + sevenths * 0.65),
            suspension: dice
                .chance(0.1 * (1.0 - sevenths))
                .then(|| dice.pick(&[2, 7, 7])),
            pedal: dice.chance(0.3),
            pushes: dice.chance(0.3),
            strum: dice.sometimes(0.4, 0.02, 0.12),
            gate: dice.between(0.7, 1.05),
            glide: dice.sometimes(0.25, 0.1, 0.5),
        }
    }

    fn voicing(&self, chart: &Chart, chord: Chord, scale: Degrees) -> Vec<i32> {
        let (mut tones, root) = (chord.tones, chord.root);
        if let Some(interval) = self
            .suspension
            .filter(|interval| scale.has(root + interval))
        {
            tones = tones
                .without(root + 3)
                .without(root + 4)
                .with(root + interval);
        }
        if self.extended && scale.has(root + 2) {
            tones = tones.with(root + 2);
        }
        if self.extended && chord.is_dominant() {
            tones = tones.without(root + 7).with(scale.snap(root + 9));
        }
        if tones.iter().count() > 4 && self.voices < 6 {
            tones = tones.without(root);
        }
        let above = (self.chord_floor..).filter(|pitch| tones.has(pitch - chart.tonic()));
        above.take(self.voices.max(tones.iter().count())).collect()
    }

    /// The MIDI notes of one stroke. `last` is the lowest note of the stroke before.
    fn pitches(
        &self,
        stroke: u8,
        chart: &Chart,
        step: usize,
        riff: i32,
        last: i32,
        dice: &mut Dice,
    ) -> Vec<i32> {
        let pushed = self.pushes && stroke == b'x' && step % 8 >= 6;
        let (chord, scale) = chart.at(step + if pushed { 2 } else { 0 });
        let low = |degree| chart.place(degree, self.bass_floor);
        let (root, fifth) = (low(chord.root), chord.member(&[7, 6, 8]));
        let riff_note = match chord.root {
            home if home == 0 || self.pedal => low(0) + riff,
            other => root + scale.snap(other + riff) - other,
        };
        match stroke {
            b'r' => vec![low(chord.bass)],
            b'o' => vec![low(chord.bass) + 12],
            b't' => vec![root + chord.member(&[4, 3, 5])],
            b'f' => vec![low(chord.root + fifth)],
            b'h' => vec![root + scale.snap(chord.root + 9) - chord.root],
            b's' => vec![root + if scale.has(chord.root + 10) { 10 } else { 12 }],
            b'd' => vec![low(0)],
            b'w' if chart.at(step.saturating_sub(4)).0 != chord => vec![low(chord.bass)],
            b'w' => {
                let from = if dice.chance(0.6) { chord.tones } else { scale };
                let aim = (last + dice.pick(&[-4, -3, -2, 2, 3, 4]))
                    .clamp(self.bass_floor, self.bass_floor + 19);
                vec![from.snap(aim - chart.tonic()) + chart.tonic()]
            }
            b'a' => {
                let goal = chart.at(step + 4).0.bass;
                let near = goal + dice.pick(&[-1, -1, 1, 2, -2, 7]);
                vec![
                    low(goal) - goal
                        + if dice.chance(0.35) {
                            near
                        } else {
                            scale.snap(near)
                        },
                ]
            }
            b'x' => self.voicing(chart, chord, scale),
            b'p' => vec![root, root + fifth, root + 12],
            b'q' => vec![root, root + scale.snap(chord.root + 9) - chord.root],
            b'?' => vec![riff_note],
            b'P' => vec![riff_note, riff_note + 7],
            b'X' => {
                let third = if chart.key.mode == Mode::Major { 4 } else { 3 };
                let shape = [0, third, 7, third + 7, 14];
                shape
                    .iter()
                    .take(self.voices)
                    .map(|interval| low(0) + riff + interval)
                    .collect()
            }
            member => {
                let voicing = self.voicing(chart, chord, scale);
                let index = usize::from(member - b'1');
                vec![voicing[index % voicing.len()] + 12 * (index / voicing.len()) as i32]
            }
        }
    }

    /// Plays a figure from `table` in each section. Times are in sixteenths.
    pub fn play(&self, table: &str, chart: &Chart, riff_seed: u64, dice: &mut Dice) -> Vec<Note> {
        let first = vary(dice.word(table), dice);
        let figures = [0.0, 0.4, 0.4].map(|odds| {
            if dice.chance(odds) {
                vary(dice.word(table), dice)
            } else {
                first.clone()
            }
        });
        let mut notes: Vec<Note> = Vec::new();
        let (mut held, mut held_stroke, mut last) = (0, b'.', self.bass_floor);
        for (number, bar) in chart.bars.iter().enumerate() {
            let figure = &figures[bar.section as usize];
            let riff = riff(
                chart.key.mode,
                bar.scale,
                riff_seed.wrapping_add(bar.section),
            );
            for offset in 0..chart.steps {
                let (step, place) = (number * chart.steps + offset, bar.position * 16 + offset);
                let mut stroke = figure[place % figure.len()];
                if stroke == b'-' {
                    let changed = chart.at(step).0 != chart.at(step.saturating_sub(1)).0;
                    if !changed || held_stroke == b'.' {
                        notes[held..]
                            .iter_mut()
                            .for_each(|note| note.length += self.gate);
                        continue;
                    }
                    stroke = held_stroke;
                }
                (held, held_stroke) = (notes.len(), stroke);
                if stroke == b'.' {
                    continue;
                }
                let pitches =
                    self.pitches(stroke, chart, step, riff[place % riff.len()], last, dice);
                let glides = pitches.len() == 1 && dice.chance(self.glide);
                let slide = if glides {
                    (last - pitches[0]).clamp(-7, 7) as f32
                } else {
                    0.0
                };
                last = pitches[0];
                for (index, &pitch) in pitches.iter().enumerate() {
                    let start = step as f32 + index as f32 * self.strum;
                    let velocity = dice.between(0.6, 0.9) + if offset % 4 == 0 { 0.1 } else { 0.0 };
                    notes.push(Note {
                        slide,
                        ..Note::new(start, self.gate, pitch as f32, velocity)
                    });
                }
            }
        }
        notes
    }
}
