//! From a NumPy array of any layout to blocks of `f32`, with no copy of the whole.

use numpy::{
    PyReadonlyArray2,
    ndarray::{ArrayView2, Axis},
};
use pyo3::prelude::*;
use tonica::audio::{Downmix, Sample};

use crate::{error::value_error, signals::Signals};

/// A block stays in the processor's cache from its conversion to its analysis.
const BLOCK_SAMPLES: usize = 1 << 14;
const I32_FULL_SCALE: f32 = 2_147_483_648.0;

/// An array of shape `(frames, channels)`, with at least one channel.
#[derive(FromPyObject)]
pub enum SampleArray<'py> {
    F32(PyReadonlyArray2<'py, f32>),
    F64(PyReadonlyArray2<'py, f64>),
    I16(PyReadonlyArray2<'py, i16>),
    I32(PyReadonlyArray2<'py, i32>),
}

impl SampleArray<'_> {
    pub fn view(&self) -> Samples<'_> {
        match self {
            Self::F32(array) => Samples::F32(array.as_array()),
            Self::F64(array) => Samples::F64(array.as_array()),
            Self::I16(array) => Samples::I16(array.as_array()),
            Self::I32(array) => Samples::I32(array.as_array()),
        }
    }
}

/// A [`SampleArray`] that can be read without the GIL.
#[derive(Clone, Copy)]
pub enum Samples<'a> {
    F32(ArrayView2<'a, f32>),
    F64(ArrayView2<'a, f64>),
    I16(ArrayView2<'a, i16>),
    I32(ArrayView2<'a, i32>),
}

impl Samples<'_> {
    /// The numbers of frames and of channels.
    pub fn shape(self) -> (usize, usize) {
        match self {
            Self::F32(view) => view.dim(),
            Self::F64(view) => view.dim(),
            Self::I16(view) => view.dim(),
            Self::I32(view) => view.dim(),
        }
    }

    /// Calls `each` with interleaved samples, in order. It stops at a sample that is not finite, or on Ctrl-C.
    pub fn for_each_block(self, mut each: impl FnMut(&[f32]) -> PyResult<()>) -> PyResult<()> {
        let (_, channels) = self.shape();
        let mut signals = Signals::watch();
        let mut done = 0;
        let mut checked = |block: &[f32]| {
            signals.check()?;
            if let Some(position) = first_not_finite(block) {
                return Err(value_error(format_args!(
                    "sample {} is {}, but audio must be finite; numpy.nan_to_num(samples, posinf=0, neginf=0) \
                     makes such samples silent",
                    (done + position) / channels,
                    block[position]
                )));
            }
            done += block.len();
            each(block)
        };
        match self {
            Self::F32(view) => match view.as_slice() {
                Some(interleaved) => interleaved.chunks(BLOCK_SAMPLES).try_for_each(checked),
                None => convert_blocks(view, |sample| sample, &mut checked),
            },
            Self::F64(view) => convert_blocks(view, |sample| sample as f32, &mut checked),
            Self::I16(view) => convert_blocks(view, Sample::to_f32, &mut checked),
            Self::I32(view) => {
                convert_blocks(view, |sample| sample as f32 / I32_FULL_SCALE, &mut checked)
            }
        }
    }

    /// As [`Self::for_each_block`], with the channels mixed as a file's are.
    pub fn for_each_mono_block(
        self,
        sample_rate: u32,
        mut each: impl FnMut(&[f32]) -> PyResult<()>,
    ) -> PyResult<()> {
        let (_, channels) = self.shape();
        let mut downmix = Downmix::new(sample_rate, channels).map_err(value_error)?;
        // Mixing would only copy it, twice. The rate has still been checked.
        if channels == 1 {
            return self.for_each_block(each);
        }
        let mut mono = Vec::new();
        self.for_each_block(|block| {
            mono.clear();
            downmix.mix(block, |part| mono.extend_from_slice(part));
            each(&mono)
        })
    }
}

fn convert_blocks<T: Copy>(
    view: ArrayView2<'_, T>,
    to_f32: impl Fn(T) -> f32,
    each: &mut impl FnMut(&[f32]) -> PyResult<()>,
) -> PyResult<()> {
    let channels = view.ncols();
    let mut interleaved = Vec::new();
    for block in view.axis_chunks_iter(Axis(0), BLOCK_SAMPLES.div_ceil(channels)) {
        interleaved.resize(block.len(), 0.0);
        if let Some(contiguous) = block.as_slice() {
            for (slot, &sample) in interleaved.iter_mut().zip(contiguous) {
                *slot = to_f32(sample);
            }
        } else {
            // A channel at a time, since ndarray is slow at rows of one or two values.
            for (channel, samples) in block.columns().into_iter().enumerate() {
                for (index, frame) in interleaved.chunks_exact_mut(channels).enumerate() {
                    frame[channel] = to_f32(samples[index]);
                }
            }
        }
        each(&interleaved)?;
    }
    Ok(())
}

fn first_not_finite(block: &[f32]) -> Option<usize> {
    // A sum is finite only if all its terms are, and adding in lanes is several times as fast as testing each.
    const LANES: usize = 32;
    let (groups, rest) = block.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for group in groups {
        for (sum, sample) in sums.iter_mut().zip(group) {
            *sum += sample;
        }
    }
    if sums.iter().chain(rest).sum::<f32>().is_finite() {
        return None;
    }
    block.iter().position(|sample| !sample.is_finite())
}
