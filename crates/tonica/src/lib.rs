//! Tells the musical key of a recording.

#[cfg(feature = "audio")]
pub use tonica_audio as audio;
#[cfg(feature = "data")]
pub use tonica_data as data;
#[cfg(feature = "detect")]
pub use tonica_detect::{self as detect, Detector, Error, Estimate, Live, NoKey, Section};
#[cfg(feature = "dsp")]
pub use tonica_dsp as dsp;
pub use tonica_key::{self as key, Key, Mode, Notation, PitchClass, Segment};
#[cfg(feature = "mirex")]
pub use tonica_mirex as mirex;
#[cfg(feature = "neural")]
pub use tonica_models as models;
#[cfg(feature = "synth")]
pub use tonica_synth as synth;
#[cfg(feature = "tags")]
pub use tonica_tags as tags;
#[cfg(feature = "train")]
pub use tonica_train as train;
