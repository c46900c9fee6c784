"""Arrays, numbers and paths as people have them, in the forms that the native module takes."""

import numbers
import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import MAX_CHANNELS

FilePath = str | os.PathLike[str]

_NATIVE_TYPES = frozenset(np.dtype(name) for name in ("float32", "float64", "int16", "int32"))
_LARGEST_COUNT = 2**32 - 1


def whole_number(name: str, value: object, least: int = 1) -> int:
    """A count or a rate, which may come as a NumPy integer or as a float such as 44100.0."""
    number: Any = value
    if type(value) is not int and (isinstance(value, bool) or not isinstance(value, numbers.Real)):
        raise TypeError(f"{name} must be a whole number, not {type(value).__name__}")
    if not least <= number <= _LARGEST_COUNT or number % 1:
        bound = f"at most {_LARGEST_COUNT}" if number > _LARGEST_COUNT else f"at least {least}"
        raise ValueError(f"{name} must be a whole number of {bound}, not {value}")
    return int(number)


def one_of(name: str, value: object, choices: tuple[object, ...]) -> None:
    """Refuses a value that is not among the choices."""
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def file_path(path: FilePath) -> str:
    """The path with a leading `~` expanded, unless there is a file of that very name."""
    text = os.fsdecode(path)
    return os.path.expanduser(text) if text.startswith("~") and not os.path.lexists(text) else text


def whole_clip(samples: ArrayLike) -> NDArray[Any]:
    """The samples with the shape (frames, channels). Of two axes, the shorter one holds the channels."""
    array = _sample_array(samples)
    if array.size == 0:
        raise ValueError(f"the array of shape {array.shape} has no samples")
    if array.ndim == 1:
        return array[:, np.newaxis]
    if min(array.shape) > MAX_CHANNELS:
        raise ValueError(
            f"an array of shape {array.shape} is not audio: it would have more than {MAX_CHANNELS} channels"
        )
    return array if array.shape[1] <= array.shape[0] else array.T


def chunk(samples: ArrayLike, channels: int) -> NDArray[Any]:
    """The samples with the shape (frames, channels), or interleaved in one column if they came so."""
    array = _sample_array(samples)
    if array.ndim == 1:
        return array[:, np.newaxis]
    if array.shape[1] == channels:
        return array
    if array.shape[0] == channels:
        return array.T
    raise ValueError(
        f"a chunk of shape {array.shape} does not fit a stream with channels={channels}; "
        "give the number of channels when you start the stream"
    )


def _sample_array(samples: ArrayLike) -> NDArray[Any]:
    """An array of one or two axes and a native type. Those types are not copied."""
    array = samples if type(samples) is np.ndarray else _as_array(samples)
    if array.dtype.kind not in "fiu":
        what = f"an array of {array.dtype}" if array.ndim else type(samples).__name__
        raise TypeError(f"samples must be an array of floats or integers, not {what}")
    if array.ndim not in (1, 2):
        raise ValueError(
            "samples must have the shape (frames,), (frames, channels) or (channels, frames), "
            f"not {array.shape}"
        )
    if array.dtype in _NATIVE_TYPES:
        return array if array.flags.aligned else array.copy()
    floats = array.astype(np.float32)
    # 64-bit integers come of lists and sums, and have no full scale.
    if array.dtype.kind != "f" and array.dtype.itemsize < 8:
        floats /= 2 ** (8 * array.dtype.itemsize - 1)
        if array.dtype.kind == "u":
            floats -= 1
    return floats


def _as_array(samples: ArrayLike) -> NDArray[Any]:
    if isinstance(samples, str | os.PathLike):
        raise TypeError("samples must be an array, not a path; tonica.load(path) reads a file")
    if isinstance(samples, bytes | bytearray):
        raise TypeError("samples must be an array; for raw bytes, use numpy.frombuffer(data, dtype)")
    return np.asarray(samples)
