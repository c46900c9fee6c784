//! Options that several commands share.

use std::{
    ffi::{OsStr, OsString},
    path::Path,
    thread,
};

use anyhow::{Context, Result, bail};
use clap::{
    Args, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};
use tonica::{
    Detector,
    audio::TimeRange,
    detect::{Detail, Locator},
    library::Method,
    models::{Builtin, Model, candle},
};

use crate::Usage;

pub const DEFAULT_MODEL: &str = Builtin::Equivariant.name();
pub const MODEL_HELP: &str = "equivariant, profile, krumhansl, logistic (om3), cnn (om2), cnn-gru (om1), transformer, or a file from `tonica train`";

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TableFormat {
    Text,
    Json,
}

/// Parses one of a library's named values, and lists the names in the help.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().map(|&value| name(value))).try_map(move |text| {
        values
            .iter()
            .copied()
            .find(|&value| name(value).eq_ignore_ascii_case(&text))
            .ok_or("unknown name")
    })
}

#[derive(Debug, Args)]
pub struct Jobs {
    /// The number of threads [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs.map_or_else(
            || thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        )
    }

    /// Holds the libraries' own parallel work to the same number.
    pub fn limit_threads(&self) -> Result<()> {
        if self.jobs.is_some() {
            self.start_threads()
        } else {
            Ok(())
        }
    }

    /// Starts that many threads for the libraries, whatever the environment asks for.
    pub fn start_threads(&self) -> Result<()> {
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(self.count())
            .build_global()?)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Device {
    Cpu,
    Cuda,
    Metal,
}

impl Device {
    pub fn open(self) -> Result<candle::Device> {
        let (feature, built, open): (_, _, fn(usize) -> _) = match self {
            Self::Cpu => return Ok(candle::Device::Cpu),
            Self::Cuda => ("cuda", cfg!(feature = "cuda"), candle::Device::new_cuda),
            Self::Metal => ("metal", cfg!(feature = "metal"), candle::Device::new_metal),
        };
        if !built {
            bail!(Usage(format!(
                "this build has no {feature} support; install with `--features {feature}`, or use `--device cpu`"
            )));
        }
        open(0).with_context(|| format!("cannot use the {feature} device; try `--device cpu`"))
    }

    pub fn detector(self, model: &OsStr) -> Result<Detector> {
        if self != Self::Cpu {
            return Ok(Detector::with_model(
                neural_model(model)?.to_device(&self.open()?)?,
            ));
        }
        Detector::load(model).map_err(|error| match error {
            tonica::Error::UnknownModel { .. } => Usage::new(error).into(),
            other => other.into(),
        })
    }
}

#[derive(Debug, Args)]
pub struct DetectorChoice {
    #[arg(short, long, default_value = DEFAULT_MODEL, help = MODEL_HELP)]
    model: OsString,
    /// Where a neural model runs
    #[arg(long, value_enum, default_value = "cpu")]
    device: Device,
}

impl DetectorChoice {
    /// The model's file, unless this is the name of a built-in one.
    pub fn path(&self) -> &Path {
        Path::new(&self.model)
    }

    pub fn load(&self) -> Result<Detector> {
        self.device.detector(&self.model)
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Key changes")]
pub struct Changes {
    /// Follow the key over time
    #[arg(id = "changes", long)]
    pub wanted: bool,
    /// normal gives what a listener calls a key change, and fine the local keys of a harmonic analysis
    #[arg(long, default_value = "normal", value_parser = one_of(Detail::ALL, Detail::name))]
    #[arg(ignore_case = true, requires = "changes", conflicts_with = "locator")]
    detail: Detail,
    /// Place the changes by a key for each clip and a sliding window, as in the slides of Wang et al.
    #[arg(long, requires = "changes")]
    locator: bool,
    /// The beats in each of the locator's clips
    #[arg(long, value_name = "N", default_value_t = 32, requires = "locator")]
    clip_beats: usize,
    /// How many times as probable as the old key the new one is where the locator puts a change
    #[arg(long, default_value_t = 1.0, requires = "locator")]
    ratio: f32,
}

impl Changes {
    /// Adds the options that change the answers.
    pub fn describe(&self, method: Method) -> Method {
        if self.detail != Detail::Normal {
            return method.with_option("detail", self.detail.name());
        }
        if !self.locator {
            return method;
        }
        method
            .with_option("clip-beats", self.clip_beats)
            .with_option("ratio", self.ratio)
    }

    pub fn apply(&self, detector: Detector) -> Result<Detector> {
        let locator = Locator::new(self.clip_beats, self.ratio).map_err(Usage::new)?;
        Ok(if self.locator {
            detector.locating(locator)
        } else {
            detector.with_detail(self.detail)
        })
    }
}

#[derive(Debug, Args)]
pub struct Part {
    /// Analyse each file from this time on, in seconds or m:ss
    #[arg(long, value_name = "TIME", value_parser = seconds)]
    start: Option<f64>,
    /// Analyse each file up to this time, in seconds or m:ss
    #[arg(long, value_name = "TIME", value_parser = seconds)]
    end: Option<f64>,
}

impl Part {
    pub fn apply(&self, detector: Detector) -> Result<Detector> {
        let range = TimeRange::new(self.start.unwrap_or(0.0), self.end).map_err(Usage::new)?;
        Ok(detector.within(range))
    }

    /// Adds the options that change the answers.
    pub fn describe(&self, mut method: Method) -> Method {
        if let Some(start) = self.start.filter(|&start| start > 0.0) {
            method = method.with_option("start", start);
        }
        if let Some(end) = self.end {
            method = method.with_option("end", end);
        }
        method
    }
}

/// Reads `90`, `1:30`, `1:30.5` or `1:01:30`.
fn seconds(text: &str) -> Result<f64, &'static str> {
    const FORMS: &str = "give seconds, m:ss or h:mm:ss, such as 90, 1:30 or 1:30.5";
    let fields: Vec<_> = text.trim().split(':').collect();
    let mut total = 0.0;
    for (place, field) in fields.iter().enumerate() {
        let is_last = place + 1 == fields.len();
        let is_plain = field
            .chars()
            .all(|c| c.is_ascii_digit() || (c == '.' && is_last));
        let value: f64 = field.parse().map_err(|_| FORMS)?;
        // `1:5` could mean 1:05 or 1:50.
        let fits_clock = value < 60.0 && field.find('.').unwrap_or(field.len()) == 2;
        if !is_plain || place > 2 || (place > 0 && !fits_clock) {
            return Err(FORMS);
        }
        total = 60.0 * total + value;
    }
    Ok(total)
}

/// A built-in model by its name, or the model in a file.
pub fn neural_model(name: &OsStr) -> Result<Model> {
    if name.to_str().and_then(Builtin::named).is_none() && !Path::new(name).exists() {
        let names = Builtin::ALL.map(Builtin::name).join(", ");
        bail!(Usage(format!(
            "`{}` is not a neural model; give {names} or a model file",
            name.display()
        )));
    }
    Ok(Model::open(name)?)
}

#[cfg(test)]
mod tests {
    use super::seconds;

    #[test]
    fn times_are_read_as_players_show_them() {
        let times = ["90", "90.5", "1:30", "01:30.25", "75:00", "1:01:30"].map(seconds);
        assert_eq!(times, [90.0, 90.5, 90.0, 90.25, 4500.0, 3690.0].map(Ok));
        for text in [
            "",
            "1:",
            ":30",
            "1:5",
            "1:60",
            "1.5:00",
            "-3",
            "inf",
            "1e3",
            "1,5",
            "1:00:00:00",
        ] {
            assert!(seconds(text).is_err(), "{text}");
        }
    }
}
