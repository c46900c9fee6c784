//! MIDI files and SoundFonts, built here byte by byte.

mod listen;

use tonica_key::Segment;
use tonica_synth::{Error, MidiSettings, Orchestration, Studio};

/// At 60 beats a minute: I IV V I in C major for 8 s, then in E major.
fn midi() -> Vec<u8> {
    let mut track = vec![0, 0xFF, 0x51, 3, 0x0F, 0x42, 0x40];
    for root in [48, 53, 55, 48, 52, 57, 59, 52] {
        let chord = [root, root + 12, root + 16, root + 19];
        track.extend(chord.iter().flat_map(|&key| [0, 0x90, key, 90]));
        track.extend(
            chord
                .iter()
                .flat_map(|&key| [if key == root { 96 } else { 0 }, 0x80, key, 0]),
        );
    }
    track.extend([0, 0xFF, 0x2F, 0]);
    [
        b"MThd\0\0\0\x06\0\0\0\x01\0\x30MTrk".as_slice(),
        &(track.len() as u32).to_be_bytes(),
        &track,
    ]
    .concat()
}

fn segments() -> [Segment; 2] {
    [(0.0, 8.0, "C major"), (8.0, f64::INFINITY, "E major")].map(|(start, end, key)| Segment {
        start,
        end,
        key: key.parse().unwrap(),
    })
}

fn chunk(id: &str, body: &[u8]) -> Vec<u8> {
    [id.as_bytes(), &(body.len() as u32).to_le_bytes(), body].concat()
}

fn list(id: &str, kind: &str, chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(id, &[kind.as_bytes(), &chunks.concat()].concat())
}

/// One preset that loops a sample of 440 Hz at 22 kHz, declared to be G#4: it plays a semitone sharp.
fn soundfont(sample: &[u8], end: usize, sample_type: u16) -> Vec<u8> {
    let words = |words: &[u16]| {
        words
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .collect::<Vec<_>>()
    };
    let named = |fields: &[u16]| [vec![0; 20], words(fields)].concat();
    let header = named(&[
        0,
        0,
        end as u16,
        0,
        1000,
        0,
        6000,
        0,
        22_000,
        0,
        68,
        0,
        sample_type,
    ]);
    let tables = [
        chunk(
            "phdr",
            &[named(&[0; 9]), named(&[0, 0, 1, 0, 0, 0, 0, 0, 0])].concat(),
        ),
        chunk("pbag", &words(&[0, 0, 1, 0])),
        chunk("pmod", &[0; 10]),
        chunk("pgen", &words(&[41, 0, 0, 0])),
        chunk("inst", &[named(&[0]), named(&[1])].concat()),
        chunk("ibag", &words(&[0, 0, 2, 0])),
        chunk("imod", &[0; 10]),
        chunk("igen", &words(&[54, 1, 53, 0, 0, 0])),
        chunk("shdr", &[header, vec![0; 46]].concat()),
    ];
    let info = list("LIST", "INFO", &[chunk("ifil", &words(&[2, 1]))]);
    list(
        "RIFF",
        "sfbk",
        &[
            info,
            list("LIST", "sdta", &[chunk("smpl", sample)]),
            list("LIST", "pdta", &tables),
        ],
    )
}

fn sf2() -> Vec<u8> {
    let sine =
        (0..8000).map(|n| (16_000.0 * (std::f32::consts::TAU * n as f32 / 50.0).sin()) as i16);
    soundfont(
        &sine.flat_map(i16::to_le_bytes).collect::<Vec<_>>(),
        7000,
        1,
    )
}

fn sf3() -> Vec<u8> {
    // Made by: sox -n -r 22000 -c 1 a440.ogg synth 0.5 sine 440 vol 0.5
    let ogg = include_bytes!("fixtures/a440.ogg");
    soundfont(ogg, ogg.len(), 0x11)
}

fn load(bytes: &[u8]) -> Result<Studio, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Studio::new(&[file], 16_000)
}

#[test]
fn excerpts_keep_their_labels_through_cutting_and_transposing() {
    let (studio, settings) = (
        Studio::built_in(16_000).unwrap(),
        MidiSettings::default().with_excerpt(14.0).unwrap(),
    );
    let mut heard = 0;
    for seed in 0..10 {
        let piece = studio
            .render_midi(&midi(), &segments(), &settings, seed)
            .unwrap();
        let [first, second] = piece.segments[..] else {
            panic!("{:?}", piece.segments)
        };
        assert_eq!(
            (piece.samples.len(), first.start, first.end, second.end),
            (14 * 16_000, 0.0, second.start, 14.0)
        );
        assert_eq!(second.key, first.key.transpose(4));
        let (before, after) = piece.samples.split_at((first.end * 16_000.0) as usize);
        heard += usize::from(listen::key(before) == first.key)
            + usize::from(listen::key(after) == second.key);
    }
    assert!(heard >= 15, "{heard} of 20");
}

#[test]
fn sf2_and_sf3_samples_are_what_is_played() {
    let settings = MidiSettings::default()
        .with_transposition(0)
        .unwrap()
        .with_orchestration(Orchestration::AsWritten);
    for font in [sf2(), sf3()] {
        let piece = load(&font)
            .unwrap()
            .render_midi(&midi(), &segments(), &settings, 1)
            .unwrap();
        assert_eq!(piece.samples.len(), 16 * 16_000);
        assert_eq!(
            listen::key(&piece.samples[..8 * 16_000]),
            "C# major".parse().unwrap()
        );
    }
}

#[test]
fn damaged_soundfonts_are_errors() {
    let mut garbled = sf3();
    garbled[200..400].fill(0);
    for font in [&sf2()[..9000], &sf3()[..2000], &garbled, &midi(), &[]] {
        assert!(matches!(load(font), Err(Error::InvalidSoundFont { .. })));
    }
    assert!(matches!(
        Studio::new(&["missing.sf2"], 16_000),
        Err(Error::ReadSoundFont { .. })
    ));
}

#[test]
fn damaged_or_unlabelled_midi_is_an_error() {
    let studio = Studio::built_in(16_000).unwrap();
    let render = |bytes: &[u8], segments: &[Segment]| {
        studio.render_midi(bytes, segments, &MidiSettings::default(), 0)
    };
    for length in 0..midi().len() {
        assert!(
            matches!(
                render(&midi()[..length], &segments()),
                Err(Error::InvalidMidi(_))
            ),
            "cut at {length}"
        );
    }
    assert!(matches!(render(&midi(), &[]), Err(Error::NoLabelledNotes)));
    let backwards = Segment {
        start: 9.0,
        ..segments()[0]
    };
    assert!(matches!(
        render(&midi(), &[backwards]),
        Err(Error::OutOfRange { .. })
    ));
}

#[test]
fn a_soundfont_with_any_byte_of_its_tables_damaged_plays_or_names_its_file() {
    let settings = MidiSettings::default().with_orchestration(Orchestration::AsWritten);
    let settings = settings.with_excerpt(1.0).unwrap();
    let font = sf2();
    let tables = font.windows(4).position(|id| id == b"pdta").unwrap();
    let mut refused = 0;
    for (place, byte) in (0..60)
        .chain(tables..font.len())
        .flat_map(|at| [(at, 0x17), (at, 0xFF)])
    {
        let mut damaged = font.clone();
        damaged[place] = byte;
        match load(&damaged) {
            Ok(studio) => drop(
                studio
                    .render_midi(&midi(), &segments(), &settings, 1)
                    .unwrap(),
            ),
            Err(Error::InvalidSoundFont { path, .. }) => refused += usize::from(path.is_absolute()),
            Err(other) => panic!("byte {place}: {other}"),
        }
    }
    assert!(refused > 100, "{refused}");
}
