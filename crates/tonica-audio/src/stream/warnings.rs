use crate::Warning;

/// At most one warning of each kind, so that a long damaged stream takes no more memory.
#[derive(Debug, Default)]
pub(crate) struct Warnings(Vec<Warning>);

impl Warnings {
    pub fn add(&mut self, new: Warning) {
        use Warning::{DamagedPackets, InvalidSamples};
        let same_kind = self
            .0
            .iter_mut()
            .find(|old| std::mem::discriminant(*old) == std::mem::discriminant(&new));
        match (same_kind, new) {
            (
                Some(DamagedPackets { count } | InvalidSamples { count }),
                DamagedPackets { count: more } | InvalidSamples { count: more },
            ) => *count += more,
            (Some(_), _) => {}
            (None, new) => self.0.push(new),
        }
    }

    pub fn add_damaged_packet(&mut self) {
        self.add(Warning::DamagedPackets { count: 1 });
    }

    pub fn has_damage(&self) -> bool {
        self.0
            .iter()
            .any(|warning| matches!(warning, Warning::DamagedPackets { .. }))
    }

    pub fn as_slice(&self) -> &[Warning] {
        &self.0
    }
}
