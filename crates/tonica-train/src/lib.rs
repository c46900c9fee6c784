#![doc = include_str!("../README.md")]

mod batch;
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
mod run;
mod sampler;
mod schedule;
mod sources;
mod stage;
mod teacher;
mod trainer;
mod validation;

pub use error::Error;
pub use event::{CurvePoint, Event, Observer};
pub use music::{MidiMusic, Music};
pub use optimizer::Optimizer;
pub use recipe::Recipe;
pub use render::{Job, render};
pub use schedule::Schedule;
pub use sources::Sources;
pub use stage::{SelfTraining, Stage};
pub use trainer::{Trained, Trainer};
