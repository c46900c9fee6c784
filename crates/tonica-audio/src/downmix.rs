//! The mean of the channels, with any channel turned over that would cancel the ones before it.

use crate::limits::Spec;

/// A channel is inverted below the first correlation and restored above the second. The gap stops flutter.
const INVERT_BELOW: f32 = -0.5;
const RESTORE_ABOVE: f32 = -0.1;
/// The time constant of the correlation.
const MEMORY_SECONDS: f32 = 2.0;
/// Correlation is measured on one frame in this many.
const PROBE_STRIDE: usize = 31;

#[derive(Default)]
pub(crate) struct Downmix {
    channels: Vec<Polarity>,
    /// The sum so far of the probed frames.
    probe: Vec<f32>,
    mono: Vec<f32>,
}

/// How one channel relates to the sum of those before it.
#[derive(Clone, Default)]
struct Polarity {
    product: f32,
    own_energy: f32,
    others_energy: f32,
    inverted: bool,
    was_inverted: bool,
}

impl Polarity {
    fn update(&mut self, pairs: impl Iterator<Item = (f32, f32)>, decay: f32) {
        let was_silent = self.own_energy == 0.0;
        let (mut product, mut own_energy, mut others_energy) = (0.0, 0.0, 0.0);
        for (own, others) in pairs {
            product += own * others;
            own_energy += own * own;
            others_energy += others * others;
        }
        self.product = self.product * decay + product;
        self.own_energy = self.own_energy * decay + own_energy;
        self.others_energy = self.others_energy * decay + others_energy;

        let threshold = if self.inverted {
            RESTORE_ABOVE
        } else {
            INVERT_BELOW
        };
        let inverted =
            self.product < threshold * self.own_energy.sqrt() * self.others_energy.sqrt();
        self.was_inverted = if was_silent { inverted } else { self.inverted };
        self.inverted = inverted;
    }
}

fn sign(inverted: bool) -> f32 {
    if inverted { -1.0 } else { 1.0 }
}

impl Downmix {
    /// The result of the last `mix`.
    pub fn mono(&self) -> &[f32] {
        &self.mono
    }

    pub fn mix(&mut self, interleaved: &[f32], spec: Spec) {
        self.mono.clear();
        if spec.channels() == 1 {
            return self.mono.extend_from_slice(interleaved);
        }
        self.update_polarities(interleaved, spec);
        match &self.channels[..] {
            [_, second] if second.inverted == second.was_inverted => {
                let gain = 0.5 * sign(second.inverted);
                self.mono.extend(
                    interleaved
                        .as_chunks()
                        .0
                        .iter()
                        .map(|[left, right]| 0.5 * left + gain * right),
                );
            }
            _ => self.mix_with_fades(interleaved),
        }
    }

    fn update_polarities(&mut self, interleaved: &[f32], spec: Spec) {
        if self.channels.len() != spec.channels() {
            self.channels = vec![Polarity::default(); spec.channels()];
        }
        let seconds = (interleaved.len() / spec.channels()) as f32 / spec.rate() as f32;
        let decay = (-seconds / MEMORY_SECONDS).exp();
        let probed = |channel| {
            interleaved
                .iter()
                .copied()
                .skip(channel)
                .step_by(PROBE_STRIDE * spec.channels())
        };
        self.probe.clear();
        self.probe.extend(probed(0));
        for (channel, polarity) in self.channels.iter_mut().enumerate().skip(1) {
            polarity.update(probed(channel).zip(self.probe.iter().copied()), decay);
            for (sum, sample) in self.probe.iter_mut().zip(probed(channel)) {
                *sum += sign(polarity.inverted) * sample;
            }
        }
    }

    /// A change of polarity is spread over the chunk, so that it does not click.
    fn mix_with_fades(&mut self, interleaved: &[f32]) {
        let count = self.channels.len();
        self.mono.resize(interleaved.len() / count, 0.0);
        for (channel, polarity) in self.channels.iter().enumerate() {
            let first_gain = sign(polarity.was_inverted) / count as f32;
            let slope =
                (sign(polarity.inverted) / count as f32 - first_gain) / self.mono.len() as f32;
            for (index, (sum, frame)) in self
                .mono
                .iter_mut()
                .zip(interleaved.chunks_exact(count))
                .enumerate()
            {
                *sum += (first_gain + slope * index as f32) * frame[channel];
            }
        }
    }
}
