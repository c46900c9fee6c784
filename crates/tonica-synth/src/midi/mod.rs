//! Scores from labelled MIDI files.

mod orchestrate;
mod read;

use tonica_key::Segment;

use crate::compose::Clock;
use crate::dice::Dice;
use crate::error::in_range;
use crate::score::Score;
use crate::settings::MAX_SECONDS;
use crate::{Error, MidiSettings, Orchestration};

/// The segments inside `seconds` from `from`, counted from there and transposed.
fn cut(segments: &[Segment], from: f64, seconds: f64, semitones: i32) -> Vec<Segment> {
    let moved = segments.iter().map(|segment| Segment {
        start: (segment.start - from).max(0.0),
        end: (segment.end - from).min(seconds),
        key: segment.key.transpose(semitones),
    });
    moved
        .filter(|segment| segment.end > segment.start)
        .collect()
}

pub(crate) fn score(
    bytes: &[u8],
    segments: &[Segment],
    settings: &MidiSettings,
    dice: &mut Dice,
) -> Result<Score, Error> {
    for segment in segments {
        in_range(
            "a key segment's start in seconds",
            segment.start,
            0.0,
            f64::INFINITY,
        )?;
        in_range(
            "a key segment's end in seconds",
            segment.end,
            segment.start,
            f64::INFINITY,
        )?;
    }
    let read::Song { mut tracks, tempos } = read::read(bytes)?;
    let notes = || {
        tracks
            .iter()
            .filter(|track| !track.drums)
            .flat_map(|track| &track.notes)
    };
    let whole = notes()
        .map(|note| f64::from(note.end()))
        .fold(0.0, f64::max);
    in_range("the MIDI file's length in seconds", whole, 0.0, MAX_SECONDS)?;
    let labelled = |time: &f64| {
        segments
            .iter()
            .any(|segment| (segment.start..segment.end).contains(time))
    };
    let onsets: Vec<_> = notes()
        .map(|note| f64::from(note.start))
        .filter(labelled)
        .collect();
    if onsets.is_empty() {
        return Err(Error::NoLabelledNotes);
    }

    // An excerpt is placed round a labelled note, so that it is never a silent or unlabelled stretch.
    let seconds = settings
        .excerpt_seconds
        .map_or(whole, |seconds| seconds.min(whole));
    let changes: Vec<f64> = segments
        .windows(2)
        .filter(|pair| pair[0].key != pair[1].key)
        .map(|pair| pair[1].start)
        .collect();
    let (anchors, margin) = if settings.around_a_change && !changes.is_empty() {
        (changes, 0.35)
    } else {
        (onsets, 0.1)
    };
    let anchor = dice.pick(&anchors);
    let share_before = f64::from(dice.between(margin, 1.0 - margin));
    let from = (anchor - seconds * share_before).clamp(0.0, whole - seconds);
    let semitones = settings
        .semitones
        .unwrap_or_else(|| dice.below(12) as i32 - 6);
    let segments = cut(segments, from, seconds, semitones);
    for track in &mut tracks {
        for note in &mut track.notes {
            note.start -= from as f32;
            note.pitch += if track.drums { 0.0 } else { semitones as f32 };
        }
    }

    let (since, beat) = tempos
        .into_iter()
        .rfind(|&(start, _)| f64::from(start) <= from)
        .unwrap_or((0.0, 0.5));
    let beat = beat.clamp(0.25, 1.5);
    let clock = Clock::straight(beat, (since - from as f32) % (4.0 * beat), seconds as f32);
    let parts = match settings.orchestration {
        Orchestration::Random => orchestrate::at_random(&tracks, &segments, &clock, dice),
        Orchestration::AsWritten => orchestrate::as_written(tracks, dice),
    };
    Ok(Score {
        parts,
        segments,
        seconds,
        beat,
        electronic: false,
        unprocessed: false,
    })
}
