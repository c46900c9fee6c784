use super::warnings::Warnings;
use crate::Error;
use crate::input::Input;
use crate::shape::AudioShape;

/// The audio of one file.
pub(crate) trait SampleStream: Send {
    /// Appends the whole frames of one packet to `out`, or returns `None` at the end.
    fn read(
        &mut self,
        out: &mut Vec<f32>,
        warnings: &mut Warnings,
    ) -> Result<Option<Decoded>, Error>;

    /// The length that the container states, which may be wrong.
    fn stated_seconds(&self) -> Option<f64>;

    /// After the end, the bytes that follow the file. They may be another file, joined on.
    fn into_rest(self: Box<Self>) -> Result<Option<Input>, Error>;
}

/// Describes the samples of one packet.
pub(crate) struct Decoded {
    pub shape: AudioShape,
    /// How much audio was lost to damage just before them.
    pub lost_seconds: f64,
}
