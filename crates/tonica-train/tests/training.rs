//! Small runs on music from the built-in voices.

use std::{
    f64::consts::TAU,
    fs,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Mutex,
};

use tempfile::TempDir;
use tonica_data::{Balancing, Dataset};
use tonica_detect::Detector;
use tonica_dsp::HpcpParams;
use tonica_key::Key;
use tonica_models::{Architecture, Builtin, FrontEnd, Model, TransformerConfig};
use tonica_synth::{Settings, Studio, Style};
use tonica_train::{Error, Event, Job, Observer, Recipe, Sources, Trained, Trainer, render};

const RECIPE: &str = r#"
    seed = 1
    validation_share = 0.25
    architecture.equivariant = { notes = [{ time = 2, pitch = 1, channels = 4, stride = 2 }], folded_channels = 8, pitch_classes = [] }
    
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
        let (folder, recipe): (_, Recipe) =
            (TempDir::new().unwrap(), toml::from_str(RECIPE).unwrap());
        let settings = Settings::default().with_seconds(6.0).unwrap();
        let jobs: Vec<Job> = Job::generated(&settings, 1).take(60).collect();
        let pieces = folder.path().join("pieces");
        let sheet = render(&Studio::built_in(16_000).unwrap(), &jobs, &pieces, &|_| ()).unwrap();
        let mut sources = Sources::default();
        sources.add_labelled(Dataset::from_csv(sheet).unwrap());
        sources.add_unlabelled_folder(&pieces, &|_| ()).unwrap();
        Self {
            folder,
            recipe,
            sources,
        }
    }

    fn train(&self, threads: usize, observe: Observer) -> Result<Trained, Error> {
        let trainer = Trainer::new(self.recipe.clone(), self.folder.path())?;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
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
    assert!(
        last.validation_score > 40.0 && last.validation_loss < first.validation_loss,
        "{curve:?}"
    );
    assert_eq!((last.stage, last.step), (3, 10));
}

#[test]
fn only_the_seed_changes_the_model_not_threads_or_interruptions() {
    let mut run = Run::new();
    let whole = run.train(1, &|_| ()).unwrap();

    run.forget_checkpoints();
    for stop_at in [(1, 24), (3, 4)] {
        let stop = |event: Event| {
            assert!(!matches!(event, Event::Validated(at) if (at.stage, at.step) == stop_at))
        };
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
    assert_eq!(
        (resumed.model.fingerprint(), resumed.curve),
        (whole.model.fingerprint(), whole.curve)
    );

    run.recipe.seed = 2;
    assert_ne!(
        run.train(2, &|_| ()).unwrap().model.fingerprint(),
        whole.model.fingerprint()
    );
}

#[test]
fn fine_tuning_starts_where_the_model_is() {
    let run = Run::new();
    let start = run.train(2, &|_| ()).unwrap();
    let mut recipe = run.recipe.clone();
    recipe.stages.truncate(1);
    (recipe.stages[0].steps, recipe.stages[0].learning_rate) = (1, 0.0);
    let trainer = Trainer::new(recipe, run.folder.path())
        .unwrap()
        .starting_from(start.model.clone());
    assert_eq!(
        trainer
            .train(&run.sources, &|_| ())
            .unwrap()
            .model
            .fingerprint(),
        start.model.fingerprint()
    );
}

#[test]
fn what_is_missing_is_named() {
    let mut run = Run::new();
    let sheet = run.folder.path().join("labels.csv");
    fs::write(&sheet, "file,key\nlost.wav,C\nalso-lost.wav,D\n").unwrap();
    run.sources.add_labelled(Dataset::from_csv(&sheet).unwrap());
    let message = run.train(1, &|_| ()).unwrap_err().to_string();
    assert!(
        message.starts_with("2 of the labelled files") && message.contains("lost.wav"),
        "{message}"
    );

    run.sources = Sources::default();
    assert!(matches!(run.train(1, &|_| ()), Err(Error::Nothing(_))));

    run.recipe.stages[0].batch = 0;
    assert!(matches!(
        run.train(1, &|_| ()),
        Err(Error::OutOfRange { name: "batch", .. })
    ));
}

#[test]
fn each_embedded_model_has_the_architecture_and_front_end_of_its_recipe() {
    for builtin in Builtin::ALL {
        let (recipe, model) = (Recipe::of(builtin), Model::builtin(builtin).unwrap());
        assert_eq!(
            recipe.architecture.as_ref(),
            Some(&model.spec().architecture)
        );
        assert_eq!(recipe.front_end, model.spec().front_end);
    }
    Recipe::names().for_each(|name| Recipe::named(name).expect(name).check().unwrap());
}

#[test]
fn the_published_recipes_have_the_published_settings() {
    for name in ["paper-om1", "paper-om2", "paper-om3"] {
        assert_eq!(Recipe::named(name).unwrap().front_end, FrontEnd::paper());
    }
    let slides = Recipe::named("slides").unwrap();
    assert_eq!(
        slides.architecture,
        Some(Architecture::Transformer(TransformerConfig::SLIDES))
    );
    assert_eq!(slides.front_end.transform, HpcpParams::slides().into());
}

/// Each original is in C major, so only its copies can teach the other keys.
#[test]
fn copies_teach_the_keys_that_the_pieces_lack_whether_audio_or_features_are_shifted() {
    let folder = TempDir::new().unwrap();
    let mut sheet = "file,key,split\n".to_owned();
    for (index, semitones) in [0, 0, 1, 3, 5, 6, 8, 11].into_iter().enumerate() {
        let hz = [48, 55, 60, 64]
            .map(|note| 440.0 * (f64::from(note + (semitones + 5) % 12 - 5 - 69) / 12.0).exp2());
        let sample = |n: usize| {
            hz.iter()
                .map(|hz| (TAU * hz * (n + index) as f64 / 8e3).sin() as f32 / 5.0)
                .sum()
        };
        let samples: Vec<f32> = (0..24_000).map(sample).collect();
        tonica_audio::write_wav(folder.path().join(format!("{index}.wav")), &samples, 8_000)
            .unwrap();
        sheet += &format!(
            "{index}.wav,{},{}\n",
            Key::ALL[semitones as usize],
            if index < 2 { "train" } else { "val" }
        );
    }
    fs::write(folder.path().join("labels.csv"), sheet).unwrap();
    let mut sources = Sources::default();
    sources.add_labelled(Dataset::open(folder.path()).unwrap());

    let score = |balancing, shift_audio| {
        let mut recipe = Recipe::named("paper-om3").unwrap();
        (recipe.balancing, recipe.shift_audio) = (balancing, shift_audio);
        (
            recipe.stages[0].steps,
            recipe.stages[0].batch,
            recipe.stages[0].crop_seconds,
        ) = (60, 12, 2.0);
        let trained = Trainer::new(recipe, folder.path())
            .unwrap()
            .train(&sources, &|_| ())
            .unwrap();
        trained.curve.last().unwrap().validation_score
    };
    assert!(score(Balancing::None, false) < 30.0);
    assert_eq!(
        [
            score(Balancing::Balanced, false),
            score(Balancing::Balanced, true)
        ],
        [100.0; 2]
    );
}

#[test]
fn a_transformer_learns_from_padded_clips_and_a_teacher() {
    let mut run = Run::new();
    let mut recipe = Recipe::of(Builtin::Transformer);
    recipe.music = None;
    recipe.labelled.clear();
    recipe.unlabelled.clear();
    recipe.keyless.clear();
    (recipe.validation_share, recipe.teacher) = (0.25, Some("profile".into()));
    (
        recipe.stages[0].steps,
        recipe.stages[0].batch,
        recipe.stages[0].clip_beats,
    ) = (150, 8, Some(6));
    run.recipe = recipe;
    let curve = run.train(2, &|_| ()).unwrap().curve;
    assert!(curve[curve.len() - 1].validation_score > 25.0, "{curve:?}");
}

#[test]
fn fine_tuning_that_only_does_harm_gives_the_model_back() {
    let (run, start) = (Run::new(), Model::builtin(Builtin::Equivariant).unwrap());
    let mut recipe = Recipe::fine_tuning();
    recipe.music = None;
    (
        recipe.stages[0].steps,
        recipe.stages[0].batch,
        recipe.stages[0].learning_rate,
    ) = (2, 2, 0.1);
    let trainer = Trainer::new(recipe, run.folder.path())
        .unwrap()
        .starting_from(start.clone());
    assert_eq!(
        trainer
            .train(&run.sources, &|_| ())
            .unwrap()
            .model
            .fingerprint(),
        start.fingerprint()
    );
}

#[test]
fn held_out_files_in_an_unlabelled_folder_are_not_labelled() {
    let labelled = Mutex::new(0);
    let count = |event: Event| {
        if let Event::Started {
            task: "labelling",
            total,
        } = event
        {
            *labelled.lock().unwrap() = total;
        }
    };
    // The folder holds all 60 pieces, of which a quarter are for validation.
    Run::new().train(2, &count).unwrap();
    assert_eq!(labelled.into_inner().unwrap(), 45);
}

#[test]
fn midi_pieces_that_any_corpus_tests_on_or_that_are_excluded_are_not_rendered() {
    let folder = TempDir::new().unwrap();
    let midi =
        b"MThd\0\0\0\x06\0\0\0\x01\0\x18MTrk\0\0\0\x0c\0\x90\x3e\x60\x60\x80\x3e\0\0\xff\x2f\0";
    fs::write(folder.path().join("kept.mid"), midi).unwrap();
    // The other files do not exist, so rendering any of them fails.
    let rows = "kept.mid,D,train\ntested.mid,D,test\nshared.mid,D,train\nbanned.mid,D,train\n";
    fs::write(
        folder.path().join("a.csv"),
        format!("file,key,split\n{rows}"),
    )
    .unwrap();
    fs::write(
        folder.path().join("b.csv"),
        "file,key,split\nshared.mid,D,test\n",
    )
    .unwrap();
    let train = |exclude: &str| {
        let music = format!(
            "{{ seed = 1, seconds = 2, generated = 4, midi = [\
    {{ labels = 'a.csv', excerpts = 4, exclude = [{exclude}] }}, {{ labels = 'b.csv', excerpts = 0 }}] }}"
        );
        let recipe = format!(
            "seed = 1\nvalidation_share = 0.2\narchitecture = 'logistic'\nmusic = {music}\n\
    stages = [{{ steps = 1, batch = 1 }}]"
        );
        let trainer = Trainer::new(toml::from_str(&recipe).unwrap(), folder.path()).unwrap();
        trainer
            .with_data(folder.path())
            .train(&Sources::default(), &|_| ())
    };
    train("'banned'").unwrap();
    assert!(train("").unwrap_err().to_string().contains("banned.mid"));
}

#[test]
fn music_is_rendered_once_and_recordings_alone_validate() {
    let mut run = Run::new();
    run.recipe.music = toml::from_str("seed = 2\nseconds = 2\ngenerated = 5\nstems = 3").ok();
    run.recipe.share_steps(3);
    let rendered = || {
        let count = Mutex::new(0);
        let observe = |event: Event| {
            if let Event::Started {
                task: "rendering",
                total,
            } = event
            {
                *count.lock().unwrap() += total;
            }
        };
        assert_eq!(run.train(2, &observe).unwrap().validation_count, 15);
        count.into_inner().unwrap()
    };
    assert_eq!([rendered(), rendered()], [8, 0]);
}

#[test]
fn fine_tuning_on_a_few_odd_samples_does_not_make_the_model_forget() {
    // Short loops of one style, of which every fourth is labelled as having no key.
    let folder = TempDir::new().unwrap();
    let studio = Studio::built_in(16_000).unwrap();
    let songs = Settings::default().with_keyless_share(0.0).unwrap();
    let loops = songs.clone().with_styles(&[Style::House]).unwrap();
    let jobs: Vec<Job> = Job::generated(&loops.with_seconds(3.0).unwrap(), 7)
        .take(40)
        .collect();
    let sheet = render(&studio, &jobs, &folder.path().join("loops"), &|_| ()).unwrap();
    let mut dataset = Dataset::from_csv(sheet).unwrap();
    dataset.timelines.clear();
    for example in dataset.examples.iter_mut().step_by(4) {
        example.key = None;
    }
    let mut sources = Sources::default();
    sources.add_labelled(dataset);

    let mut recipe = Recipe::fine_tuning_on(&sources);
    recipe.stages[0].keep_best = false;
    recipe.stages[0].batch = 8;
    let music = recipe.music.as_mut().unwrap();
    music.generated = 80;
    music.modulating = 10;
    music.stems = 10;
    music.keyless = 20;
    let start = Model::builtin(Builtin::Equivariant).unwrap();
    let tuned_by = |recipe: Recipe| {
        let trainer = Trainer::new(recipe, folder.path())
            .unwrap()
            .starting_from(start.clone());
        Detector::with_model(trainer.train(&sources, &|_| ()).unwrap().model)
    };
    let rehearsing = tuned_by(recipe.clone());
    recipe.music = None;
    let forgetting = tuned_by(recipe);

    let detect = |detector: &Detector, song: &[f32]| detector.detect(song, 16_000).unwrap();
    let original = Detector::with_model(start);
    let mut lost_confidence = [0.0; 2];
    for seed in 0..30 {
        let song = studio.generate(&songs, seed).samples;
        let before = detect(&original, &song);
        let after = [&rehearsing, &forgetting].map(|detector| detect(detector, &song));
        // A close call can tip either way.
        assert!(after[0].key.is_some() && (after[0].key == before.key || before.confidence < 0.7));
        for (lost, after) in lost_confidence.iter_mut().zip(after) {
            *lost += before.confidence - after.probabilities[before.best_guess().index()];
        }
    }
    assert!(
        lost_confidence[0] < lost_confidence[1],
        "{lost_confidence:?}"
    );
}
