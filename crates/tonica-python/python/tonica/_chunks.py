"""Detection from audio that arrives in chunks."""

from numpy.typing import ArrayLike

from ._arguments import FilePath, chunk, whole_number
from ._estimate import Estimate, Segment, estimate_from
from ._models import DEFAULT_MODEL, Detail, native_detector


class Stream:
    """Takes audio in chunks, and gives at its end what `detect` gives for the whole.

    Args:
        sample_rate: In Hz.
        channels: The number of channels in each chunk.
        model: One of `MODELS`, or a model file.
        detail: "fine" also finds short stays in a key.
    """

    def __init__(
        self,
        sample_rate: float,
        channels: int = 1,
        *,
        model: FilePath = DEFAULT_MODEL,
        detail: Detail = "normal",
    ) -> None:
        self._channels = whole_number("channels", channels)
        rate = whole_number("sample_rate", sample_rate)
        self._stream = native_detector(model, detail).stream(rate, self._channels)

    def push(self, samples: ArrayLike) -> None:
        """Takes more samples: (frames, channels), (channels, frames), or interleaved along one axis."""
        self._stream.push(chunk(samples, self._channels))

    def finish(self) -> Estimate:
        """Ends the audio, and returns the estimate for all of it."""
        return estimate_from(self._stream.finish())


class Live:
    """Follows the key of audio as it plays, in bounded memory.

    One thread, such as an audio callback, may push while another reads.

    Args:
        sample_rate: In Hz.
        channels: The number of channels in each chunk.
        model: One of `MODELS`, or a model file.
        detail: "fine" also finds short stays in a key.
    """

    def __init__(
        self,
        sample_rate: float,
        channels: int = 1,
        *,
        model: FilePath = DEFAULT_MODEL,
        detail: Detail = "normal",
    ) -> None:
        self._channels = whole_number("channels", channels)
        rate = whole_number("sample_rate", sample_rate)
        self._live = native_detector(model, detail).live(rate, self._channels)

    def push(self, samples: ArrayLike) -> None:
        """Takes more samples: (frames, channels), (channels, frames), or interleaved along one axis."""
        self._live.push(chunk(samples, self._channels))

    @property
    def current(self) -> Segment | None:
        """The segment that is sounding, up to now. It is None until tonal music has been heard."""
        segment = self._live.current()
        return None if segment is None else Segment(*segment)

    def take_finished(self) -> list[Segment]:
        """Returns the segments that have been settled since the last call. They are never revised."""
        return [Segment(*segment) for segment in self._live.take_finished()]

    def finish(self) -> list[Segment]:
        """Ends the audio, and returns all the segments that have not been taken."""
        return [Segment(*segment) for segment in self._live.finish()]
