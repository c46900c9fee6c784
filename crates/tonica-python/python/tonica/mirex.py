"""MIREX scores of estimated keys against reference keys, from 0 to 1.

A key is a `Key`, an `Estimate`, or a name in any notation. None, "X", "N" and "none" mean that there is
no key.

By default a fifth above and a fifth below both earn half a point, as in MIREX since 2017. `fifths="above"`
gives the scores of mir_eval, which credits only the fifth above.
"""

import itertools
import math
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import whole_number
from ._estimate import Estimate, Segment
from ._native import Key

__all__ = [
    "Comparison",
    "Summary",
    "TimelineScore",
    "compare",
    "evaluate",
    "evaluate_timelines",
    "relation",
    "weighted_score",
]

Label = Key | Estimate | str | None
Fifths = Literal["both", "above"]
Span = Segment | tuple[float, float, Label]
Timeline = Estimate | Iterable[Span]

# Published annotations are rounded, so one segment may end this long after the next begins.
_ROUNDING_SECONDS = 0.001


@dataclass(frozen=True, eq=False)
class Summary:
    """How well one system did on a set of pieces."""

    count: int
    """The number of pieces."""
    score: float
    """The mean MIREX score."""
    interval: tuple[float, float]
    """The 95% interval of the score, from 10,000 bootstrap resamples of the pieces."""
    accuracy: float
    """The share of the answers that are exactly right."""
    relations: dict[str, int]
    """The number of answers for each name that `relation` gives."""
    confusion: NDArray[np.int64] = field(repr=False)
    """Counts of shape (25, 25), as [reference, estimate], in the order of `tonica.KEYS` and then no key."""


@dataclass(frozen=True)
class Comparison:
    """How one system did beside another on the same pieces."""

    difference: float
    """The first system's score minus the second's."""
    interval: tuple[float, float]
    """The 95% interval of the difference."""
    p_value: float
    """The two-sided p-value of a paired permutation test."""
    better: int
    """The number of pieces on which the first system scored higher."""
    worse: int
    """The number on which it scored lower."""


@dataclass(frozen=True)
class TimelineScore:
    """How well keys over time agree with their references. A figure with nothing to count is None."""

    time_weighted: float | None
    """The mean MIREX credit of a labelled second."""
    precision: float | None
    """The share of the estimated changes that lie within 3 s of a reference's change, one to one."""
    recall: float | None
    """The share of the references' changes that are so matched."""
    f_measure: float | None
    """The harmonic mean of precision and recall."""
    left_whole: float | None
    """The share of the pieces without a change that were given none."""


def weighted_score(reference: Label, estimate: Label, *, fifths: Fifths = "both") -> float:
    """Returns 1 for the same key, 0.5 for a fifth, 0.3 for the relative, 0.2 for the parallel, or else 0."""
    _, score = _native.relation((_key(reference), _key(estimate)), fifths)
    return score


def relation(reference: Label, estimate: Label) -> str:
    """Returns "correct", "fifth_above", "fifth_below", "relative", "parallel", "other" or "no_key"."""
    name, _ = _native.relation((_key(reference), _key(estimate)), "both")
    return name


def evaluate(
    references: Iterable[Label], estimates: Iterable[Label], *, fifths: Fifths = "both", seed: int = 0
) -> Summary:
    """Scores one estimate for each reference. The same pairs and seed give the same result in any order."""
    pairs = _pairs(_keys("references", references), "estimates", estimates)
    fields = _native.summarize(pairs, fifths, whole_number("seed", seed, least=0))
    values: dict[str, Any] = {**fields, "relations": dict(fields["relations"])}
    return Summary(**values)


def compare(
    references: Iterable[Label],
    first: Iterable[Label],
    second: Iterable[Label],
    *,
    fifths: Fifths = "both",
    seed: int = 0,
) -> Comparison:
    """Compares the estimates of two systems piece by piece, which is more sensitive than two intervals."""
    keys = _keys("references", references)
    first_pairs = _pairs(keys, "first", first)
    second_pairs = _pairs(keys, "second", second)
    return Comparison(
        **_native.compare(first_pairs, second_pairs, fifths, whole_number("seed", seed, least=0))
    )


def evaluate_timelines(
    references: Iterable[Timeline], estimates: Iterable[Timeline], *, fifths: Fifths = "both"
) -> TimelineScore:
    """Scores keys over time, with the counts summed over all pieces before they are divided.

    Both arguments hold a timeline for each piece. A timeline is an `Estimate`, or segments that do not
    overlap, each a `Segment` or a tuple (start, end, key) in seconds. A segment without a key is a gap.
    """
    wanted = [_timeline(f"references[{index}]", piece) for index, piece in enumerate(references)]
    found = [_timeline(f"estimates[{index}]", piece) for index, piece in enumerate(estimates)]
    _check_counts(len(wanted), "estimates", len(found))
    return TimelineScore(**_native.score_timelines(list(zip(wanted, found, strict=True)), fifths))


def _key(label: object, place: str = "") -> Key | None:
    """`place` begins the message of an error."""
    if label is None or isinstance(label, Key):
        return label
    if isinstance(label, Estimate):
        return label.key
    if not isinstance(label, str):
        raise TypeError(f"{place}a key must be a Key, an Estimate, a name or None, not {label!r}")
    try:
        return _native.parse_label(label)
    except ValueError as error:
        raise ValueError(f"{place}{error}") from None


def _keys(name: str, labels: Iterable[Label]) -> list[Key | None]:
    # Each of these can be iterated, but not as one key for each piece.
    if isinstance(labels, str | Mapping | Set):
        raise TypeError(f"{name} must be a sequence with a key for each piece, not {type(labels).__name__}")
    return [_key(label, f"{name}[{index}]: ") for index, label in enumerate(labels)]


def _pairs(
    references: list[Key | None], name: str, estimates: Iterable[Label]
) -> list[tuple[Key | None, Key | None]]:
    keys = _keys(name, estimates)
    _check_counts(len(references), name, len(keys))
    return list(zip(references, keys, strict=True))


def _check_counts(references: int, name: str, estimates: int) -> None:
    if references != estimates:
        raise ValueError(f"references has {references} pieces, but {name} has {estimates}")


def _timeline(name: str, piece: object) -> list[tuple[float, float, Key]]:
    """The segments that have a key, in order of time."""
    segments = piece.segments if isinstance(piece, Estimate) else piece
    if not isinstance(segments, Iterable):
        raise _not_a_timeline(name)
    spans = [_span(name, segment) for segment in segments]
    keyed = sorted((start, end, key) for start, end, key in spans if key is not None)
    for (_, end, _), (start, _, _) in itertools.pairwise(keyed):
        if start < end - _ROUNDING_SECONDS:
            raise ValueError(f"{name} has segments that overlap at {start} s")
    return keyed


def _span(name: str, segment: Span) -> tuple[float, float, Key | None]:
    match segment:
        case Segment(start, end, label) | (start, end, label):
            if not 0 <= float(start) <= float(end) < math.inf:
                raise ValueError(f"{name} has a segment from {start} s to {end} s")
            return float(start), float(end), _key(label, f"{name}: ")
    raise _not_a_timeline(name)


def _not_a_timeline(name: str) -> TypeError:
    return TypeError(f"{name} must be the timeline of one piece: an Estimate, or a list of (start, end, key)")
