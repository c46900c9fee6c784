//! Writes synthesised pieces as a dataset: WAV files, `labels.csv` and `segments.csv`.

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use tonica_data::{Dataset, Example, NO_KEY, Split, text_cell};
use tonica_key::Segment;
use tonica_synth::{MidiSettings, Piece, Settings, Studio};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Error, Event, Observer};

/// One piece to [`render`].
#[derive(Debug, Clone)]
pub struct Job {
    /// The piece's name, which its excerpts share.
    pub group: String,
    /// What the piece's sheet sets it aside for.
    pub split: Option<Split>,
    seed: u64,
    material: Material,
}

#[derive(Debug, Clone)]
enum Material {
    Generated(Settings),
    Midi {
        path: PathBuf,
        corpus: String,
        segments: Vec<Segment>,
        settings: MidiSettings,
    },
}

impl Job {
    /// Endless generated pieces. Different seeds give different pieces.
    pub fn generated(settings: &Settings, seed: u64) -> impl Iterator<Item = Self> {
        Self::numbered("generated", settings, seed)
    }

    /// The same under another `name`, which gives other pieces.
    pub(crate) fn numbered(
        name: &str,
        settings: &Settings,
        seed: u64,
    ) -> impl Iterator<Item = Self> {
        (0_u64..).map(move |index| {
            let group = format!("{name}-{seed}-{index}");
            let seed = xxh3_64_with_seed(group.as_bytes(), 0);
            Self {
                group,
                split: None,
                seed,
                material: Material::Generated(settings.clone()),
            }
        })
    }

    /// One job for each MIDI file that has a key in a label sheet. A `segments.csv` beside the sheet gives
    /// their key changes.
    pub fn midi(labels: &Path, settings: &MidiSettings, seed: u64) -> Result<Vec<Self>, Error> {
        let Dataset {
            examples,
            timelines,
            ..
        } = Dataset::from_csv(labels)?;
        let mut timelines: HashMap<_, _> = timelines
            .into_iter()
            .map(|it| (it.path, it.segments))
            .collect();
        let name = |part: Option<&std::ffi::OsStr>| {
            part.unwrap_or_default().to_string_lossy().into_owned()
        };
        let jobs = examples.into_iter().filter_map(|example| {
            let throughout = vec![Segment {
                start: 0.0,
                end: f64::INFINITY,
                key: example.key?,
            }];
            Some(Self {
                group: example
                    .group
                    .unwrap_or_else(|| name(example.path.file_stem())),
                split: example.split,
                seed: xxh3_64_with_seed(example.file.as_bytes(), seed),
                material: Material::Midi {
                    corpus: example
                        .dataset
                        .unwrap_or_else(|| name(labels.parent().and_then(Path::file_name))),
                    segments: timelines.remove(&example.path).unwrap_or(throughout),
                    path: example.path,
                    settings: settings.clone(),
                },
            })
        });
        Ok(jobs.collect())
    }

    /// Goes through `jobs` again and again, with a new excerpt and orchestration each time round.
    pub fn repeated(jobs: &[Self]) -> impl Iterator<Item = Self> {
        let variant = |(index, job): (usize, &Self)| Self {
            seed: job.seed.wrapping_add((index / jobs.len()) as u64),
            ..job.clone()
        };
        jobs.iter().cycle().enumerate().map(variant)
    }

    /// The job for an excerpt round one of this MIDI piece's changes of key, if it has any.
    pub(crate) fn around_a_change(&self) -> Option<Self> {
        let mut job = self.clone();
        let Material::Midi {
            segments, settings, ..
        } = &mut job.material
        else {
            return None;
        };
        *settings = settings.clone().around_a_change();
        let changes = segments.windows(2).any(|pair| pair[0].key != pair[1].key);
        // The inverted seed keeps its orchestrations apart from those of the plain excerpts.
        changes.then_some(Self {
            seed: !self.seed,
            ..job
        })
    }

    /// The file that it plays, if any.
    pub(crate) fn midi_path(&self) -> Option<&Path> {
        match &self.material {
            Material::Generated(_) => None,
            Material::Midi { path, .. } => Some(path),
        }
    }

    /// What decides its split.
    pub(crate) fn as_example(&self) -> Example {
        Example {
            file: String::new(),
            path: PathBuf::new(),
            key: None,
            dataset: None,
            split: self.split,
            group: Some(self.group.clone()),
        }
    }

    /// The piece, and the name of its style or corpus.
    pub(crate) fn play(&self, studio: &Studio) -> Result<(Piece, String), Error> {
        match &self.material {
            Material::Generated(settings) => {
                let piece = studio.generate(settings, self.seed);
                let style = piece.origin.to_string();
                Ok((piece, style))
            }
            Material::Midi {
                path,
                corpus,
                segments,
                settings,
            } => {
                let piece = studio.render_midi(
                    &fs::read(path).map_err(Error::io(path))?,
                    segments,
                    settings,
                    self.seed,
                );
                Ok((
                    piece.map_err(|cause| Error::Midi {
                        path: path.clone(),
                        cause,
                    })?,
                    corpus.clone(),
                ))
            }
        }
    }
}

/// Renders the jobs into `folder` on all of rayon's threads, and gives the path of their label sheet.
///
/// The sheet is written last, so a folder that has one is complete. Such a folder is refused.
pub fn render(
    studio: &Studio,
    jobs: &[Job],
    folder: &Path,
    observe: Observer,
) -> Result<PathBuf, Error> {
    let labels = folder.join(Dataset::LABELS);
    if labels.exists() {
        return Err(Error::Occupied(labels));
    }
    fs::create_dir_all(folder).map_err(Error::io(folder))?;
    let record = |(index, job): (usize, &Job)| {
        let (
            Piece {
                samples,
                sample_rate,
                key,
                segments,
                ..
            },
            dataset,
        ) = job.play(studio)?;
        let file = format!("piece-{index:06}.wav");
        let path = folder.join(&file);
        tonica_audio::write_wav(&path, &samples, sample_rate)
            .map_err(|cause| Error::Audio { path, cause })?;
        observe(Event::Advanced(1));

        let timed = |it: &Segment| {
            [
                file.clone(),
                format!("{:.3}", it.start),
                format!("{:.3}", it.end),
                it.key.to_string(),
            ]
        };
        let segments: Vec<_> = segments.iter().map(timed).collect();
        let key = key.map_or(NO_KEY.into(), |key| key.to_string());
        let split = job.split.map(|split| split.to_string()).unwrap_or_default();
        Ok(([file, key, dataset, split, job.group.clone()], segments))
    };
    let (rows, segments): (Vec<_>, Vec<_>) = jobs
        .par_iter()
        .enumerate()
        .map(record)
        .collect::<Result<_, Error>>()?;

    let segments = segments.concat();
    if !segments.is_empty() {
        write_sheet(
            &folder.join(Dataset::SEGMENTS),
            ["file", "start", "end", "key"],
            &segments,
        )?;
    }
    write_sheet(&labels, ["file", "key", "dataset", "split", "group"], &rows)?;
    Ok(labels)
}

fn write_sheet<const N: usize>(
    path: &Path,
    header: [&str; N],
    rows: &[[String; N]],
) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        let mut sheet = csv::Writer::from_writer(atomic_write_file::AtomicWriteFile::open(path)?);
        sheet.write_record(header)?;
        rows.iter()
            .try_for_each(|row| sheet.write_record(row.iter().map(|cell| text_cell(cell))))?;
        sheet
            .into_inner()
            .map_err(csv::IntoInnerError::into_error)?
            .commit()
    };
    write().map_err(Error::io(path))
}
