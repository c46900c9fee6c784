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
    models::{Model, candle},
};

use crate::Usage;

const DEFAULT_MODEL: &str = Detector::MODEL_NAMES[0];

/// Parses one of a library's named values, and lists the names in the help.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().map(|&value| name(value))).try_map(move |text| {
        values.iter().copied().find(|&value| name(value).eq_ignore_ascii_case(&text)).ok_or("unknown name")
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
        self.jobs.map_or_else(|| thread::available_parallelism().map_or(1, usize::from), usize::from)
    }

    /// Holds the libraries' own parallel work to the same number.
    pub fn limit_threads(&self) -> Result<()> {
        if let Some(jobs) = self.jobs {
            rayon::ThreadPoolBuilder::new().num_threads(jobs.into()).build_global()?;
        }
        Ok(())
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
}

#[derive(Debug, Args)]
pub struct DetectorChoice {
    /// equivariant (a neural network), profile or krumhansl (key profiles), or a file from `tonica train`
    #[arg(short, long, default_value = DEFAULT_MODEL)]
    pub model: OsString,
    /// Where a neural model runs
    #[arg(long, value_enum, default_value = "cpu")]
    device: Device,
}

impl DetectorChoice {
    pub fn load(&self) -> Result<Detector> {
        if self.device != Device::Cpu {
            return Ok(Detector::with_model(neural_model(&self.model)?.to_device(&self.device.open()?)?));
        }
        Detector::load(&self.model).map_err(|error| match error {
            tonica::Error::UnknownModel { .. } => Usage::new(error).into(),
            other => other.into(),
        })
    }
}

/// The embedded model by its name, or the model in a file.
pub fn neural_model(name: &OsStr) -> Result<Model> {
    if name == DEFAULT_MODEL {
        Ok(Model::embedded()?)
    } else if Path::new(name).exists() {
        Ok(Model::load(name)?)
    } else {
        bail!(Usage(format!(
            "`{}` is not a neural model; give {DEFAULT_MODEL} or a model file",
            name.display()
        )))
    }
}
