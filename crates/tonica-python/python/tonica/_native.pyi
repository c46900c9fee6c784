from collections.abc import Callable
from typing import Any, Literal, TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "KEYS",
    "MAX_CHANNELS",
    "MODELS",
    "VERSION",
    "AudioError",
    "Detector",
    "Key",
    "Live",
    "Stream",
    "Transform",
    "beats",
    "compare",
    "find_files",
    "load",
    "parse_label",
    "relation",
    "run_command",
    "score_timelines",
    "summarize",
]

KEYS: list[Key]
MAX_CHANNELS: int
MODELS: list[str]
VERSION: str

# Aligned float32, float64, int16 or int32, with the shape (frames, channels).
_Samples: TypeAlias = NDArray[Any]
_Section: TypeAlias = tuple[float, float, Key, float, float]
_Pair: TypeAlias = tuple[Key | None, Key | None]
_Timeline: TypeAlias = list[tuple[float, float, Key]]
_StftSettings: TypeAlias = tuple[str | float, int | None, int | None, int]

class AudioError(ValueError): ...

@final
class Key:
    def __new__(cls, name: str | Key) -> Key: ...
    @property
    def tonic(self) -> str: ...
    @property
    def pitch_class(self) -> int: ...
    @property
    def mode(self) -> Literal["major", "minor"]: ...
    @property
    def index(self) -> int: ...
    @property
    def camelot(self) -> str: ...
    @property
    def open_key(self) -> str: ...
    @property
    def relative(self) -> Key: ...
    @property
    def parallel(self) -> Key: ...
    @property
    def dominant(self) -> Key: ...
    @property
    def subdominant(self) -> Key: ...
    @property
    def compatible(self) -> list[Key]: ...
    def name(self, notation: str = "standard") -> str: ...
    def transpose(self, semitones: int) -> Key: ...
    def __index__(self) -> int: ...
    def __hash__(self) -> int: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __lt__(self, other: Key, /) -> bool: ...
    def __le__(self, other: Key, /) -> bool: ...
    def __gt__(self, other: Key, /) -> bool: ...
    def __ge__(self, other: Key, /) -> bool: ...

def parse_label(text: str) -> Key | None: ...

@type_check_only
class _StepFields(TypedDict):
    times: NDArray[np.float64]
    durations: NDArray[np.float32]
    probabilities: NDArray[np.float32]
    tonal: NDArray[np.float32]

@type_check_only
class _EstimateFields(TypedDict):
    key: Key | None
    reason: str | None
    confidence: float
    key_share: float
    runner_up: Key | None
    best_guess: Key
    probabilities: NDArray[np.float32]
    tuning_cents: float
    start: float
    duration: float
    segments: list[_Section]
    steps: _StepFields
    warnings: list[str]
    _json: object

@final
class Detector:
    def __new__(cls, model: str, detail: str) -> Detector: ...
    def within(self, start: float, end: float | None) -> Detector: ...
    def detect_samples(self, samples: _Samples, sample_rate: int) -> _EstimateFields: ...
    def detect_file(self, path: str) -> _EstimateFields: ...
    def detect_bytes(self, encoded: bytes | bytearray) -> _EstimateFields: ...
    def detect_files(
        self, paths: list[str], jobs: int | None, each: Callable[[_EstimateFields | Exception], None]
    ) -> None: ...
    def stream(self, sample_rate: int, channels: int) -> Stream: ...
    def live(self, sample_rate: int, channels: int) -> Live: ...

@final
class Stream:
    def push(self, samples: _Samples) -> None: ...
    def finish(self) -> _EstimateFields: ...

@final
class Live:
    def push(self, samples: _Samples) -> None: ...
    def current(self) -> _Section | None: ...
    def take_finished(self) -> list[_Section]: ...
    def finish(self) -> list[_Section]: ...

@final
class Transform:
    @staticmethod
    def cqt(
        hop: int, lowest_hz: float | None, bins: int, bins_per_octave: int, filter_scale: float, scaling: str
    ) -> Transform: ...
    @staticmethod
    def stft(spectra: _StftSettings) -> Transform: ...
    @staticmethod
    def hpcp(
        spectra: _StftSettings,
        bins: int,
        range_hz: tuple[float, float],
        peak_threshold: float,
        width: float,
        harmonics: int,
        normalisation: str,
    ) -> Transform: ...
    def frames(self, samples: _Samples, sample_rate: int) -> NDArray[np.float32]: ...
    def chroma(
        self, samples: _Samples, sample_rate: int, tuning_cents: float | None, normalisation: str
    ) -> NDArray[np.float32]: ...

def beats(samples: _Samples, sample_rate: int) -> tuple[float | None, NDArray[np.float64]]: ...
def find_files(path: str) -> tuple[list[str], list[str]]: ...
def load(path: str, start: float, end: float | None) -> tuple[NDArray[np.float32], int, list[str]]: ...
def run_command(arguments: list[str]) -> int: ...

@type_check_only
class _SummaryFields(TypedDict):
    count: int
    score: float
    interval: tuple[float, float]
    accuracy: float
    relations: list[tuple[str, int]]
    confusion: NDArray[np.int64]

@type_check_only
class _ComparisonFields(TypedDict):
    difference: float
    interval: tuple[float, float]
    p_value: float
    better: int
    worse: int

@type_check_only
class _TimelineFields(TypedDict):
    time_weighted: float | None
    precision: float | None
    recall: float | None
    f_measure: float | None
    left_whole: float | None

def relation(keys: _Pair, fifths: str) -> tuple[str, float]: ...
def summarize(keys: list[_Pair], fifths: str, seed: int) -> _SummaryFields: ...
def compare(first: list[_Pair], second: list[_Pair], fifths: str, seed: int) -> _ComparisonFields: ...
def score_timelines(pieces: list[tuple[_Timeline, _Timeline]], fifths: str) -> _TimelineFields: ...
