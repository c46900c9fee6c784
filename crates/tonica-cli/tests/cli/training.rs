//! `synth` and `train`.

use std::fs;

use crate::scratch::Scratch;

#[test]
fn synth_is_seeded_and_never_overwrites() {
    let scratch = Scratch::new();
    let synth = |folder: &str, seed: u64| {
        scratch.run(
            &format!(
                "synth -o {folder} --seed {seed} --count 2 --seconds 2 --style jazz --keyless 0"
            ),
            0,
        );
        fs::read(scratch.path(folder).join("piece-000001.wav")).unwrap()
    };
    let first = synth("a", 5);
    assert!(first == synth("b", 5) && first != synth("c", 6));
    assert_eq!(scratch.read("a/labels.csv").matches(",jazz,").count(), 2);

    scratch.write("mine/piece-000000.wav", "mine");
    scratch.assert_refuses("synth -o mine", 1, "not empty");
    scratch.assert_refuses("synth -o d --keyless 5", 2, "keyless");
}

#[test]
fn midi_as_written_keeps_its_key_and_split() {
    let scratch = Scratch::new();
    // One track, with D4 held for four beats.
    let midi =
        b"MThd\0\0\0\x06\0\0\0\x01\0\x18MTrk\0\0\0\x0c\0\x90\x3e\x60\x60\x80\x3e\0\0\xff\x2f\0";
    fs::write(scratch.path("a.mid"), midi).unwrap();
    scratch.write("midi.csv", "file,key,split\na.mid,D,train\nb.mid,E,test\n");
    scratch.run(
        "synth -o out --midi midi.csv --split train --as-written --count 2",
        0,
    );
    assert_eq!(
        scratch.read("out/labels.csv").matches(",D major,").count(),
        2
    );
}

#[test]
fn a_trained_model_detects_and_can_be_fine_tuned() {
    let scratch = Scratch::new();
    scratch.run("synth -o set --count 4 --seconds 4 --keyless 0", 0);
    let train = "train set -o first.safetensors --steps 2 --cache cache";
    let log = scratch.run(train, 0).err;
    assert!(
        log.contains("stage 1 step 2:") && log.contains("--from equivariant"),
        "{log}"
    );
    assert_eq!(scratch.read("first.curves.csv").lines().count(), 3);
    assert!(scratch.read("first.curves.svg").contains("<polyline"));
    assert_eq!(
        scratch
            .run("eval set -m first.safetensors --format json", 0)
            .each("count"),
        [4]
    );

    let model = fs::read(scratch.path("first.safetensors")).unwrap();
    assert!(
        !scratch.run(train, 0).err.contains("step 2:"),
        "a finished stage is not run again"
    );
    assert!(model == fs::read(scratch.path("first.safetensors")).unwrap());

    let tune = "train set --from equivariant --unlabelled set -o second.safetensors --steps 3 --cache cache";
    let log = scratch.run(tune, 0).err;
    assert!(
        log.contains("stage 1: 2 to do") && log.contains("stage 2: 1 to do"),
        "{log}"
    );
}

#[test]
fn a_recipe_renders_its_own_music() {
    let scratch = Scratch::new();
    let music = "[music]\nseed = 1\nseconds = 3\ngenerated = 4";
    scratch.write(
        "r.toml",
        &format!("seed = 1\nvalidation_share = 0.2\narchitecture = 'logistic'\n{music}\n[[stages]]\nsteps = 1\nbatch = 4"),
    );
    scratch.run("train --config r.toml -o m.safetensors --cache cache", 0);
    assert!(tonica::Detector::load(scratch.path("m.safetensors")).is_ok());
}

#[test]
fn the_output_is_checked_before_any_work() {
    let scratch = Scratch::new();
    scratch.assert_refuses(
        "train set -o nowhere/m.safetensors --cache cache",
        1,
        "cannot write",
    );
    scratch.assert_refuses(
        "train labels.csv -o labels.csv --cache cache",
        2,
        ".safetensors",
    );
    scratch.assert_refuses(
        "train --config fine-tune -o m.safetensors --cache cache",
        2,
        "--from",
    );
    assert!(!scratch.path("cache").exists());
}
