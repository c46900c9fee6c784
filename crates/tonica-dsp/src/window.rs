use std::f64::consts::TAU;

/// The shape of an analysis window. All are periodic, as `scipy.signal.get_window` makes them.
///
/// For any other shape, see [`Stft::with_window`](crate::Stft::with_window).
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Window {
    /// No taper: side lobes at -13 dB.
    Rectangular,
    /// A triangle: side lobes at -27 dB.
    Bartlett,
    /// Side lobes at -31 dB, falling fast.
    Hann,
    /// Side lobes at -43 dB.
    Hamming,
    /// Side lobes at -58 dB.
    Blackman,
    /// Four terms: side lobes at -92 dB.
    BlackmanHarris,
    /// Kaiser's window with this beta, from 0 (rectangular) to 20.
    Kaiser(f64),
}

impl Window {
    pub(crate) fn samples(self, len: usize) -> Vec<f32> {
        (0..len)
            .map(|n| {
                if len == 1 {
                    1.0
                } else {
                    self.at(n as f64 / len as f64) as f32
                }
            })
            .collect()
    }

    /// The height at a `position` from 0 to 1.
    fn at(self, position: f64) -> f64 {
        let from_centre = 2.0 * position - 1.0;
        let cosines: &[f64] = match self {
            Self::Rectangular => return 1.0,
            Self::Bartlett => return 1.0 - from_centre.abs(),
            Self::Kaiser(beta) => {
                return bessel_i0(beta * (1.0 - from_centre.powi(2)).sqrt()) / bessel_i0(beta);
            }
            Self::Hann => &[0.5, -0.5],
            Self::Hamming => &[0.54, -0.46],
            Self::Blackman => &[0.42, -0.5, 0.08],
            Self::BlackmanHarris => &[0.35875, -0.48829, 0.14128, -0.01168],
        };
        cosines
            .iter()
            .enumerate()
            .map(|(k, weight)| weight * (TAU * k as f64 * position).cos())
            .sum()
    }
}

pub(crate) fn bessel_i0(x: f64) -> f64 {
    let mut term = 1.0;
    (1..30).fold(1.0, |sum, k| {
        term *= (x / (2.0 * f64::from(k))).powi(2);
        sum + term
    })
}
