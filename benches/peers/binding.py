"""The Python package, beside its peers and beside the same work called from Rust."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import essentia.standard as es
import librosa
import numpy as np
from keys import encoded
from timing import NO_SAMPLES, Timer, header, music, race, row, rust

import tonica

RATE = 44_100
OVERHEAD_ROUNDS = 300


def cpu(job: Callable[[], object]) -> Timer:
    """The CPU time of all of this process's threads."""

    def timer() -> float:
        start = time.process_time()
        job()
        return time.process_time() - start

    return timer


def python_keys() -> None:
    header("File to key from Python, ms", "tonica", "Essentia", "Ratio")
    extractor = es.KeyExtractor(sampleRate=RATE)

    def essentia_key(path: Path) -> object:
        return extractor(es.MonoLoader(filename=str(path), sampleRate=RATE)())

    for seconds in (30, 240):
        for kind in ("wav", "mp3", "flac", "m4a"):
            path = encoded(seconds, RATE, kind)
            race(f"{kind}, {seconds} s", cpu(partial(tonica.detect, path)), cpu(partial(essentia_key, path)))


def python_cqt() -> None:
    header("CQT from Python, ms", "tonica", "librosa", "Ratio")
    for seconds, rate in ((30, 22_050), (30, RATE), (240, RATE)):
        samples = music(seconds, rate)
        ours = cpu(partial(tonica.cqt, samples, rate))
        race(f"{seconds} s, {rate} Hz", ours, cpu(partial(librosa.cqt, samples, sr=rate)))


def python_overhead() -> None:
    """The two sides differ by less than a machine's speed drifts, so each round is compared by itself."""
    header("30 s at 44.1 kHz, ms", "From Rust", "From Python", "Added")
    samples = music(30, RATE)
    path = encoded(30, RATE, "mp3")
    paper_cqt = partial(tonica.cqt, samples, RATE, n_bins=144, bins_per_octave=24)
    cases: list[tuple[str, str, object, Callable[[], object]]] = [
        ("Samples to key", "key", "equivariant", partial(tonica.detect, samples, RATE)),
        ("MP3 to key", "file", path, partial(tonica.detect, path)),
        ("CQT, 144 bins", "cqt", 512, paper_cqt),
    ]
    for label, job, argument, call in cases:
        with rust(NO_SAMPLES if job == "file" else samples, RATE, job, argument, cpu=True) as from_rust:
            from_python = cpu(call)
            rounds = [(from_rust(), from_python()) for _ in range(OVERHEAD_ROUNDS)]
        added = np.median([in_python / in_rust - 1 for in_rust, in_python in rounds])
        row(label, list(1000 * np.median(rounds, axis=0)), f"{added:.1%}")
