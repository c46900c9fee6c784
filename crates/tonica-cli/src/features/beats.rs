//! The beats of a file.

use std::io::{self, Write};

use anyhow::Result;
use tonica::dsp::{BeatTracker, Beats};

use super::{
    frames::{Frames, for_each_chunk},
    picture::{HEIGHT, Picture},
    tables::write_npy_header,
};
use crate::{
    batch::tell_warnings,
    draw::svg::{self, COLOURS, Panel},
    output::{File, rounded},
};

/// Also prints the tempo.
fn track(frames: &Frames) -> Result<Beats> {
    let mut tracker = BeatTracker::new();
    tell_warnings(
        frames.file,
        &for_each_chunk(
            frames.file,
            |samples, rate| Ok(tracker.push(samples, rate)?),
        )?,
    );
    let beats = tracker.finish();
    writeln!(io::stdout(), "{}", tempo(&beats))?;
    Ok(beats)
}

fn tempo(beats: &Beats) -> String {
    beats
        .tempo
        .map_or("no beat".to_owned(), |tempo| format!("{tempo:.1} BPM"))
}

pub fn write_npy(out: &mut File, frames: &Frames) -> Result<()> {
    let times = track(frames)?.times;
    write_npy_header(out, "f8", &format!("{},", times.len()))?;
    Ok(times
        .iter()
        .try_for_each(|time| out.write_all(&time.to_le_bytes()))?)
}

pub fn write_csv(out: &mut File, frames: &Frames) -> Result<()> {
    writeln!(out, "time")?;
    Ok(track(frames)?
        .times
        .iter()
        .try_for_each(|&time| writeln!(out, "{}", rounded(time, 4)))?)
}

/// A mark for each beat, below the transform.
pub fn write_svg(out: &mut File, frames: &Frames) -> Result<()> {
    let (beats, picture) = (track(frames)?, Picture::new(frames)?);
    let above = picture.panel(HEIGHT);
    let below = Panel::new(Some(&above), 30.0, 0.0..picture.seconds, 0.0..1.0);
    Ok(svg::page(out, &below, |out| {
        picture.draw(out, &above)?;
        for &time in &beats.times {
            below.block(
                out,
                [time..time + picture.seconds / 900.0, 0.0..1.0],
                COLOURS[0],
                &[],
            )?;
        }
        below.axes(out, &format!("Beats: {}", tempo(&beats)), "Time (s)", &[])
    })?)
}
