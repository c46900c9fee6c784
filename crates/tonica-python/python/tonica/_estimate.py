"""What a detection gives."""

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._native import Key

if TYPE_CHECKING:
    from ._native import _EstimateFields

KEYS: tuple[Key, ...] = tuple(_native.KEYS)
"""The 24 keys in the order of every array of probabilities: C major to B major, then C minor to B minor."""


@dataclass(frozen=True)
class Segment:
    """A stretch that was heard in one key."""

    start: float
    """Where it begins, in seconds."""
    end: float
    """Where it ends, in seconds."""
    key: Key
    confidence: float
    """The probability of that key over this stretch, from 0 to 1."""
    tuning_cents: float
    """How far its music lies from A = 440 Hz."""


@dataclass(frozen=True, eq=False, repr=False)
class Steps:
    """What the model heard moment by moment, in steps of about a second.

    Digital silence has no steps, so the times need not be evenly spaced.
    """

    times: NDArray[np.float64]
    """Where each step begins, in seconds. The shape is (steps,)."""
    durations: NDArray[np.float32]
    """The seconds of sound in each step. The shape is (steps,)."""
    probabilities: NDArray[np.float32]
    """The shape is (24, steps), with the rows in the order of `KEYS`. Each column sums to 1."""
    tonal: NDArray[np.float32]
    """The chance that each step has a key at all, from 0 to 1. The shape is (steps,)."""

    def __len__(self) -> int:
        return len(self.times)

    def __repr__(self) -> str:
        return f"<{len(self)} steps>"


@dataclass(frozen=True, eq=False, repr=False)
class Estimate:
    """The key of a recording, with what else was heard.

    Audio without a key is no error: `key` is then None, and `reason` says why.
    """

    key: Key | None
    """The key of the whole."""
    reason: str | None
    """Why there is no key: "too short", "silent" or "unpitched"."""
    confidence: float
    """The chance that a listener would give exactly this key, from 0 to 1. It is 0 without a key."""
    key_share: float
    """The share of the music that is in this key, from 0 to 1."""
    runner_up: Key | None
    """The second most likely key, when there is a first."""
    best_guess: Key
    """The most likely key even where `key` is None, for tasks that need an answer."""
    probabilities: NDArray[np.float32]
    """The probability of each key, in the order of `KEYS`. The shape is (24,), and they sum to 1."""
    tuning_cents: float
    """How far the music in the key lies from A = 440 Hz, from -50 to 50 cents."""
    start: float
    """Where the analysed audio begins in its file, in seconds."""
    duration: float
    """The length of the analysed audio, in seconds."""
    segments: list[Segment]
    """The keys over time, with a gap for each long stretch without music. There are none without a key."""
    steps: Steps
    """The probabilities over time."""
    warnings: list[str]
    """Damage in the file that the decoder read past."""
    _json: object = field(kw_only=True)

    def to_dict(self) -> dict[str, Any]:
        """Returns the fields of the `tonica` command's JSON, as plain values. The steps are left out."""
        record: dict[str, Any] = json.loads(str(self._json))
        return record

    def __repr__(self) -> str:
        if self.key is None:
            return f"<Estimate: no key ({self.reason}), {self.duration:.1f} s>"
        segments = "1 segment" if len(self.segments) == 1 else f"{len(self.segments)} segments"
        return f"<Estimate: {self.key}, confidence {self.confidence:.2f}, {self.duration:.1f} s, {segments}>"


def estimate_from(fields: "_EstimateFields") -> Estimate:
    # Filled as pickle fills them, because the constructor of a frozen class is slow.
    steps = object.__new__(Steps)
    vars(steps).update(fields["steps"])
    estimate = object.__new__(Estimate)
    vars(estimate).update(fields, steps=steps, segments=[Segment(*segment) for segment in fields["segments"]])
    return estimate
