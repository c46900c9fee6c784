//! Form and harmony: which chord sounds in each bar of a passage in one key.

use tonica_key::{Key, Mode};

use super::chord::{Chord, Degrees};
use crate::dice::Dice;
use crate::styles::Traits;

#[derive(Clone, Copy)]
pub(crate) struct Bar {
    /// The chords of its two halves.
    pub chords: [Chord; 2],
    pub scale: Degrees,
    /// Bars of the same section and position are played alike.
    pub section: u64,
    pub position: usize,
}

pub(crate) struct Chart {
    pub key: Key,
    pub bars: Vec<Bar>,
    /// Sixteenths in a bar: 16, or 12 in triple time.
    pub steps: usize,
}

impl Chart {
    /// The chord and its scale at a sixteenth. The chart wraps round.
    pub fn at(&self, step: usize) -> (Chord, Degrees) {
        let bar = self.bars[step / self.steps % self.bars.len()];
        let chord = bar.chords[step % self.steps / 8];
        (chord, bar.scale.under(chord))
    }

    /// The tonic in semitones above C.
    pub fn tonic(&self) -> i32 {
        self.key.tonic.index() as i32
    }

    /// The lowest MIDI note of a degree that is not below `floor`.
    pub fn place(&self, degree: i32, floor: i32) -> i32 {
        floor + (self.tonic() + degree - floor).rem_euclid(12)
    }
}

pub(crate) fn plain_scale(mode: Mode) -> Degrees {
    Degrees::of(match mode {
        Mode::Major => [0, 2, 4, 5, 7, 9, 11],
        Mode::Minor => [0, 2, 3, 5, 7, 8, 10],
    })
}

type Progression = Vec<[Chord; 2]>;

/// Reads progressions parted by `|`. Spaces part their bars, and a comma the halves of a bar.
fn progressions(table: &str) -> Vec<Progression> {
    let chord = |symbol| Chord::parse(symbol).expect("a test reads every table");
    let bar = |text| <[_; 2]>::from(str::split_once(text, ',').unwrap_or((text, text))).map(chord);
    let lines = table.split('|').filter(|line| !line.trim().is_empty());
    lines
        .map(|line| line.split_whitespace().map(bar).collect())
        .collect()
}

/// A new progression whose bars follow each other as often as they do in the stock.
fn wander(stock: &[Progression], dice: &mut Dice) -> Progression {
    let model = &stock[dice.below(stock.len())];
    let mut bars = vec![model[0]];
    while bars.len() < model.len().max(4) {
        let last = bars[bars.len() - 1][1];
        let moves = stock
            .iter()
            .flat_map(|line| line.iter().zip(line.iter().cycle().skip(1)));
        let next: Vec<_> = moves
            .filter(|(from, _)| from[1] == last)
            .map(|(_, to)| *to)
            .collect();
        bars.push(dice.pick(&next));
    }
    let reaches_tonic = bars.as_flattened().iter().any(|chord| chord.root == 0);
    if reaches_tonic { bars } else { model.clone() }
}

/// Spreads each half bar over `halves` half bars; zero doubles the pace instead.
fn paced(bars: &Progression, halves: usize) -> Progression {
    let chords: Vec<_> = match halves {
        0 if bars.len().is_multiple_of(2) && bars.iter().all(|bar| bar[0] == bar[1]) => {
            bars.iter().map(|bar| bar[0]).collect()
        }
        _ => bars
            .as_flattened()
            .iter()
            .flat_map(|&chord| vec![chord; halves.max(1)])
            .collect(),
    };
    chords.as_chunks().0.to_vec()
}

/// The church mode that the chords imply, with the notes that they leave open drawn at random.
fn scale_of(bars: &Progression, mode: Mode, traits: &Traits, dice: &mut Dice) -> Degrees {
    let heard = Degrees::of(
        bars.as_flattened()
            .iter()
            .flat_map(|chord| chord.tones.iter()),
    );
    let colours = match mode {
        Mode::Major => [(11, 10, 0.3), (5, 6, 0.03)],
        Mode::Minor => [
            (2, 1, traits.phrygian),
            (8, 9, 0.35 - traits.phrygian / 2.0),
        ],
    };
    let colour = colours.into_iter().find(|&(plain, altered, odds)| {
        !heard.has(plain) && (heard.has(altered) || dice.chance(odds))
    });
    let scale = plain_scale(mode);
    colour.map_or(scale, |(plain, altered, _)| {
        scale.without(plain).with(altered)
    })
}

fn section(id: u64, table: &str, mode: Mode, traits: &Traits, dice: &mut Dice) -> Vec<Bar> {
    let stock = progressions(table);
    let bars = if dice.chance(traits.progressions.invention) {
        wander(&stock, dice)
    } else {
        stock[dice.below(stock.len())].clone()
    };
    let pace = dice.pick(traits.paces);
    let bars = paced(&bars, if bars.len() > 4 { pace.min(1) } else { pace });
    let scale = scale_of(&bars, mode, traits, dice);
    let sevenths = dice.chance(traits.sevenths);
    let mut colour = |chord: Chord| match chord {
        _ if chord.is_dominant()
            && chord.root != 0
            && dice.chance(traits.progressions.tritone_substitutes) =>
        {
            Chord::new(chord.root + 6, &[0, 4, 7, 10])
        }
        _ if sevenths => chord.with_seventh(scale),
        _ => chord,
    };
    let length = bars.len() * 8usize.div_ceil(bars.len());
    let looped = bars.iter().cycle().take(length).enumerate();
    looped
        .map(|(position, bar)| Bar {
            chords: bar.map(&mut colour),
            scale,
            section: id,
            position,
        })
        .collect()
}

/// One round of a song's form.
pub(crate) fn form(mode: Mode, traits: &Traits, dice: &mut Dice) -> Vec<Bar> {
    let (main, bridges) = traits.progressions.tables(mode);
    let verse = section(0, main, mode, traits, dice);
    let chorus = if dice.chance(0.4) {
        verse.iter().map(|&bar| Bar { section: 1, ..bar }).collect()
    } else {
        section(1, main, mode, traits, dice)
    };
    let bridge = section(
        2,
        if bridges.is_empty() { main } else { bridges },
        mode,
        traits,
        dice,
    );
    let sections = [verse, chorus, bridge];
    let letters = dice.word(traits.progressions.forms).bytes();
    letters
        .flat_map(|letter| sections[usize::from(letter - b'a')].clone())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Style;

    #[test]
    fn every_table_reads_and_its_tonic_chords_suit_its_mode() {
        for style in Style::ALL {
            for (mode, third) in [(Mode::Major, 4), (Mode::Minor, 3)] {
                let (main, bridges) = style.traits().progressions.tables(mode);
                assert_eq!(progressions(bridges).is_empty(), bridges.is_empty());
                for line in progressions(main) {
                    let mut tonics = line
                        .as_flattened()
                        .iter()
                        .filter(|chord| chord.root == 0)
                        .peekable();
                    let suits =
                        tonics.peek().is_none() || tonics.any(|chord| chord.tones.has(third));
                    assert!(suits, "{style} {mode:?}: {line:?}");
                }
            }
        }
    }
}
