//! A standard MIDI file as tracks of notes in seconds.

use std::collections::BTreeMap;

use midly::{MetaMessage, MidiMessage, Smf, Timing, TrackEventKind};

use crate::Error;
use crate::note::Note;

const SUSTAIN_PEDAL: u8 = 64;
/// The longest that the pedal holds a note, in seconds.
const PEDAL_RING: f32 = 4.0;

/// The notes of one channel of one track, in order of their starts.
#[derive(Default)]
pub(super) struct Track {
    /// In lower case.
    pub name: String,
    pub program: u8,
    pub drums: bool,
    pub notes: Vec<Note>,
    /// Indices of the notes whose keys are down, by key, and of those that the pedal holds.
    down: BTreeMap<u8, usize>,
    pedalled: Option<Vec<usize>>,
}

impl Track {
    fn release(&mut self, key: u8, time: f32) {
        if let Some(index) = self.down.remove(&key) {
            self.notes[index].length = time - self.notes[index].start;
            self.pedalled.iter_mut().for_each(|held| held.push(index));
        }
    }

    fn receive(&mut self, message: MidiMessage, time: f32) {
        match message {
            MidiMessage::NoteOn { key, vel } if vel > 0 => {
                self.release(key.as_int(), time);
                self.down.insert(key.as_int(), self.notes.len());
                self.notes.push(Note::new(
                    time,
                    0.25,
                    key.as_int().into(),
                    f32::from(vel.as_int()) / 127.0,
                ));
            }
            MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
                self.release(key.as_int(), time)
            }
            MidiMessage::ProgramChange { program } if self.notes.is_empty() => {
                self.program = program.as_int()
            }
            MidiMessage::Controller { controller, value } if controller == SUSTAIN_PEDAL => {
                if value >= 64 {
                    self.pedalled.get_or_insert_default();
                    return;
                }
                for index in self.pedalled.take().unwrap_or_default() {
                    let note = &mut self.notes[index];
                    note.length = note.length.max((time - note.start).min(PEDAL_RING));
                }
            }
            _ => {}
        }
    }
}

pub(super) struct Song {
    pub tracks: Vec<Track>,
    /// Each tempo's start, and its seconds per beat.
    pub tempos: Vec<(f32, f32)>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Song, Error> {
    let file = Smf::parse(bytes).map_err(|error| Error::InvalidMidi(error.to_string()))?;
    let mut events = Vec::new();
    for (number, track) in file.tracks.iter().enumerate() {
        let mut tick = 0;
        for event in track {
            tick += u64::from(event.delta.as_int());
            events.push((tick, number, event.kind));
        }
    }
    events.sort_by_key(|&(tick, ..)| tick);

    let mut names = vec![String::new(); file.tracks.len()];
    let mut tracks = BTreeMap::<_, Track>::new();
    let (mut tempos, mut beat, mut time, mut last_tick) = (vec![(0.0, 0.5)], 0.5, 0.0, 0);
    for (tick, number, kind) in events {
        time += (tick - last_tick) as f64
            * match file.header.timing {
                Timing::Metrical(ticks) => beat / f64::from(ticks.as_int()),
                Timing::Timecode(frames, ticks) => {
                    1.0 / (f64::from(frames.as_f32()) * f64::from(ticks))
                }
            };
        if !time.is_finite() {
            return Err(Error::InvalidMidi(
                "its header gives zero ticks to a beat".into(),
            ));
        }
        last_tick = tick;
        match kind {
            TrackEventKind::Meta(MetaMessage::Tempo(microseconds)) => {
                beat = f64::from(microseconds.as_int()) / 1e6;
                tempos.push((time as f32, beat as f32));
            }
            TrackEventKind::Meta(MetaMessage::TrackName(name)) => {
                names[number] = String::from_utf8_lossy(name).to_lowercase()
            }
            TrackEventKind::Midi { channel, message } => {
                tracks
                    .entry((number, channel.as_int()))
                    .or_default()
                    .receive(message, time as f32);
            }
            _ => {}
        }
    }
    let named = tracks.into_iter().map(|((number, channel), track)| Track {
        name: names[number].clone(),
        drums: channel == 9,
        ..track
    });
    Ok(Song {
        tracks: named.filter(|track| !track.notes.is_empty()).collect(),
        tempos,
    })
}
