use std::{fs, path::Path};

use tonica_models::{Error, Model, TensorFile};

use crate::small_model;

/// What loading says after `write` has been given the path of a good model file.
fn load_after(write: impl FnOnce(&Path)) -> Result<Model, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.safetensors");
    small_model(1).save(&path).unwrap();
    write(&path);
    Model::load(&path)
}

fn load_edited(edit: impl FnOnce(&mut Vec<u8>)) -> Result<Model, Error> {
    load_after(|path| {
        let mut bytes = fs::read(path).unwrap();
        edit(&mut bytes);
        fs::write(path, bytes).unwrap();
    })
}

#[test]
fn a_saved_model_comes_back_whole() {
    let (loaded, original) = (load_after(|_| ()).unwrap(), small_model(1));
    assert_eq!(
        (loaded.spec(), loaded.fingerprint()),
        (original.spec(), original.fingerprint())
    );
}

#[test]
fn a_cut_or_altered_file_is_damaged() {
    for len in [60, 700, 4_000] {
        assert!(
            matches!(
                load_edited(|bytes| bytes.truncate(len)),
                Err(Error::Damaged { .. })
            ),
            "{len}"
        );
    }
    assert!(matches!(
        load_edited(|bytes| *bytes.last_mut().unwrap() ^= 1),
        Err(Error::Damaged { .. })
    ));
}

#[test]
fn no_flipped_bit_gives_another_model() {
    let original = small_model(1);
    for index in (0..2_000).step_by(13) {
        if let Ok(loaded) = load_edited(|bytes| bytes[index] ^= 1 << (index % 8)) {
            assert_eq!(
                (loaded.spec(), loaded.fingerprint()),
                (original.spec(), original.fingerprint())
            );
        }
    }
}

#[test]
fn other_files_are_foreign() {
    let weight = small_model(1).weights()["head.bias"].clone();
    let checkpoint = TensorFile {
        kind: "checkpoint",
        version: 1,
    };
    for result in [
        load_edited(Vec::clear),
        load_edited(|bytes| *bytes = b"ID3 and then some music".to_vec()),
        load_after(|path| weight.save_safetensors("bias", path).unwrap()),
        load_after(|path| {
            checkpoint
                .write(path, &(), small_model(1).weights())
                .unwrap()
        }),
    ] {
        assert!(
            result
                .unwrap_err()
                .to_string()
                .ends_with("is not a tonica model file")
        );
    }
}

#[test]
fn a_file_from_a_later_release_asks_for_an_upgrade() {
    let model = small_model(1);
    let newer = load_after(|path| {
        TensorFile {
            kind: "model",
            version: 2,
        }
        .write(path, model.spec(), model.weights())
        .unwrap()
    });
    assert!(matches!(
        newer,
        Err(Error::Newer {
            found: 2,
            supported: 1,
            ..
        })
    ));

    let settings = serde_json::json!({ "architecture": { "oracle": {} } });
    let unknown = load_after(|path| {
        TensorFile {
            kind: "model",
            version: 1,
        }
        .write(path, &settings, model.weights())
        .unwrap()
    });
    let message = unknown.unwrap_err().to_string();
    assert!(
        message.contains("oracle") && message.ends_with("upgrade tonica"),
        "{message}"
    );
}

#[test]
fn weights_that_are_not_numbers_are_refused_with_the_name_of_the_file() {
    for factor in [f64::NAN, f64::INFINITY] {
        let model = small_model(1);
        let mut weights = model.weights().clone();
        weights.insert(
            "fold.weight".into(),
            (&weights["fold.weight"] * factor).unwrap(),
        );
        let broken = Model::new(model.spec().clone(), weights).unwrap();
        let message = load_after(|path| broken.save(path).unwrap())
            .unwrap_err()
            .to_string();
        let expected =
            "model.safetensors is damaged: fold.weight has weights that are not finite numbers";
        assert!(message.ends_with(expected), "{message}");
    }
}
