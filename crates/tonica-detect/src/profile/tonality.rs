//! Whether there is a key to find. Noise has a flat chroma. Drums can have peaks, but not in octaves.

use ndarray::{Array2, aview1};
use tonica_dsp::PitchAxis;

use super::registers::treble_spread;

/// The spread of the treble chroma that noise reaches by chance in a single frame. It falls with the square
/// root of the number of frames.
const CHANCE_SPREAD: f32 = 0.7;
/// The spread that a drum kit leaves, however long it plays.
const DRUM_SPREAD: f32 = 0.08;
/// The share of the spread that counts when no peak has an octave, as with pure tones.
const WITHOUT_OCTAVES: f32 = 0.3;
/// Real music has an octave correlation of about 0.3, at which the spread counts in full.
const PER_OCTAVE_CORRELATION: f32 = 2.5;
/// These bounds miss about one loop of noise in ten, and suspect one real clip in 250.
const LOOP_MOST_HEIGHT: f32 = 0.22;
const LOOP_LEAST_PERSISTENCE: f32 = 0.33;
const LOOP_MOST_OCTAVE_CORRELATION: f32 = 0.15;
/// The lowest octaves, where kick drums are. The treble is all above them.
const BASS_OCTAVES: usize = 2;
/// The mean height of each frame's highest bass peak from which there is a bass line.
const BASS_LINE_HEIGHT: f32 = 1.5;

/// Sums over frames of spectral peaks, from which their tonality is judged. Adding allocates nothing.
#[derive(Debug)]
pub(crate) struct Tonality {
    axis: PitchAxis,
    /// For each bin.
    peak_sums: Vec<f32>,
    sums: Sums,
    /// Working memory: one frame's treble less its mean.
    centred: Vec<f32>,
}

#[derive(Debug, Default)]
struct Sums {
    frames: f32,
    highest_bass_peaks: f32,
    treble_squares: f32,
    centred_squares: f32,
    /// Of each centred peak and the one an octave above it.
    octave_products: f32,
}

impl Tonality {
    /// For an axis of at least four octaves.
    pub fn new(axis: PitchAxis) -> Self {
        Self {
            axis,
            peak_sums: vec![0.0; axis.bins()],
            sums: Sums::default(),
            centred: Vec::with_capacity(axis.bins()),
        }
    }

    /// Of peaks of shape `(frames, bins)`.
    pub(super) fn of(peaks: &Array2<f32>, axis: PitchAxis) -> Self {
        let mut tonality = Self::new(axis);
        for frame in peaks.as_standard_layout().rows() {
            tonality.add(frame.as_slice().unwrap_or_default());
        }
        tonality
    }

    pub fn add(&mut self, peaks: &[f32]) {
        let (bass, treble) = peaks.split_at(self.bass_bins());
        let mean = mean(treble);
        self.centred.clear();
        self.centred.extend(treble.iter().map(|peak| peak - mean));
        let octave = self.axis.bins_per_octave();
        let lower = &self.centred[..treble.len() - octave];
        let upper = &self.centred[octave..];

        self.sums.frames += 1.0;
        self.sums.highest_bass_peaks += bass.iter().copied().fold(0.0, f32::max);
        self.sums.treble_squares += dot(treble, treble);
        self.sums.centred_squares += dot(&self.centred, &self.centred);
        self.sums.octave_products += dot(lower, upper);
        for (sum, peak) in self.peak_sums.iter_mut().zip(peaks) {
            *sum += peak;
        }
    }

    pub fn clear(&mut self) {
        self.peak_sums.fill(0.0);
        self.sums = Sums::default();
    }

    /// The chance that the frames are tonal music.
    pub fn chance(&self, tuning_cents: f32) -> f32 {
        if self.has_bass_line() {
            return 1.0;
        }
        let frames = self.sums.frames;
        let spread = treble_spread(&self.peak_sums, self.axis, tuning_cents) / frames;
        let trust = WITHOUT_OCTAVES + PER_OCTAVE_CORRELATION * self.octave_correlation().max(0.0);
        let flat = DRUM_SPREAD + CHANCE_SPREAD / frames.sqrt();
        let odds = (trust * spread / flat).powi(4);
        odds / (1.0 + odds)
    }

    /// A drum machine repeats one sample of noise, whose chance peaks never average out. Unlike notes, they are
    /// low, keep to their bins and have no octaves.
    pub fn is_looped_noise(&self) -> bool {
        let treble_sums = &self.peak_sums[self.bass_bins()..];
        let mean = mean(treble_sums);
        let lasting: f32 = treble_sums.iter().map(|sum| (sum - mean).powi(2)).sum();
        let persistence = lasting / self.sums.frames / self.sums.centred_squares;
        let height =
            (self.sums.treble_squares / self.sums.frames / treble_sums.len() as f32).sqrt();
        height < LOOP_MOST_HEIGHT
            && persistence > LOOP_LEAST_PERSISTENCE
            && self.octave_correlation() < LOOP_MOST_OCTAVE_CORRELATION
            && !self.has_bass_line()
    }

    /// A pure sub-bass leaves nothing in the treble. Its notes are held, and so stand far higher than the
    /// broad peak of a kick drum or the chance peaks of a rumble.
    fn has_bass_line(&self) -> bool {
        self.sums.highest_bass_peaks > BASS_LINE_HEIGHT * self.sums.frames
    }

    /// How far the treble's peaks recur an octave higher in the same frame.
    fn octave_correlation(&self) -> f32 {
        self.sums.octave_products / self.sums.centred_squares.max(f32::MIN_POSITIVE)
    }

    fn bass_bins(&self) -> usize {
        BASS_OCTAVES * self.axis.bins_per_octave()
    }
}

fn mean(values: &[f32]) -> f32 {
    aview1(values).mean().unwrap_or(0.0)
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    aview1(a).dot(&aview1(b))
}
