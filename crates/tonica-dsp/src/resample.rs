use rubato::{
    Fft, FixedSync, Resampler, WindowFunction, audioadapter_buffers::direct::InterleavedSlice,
};

use crate::error::{Error, check_sample_rate};

/// Long enough for the passband to reach 90% of the lower Nyquist frequency, in samples of the lower rate.
const FILTER_LEN: usize = 512;

/// Converts a mono clip from one sample rate to another, with no delay and no aliases.
///
/// [`Cqt`](crate::Cqt) takes any rate as it is, so there is no need to resample for it.
pub fn resample(samples: &[f32], from: u32, to: u32) -> Result<Vec<f32>, Error> {
    check_sample_rate(from)?;
    check_sample_rate(to)?;
    if from == to || samples.is_empty() {
        return Ok(samples.to_vec());
    }
    let convert = || -> Result<_, Box<dyn std::error::Error>> {
        // The delay is half a chunk, so chunks are even at both rates for it to be whole samples.
        let even_at_both_rates = 2 * (from / num_integer::gcd(from, to)) as usize;
        let chunk = (FILTER_LEN * from.div_ceil(to) as usize).next_multiple_of(even_at_both_rates);
        let window = WindowFunction::BlackmanHarris2;
        let mut resampler = Fft::new_custom(
            from as usize,
            to as usize,
            chunk,
            1,
            1,
            window,
            FixedSync::Both,
        )?;
        let input = InterleavedSlice::new(samples, 1, samples.len())?;
        Ok(resampler
            .process_all(&input, samples.len(), None)?
            .take_data())
    };
    convert().map_err(|cause| Error::Resample {
        from,
        to,
        cause: cause.to_string(),
    })
}
