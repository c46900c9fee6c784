#![doc = include_str!("../README.md")]

mod augment;
mod balance;
mod cache;
mod cell;
mod clip;
mod counts;
mod dataset;
mod error;
mod file_name;
mod folder;
mod holdout;
mod key_sheet;
mod predictions;
mod published;
mod sheet;
mod split;
mod timeline;
mod whole_file;

pub use augment::{Augmentation, Variation};
pub use balance::{BalancePlan, Balancing, ShiftedCopy};
pub use cache::{FeatureCache, fingerprint};
pub use cell::{NO_KEY, text_cell};
pub use clip::Clip;
pub use counts::KeyCounts;
pub use dataset::{Dataset, Example};
pub use error::{Error, RowProblem};
pub use file_name::Finder;
pub use folder::{audio_files, is_audio};
pub use holdout::{PAPER_TEST_SHARE, assign_splits};
pub use key_sheet::{KeySheet, RowOrigin, SheetKey, unescaped_path};
pub use predictions::{PredictedKey, Predictions};
pub use published::{SkipReason, Skipped};
pub use split::Split;
pub use timeline::Timeline;

/// The name that [`PredictedKey`] had in tonica 0.1.0.
#[deprecated = "renamed to `PredictedKey`"]
pub type Prediction = PredictedKey;
