//! The mean of the channels, with any channel inverted that would cancel the ones before it.

use crate::Error;
use crate::shape::AudioShape;

/// A channel is inverted below the first correlation and restored above the second. The gap stops
/// flutter.
const INVERT_BELOW: f32 = -0.5;
const RESTORE_ABOVE: f32 = -0.1;
/// A smaller product of two channels says nothing. Opus decodes silence to about 1e-34, whose energy
/// rounds to zero and would make any correlation look perfect.
const NEGLIGIBLE_PRODUCT: f32 = 1e-20;
/// The time constant of the correlation.
const MEMORY_SECONDS: f32 = 2.0;
/// Correlation is measured on one frame in this many.
const PROBE_STRIDE: usize = 31;
/// Polarity is decided after each block of this many frames, and a change fades in over the next.
/// Blocks count from the first sound, so they do not depend on how the audio arrives.
const BLOCK_FRAMES: usize = 4096;
/// The most frames that are mixed at once.
const BUFFER_FRAMES: usize = 1024;
/// Some float files use the scale of 32-bit integers. Anything larger is damage, and would overflow
/// later.
const MAX_AMPLITUDE: f32 = 4e9;

/// A type of sample that [`Downmix`] takes.
pub trait Sample: Copy {
    /// The value on a scale of ±1.
    fn to_f32(self) -> f32;
}

impl Sample for f32 {
    fn to_f32(self) -> f32 {
        self
    }
}

impl Sample for i16 {
    fn to_f32(self) -> f32 {
        f32::from(self) / 32768.0
    }
}

/// Mixes interleaved audio to mono, in the same way as files are mixed.
///
/// Each frame comes out as soon as it is complete, so there is no delay and nothing to flush. The
/// result does not depend on how the audio is cut into chunks, even in the middle of a frame. Only
/// [`Downmix::new`] allocates.
///
/// ```
/// let mut downmix = tonica_audio::Downmix::new(44_100, 2)?;
/// let mut mono = Vec::new();
/// downmix.mix(&[16_384i16, 0, 8192, 8192], |part| mono.extend_from_slice(part));
/// assert_eq!(mono, [0.25, 0.25]);
/// # Ok::<(), tonica_audio::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Downmix {
    polarities: Box<[Polarity]>,
    /// What one block leaves of the correlation before it.
    decay: f32,
    /// Frames mixed since the first sound.
    frames_mixed: u64,
    /// Interleaved samples. Between calls, the first `buffered` are the start of a frame.
    buffer: Box<[f32]>,
    buffered: usize,
    mono: Box<[f32]>,
    invalid_samples: u64,
}

impl Downmix {
    /// Prepares for audio at `sample_rate` Hz with this many interleaved channels.
    ///
    /// # Errors
    ///
    /// [`Error::SampleRate`] or [`Error::Channels`] if either is outside its limits.
    pub fn new(sample_rate: u32, channels: usize) -> Result<Self, Error> {
        let shape = AudioShape::new(sample_rate, channels)?;
        let block_seconds = BLOCK_FRAMES as f32 / shape.rate() as f32;
        Ok(Self {
            polarities: vec![Polarity::default(); shape.channels()].into(),
            decay: (-block_seconds / MEMORY_SECONDS).exp(),
            frames_mixed: 0,
            buffer: vec![0.0; BUFFER_FRAMES * shape.channels()].into(),
            buffered: 0,
            mono: vec![0.0; BUFFER_FRAMES].into(),
            invalid_samples: 0,
        })
    }

    /// Mixes `interleaved`, and gives the mono samples to `receive` in order, a part at a time.
    /// All of them are finite.
    pub fn mix<S: Sample>(&mut self, mut interleaved: &[S], mut receive: impl FnMut(&[f32])) {
        while !interleaved.is_empty() {
            let space = &mut self.buffer[self.buffered..];
            let (taken, rest) = interleaved.split_at(interleaved.len().min(space.len()));
            for (slot, sample) in space.iter_mut().zip(taken) {
                *slot = sample.to_f32();
            }
            self.invalid_samples += silence_invalid(&mut space[..taken.len()]);
            self.buffered += taken.len();
            interleaved = rest;

            let frames = self.mix_buffer();
            if frames > 0 {
                receive(&self.mono[..frames]);
            }
        }
    }

    /// How many samples so far, over all channels, were NaN, infinite or absurdly large. They were
    /// mixed as silence.
    pub fn invalid_samples(&self) -> u64 {
        self.invalid_samples
    }

    /// Forgets all audio so far, as if newly made.
    pub fn reset(&mut self) {
        self.polarities.fill(Polarity::default());
        self.frames_mixed = 0;
        self.buffered = 0;
        self.invalid_samples = 0;
    }

    /// Moves the whole frames of `buffer` to `mono`, and returns how many there were.
    fn mix_buffer(&mut self) -> usize {
        let channels = self.polarities.len();
        let frames = self.buffered / channels;
        let mut done = 0;
        if channels == 1 {
            self.mono[..frames].copy_from_slice(&self.buffer[..frames]);
            done = frames;
        } else if self.frames_mixed == 0 {
            let samples = self.buffer[..frames * channels].iter();
            done = samples.take_while(|&&sample| sample == 0.0).count() / channels;
            self.mono[..done].fill(0.0);
        }
        while done < frames {
            let offset = (self.frames_mixed % BLOCK_FRAMES as u64) as usize;
            let end = frames.min(done + BLOCK_FRAMES - offset);
            let input = &self.buffer[done * channels..end * channels];
            let mono = &mut self.mono[done..end];
            if self.frames_mixed < BLOCK_FRAMES as u64 {
                mix_first_block(&mut self.polarities, input, offset, mono);
            } else {
                mix_later_block(&mut self.polarities, input, offset, mono);
            }
            if offset + mono.len() == BLOCK_FRAMES {
                for polarity in &mut self.polarities {
                    polarity.decide(self.decay);
                }
            }
            self.frames_mixed += mono.len() as u64;
            done = end;
        }
        self.buffer.copy_within(frames * channels..self.buffered, 0);
        self.buffered %= channels;
        frames
    }
}

/// How one channel relates to the sum of those before it.
#[derive(Debug, Clone, Copy, Default)]
struct Polarity {
    product: f32,
    own_energy: f32,
    others_energy: f32,
    inverted: bool,
    /// Whether it was inverted in the block before, which this one fades from.
    was_inverted: bool,
    /// Whether it has had the same sign as the others at some frame of the first block.
    has_agreed: bool,
}

impl Polarity {
    fn measure(&mut self, own: f32, others: f32) {
        self.product += own * others;
        self.own_energy += own * own;
        self.others_energy += others * others;
    }

    fn decide(&mut self, decay: f32) {
        let threshold = if self.inverted {
            RESTORE_ABOVE
        } else {
            INVERT_BELOW
        };
        let full_correlation = self.own_energy.sqrt() * self.others_energy.sqrt();
        self.was_inverted = self.inverted;
        self.inverted = self.product < threshold * full_correlation - NEGLIGIBLE_PRODUCT;
        self.product *= decay;
        self.own_energy *= decay;
        self.others_energy *= decay;
    }

    /// The gain at a frame of a block. A change is spread over the block, so that it does not click.
    fn gain(&self, offset: usize) -> f32 {
        let first = sign(self.was_inverted);
        let progress = offset as f32 / BLOCK_FRAMES as f32;
        first + (sign(self.inverted) - first) * progress
    }
}

fn sign(inverted: bool) -> f32 {
    if inverted { -1.0 } else { 1.0 }
}

/// Before there is a correlation to go by, a channel is inverted for as long as it has opposed the
/// others at every frame. `offset` is where in the block the input starts.
fn mix_first_block(polarities: &mut [Polarity], input: &[f32], offset: usize, mono: &mut [f32]) {
    let channels = polarities.len();
    for (index, frame) in input.chunks_exact(channels).enumerate() {
        let mut sum = 0.0;
        for (polarity, &sample) in polarities.iter_mut().zip(frame) {
            if (offset + index).is_multiple_of(PROBE_STRIDE) {
                polarity.measure(sample, sum);
            }
            let opposes = sample * sum < -NEGLIGIBLE_PRODUCT;
            polarity.has_agreed |= sample * sum > NEGLIGIBLE_PRODUCT;
            polarity.inverted = !polarity.has_agreed && (polarity.inverted || opposes);
            sum += sign(polarity.inverted) * sample;
        }
        mono[index] = sum / channels as f32;
    }
}

fn mix_later_block(polarities: &mut [Polarity], input: &[f32], offset: usize, mono: &mut [f32]) {
    let channels = polarities.len();
    let frames = input.chunks_exact(channels);
    let first_probe = offset.next_multiple_of(PROBE_STRIDE) - offset;
    for frame in frames.clone().skip(first_probe).step_by(PROBE_STRIDE) {
        let mut sum = 0.0;
        for (polarity, &sample) in polarities.iter_mut().zip(frame) {
            polarity.measure(sample, sum);
            sum += sign(polarity.inverted) * sample;
        }
    }
    // Nearly all audio is steady stereo, for which the loop vectorises.
    if let [_, right] = polarities
        && right.inverted == right.was_inverted
    {
        let gain = sign(right.inverted);
        for (mean, [left, right]) in mono.iter_mut().zip(input.as_chunks().0) {
            *mean = 0.5 * (left + gain * right);
        }
        return;
    }
    for (index, frame) in frames.enumerate() {
        let gains = polarities.iter().map(|own| own.gain(offset + index));
        let sum: f32 = gains.zip(frame).map(|(gain, sample)| gain * sample).sum();
        mono[index] = sum / channels as f32;
    }
}

/// Returns how many samples were replaced.
fn silence_invalid(samples: &mut [f32]) -> u64 {
    let is_valid = |sample: f32| sample.abs() <= MAX_AMPLITUDE;
    // A fold with no early exit vectorises.
    let all_valid = samples
        .iter()
        .fold(true, |all, &sample| all & is_valid(sample));
    if all_valid {
        return 0;
    }
    let mut count = 0;
    for sample in samples.iter_mut().filter(|sample| !is_valid(**sample)) {
        *sample = 0.0;
        count += 1;
    }
    count
}
