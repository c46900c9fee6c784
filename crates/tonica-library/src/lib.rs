#![cfg_attr(feature = "files", doc = include_str!("../README.md"))]
#![cfg_attr(
    not(feature = "files"),
    doc = "Writes estimates as records. The `files` feature adds searches and results files.",
    allow(dead_code, reason = "`text` has helpers that only `files` calls")
)]

mod report;
pub mod text;

pub use report::{Format, Outcome, Report};

#[cfg(feature = "files")]
mod error;
#[cfg(feature = "files")]
mod playlist;
#[cfg(feature = "files")]
mod results;
#[cfg(feature = "files")]
mod search;

#[cfg(feature = "files")]
pub use {
    error::Error,
    results::{Finding, Method, Notice, Results, Summary, Task, is_outdated, read_key_sheet},
    search::{Found, Search},
};
