use std::fs;

use crate::scratch::Scratch;

/// Two seconds of A4.
fn tone() -> Scratch {
    let scratch = Scratch::new();
    scratch.chords("a.wav", &[vec![69], vec![69]]);
    scratch
}

fn loudest(values: impl Iterator<Item = f32>) -> usize {
    values
        .enumerate()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap()
        .0
}

#[test]
fn npy_holds_the_tone_in_its_bin() {
    let scratch = tone();
    scratch.run(
        "features cqt a.wav -o a.npy --lowest-hz 110 --octaves 3 --bins-per-octave 12 --hop 4000",
        0,
    );
    let bytes = fs::read(scratch.path("a.npy")).unwrap();
    let (header, data) = bytes.split_at(10 + usize::from(bytes[8]));
    assert!(String::from_utf8_lossy(header).contains("'shape': (5, 36)"));
    assert_eq!(data.len(), 5 * 36 * 4);
    assert_eq!(
        loudest(
            data.as_chunks().0[2 * 36..3 * 36]
                .iter()
                .copied()
                .map(f32::from_le_bytes)
        ),
        24
    );
}

#[test]
fn csv_names_the_time_and_the_pitch_classes() {
    let scratch = tone();
    scratch.run("features chroma a.wav -o a.csv --preset equivariant", 0);
    let text = scratch.read("a.csv");
    assert!(text.starts_with("time,C,C#,D,"));
    let row = text
        .lines()
        .find_map(|line| line.strip_prefix("0.4,"))
        .unwrap();
    assert_eq!(loudest(row.split(',').map(|cell| cell.parse().unwrap())), 9);
}

#[test]
fn a_drawing_of_many_frames_stays_small() {
    let scratch = tone();
    scratch.run(
        "features cqt a.wav -o a.svg --lowest-hz 220 --octaves 2 --hop 2",
        0,
    );
    let text = scratch.read("a.svg");
    assert!(text.contains("<image") && text.contains(">C4<") && text.len() < 100_000);
}

#[test]
fn a_failure_leaves_the_earlier_output() {
    let scratch = tone();
    scratch.write("a.csv", "time\n0.5\n");
    scratch.assert_refuses("features cqt a.wav -o a.csv --octaves 9", 1, "--octaves");
    scratch.assert_refuses("features cqt a.wav -o a.csv --hop 0", 2, "the hop");
    scratch.assert_refuses("features cqt a.wav -o a.wav", 2, ".npy");
    assert_eq!(scratch.read("a.csv"), "time\n0.5\n");
}

#[test]
fn the_stft_and_the_hpcp_hold_the_tone_in_their_bins() {
    let scratch = tone();
    for (words, heading) in [
        (
            "stft --window hann --window-len 800 --fft-len 800",
            "440.000",
        ),
        ("hpcp", "9.000"),
    ] {
        scratch.run(
            &format!("features {words} a.wav -o a.csv --hop-seconds 0.5"),
            0,
        );
        let text = scratch.read("a.csv");
        let row = text
            .lines()
            .find_map(|line| line.strip_prefix("1,"))
            .unwrap();
        let column = 1 + loudest(row.split(',').map(|cell| cell.parse().unwrap()));
        assert_eq!(text.split(',').nth(column), Some(heading));
    }
    scratch.assert_refuses(
        "features stft a.wav -o a.csv --octaves 3",
        2,
        "another feature",
    );
}

#[test]
fn beats_fall_on_the_notes() {
    let scratch = Scratch::new();
    let pluck = |n: i32| (n as f32 * 0.3).sin() * (-(n % 4_000) as f32 / 300.0).exp();
    tonica::audio::write_wav(
        scratch.path("a.wav"),
        &(0..96_000).map(pluck).collect::<Vec<_>>(),
        8_000,
    )
    .unwrap();
    assert!(
        scratch
            .run("features beats a.wav -o a.csv", 0)
            .out
            .starts_with("120.")
    );
    let times: Vec<f64> = scratch
        .read("a.csv")
        .lines()
        .skip(1)
        .map(|line| line.parse().unwrap())
        .collect();
    assert!(
        times.len() > 20 && times.iter().all(|time| (time + 0.04) % 0.5 < 0.08),
        "{times:?}"
    );
}
