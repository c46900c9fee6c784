//! The clips of a run, with their labels, by split.

use std::{collections::HashSet, ops::Range, path::Path, sync::Arc};

use rayon::prelude::*;
use tonica_data::{BalancePlan, Clip, Example, FeatureCache, ShiftedCopy, Split, assign_splits};
use tonica_detect::Detector;
use tonica_dsp::Beats;
use tonica_key::{Key, Segment};
use xxhash_rust::xxh3::Xxh3;

use crate::{Error, Event, Observer, Recipe, Sources, loss::Target, teacher::Opinion};

#[derive(Debug, Clone)]
pub(crate) struct Item {
    pub clip: Clip,
    /// The label of the whole clip.
    pub target: Target,
    pub segments: Vec<Segment>,
    /// How far its features and labels are moved up whenever they are used.
    pub semitones: i32,
    /// Tracked only for recipes that cut clips by them.
    pub beats: Option<Arc<Beats>>,
}

impl Item {
    /// The label of a stretch, in seconds: each key by the time that it holds there.
    pub fn target_within(&self, seconds: Range<f64>) -> Target {
        let mut held = [0.0; Key::COUNT];
        for segment in &self.segments {
            held[segment.key.index()] +=
                (segment.end.min(seconds.end) - segment.start.max(seconds.start)).max(0.0) as f32;
        }
        if held.iter().any(|&time| time > 0.0) {
            Target::proportional_to(held)
        } else {
            self.target
        }
    }

    /// The item for this one's audio, shifted by `semitones` and heard as `clip`.
    fn shifted_audio(&self, clip: Clip, semitones: i32) -> Self {
        let moved = |segment: &Segment| Segment {
            key: segment.key.transpose(semitones),
            ..*segment
        };
        let segments = self.segments.iter().map(moved).collect();
        Self {
            clip,
            target: self.target.transposed(semitones),
            segments,
            ..self.clone()
        }
    }
}

#[derive(Debug)]
pub(crate) struct Unlabelled {
    /// Its target is still to be set.
    pub item: Item,
    /// What the recipe's teacher made of it.
    pub taught: Option<Opinion>,
}

#[derive(Debug)]
pub(crate) struct Corpus {
    pub training: Vec<Item>,
    pub validation: Vec<Item>,
    pub unlabelled: Vec<Unlabelled>,
}

impl Corpus {
    pub fn load(
        sources: &Sources,
        recipe: &Recipe,
        cache: &FeatureCache,
        observe: Observer,
    ) -> Result<Self, Error> {
        let teacher = recipe
            .teacher
            .as_ref()
            .map(|teacher| Detector::load(teacher).map(Detector::keeping_steps))
            .transpose()?;
        let by_beats = recipe.stages.iter().any(|stage| stage.clip_beats.is_some());
        let item = |path: &Path, key| -> Result<Item, tonica_data::Error> {
            observe(Event::Advanced(1));
            let clip = cache.fetch(path)?;
            let beats = by_beats
                .then(|| cache.beats(path, &clip).map(Arc::new))
                .transpose()?;
            let segments = sources.segments.get(path).cloned().unwrap_or_default();
            Ok(Item {
                clip,
                target: Target::certain(key),
                segments,
                semitones: 0,
                beats,
            })
        };
        observe(Event::Started {
            task: "features",
            total: sources.examples.len() + sources.unlabelled.len(),
        });
        let items = all_readable(
            sources
                .examples
                .par_iter()
                .map(|it| item(&it.path, it.key))
                .collect(),
        )?;
        let fingerprinted: Vec<_> = sources
            .examples
            .iter()
            .zip(items.iter().map(|it| it.clip.fingerprint()))
            .collect();
        let splits = assign_splits(&fingerprinted, recipe.validation_share, recipe.seed);
        let in_split = |wanted: fn(Split) -> bool| {
            items
                .iter()
                .zip(&splits)
                .filter(move |(_, split)| wanted(**split))
                .map(|(item, _)| item)
        };

        let mut training: Vec<Item> = in_split(|split| split == Split::Train).cloned().collect();
        let validation: Vec<Item> = in_split(|split| split == Split::Validation)
            .cloned()
            .collect();
        if training.is_empty() {
            return Err(Error::Nothing("labelled piece to train on"));
        }
        if validation.is_empty() {
            return Err(Error::Nothing(
                "piece to validate on; give more pieces, or mark some `validation`",
            ));
        }

        // An unlabelled folder may well be the whole library, with the held-out files in it.
        let held_out: HashSet<_> = in_split(|split| split != Split::Train)
            .map(|it| it.clip.fingerprint())
            .collect();
        let unlabelled = sources.unlabelled.par_iter().map(|path| {
            let item = item(path, None)?;
            let taught = teacher
                .as_ref()
                .map(|teacher| teacher.detect_file(path))
                .transpose()?;
            Ok::<_, Error>(Unlabelled {
                item,
                taught: taught.map(Opinion::from),
            })
        });
        let unlabelled = unlabelled
            .filter_map(|clip| {
                clip.inspect_err(|error| observe(Event::Skipped(error)))
                    .ok()
            })
            .filter(|it| !held_out.contains(&it.item.clip.fingerprint()))
            .collect();

        let pieces: Vec<_> = sources
            .examples
            .iter()
            .map(|example| example.key)
            .zip(splits)
            .collect();
        let plan = BalancePlan::new(recipe.balancing, &pieces, recipe.seed);
        observe(Event::Planned(&plan));
        if recipe.shift_audio {
            training.extend(shift_audio(
                &plan,
                &sources.examples,
                &items,
                cache,
                observe,
            )?);
        } else {
            let moved = |copy: &ShiftedCopy| Item {
                semitones: copy.semitones,
                ..items[copy.source].clone()
            };
            training.extend(plan.copies.iter().map(moved));
        }
        Ok(Self {
            training,
            validation,
            unlabelled,
        })
    }

    /// Changes whenever any audio, label, copy or split does.
    pub fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3::new();
        for items in [&self.training, &self.validation] {
            for Item {
                clip,
                target,
                segments,
                semitones,
                ..
            } in items
            {
                hasher.update(
                    format!("{} {target:?} {segments:?} {semitones}", clip.fingerprint())
                        .as_bytes(),
                );
            }
            hasher.update(b"\n");
        }
        for Unlabelled { item, taught } in &self.unlabelled {
            hasher.update(format!("{} {taught:?}", item.clip.fingerprint()).as_bytes());
        }
        hasher.digest128()
    }
}

fn shift_audio(
    plan: &BalancePlan,
    examples: &[Example],
    items: &[Item],
    cache: &FeatureCache,
    observe: Observer,
) -> Result<Vec<Item>, Error> {
    observe(Event::Started {
        task: "shifting",
        total: plan.copies.len(),
    });
    let shift = |&ShiftedCopy {
                     source, semitones, ..
                 }: &ShiftedCopy| {
        observe(Event::Advanced(1));
        Ok(items[source].shifted_audio(
            cache.fetch_shifted(&examples[source].path, semitones)?,
            semitones,
        ))
    };
    all_readable(plan.copies.par_iter().map(shift).collect())
}

fn all_readable(items: Vec<Result<Item, tonica_data::Error>>) -> Result<Vec<Item>, Error> {
    let count = items.iter().filter(|item| item.is_err()).count();
    items
        .into_iter()
        .collect::<Result<_, _>>()
        .map_err(|first| Error::Unreadable {
            count,
            first: Box::new(first),
        })
}
