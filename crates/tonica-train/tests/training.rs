//! Small runs on music from the built-in voices.

use std::{
    fs,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::Mutex,
};

use tempfile::TempDir;
use tonica_data::{Dataset, audio_files};
use tonica_train::{Error, Event, Observer, Recipe, Sources, Trained, Trainer};

const RECIPE: &str = r#"
    seed = 1
    validation_share = 0.25
    architecture.equivariant = { notes = [{ time = 2, pitch = 1, channels = 4, stride = 2 }], folded_channels = 8, pitch_classes = [] }
    music = { seed = 1, seconds = 6, generated = 60 }
    augmentation = { shift_semitones = 4, equaliser_db = 3 }
    stages = [
        { steps = 80, batch = 8, crop_seconds = 5, learning_rate = 0.02 },
        { steps = 10, batch = 8, crop_seconds = 3, rounds = 2, keep_best = false, self_training = { minor_share = 0.5 } },
    ]
"#;

struct Run {
    folder: TempDir,
    recipe: Recipe,
    sources: Sources,
}

impl Run {
    fn new() -> Self {
        let (folder, recipe): (_, Recipe) = (TempDir::new().unwrap(), toml::from_str(RECIPE).unwrap());
        let mut sources = Sources::default();
        recipe.music.as_ref().unwrap().add_to(&mut sources, Path::new(""), folder.path(), &|_| ()).unwrap();
        sources.add_unlabelled(audio_files(&folder.path().join("music")).map(Result::unwrap));
        Self { folder, recipe, sources }
    }

    fn train(&self, threads: usize, observe: Observer) -> Result<Trained, Error> {
        let trainer = Trainer::new(self.recipe.clone(), self.folder.path())?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| trainer.train(&self.sources, observe))
    }

    fn forget_checkpoints(&self) {
        fs::remove_dir_all(self.folder.path().join("checkpoints")).unwrap();
    }
}

#[test]
fn a_model_learns_keys_that_it_has_not_heard() {
    let curve = Run::new().train(2, &|_| ()).unwrap().curve;
    let (first, last) = (curve[0], curve[curve.len() - 1]);
    // Guessing scores 10.4.
    assert!(last.validation_score > 40.0 && last.validation_loss < first.validation_loss, "{curve:?}");
    assert_eq!((last.stage, last.step), (3, 10));
}

#[test]
fn only_the_seed_changes_the_model_not_threads_or_interruptions() {
    let mut run = Run::new();
    let whole = run.train(1, &|_| ()).unwrap();

    run.forget_checkpoints();
    for stop_at in [(1, 24), (3, 4)] {
        let stop =
            |event: Event| assert!(!matches!(event, Event::Validated(at) if (at.stage, at.step) == stop_at));
        assert!(catch_unwind(AssertUnwindSafe(|| run.train(3, &stop))).is_err());
    }
    let points = Mutex::new(Vec::new());
    let record = |event: Event| {
        if let Event::Validated(point) = event {
            points.lock().unwrap().push((point.stage, point.step));
        }
    };
    let resumed = run.train(2, &record).unwrap();
    assert_eq!(points.lock().unwrap()[0], (3, 5));
    assert_eq!((resumed.model.fingerprint(), resumed.curve), (whole.model.fingerprint(), whole.curve));

    run.recipe.seed = 2;
    assert_ne!(run.train(2, &|_| ()).unwrap().model.fingerprint(), whole.model.fingerprint());
}

#[test]
fn fine_tuning_starts_where_the_model_is() {
    let run = Run::new();
    let start = run.train(2, &|_| ()).unwrap();
    let mut recipe = run.recipe.clone();
    recipe.stages.truncate(1);
    (recipe.stages[0].steps, recipe.stages[0].learning_rate) = (1, 0.0);
    let trainer = Trainer::new(recipe, run.folder.path()).unwrap().starting_from(start.model.clone());
    assert_eq!(trainer.train(&run.sources, &|_| ()).unwrap().model.fingerprint(), start.model.fingerprint());
}

#[test]
fn what_is_missing_is_named() {
    let mut run = Run::new();
    let sheet = run.folder.path().join("labels.csv");
    fs::write(&sheet, "file,key\nlost.wav,C\nalso-lost.wav,D\n").unwrap();
    run.sources.add_labelled(Dataset::from_csv(&sheet).unwrap(), Vec::new());
    let message = run.train(1, &|_| ()).unwrap_err().to_string();
    assert!(message.starts_with("2 of the labelled files") && message.contains("lost.wav"), "{message}");

    run.sources = Sources::default();
    assert!(matches!(run.train(1, &|_| ()), Err(Error::Nothing(_))));

    run.recipe.stages[0].batch = 0;
    assert!(matches!(run.train(1, &|_| ()), Err(Error::OutOfRange { name: "batch", .. })));
}

#[test]
fn the_embedded_model_has_the_architecture_and_front_end_of_its_recipe() {
    let (recipe, model) = (Recipe::default_model(), tonica_models::Model::embedded().unwrap());
    assert_eq!(recipe.architecture.as_ref(), Some(&model.spec().architecture));
    assert_eq!(recipe.front_end, model.spec().front_end);
    for recipe in [recipe, Recipe::fine_tuning()] {
        Trainer::new(recipe, "unused").unwrap();
    }
}
