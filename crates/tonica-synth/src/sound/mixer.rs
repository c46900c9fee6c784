//! Plays each part, treats it as a producer might, and sums.

use super::effects::{
    add, brighten, duck, echo, filter_sweep, gain, low_cut, master, overdrive, reverberate,
    roughen, unit_gain,
};
use super::keyboard::play_pitched;
use super::singer::sing;
use super::{Font, Instrument, Stage, noise};
use crate::dice::Dice;
use crate::score::{Note, Score};

fn play(notes: &[Note], instrument: Instrument, stage: Stage, dice: &mut Dice, out: &mut [f32]) {
    match instrument {
        Instrument::Pitched(timbre) => {
            play_pitched(notes, timbre, stage, dice, out);
            if timbre.driven {
                overdrive(out, stage, dice);
            }
        }
        Instrument::Singer => sing(notes, false, stage, dice, out),
        Instrument::Speaker => sing(notes, true, stage, dice, out),
        Instrument::Kick(kit) | Instrument::Drums(kit) => kit.play(notes, stage, dice, out),
        Instrument::Sweep => noise::sweep(notes, stage, dice, out),
        Instrument::Noise => noise::steady(stage, dice, out),
    }
}

/// The mono samples of a score.
pub(crate) fn mix(score: &Score, fonts: &[Font], sample_rate: u32, dice: &mut Dice) -> Vec<f32> {
    let stage = Stage {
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
        play(&notes, part.instrument, stage, dice, &mut channel);
        let pitched = matches!(part.instrument, Instrument::Pitched(_));
        let low = notes.iter().map(|note| note.pitch).sum::<f32>() < 46.0 * notes.len() as f32;
        if !low && part.instrument.has_pitch() {
            brighten(&mut channel, stage, dice);
        }
        if pitched && score.electronic && dice.chance(0.25) {
            filter_sweep(&mut channel, stage, dice);
        }
        if !low && dice.chance(if score.electronic { 0.45 } else { 0.08 }) {
            let delay = stage.samples(score.beat * dice.pick(&[0.5, 0.75, 0.75, 1.0]));
            echo(&mut channel, delay, dice.between(0.15, 0.5));
        }
        if pitched && ducking > 0.0 {
            duck(&mut channel, &kicks, ducking, stage);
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

    noise::steady(stage, dice, &mut channel);
    low_cut(&mut channel, dice.log_between(40.0, 400.0), stage);
    roughen(&mut send, &channel, dice.between(-20.0, 0.0));
    roughen(&mut dry, &channel, dice.between(-30.0, -9.0));
    reverberate(&mut send, stage, dice);
    add(&mut dry, &send, dice.log_between(0.12, 0.8));
    noise::steady(stage, dice, &mut channel);
    let floor = unit_gain(&channel) / unit_gain(&dry).max(1e-3) * gain(dice.between(-48.0, -18.0));
    add(&mut dry, &channel, floor);
    low_cut(
        &mut dry,
        dice.log_between(20.0, if score.electronic { 45.0 } else { 110.0 }),
        stage,
    );
    master(&mut dry, dice);
    dry
}
