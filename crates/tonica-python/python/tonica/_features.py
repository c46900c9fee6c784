"""Features of arrays, with the argument names, defaults and shapes of librosa."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import one_of, whole_clip, whole_number

Window = str | tuple[Literal["kaiser"], float]
Norm = Literal["max", "sum", "euclidean"] | None

# The native name of each window, by its name in SciPy.
_WINDOWS = {
    "boxcar": "rectangular",
    "rectangular": "rectangular",
    "bartlett": "bartlett",
    "hann": "hann",
    "hamming": "hamming",
    "blackman": "blackman",
    "blackmanharris": "blackman_harris",
}
# The native name of each normalisation, by its own name and by librosa's order of the norm.
_NORMS: dict[object, str] = {
    "max": "max",
    "sum": "sum",
    "euclidean": "euclidean",
    None: "none",
    np.inf: "max",
    1: "sum",
    2: "euclidean",
}


def cqt(
    samples: ArrayLike,
    sample_rate: float,
    *,
    hop_length: int = 512,
    fmin: float | None = None,
    n_bins: int = 84,
    bins_per_octave: int = 12,
    filter_scale: float = 1.0,
    scaling: Literal["energy", "amplitude"] = "energy",
    mono: bool = True,
) -> NDArray[np.float32]:
    """Returns constant-Q magnitudes of shape (n_bins, frames), as `abs(librosa.cqt(...))` does.

    Frame `i` is centred on sample `i * hop_length`, so `n` samples give `1 + n // hop_length` frames.

    Args:
        samples: Floats or integers, with the shape (frames,), (frames, channels) or (channels, frames).
        sample_rate: In Hz.
        hop_length: The distance between frames, in samples. It need not be a multiple of anything.
        fmin: The frequency of the first bin in Hz. None is C1, 32.70 Hz.
        n_bins: The number of bins, up to 2,048.
        bins_per_octave: Up to 192.
        filter_scale: Multiplies the length of every window, from 0.25 to 4.
        scaling: "energy" is librosa's `scale=True`. With "amplitude", a sinusoid reads as its amplitude.
        mono: If False, the channels are not mixed, and the result has a first axis for them.
    """
    one_of("scaling", scaling, ("energy", "amplitude"))
    transform = _native.Transform.cqt(
        whole_number("hop_length", hop_length),
        fmin,
        whole_number("n_bins", n_bins),
        whole_number("bins_per_octave", bins_per_octave),
        filter_scale,
        scaling,
    )
    return _time_last(transform.frames, samples, sample_rate, mono)


def stft(
    samples: ArrayLike,
    sample_rate: float = 22050,
    *,
    n_fft: int = 2048,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Window = "hann",
    mono: bool = True,
) -> NDArray[np.float32]:
    """Returns Fourier magnitudes of shape (1 + n_fft // 2, frames), as `abs(librosa.stft(...))` does.

    Frame `i` is centred on sample `i * hop_length`, so `n` samples give `1 + n // hop_length` frames.

    Args:
        samples: Floats or integers, with the shape (frames,), (frames, channels) or (channels, frames).
        sample_rate: In Hz. It has no effect on one channel.
        n_fft: The length of the FFT, in samples.
        hop_length: The distance between frames, in samples. None is a quarter of the window.
        win_length: The length of the window, in samples. None is `n_fft`.
        window: "hann", "hamming", "blackman", "blackmanharris", "bartlett", "boxcar" or ("kaiser", beta).
        mono: If False, the channels are not mixed, and the result has a first axis for them.
    """
    n_fft = whole_number("n_fft", n_fft)
    win_length = n_fft if win_length is None else whole_number("win_length", win_length)
    hop = max(1, win_length // 4) if hop_length is None else whole_number("hop_length", hop_length)
    transform = _native.Transform.stft((_window(window), win_length, n_fft, hop))
    return _time_last(transform.frames, samples, sample_rate, mono)


def hpcp(
    samples: ArrayLike,
    sample_rate: float,
    *,
    hop_length: int = 512,
    n_bins: int = 36,
    fmin: float = 150.0,
    fmax: float = 4000.0,
    win_length: int | None = None,
    n_fft: int | None = None,
    window: Window = "blackmanharris",
    peak_threshold: float = 1e-5,
    width: float = 1.0,
    harmonics: int = 0,
    norm: Norm | float = "max",
    mono: bool = True,
) -> NDArray[np.float32]:
    """Returns the harmonic pitch class profile, of shape (n_bins, frames). Bin 0 is C, not Essentia's A.

    Frame `i` is centred on sample `i * hop_length`, so `n` samples give `1 + n // hop_length` frames.

    Args:
        samples: Floats or integers, with the shape (frames,), (frames, channels) or (channels, frames).
        sample_rate: In Hz.
        hop_length: The distance between frames, in samples.
        n_bins: The number of bins in the octave, from 12 to 360.
        fmin: The lowest spectral peak that counts, in Hz.
        fmax: The highest, in Hz.
        win_length: The length of the window, in samples. None is `n_fft` if that is given, and otherwise
            93 ms, which is 4,096 samples at 44.1 kHz.
        n_fft: The least length of the FFT, in samples. None is three times the window.
        window: As in `stft`.
        peak_threshold: The least amplitude of a peak, where full scale is 1.
        width: The width of a peak's weighting, in semitones.
        harmonics: Each peak also counts for this many fundamentals below it, up to 16.
        norm: Scales each frame so that its "max", "sum" or "euclidean" length is 1, or with None not at all.
            librosa's `numpy.inf`, 1 and 2 mean the same three.
        mono: If False, the channels are not mixed, and the result has a first axis for them.
    """
    if n_fft is not None:
        n_fft = whole_number("n_fft", n_fft)
    win_length = n_fft if win_length is None else whole_number("win_length", win_length)
    if n_fft is None and win_length is not None:
        n_fft = whole_number("n_fft", 3 * win_length)
    transform = _native.Transform.hpcp(
        (_window(window), win_length, n_fft, whole_number("hop_length", hop_length)),
        whole_number("n_bins", n_bins),
        (fmin, fmax),
        peak_threshold,
        width,
        whole_number("harmonics", harmonics, least=0),
        _normalisation(norm),
    )
    return _time_last(transform.frames, samples, sample_rate, mono)


def chroma(
    samples: ArrayLike,
    sample_rate: float,
    *,
    hop_length: int = 512,
    fmin: float | None = None,
    n_octaves: int = 7,
    bins_per_octave: int = 36,
    tuning_cents: float | None = None,
    norm: Norm | float = "max",
    mono: bool = True,
) -> NDArray[np.float32]:
    """Returns the 12 pitch classes from C, of shape (12, frames), like `librosa.feature.chroma_cqt`.

    Each class is the sum of a constant-Q transform at its note in every octave. What lies between the notes
    is left out, where librosa counts it. Frame `i` is centred on sample `i * hop_length`.

    Args:
        samples: Floats or integers, with the shape (frames,), (frames, channels) or (channels, frames).
        sample_rate: In Hz.
        hop_length: The distance between frames, in samples.
        fmin: The lowest frequency in Hz. None is C1, 32.70 Hz.
        n_octaves: The range of the transform.
        bins_per_octave: The resolution of the transform.
        tuning_cents: How far the music lies from A = 440 Hz, from -100 to 100. None estimates it.
        norm: As in `hpcp`.
        mono: If False, the channels are not mixed, and the result has a first axis for them.
    """
    if tuning_cents is not None and not -100 <= tuning_cents <= 100:
        raise ValueError(f"tuning_cents must be from -100 to 100, not {tuning_cents}")
    normalisation = _normalisation(norm)
    per_octave = whole_number("bins_per_octave", bins_per_octave)
    bins = whole_number("n_octaves", n_octaves) * per_octave
    hop = whole_number("hop_length", hop_length)
    transform = _native.Transform.cqt(hop, fmin, bins, per_octave, 1.0, "energy")

    def folded(clip: NDArray[Any], rate: int) -> NDArray[np.float32]:
        return transform.chroma(clip, rate, tuning_cents, normalisation)

    return _time_last(folded, samples, sample_rate, mono)


class Beats(NamedTuple):
    """The beats of a recording."""

    tempo: float
    """The prevailing tempo in beats per minute, or 0 if there is no beat."""
    times: NDArray[np.float64]
    """The time of each beat, in seconds. Stretches without a beat have none."""


def beats(samples: ArrayLike, sample_rate: float) -> Beats:
    """Returns the tempo and the beats in seconds, as `librosa.beat.beat_track(..., units="time")` does.

    The tempo is from 40 to 240 beats per minute, and can be half or twice the written one.

    Args:
        samples: Floats or integers, with the shape (frames,), (frames, channels) or (channels, frames).
        sample_rate: In Hz.
    """
    tempo, times = _native.beats(whole_clip(samples), whole_number("sample_rate", sample_rate))
    return Beats(tempo or 0.0, times)


def _time_last(
    frames_of: Callable[[NDArray[Any], int], NDArray[np.float32]],
    samples: ArrayLike,
    sample_rate: float,
    mono: bool,
) -> NDArray[np.float32]:
    """Runs a native transform, which gives (frames, bins), on the mix or on each channel."""
    clip = whole_clip(samples)
    rate = whole_number("sample_rate", sample_rate)
    if mono:
        return frames_of(clip, rate).T
    return np.stack([frames_of(channel[:, np.newaxis], rate).T for channel in clip.T])


def _window(window: Window) -> str | float:
    match window:
        case str() if window in _WINDOWS:
            return _WINDOWS[window]
        case ("kaiser", beta):
            return float(beta)
    given = repr(window) if isinstance(window, str | tuple) else type(window).__name__
    raise ValueError(f"window must be {', '.join(map(repr, _WINDOWS))} or ('kaiser', beta), not {given}")


def _normalisation(norm: object) -> str:
    one_of("norm", norm, tuple(_NORMS))
    return _NORMS[norm]
