"""The library's signal processing, from samples."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import product

import auvux.dsp
import essentia.standard as es
import librosa
import numpy as np
import scipy.fft
import scipy.signal
from timing import Samples, header, music, python, race, rust

C1_HZ = 32.70319566257483
WINDOW, PADDED, HOP = 4096, 12288, 512


def inputs() -> Iterator[tuple[str, Samples, int]]:
    for seconds, rate in ((30, 22_050), (240, 44_100)):
        yield f"{seconds} s, {rate} Hz", music(seconds, rate), rate


def cqt() -> None:
    header("CQT, ms", "tonica", "cqt-rs", "auvux-dsp", "Ratio")
    # auvux-dsp needs hops that are multiples of a power of two; these are 5.4 frames/s.
    for seconds, (rate, sparse_hop), dense in product((30, 240), ((22_050, 4_096), (44_100, 8_192)), (1, 0)):
        hop, samples = 512 if dense else sparse_hop, music(seconds, rate)
        theirs = auvux.dsp.CQT(
            sr=rate, hop_length=hop, n_bins=144, bins_per_octave=24, fmin=C1_HZ, backend="cpu"
        )
        with ExitStack() as stack:
            in_rust = [stack.enter_context(rust(samples, rate, job, hop)) for job in ("cqt", "cqt-rs")]
            race(f"{seconds} s, {rate} Hz, hop {hop}", *in_rust, python(partial(theirs, samples)))


def scipy_in_blocks(samples: Samples) -> Samples:
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(samples, WINDOW // 2), WINDOW)[::HOP]
    window = scipy.signal.get_window("blackmanharris", WINDOW).astype(np.float32)
    magnitudes = np.empty((len(frames), PADDED // 2 + 1), np.float32)
    for first in range(0, len(frames), 32):
        np.abs(
            scipy.fft.rfft(frames[first : first + 32] * window, PADDED), out=magnitudes[first : first + 32]
        )
    return magnitudes


def stft() -> None:
    header("STFT, ms", "tonica", "librosa", "scipy in blocks", "Ratio")
    theirs = partial(librosa.stft, n_fft=PADDED, win_length=WINDOW, hop_length=HOP, window="blackmanharris")
    for label, samples, rate in inputs():
        with rust(samples, rate, "stft") as ours:
            race(label, ours, python(partial(theirs, samples)), python(partial(scipy_in_blocks, samples)))


def essentia_hpcp(samples: Samples, rate: int) -> list[Samples]:
    """With the same lengths in seconds as tonica's preset."""
    window, padded, hop = (length * rate // 44_100 for length in (WINDOW, PADDED, HOP))
    band = {"sampleRate": rate, "minFrequency": 150, "maxFrequency": 4000}
    windowing = es.Windowing(type="blackmanharris92", size=window, zeroPadding=padded - window)
    spectrum, peaks = es.Spectrum(size=padded), es.SpectralPeaks(maxPeaks=1000, **band)
    profile = es.HPCP(size=36, bandPreset=False, **band)
    return [profile(*peaks(spectrum(windowing(frame)))) for frame in es.FrameGenerator(samples, window, hop)]


def hpcp() -> None:
    header("HPCP, ms", "tonica", "Essentia", "Ratio")
    for label, samples, rate in inputs():
        with rust(samples, rate, "hpcp") as ours:
            race(label, ours, python(partial(essentia_hpcp, samples, rate)))


def beats() -> None:
    header("Beats, ms", "tonica", "librosa", "Ratio")
    for label, samples, rate in inputs():
        with rust(samples, rate, "beats") as ours:
            race(label, ours, python(partial(librosa.beat.beat_track, y=samples, sr=rate)))


def shift() -> None:
    header("Pitch shift, ms", "tonica", "librosa", "Ratio")
    for (label, samples, rate), semitones in zip(inputs(), ((-5, 1, 6), (-2,)), strict=True):
        for steps in semitones:
            with rust(samples, rate, "shift", steps) as ours:
                theirs = partial(librosa.effects.pitch_shift, samples, sr=rate, n_steps=steps)
                race(f"{label}, {steps:+} semitones", ours, python(theirs))
