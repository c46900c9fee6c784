//! All that a stage needs to go on exactly where it stopped. Its random numbers depend only on the step.

use std::{collections::BTreeMap, path::Path};

use candle_core::{Device, Tensor};
use tonica_models::{TensorFile, Weights};

use crate::{CurvePoint, Error, optimizer::Slot};

const FILE: TensorFile = TensorFile {
    kind: "checkpoint",
    version: 1,
};
const PARTS: [&str; 5] = ["weight", "average", "momentum", "squares", "kept"];

pub(crate) struct Checkpoint {
    pub slots: BTreeMap<String, Slot>,
    /// What the stage would give if it ended now.
    pub kept: Weights,
    pub curve: Vec<CurvePoint>,
}

impl Checkpoint {
    /// The checkpoint at `path` or, if there is none, the start of a stage from `weights`.
    pub fn resume(path: &Path, weights: &Weights, device: &Device) -> Result<Self, Error> {
        let (mut slots, mut kept) = (BTreeMap::new(), weights.clone());
        if !path.exists() {
            for (name, weight) in weights {
                slots.insert(name.clone(), Slot::new(weight)?);
            }
            return Ok(Self {
                slots,
                kept,
                curve: Vec::new(),
            });
        }

        let (curve, stored) = FILE.read(path)?;
        for name in weights.keys() {
            let [weight, average, momentum, squares, best] =
                PARTS.map(|part| -> Result<Tensor, Error> {
                    let missing = || tonica_models::Error::Damaged {
                        path: path.to_owned(),
                        cause: format!("no {name}"),
                    };
                    Ok(stored
                        .get(&format!("{part}/{name}"))
                        .ok_or_else(missing)?
                        .to_device(device)?)
                });
            slots.insert(
                name.clone(),
                Slot {
                    weight: weight?,
                    average: average?,
                    momentum: momentum?,
                    squares: squares?,
                },
            );
            kept.insert(name.clone(), best?);
        }
        Ok(Self { slots, kept, curve })
    }

    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let mut tensors = Weights::new();
        for ((name, slot), kept) in self.slots.iter().zip(self.kept.values()) {
            for (part, tensor) in PARTS.iter().zip([
                &slot.weight,
                &slot.average,
                &slot.momentum,
                &slot.squares,
                kept,
            ]) {
                tensors.insert(format!("{part}/{name}"), tensor.clone());
            }
        }
        Ok(FILE.write(path, &self.curve, &tensors)?)
    }

    pub fn steps_done(&self) -> usize {
        self.curve.last().map_or(0, |point| point.step)
    }

    /// One tensor of each slot, by name.
    pub fn weights(&self, part: fn(&Slot) -> &Tensor) -> Weights {
        self.slots
            .iter()
            .map(|(name, slot)| (name.clone(), part(slot).clone()))
            .collect()
    }
}
