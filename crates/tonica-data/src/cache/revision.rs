//! Tells from its output whether signal processing code has changed, so that nobody has to say so.

use std::sync::LazyLock;

use tonica_dsp::{Error, Transform};
use xxhash_rust::xxh3::xxh3_64;

use super::probe;

/// A few numbers that stand for many. Two digests differ by about the root mean square of the differences
/// between their values, so they can be compared with a tolerance, as hashes cannot.
type Digest = [f64; 4];

/// Processors with SSE and with AVX differ by less than 1e-5, and `bfloat16` rounds by about 1e-3.
const TOLERANCE: f64 = 1e-4;

// What the probes gave in 0.1.0, whose entries have no revision in their names. Never update these.
const FIRST_CQT: Digest = [-2.664148, 2.048941, -0.041721, 0.447842];
const FIRST_STFT: Digest = [3.063383, 2.132421, 0.599571, 1.073512];
const FIRST_HPCP: Digest = [2.285283, -2.196606, -3.446781, -1.473899];
const FIRST_SHIFTED: Digest = [0.222346, -0.006696, -0.408577, -0.524192];
const FIRST_BEATS: Digest = [-3.705240, -6.467670, -4.129504, 0.329983];

/// How the code behind one kind of entry behaves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Revision {
    /// As in the first release.
    First,
    /// Otherwise, with a hash of the rounded digest. Two processors may round apart, which costs only time.
    Changed(u64),
}

impl Revision {
    pub(super) fn of_transform(transform: Transform) -> Self {
        static CQT: LazyLock<Revision> = LazyLock::new(|| Revision::new(probe::cqt(), FIRST_CQT));
        static STFT: LazyLock<Revision> =
            LazyLock::new(|| Revision::new(probe::stft(), FIRST_STFT));
        static HPCP: LazyLock<Revision> =
            LazyLock::new(|| Revision::new(probe::hpcp(), FIRST_HPCP));
        match transform {
            Transform::Cqt(_) => *CQT,
            Transform::Stft(_) => *STFT,
            Transform::Hpcp(_) => *HPCP,
        }
    }

    pub(super) fn of_pitch_shift() -> Self {
        static SHIFTED: LazyLock<Revision> =
            LazyLock::new(|| Revision::new(probe::shifted(), FIRST_SHIFTED));
        *SHIFTED
    }

    pub(super) fn of_beats() -> Self {
        static BEATS: LazyLock<Revision> =
            LazyLock::new(|| Revision::new(probe::beats(), FIRST_BEATS));
        *BEATS
    }

    /// What it adds to a name.
    pub(super) fn suffix(self) -> String {
        match self {
            Self::First => String::new(),
            Self::Changed(hash) => format!("-{hash:016x}"),
        }
    }

    fn new(output: Result<Vec<f32>, Error>, first: Digest) -> Self {
        // Code that refuses the probe has changed too.
        let now = digest(&output.unwrap_or_default());
        let is_near = |(now, first): (&f64, f64)| (now - first).abs() < TOLERANCE;
        if now.iter().zip(first).all(is_near) {
            return Self::First;
        }
        let rounded = now.map(|value| ((value / TOLERANCE).round() as i64).to_le_bytes());
        Self::Changed(xxh3_64(rounded.as_flattened()))
    }
}

/// Sums of the values, each with its own fixed random signs.
fn digest(values: &[f32]) -> Digest {
    let mut sums = Digest::default();
    for (index, &value) in (0_u64..).zip(values) {
        let signs = xxh3_64(&index.to_le_bytes());
        for (bit, sum) in sums.iter_mut().enumerate() {
            let is_negative = (signs >> bit) & 1 == 1;
            *sum += f64::from(if is_negative { -value } else { value });
        }
    }
    let scale = (values.len().max(1) as f64).sqrt();
    sums.map(|sum| sum / scale)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    type Probe = fn() -> Result<Vec<f32>, Error>;

    const PROBES: [(Probe, Digest); 5] = [
        (probe::cqt, FIRST_CQT),
        (probe::stft, FIRST_STFT),
        (probe::hpcp, FIRST_HPCP),
        (probe::shifted, FIRST_SHIFTED),
        (probe::beats, FIRST_BEATS),
    ];

    /// A failure means that users will compute their features again. If that is meant, take the probe out
    /// of this test, and leave its digest as it is.
    #[test]
    fn the_entries_of_the_first_release_are_still_current() {
        for (probe, first) in PROBES {
            let now = digest(&probe().unwrap());
            assert_eq!(Revision::new(probe(), first), Revision::First, "{now:?}");
        }
    }

    #[test]
    fn each_change_of_output_has_a_name_of_its_own_and_rounding_has_none() {
        for (probe, _) in PROBES {
            let values = probe().unwrap();
            let suffix = |changed| Revision::new(Ok(changed), digest(&values)).suffix();
            let scaled = |factor: f32| values.iter().map(|value| factor * value).collect();
            assert_eq!(suffix(scaled(1.000_001)), "");

            let mut one_value_off = values.clone();
            one_value_off[values.len() / 2] += 0.1;
            let changes = [
                scaled(1.004),
                scaled(1.008),
                values[1..].to_vec(),
                one_value_off,
            ];
            let suffixes = HashSet::from(changes.map(suffix));
            assert!(
                suffixes.len() == 4 && !suffixes.contains(""),
                "{suffixes:?}"
            );
        }
    }
}
