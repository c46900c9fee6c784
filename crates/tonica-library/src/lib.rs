#![doc = include_str!("../README.md")]

mod error;
mod playlist;
mod report;
mod results;
mod search;
pub mod text;

pub use error::Error;
pub use report::{Format, Outcome, Report};
pub use results::{Finding, Method, Notice, Results, Summary, Task, is_outdated, read_key_sheet};
pub use search::{Found, Search};
