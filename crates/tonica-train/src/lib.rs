#![doc = include_str!("../README.md")]

mod acoustics;
mod batch;
mod calibration;
mod checkpoint;
mod corpus;
mod error;
mod event;
mod gradients;
mod item;
mod keyless;
mod loader;
mod loss;
mod music;
mod music_cache;
mod optimizer;
mod planning;
mod pseudo_labels;
mod recipe;
mod render;
mod run;
mod sampler;
mod schedule;
mod sources;
mod stage;
mod surroundings;
mod target;

mod trainer;
mod validation;

pub use error::Error;
pub use event::{CurvePoint, Event, Observer};
pub use keyless::KeylessFolder;
pub use music::{MidiMusic, Music};
pub use optimizer::Optimizer;
pub use recipe::Recipe;
pub use render::{Job, render};
pub use schedule::Schedule;
pub use sources::Sources;
pub use stage::{SelfTraining, Stage};
pub use surroundings::Surroundings;
pub use trainer::{Trained, Trainer};
