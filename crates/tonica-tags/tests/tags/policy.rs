use std::fs;

use tonica_key::Notation;
use tonica_tags::{Action, Answer, Error, Outcome, Policy, read_key};

use crate::{Scratch, after, before, names};

/// A FLAC file with just these comments.
fn flac(comments: &[&str]) -> Vec<u8> {
    let mut block = vec![0; 4];
    block.extend((comments.len() as u32).to_le_bytes());
    for comment in comments {
        block.extend((comment.len() as u32).to_le_bytes());
        block.extend(comment.as_bytes());
    }
    let bare = before("bare.flac");
    let (stream_info, audio) = bare[5..].split_at(37);
    let size = (block.len() as u32).to_be_bytes();
    [b"fLaC\0", stream_info, b"\x84", &size[1..], &block, audio].concat()
}

fn policy(change: impl FnOnce(&mut Policy)) -> Policy {
    let mut policy = Policy::default();
    change(&mut policy);
    policy
}

/// Tags `file` with the answer F#m.
fn tag(policy: Policy, file: &Scratch, confidence: f32) -> Outcome {
    let answer = Answer {
        key: Some("F#m".parse().unwrap()),
        confidence: Some(confidence),
    };
    policy.tag(&file.path, || Ok::<_, Error>(answer)).unwrap()
}

/// Checks that `act` turns the comments `old` into `new`, and that its dry run foretells that.
#[track_caller]
fn assert_turns(
    mut policy: Policy,
    act: impl Fn(Policy, &Scratch) -> Outcome,
    old: &[&str],
    action: Action,
    new: &[&str],
) {
    let file = Scratch::new("a.flac", &flac(old));
    policy.dry_run = true;
    assert_eq!(act(policy, &file).action, action, "{old:?}");
    assert!(file.content() == flac(old), "{old:?}");
    policy.dry_run = false;
    assert_eq!(act(policy, &file).action, action, "{old:?}");
    assert!(file.content() == flac(new), "{old:?}");
}

fn sure(policy: Policy, file: &Scratch) -> Outcome {
    tag(policy, file, 0.9)
}

#[test]
fn a_field_that_holds_no_key_counts_as_absent() {
    for text in [
        "Unknown", "o", "none", "N/A", "-", "?", "0", "no key", "atonal", " ",
    ] {
        let old = format!("INITIALKEY={text}");
        let new = ["INITIALKEY=F#m"];
        assert_turns(Policy::default(), sure, &[&old], Action::Written, &new);
    }
}

#[test]
fn a_key_is_kept_even_if_it_is_not_one_of_the_24() {
    for text in [
        "Am",
        "8A",
        "A dorian",
        "8A/9A",
        "Am - C",
        "Key: Ebm",
        "8A - Energy 6",
        "Es-Dur",
        "La mineur",
    ] {
        for name in ["INITIALKEY", "KEY"] {
            let old = format!("{name}={text}");
            let file = Scratch::new("a.flac", &flac(&[&old]));
            let refuse = || Err(Error::Empty);
            let outcome = Policy::default().tag(&file.path, refuse).unwrap();
            assert_eq!(outcome.old.unwrap().text, text);
            if outcome.action != Action::Copied {
                assert!(file.content() == flac(&[&old]), "{old}");
            }
        }
    }
}

#[test]
fn a_key_in_a_side_field_is_copied_and_no_other_is_lost() {
    let cases: [(&[&str], &[&str]); 3] = [
        (&["INITIAL_KEY=Dm"], &["INITIAL_KEY=Dm", "INITIALKEY=Dm"]),
        (
            &["INITIALKEY=Unknown", "KEY=7A"],
            &["INITIALKEY=Dm", "KEY=7A"],
        ),
        (
            &["TKEY=o", "KEY=Dm", "INITIAL KEY=G"],
            &["TKEY=o", "KEY=Dm", "INITIAL KEY=G", "INITIALKEY=Dm"],
        ),
    ];
    for (old, new) in cases {
        assert_turns(Policy::default(), sure, old, Action::Copied, new);
    }
}

#[test]
fn other_data_under_the_name_key_is_left_alone() {
    let new = ["KEY=x7f3-91", "INITIALKEY=F#m"];
    assert_turns(Policy::default(), sure, &new[..1], Action::Written, &new);
}

#[test]
fn overwriting_replaces_every_key_but_not_with_a_weak_guess() {
    let overwrite = policy(|it| it.overwrite = true);
    let old = ["INITIALKEY=Am", "KEY=8A"];
    let new = ["INITIALKEY=F#m", "KEY=F#m"];
    assert_turns(Policy::default(), sure, &old, Action::Kept, &old);
    assert_turns(overwrite, sure, &old, Action::Written, &new);
    let weak = |policy, file: &Scratch| tag(policy, file, 0.29);
    assert_turns(overwrite, weak, &old, Action::Unsure, &old);
}

#[test]
fn the_least_confidence_is_the_first_that_is_written() {
    let file = Scratch::of("bare.mp3");
    let outcome = tag(Policy::default(), &file, 0.14);
    assert_eq!(outcome.action, Action::Unsure);
    assert_eq!(outcome.confidence, Some(0.14));
    let strict = policy(|it| it.min_confidence = 0.8);
    assert_eq!(tag(strict, &file, 0.7).action, Action::Unsure);
    assert!(file.content() == before("bare.mp3"));
    assert_eq!(tag(Policy::default(), &file, 0.3).action, Action::Written);
    assert!(file.content() == after("bare.mp3"));
}

#[test]
fn renotating_keeps_the_key_of_every_field() {
    let camelot = policy(|it| it.notation = Notation::Camelot);
    let renotate = |policy: Policy, file: &Scratch| policy.renotate(&file.path).unwrap();
    let old = ["INITIALKEY=Am", "KEY=1m", "TKEY=G"];
    let new = ["INITIALKEY=8A", "KEY=8A", "TKEY=G"];
    assert_turns(camelot, renotate, &old, Action::Renotated, &new);
    assert_turns(camelot, renotate, &new, Action::Kept, &new);
    let modal = ["INITIALKEY=A dorian"];
    assert_turns(camelot, renotate, &modal, Action::Kept, &modal);
    let keyless = ["INITIALKEY=Unknown"];
    assert_turns(camelot, renotate, &keyless, Action::NoKey, &keyless);
}

#[test]
fn in_every_format_the_defaults_and_renotating_keep_the_key() {
    let open_key = policy(|it| it.notation = Notation::OpenKey);
    for name in names() {
        let file = Scratch::of(&name);
        let key = || read_key(&file.path).unwrap().and_then(|tag| tag.key);
        let expected = key().or("F#m".parse().ok());
        sure(Policy::default(), &file);
        assert_eq!(key(), expected, "{name}");
        open_key.renotate(&file.path).unwrap();
        assert_eq!(key(), expected, "{name}");

        fs::write(&file.path, after(&name)).unwrap();
        open_key.renotate(&file.path).unwrap();
        assert_eq!(read_key(&file.path).unwrap().unwrap().text, "4m", "{name}");
    }
}
