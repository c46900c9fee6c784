//! A phase vocoder that resamples as it goes. A frame's bins return through an inverse FFT of another
//! length, which scales every frequency in it, and their phases are turned so that the frames join up.

mod phases;

use num_complex::Complex32;
use realfft::RealFftPlanner;

use self::phases::PhaseLock;
use crate::{
    Window,
    error::{Error, check_range, check_sample_rate},
};

/// The shortest analysis window, which still parts the notes of a low chord. The longest is 40% more.
const WINDOW_SECONDS: f64 = 0.1;
const LEAST_WINDOW_LEN: usize = 512;
const OVERLAP: usize = 4;
/// The mean of the square of a Hann window.
const HANN_POWER: f32 = 0.375;

/// Shifts the pitch of a mono clip by -12 to 12 `semitones`, and keeps its length and timing.
///
/// Steady tones land within a cent. Attacks are spread over about 0.1 s, formants move with the pitch, and
/// what would rise above half the sample rate is dropped.
pub fn pitch_shift(samples: &[f32], sample_rate: u32, semitones: f32) -> Result<Vec<f32>, Error> {
    check_sample_rate(sample_rate)?;
    check_range("the shift in semitones", semitones.into(), -12.0..=12.0)?;
    if semitones == 0.0 {
        return Ok(samples.to_vec());
    }
    let ratio = (f64::from(semitones) / 12.0).exp2();
    let (len_in, len_out) = frame_lengths(sample_rate, ratio);
    let hop = len_out / OVERLAP;
    let bins = len_in.min(len_out) / 2;

    let mut planner = RealFftPlanner::new();
    let forward = planner.plan_fft_forward(len_in);
    let inverse = planner.plan_fft_inverse(len_out);
    let mut frame_in = forward.make_input_vec();
    let mut spectrum_in = forward.make_output_vec();
    let mut spectrum_out = inverse.make_input_vec();
    let mut frame_out = inverse.make_output_vec();
    let mut scratch =
        vec![Complex32::ZERO; forward.get_scratch_len().max(inverse.get_scratch_len())];
    let gain = hop as f32 / (HANN_POWER * len_out as f32 * len_in as f32);
    let window_in: Vec<f32> = Window::Hann
        .samples(len_in)
        .iter()
        .map(|weight| weight * gain)
        .collect();
    let window_out = Window::Hann.samples(len_out);
    let mut phases = PhaseLock::new(bins, hop as f64 / len_in as f64, ratio);

    let mut shifted = vec![0.0; samples.len()];
    for centre in (-(hop as isize)..(samples.len() + len_out / 2) as isize).step_by(hop) {
        let (in_clip, in_frame) = overlap(centre, len_in, samples.len());
        frame_in.fill(0.0);
        let heard = samples[in_clip].iter().zip(&window_in[in_frame..]);
        for (slot, (sample, weight)) in frame_in[in_frame..].iter_mut().zip(heard) {
            *slot = sample * weight;
        }
        forward
            .process_with_scratch(&mut frame_in, &mut spectrum_in, &mut scratch)
            .expect("planned lengths");

        phases.turn(&spectrum_in[..bins], &mut spectrum_out[..bins]);
        spectrum_out[0] = spectrum_in[0].re.into();
        spectrum_out[bins..].fill(Complex32::ZERO);
        inverse
            .process_with_scratch(&mut spectrum_out, &mut frame_out, &mut scratch)
            .expect("real end bins");

        let (in_clip, in_frame) = overlap(centre, len_out, samples.len());
        let played = frame_out[in_frame..].iter().zip(&window_out[in_frame..]);
        for (slot, (sample, weight)) in shifted[in_clip].iter_mut().zip(played) {
            *slot += sample * weight;
        }
    }
    Ok(shifted)
}

/// The part of a clip that a frame covers, and where in the frame that part starts.
fn overlap(centre: isize, frame_len: usize, clip_len: usize) -> (std::ops::Range<usize>, usize) {
    let start = centre - frame_len as isize / 2;
    let [first, end] =
        [start, start + frame_len as isize].map(|at| at.clamp(0, clip_len as isize) as usize);
    (first..end, (-start).clamp(0, frame_len as isize) as usize)
}

/// The fast, even FFT lengths whose ratio is nearest to `ratio`. The phases make up for the rest.
fn frame_lengths(sample_rate: u32, ratio: f64) -> (usize, usize) {
    let shortest = ((WINDOW_SECONDS * f64::from(sample_rate)) as usize).max(LEAST_WINDOW_LEN);
    let mut fast = vec![2];
    for prime in [2, 3, 5, 7, 11] {
        let multiples = |len| std::iter::successors(Some(len), move |len| Some(len * prime));
        fast = fast
            .into_iter()
            .flat_map(|len| multiples(len).take_while(|&len| len < 3 * shortest))
            .collect();
    }
    let error =
        |&(len_in, len_out): &(usize, usize)| (len_in as f64 / len_out as f64 - ratio).abs();
    fast.iter()
        .filter(|len| (shortest..=shortest * 7 / 5).contains(len))
        .flat_map(|&len_in| fast.iter().map(move |&len_out| (len_in, len_out)))
        .min_by(|a, b| error(a).total_cmp(&error(b)))
        .expect("the range holds 2^n, 3 * 2^n or 5 * 2^n")
}
