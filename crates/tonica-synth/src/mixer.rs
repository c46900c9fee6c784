//! Plays each part, treats it as a producer might, and sums.

use crate::dice::Dice;
use crate::note::Note;
use crate::score::Score;
use crate::sound::effects::{
    add, brighten, duck, echo, filter_sweep, gain, low_cut, master, normalise, reverberate,
    roughen, unit_gain,
};
use crate::sound::{Font, Instrument, Playback, noise};

/// The mono samples of a score.
pub(crate) fn mix(score: &Score, fonts: &[Font], sample_rate: u32, dice: &mut Dice) -> Vec<f32> {
    let playback = Playback {
        fonts,
        rate: sample_rate as f32,
        beat: score.beat,
    };
    let length = (score.seconds * f64::from(sample_rate)).round() as usize;
    let [mut dry, mut send, mut channel] = [(); 3].map(|()| vec![0.0; length]);
    let kick_parts = score
        .parts
        .iter()
        .filter(|part| matches!(part.instrument, Instrument::Kick(_)));
    let kicks: Vec<_> = kick_parts
        .flat_map(|part| &part.notes)
        .map(|note| note.start)
        .collect();
    let ducking = dice.sometimes(if score.electronic { 0.65 } else { 0.0 }, 0.3, 0.95);

    for part in &score.parts {
        let heard = |note: &&Note| note.end() > -0.3 && f64::from(note.start) < score.seconds;
        let notes: Vec<_> = part.notes.iter().filter(heard).copied().collect();
        if notes.is_empty() {
            continue;
        }
        channel.fill(0.0);
        part.instrument.play(&notes, playback, dice, &mut channel);
        let pitched = matches!(part.instrument, Instrument::Pitched(_));
        let low = notes.iter().map(|note| note.pitch).sum::<f32>() < 46.0 * notes.len() as f32;
        if !low && part.instrument.has_pitch() {
            brighten(&mut channel, playback, dice);
        }
        if pitched && score.electronic && dice.chance(0.25) {
            filter_sweep(&mut channel, playback, dice);
        }
        if !low && !score.unprocessed && dice.chance(if score.electronic { 0.45 } else { 0.08 }) {
            let delay = playback.samples(score.beat * dice.pick(&[0.5, 0.75, 0.75, 1.0]));
            echo(&mut channel, delay, dice.between(0.15, 0.5));
        }
        if pitched && ducking > 0.0 {
            duck(&mut channel, &kicks, ducking, playback);
        }
        let level = unit_gain(&channel) * gain(part.level_db);
        add(&mut dry, &channel, level);
        add(
            &mut send,
            &channel,
            level
                * if low {
                    dice.between(0.0, 0.25)
                } else {
                    dice.between(0.4, 1.0)
                },
        );
    }

    if score.unprocessed {
        normalise(&mut dry);
        return dry;
    }
    noise::steady(playback, dice, &mut channel);
    low_cut(&mut channel, dice.log_between(40.0, 400.0), playback);
    roughen(&mut send, &channel, dice.between(-20.0, 0.0));
    roughen(&mut dry, &channel, dice.between(-30.0, -9.0));
    reverberate(&mut send, playback, dice);
    add(&mut dry, &send, dice.log_between(0.12, 0.8));
    noise::steady(playback, dice, &mut channel);
    let floor = unit_gain(&channel) / unit_gain(&dry).max(1e-3) * gain(dice.between(-48.0, -18.0));
    add(&mut dry, &channel, floor);
    low_cut(
        &mut dry,
        dice.log_between(20.0, if score.electronic { 45.0 } else { 110.0 }),
        playback,
    );
    master(&mut dry, dice);
    dry
}
