"""Detection from whole files and arrays."""

import io
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar, cast, overload

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import FilePath, file_path, one_of, whole_clip, whole_number
from ._estimate import Estimate, estimate_from
from ._files import warn_of_damage
from ._models import DEFAULT_MODEL, Detail, native_detector

if TYPE_CHECKING:
    from ._native import _EstimateFields

PathT = TypeVar("PathT", bound=FilePath)


class BinaryFile(Protocol):
    def read(self) -> bytes: ...


def detect(
    audio: FilePath | bytes | BinaryFile | ArrayLike,
    sample_rate: float | None = None,
    *,
    model: FilePath = DEFAULT_MODEL,
    detail: Detail = "normal",
    start: float = 0.0,
    end: float | None = None,
) -> Estimate:
    """Tells the key of a file or of an array of samples, and where it changes.

    Args:
        audio: A path; the content of a file, as bytes or as an open binary file; or samples. Samples are
            floats or integers at any level, with the shape (frames,), (frames, channels) or
            (channels, frames).
        sample_rate: The rate of the samples in Hz, from 7,200 up. A file has its own.
        model: One of `MODELS`, or a file from `tonica train`.
        detail: "fine" also finds short stays in a key, as in classical music.
        start: Where in a file to begin, in seconds. Times in the estimate count from the file's beginning.
        end: Where in a file to stop, in seconds.

    Raises:
        OSError: The file cannot be read.
        AudioError: It cannot be decoded. Damage that can be read past gives an `AudioWarning`.
        TypeError, ValueError: An argument cannot be used, as when a sample is not finite.
    """
    detector = native_detector(model, detail)
    if isinstance(audio, np.ndarray) or not _is_encoded(audio):
        if sample_rate is None:
            raise TypeError(
                f"detect() takes a path, or an array with its sample_rate, but got {type(audio).__name__} "
                "and no sample_rate; detect_files() takes many paths"
            )
        if start or end is not None:
            raise TypeError("start and end are for files; slice the array")
        rate = whole_number("sample_rate", sample_rate)
        return estimate_from(detector.detect_samples(whole_clip(cast(ArrayLike, audio)), rate))

    if sample_rate is not None:
        raise TypeError(
            "sample_rate is for arrays, since a file has its own; "
            "for raw samples in bytes, use numpy.frombuffer(data, dtype)"
        )
    detector = detector.within(start, end)
    if isinstance(audio, str | os.PathLike):
        name = file_path(audio)
        fields = detector.detect_file(name)
    else:
        name = "the audio"
        fields = detector.detect_bytes(_content(audio))
    warn_of_damage(name, fields["warnings"], stacklevel=2)
    return estimate_from(fields)


def _is_encoded(audio: object) -> bool:
    return isinstance(audio, str | os.PathLike | bytes | bytearray) or hasattr(audio, "read")


def _content(file: object) -> bytes | bytearray:
    if isinstance(file, bytes | bytearray):
        return file
    # A text file would fail in the midst of decoding, with a message about UTF-8.
    content = None if isinstance(file, io.TextIOBase) else cast(BinaryFile, file).read()
    if not isinstance(content, bytes | bytearray):
        raise TypeError("an open file must give bytes; open it with the mode 'rb', or give its path")
    return content


@overload
def detect_files(
    paths: Iterable[PathT],
    *,
    errors: Literal["return"] = ...,
    jobs: int | None = ...,
    on_result: Callable[[PathT, Estimate | Exception], object] | None = ...,
    model: FilePath = ...,
    detail: Detail = ...,
    start: float = ...,
    end: float | None = ...,
) -> list[Estimate | Exception]: ...
@overload
def detect_files(
    paths: Iterable[PathT],
    *,
    errors: Literal["raise"],
    jobs: int | None = ...,
    on_result: Callable[[PathT, Estimate], object] | None = ...,
    model: FilePath = ...,
    detail: Detail = ...,
    start: float = ...,
    end: float | None = ...,
) -> list[Estimate]: ...
def detect_files(
    paths: Iterable[PathT],
    *,
    errors: Literal["return", "raise"] = "return",
    jobs: int | None = None,
    on_result: Callable[[PathT, Any], object] | None = None,
    model: FilePath = DEFAULT_MODEL,
    detail: Detail = "normal",
    start: float = 0.0,
    end: float | None = None,
) -> list[Any]:
    """Tells the keys of many files at once, and returns a result for each in the same order.

    Ctrl-C stops it at once. `model`, `detail`, `start` and `end` are as in `detect`.

    Args:
        paths: The files. `find_files` gives those in a folder or a playlist.
        errors: With "return", a file that cannot be read has its exception in place of an estimate, and the
            others go on. With "raise", the first such exception is raised.
        jobs: The number of threads. None or -1 is one for each core.
        on_result: Called on this thread with each path and its result, in order, as soon as they are ready.
    """
    if isinstance(paths, str | bytes | os.PathLike):
        raise TypeError("paths must be many paths; use detect() for one file, or find_files() for a folder")
    one_of("errors", errors, ("return", "raise"))
    threads = None if jobs in (None, -1) else whole_number("jobs", jobs)
    given = list(paths)
    names = [file_path(path) for path in given]
    results: list[Estimate | Exception] = []

    def receive(outcome: "_EstimateFields | Exception") -> None:
        index = len(results)
        if not isinstance(outcome, Exception):
            warn_of_damage(names[index], outcome["warnings"], stacklevel=3)
            results.append(estimate_from(outcome))
        elif errors == "raise":
            raise outcome
        else:
            results.append(outcome)
        if on_result is not None:
            on_result(given[index], results[index])

    native_detector(model, detail).within(start, end).detect_files(names, threads, receive)
    return results
