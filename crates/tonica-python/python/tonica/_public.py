"""The names of the package `tonica`."""

import tonica.mirex as mirex

from . import _native
from ._chunks import Live, Stream
from ._detect import detect, detect_files
from ._estimate import KEYS, Estimate, Segment, Steps
from ._features import Beats, beats, chroma, cqt, hpcp, stft
from ._files import AudioWarning, find_files, load
from ._models import MODELS
from ._native import AudioError, Key

__version__ = _native.VERSION
__all__ = [
    "KEYS",
    "MODELS",
    "AudioError",
    "AudioWarning",
    "Beats",
    "Estimate",
    "Key",
    "Live",
    "Segment",
    "Steps",
    "Stream",
    "__version__",
    "beats",
    "chroma",
    "cqt",
    "detect",
    "detect_files",
    "find_files",
    "hpcp",
    "load",
    "mirex",
    "stft",
]
