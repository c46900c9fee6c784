#![doc = include_str!("../README.md")]

mod calibration;
mod checkpoint;
mod corpus;
mod error;
mod event;
mod loss;
mod music;
mod optimizer;
mod recipe;
mod render;
mod sampler;
mod stage;
mod teacher;
mod trainer;
mod validation;

pub use corpus::Sources;
pub use error::Error;
pub use event::{CurvePoint, Event, Observer};
pub use music::{MidiMusic, Music};
pub use recipe::{Recipe, Schedule, SelfTraining, Stage};
pub use render::{Job, render};
pub use trainer::{Trained, Trainer};
