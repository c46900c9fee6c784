use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use crate::CurvePoint;

/// The share of a cycle over which the rate rises.
const RISE: f64 = 0.1;
/// The validations in a row without a new lowest loss that make a plateau.
const PATIENCE: usize = 2;

/// How the learning rate moves during a stage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Schedule {
    /// Rises for a tenth of the steps, then falls to zero along a cosine.
    OneCycle,
    /// Stays the same.
    Constant,
    /// Halves whenever two validations in a row bring no new lowest loss.
    Plateau,
}

impl Schedule {
    /// The share of the highest rate, at a `progress` from 0 to 1 and after the stage's `curve` so far.
    pub(crate) fn factor(self, progress: f64, curve: &[CurvePoint]) -> f64 {
        match self {
            Self::OneCycle if progress < RISE => progress / RISE,
            Self::OneCycle => 0.5 + 0.5 * (PI * (progress - RISE) / (1.0 - RISE)).cos(),
            Self::Constant => 1.0,
            Self::Plateau => {
                0.5_f64.powi(plateaus(curve.iter().map(|point| point.validation_loss)))
            }
        }
    }
}

fn plateaus(losses: impl Iterator<Item = f32>) -> i32 {
    let (mut lowest, mut waited, mut count) = (f32::INFINITY, 0, 0);
    for loss in losses {
        waited = if loss < lowest { 0 } else { waited + 1 };
        lowest = lowest.min(loss);
        if waited == PATIENCE {
            (waited, count) = (0, count + 1);
        }
    }
    count
}

#[test]
fn a_plateau_is_two_validations_without_progress() {
    assert_eq!(plateaus([3.0, 2.0, 2.1, 1.9, 2.0].into_iter()), 0);
    assert_eq!(
        plateaus([3.0, 2.0, 2.1, 2.05, 2.02, 1.0, 1.0, 1.0].into_iter()),
        2
    );
}
