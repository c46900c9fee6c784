use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;
use ndarray::{ArrayView2, ArrayViewMut2};

use crate::Error;

/// The magnitudes of a whole clip, from [`Stft::process`](super::Stft::process).
///
/// A song's can take half a gigabyte, and faulting that in as an `Array2`, 4 kB at a time, takes longer
/// than the transform. This asks for huge pages where the system has them.
#[derive(Debug)]
pub struct Spectrogram {
    memory: MmapMut,
    shape: (usize, usize),
}

impl Spectrogram {
    pub(super) fn zeros(frames: usize, bins: usize) -> Result<Self, Error> {
        let bytes = frames.saturating_mul(bins * size_of::<f32>());
        let memory = MmapMut::map_anon(bytes).map_err(|_| Error::OutOfMemory { frames, bins })?;
        // A refusal only costs time.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self {
            memory,
            shape: (frames, bins),
        })
    }

    /// The magnitudes, of shape `(frames, bins)`.
    pub fn view(&self) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape(self.shape, cast_slice(&self.memory)).expect("mapped for this shape")
    }

    /// The magnitudes, to be changed in place.
    pub fn view_mut(&mut self) -> ArrayViewMut2<'_, f32> {
        ArrayViewMut2::from_shape(self.shape, cast_slice_mut(&mut self.memory))
            .expect("mapped for this shape")
    }
}
