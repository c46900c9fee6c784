//! The clips of a run, with their labels, by origin and split.

use tonica_data::Clip;
use xxhash_rust::xxh3::Xxh3;

use crate::{item::Item, keyless::KeylessSound, pseudo_labels::Unlabelled};

#[derive(Debug, Default)]
pub(crate) struct Corpus {
    /// Labelled files to train on, with their transposed copies.
    pub recorded: Vec<Item>,
    /// The recipe's music to train on.
    pub rendered: Vec<Item>,
    /// Labelled files, or rendered music if none of them is held out.
    pub validation: Vec<Item>,
    pub unlabelled: Vec<Unlabelled>,
    pub keyless: KeylessSound,
}

impl Corpus {
    /// Changes whenever any audio, label, copy or split does.
    pub fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3::new();
        let mut add = |text: String| hasher.update(text.as_bytes());
        for items in [&self.recorded, &self.rendered, &self.validation] {
            for Item {
                clip,
                target,
                segments,
                semitones,
                ..
            } in items
            {
                add(format!(
                    "{} {target:?} {segments:?} {semitones}",
                    clip.fingerprint()
                ));
            }
            add("\n".into());
        }
        for Unlabelled { item, taught } in &self.unlabelled {
            add(format!("{} {taught:?}", item.clip.fingerprint()));
        }
        for (weight, clips) in self.keyless.collections() {
            let names: Vec<u128> = clips.iter().map(Clip::fingerprint).collect();
            add(format!("{weight} {names:?}"));
        }
        hasher.digest128()
    }
}
