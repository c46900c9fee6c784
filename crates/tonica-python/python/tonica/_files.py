"""Finding audio files, and reading them."""

import os
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import FilePath, file_path


class AudioWarning(UserWarning):
    """A file was damaged but could be read, or a part of a folder or playlist gave no files."""


def warn_of_damage(name: str, messages: list[str], stacklevel: int) -> None:
    """`stacklevel` counts from the caller, as it would for `warnings.warn`."""
    for message in messages:
        warnings.warn(f"{name}: {message}", AudioWarning, stacklevel=stacklevel + 1)


def find_files(path: FilePath) -> list[Path]:
    """Returns the audio files in a folder and all below it, or in an M3U playlist, as the command finds them.

    What cannot be searched gives an `AudioWarning`, and so does a folder without audio.

    Raises:
        OSError: There is nothing at the path.
    """
    text = file_path(path)
    os.stat(text)
    files, failures = _native.find_files(text)
    for failure in failures:
        warnings.warn(failure, AudioWarning, stacklevel=2)
    return [Path(file) for file in files]


def load(path: FilePath, *, start: float = 0.0, end: float | None = None) -> tuple[NDArray[np.float32], int]:
    """Decodes a file to mono, at the rate that it has.

    Args:
        path: A file in any format that `detect` reads.
        start: Where to begin, in seconds.
        end: Where to stop, in seconds.

    Returns:
        The samples, with the shape (frames,) and a full scale of 1, and their rate in Hz.

    Raises:
        OSError: The file cannot be read.
        AudioError: It cannot be decoded.
    """
    text = file_path(path)
    samples, sample_rate, damage = _native.load(text, start, end)
    warn_of_damage(text, damage, stacklevel=2)
    return samples, sample_rate
