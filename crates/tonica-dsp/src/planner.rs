use std::sync::Arc;

use rustfft::Fft;

/// Plans the FFTs of the transforms.
///
/// On x86-64, rustfft's own planner also links its SSE code, which is large and serves only processors
/// without AVX. Those get the scalar code here.
pub(crate) enum Planner {
    #[cfg(target_arch = "x86_64")]
    Avx(rustfft::FftPlannerAvx<f32>),
    #[cfg(target_arch = "x86_64")]
    Scalar(rustfft::FftPlannerScalar<f32>),
    #[cfg(not(target_arch = "x86_64"))]
    Any(rustfft::FftPlanner<f32>),
}

impl Planner {
    #[cfg(target_arch = "x86_64")]
    pub fn new() -> Self {
        match rustfft::FftPlannerAvx::new() {
            Ok(planner) => Self::Avx(planner),
            Err(()) => Self::Scalar(rustfft::FftPlannerScalar::new()),
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn new() -> Self {
        Self::Any(rustfft::FftPlanner::new())
    }

    pub fn plan_fft_forward(&mut self, len: usize) -> Arc<dyn Fft<f32>> {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx(planner) => planner.plan_fft_forward(len),
            #[cfg(target_arch = "x86_64")]
            Self::Scalar(planner) => planner.plan_fft_forward(len),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Any(planner) => planner.plan_fft_forward(len),
        }
    }
}
