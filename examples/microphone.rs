//! Follows the key from inside an audio callback: `cargo run --release --example microphone`
//!
//! An audio library such as cpal calls a closure on a thread of its own with each small buffer. The closure
//! must not lock or allocate, so it owns the `Live` and publishes the key through an atomic. Here a thread
//! that plays a file stands in for the sound card.

use std::{
    env,
    error::Error,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use tonica::{
    Detector, Key,
    audio::{Audio, read_mono},
};

const CHANNELS: usize = 2;
const BUFFER_FRAMES: usize = 128;
/// The stand-in plays this many times faster than a sound card would.
const SPEED: f64 = 10.0;

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).unwrap_or("examples/piece.ogg".into());
    let audio = read_mono(path)?;

    let mut live = Detector::new()?.live_interleaved(audio.sample_rate, CHANNELS)?;
    // An index past the last key means that there is none yet.
    let key_index = Arc::new(AtomicUsize::new(Key::COUNT));
    let published = Arc::clone(&key_index);
    let sound_card = play(audio, move |buffer: &[i16]| {
        live.push_i16(buffer)?;
        if let Some(section) = live.current() {
            published.store(section.key.index(), Ordering::Relaxed);
        }
        Ok(())
    });

    let mut shown = None;
    while !sound_card.is_finished() {
        let key = Key::ALL.get(key_index.load(Ordering::Relaxed));
        if let Some(key) = key.filter(|_| key != shown) {
            println!("now in {key}");
        }
        shown = key;
        thread::sleep(Duration::from_millis(50));
    }
    Ok(sound_card
        .join()
        .map_err(|_| "the audio thread panicked")??)
}

/// Calls `callback` on another thread with buffers of interleaved 16-bit samples.
fn play(
    audio: Audio,
    mut callback: impl FnMut(&[i16]) -> Result<(), tonica::Error> + Send + 'static,
) -> JoinHandle<Result<(), tonica::Error>> {
    let buffer_seconds = BUFFER_FRAMES as f64 / f64::from(audio.sample_rate);
    let to_frame = |sample: &f32| [(sample * 32_767.0) as i16; CHANNELS];
    let interleaved: Vec<i16> = audio.samples.iter().flat_map(to_frame).collect();
    thread::spawn(move || {
        for buffer in interleaved.chunks(BUFFER_FRAMES * CHANNELS) {
            callback(buffer)?;
            thread::sleep(Duration::from_secs_f64(buffer_seconds / SPEED));
        }
        Ok(())
    })
}
