"""Times tonica beside its peers on one thread, and prints Markdown tables. Start it with `run`."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import product
from statistics import median

import auvux.dsp
import essentia.standard
import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
# Runs a job once and returns the seconds that it took.
Timer = Callable[[], float]

ROUNDS = 15
C1_HZ = 32.70319566257483


def music(seconds: int, rate: int) -> Samples:
    """A new triad of sawtooth waves every second, over noise."""
    rng = np.random.default_rng(0)
    t = np.arange(seconds * rate) / rate
    root = 110 * 2 ** (rng.choice([0, 5, 7], seconds).repeat(rate) / 12)
    chord = sum((t * root * 2 ** (step / 12)) % 1 - 0.5 for step in (0, 16, 19))
    samples: Samples = (0.2 * chord + 0.02 * rng.standard_normal(len(t))).astype(np.float32)
    return samples


@contextmanager
def rust(samples: Samples, rate: int, job: str, argument: object) -> Iterator[Timer]:
    with tempfile.NamedTemporaryFile() as file:
        samples.astype("<f4").tofile(file.name)
        command = ["cargo", "run", "--quiet", "--release", "--package", "tonica-peers", "--"]
        command += [file.name, str(rate), job, str(argument)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:

            def timer() -> float:
                assert worker.stdin and worker.stdout
                print(file=worker.stdin, flush=True)
                return float(worker.stdout.readline())

            yield timer


def python(job: Callable[[], object]) -> Timer:
    def timer() -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    return timer


def race(label: str, ours: Timer, *peers: Timer) -> None:
    """Takes turns, so that a busy moment slows everyone. The first round is a warm-up."""
    rounds = [[timer() for timer in (ours, *peers)] for _ in range(1 + ROUNDS)][1:]
    times = [1000 * median(column) for column in zip(*rounds, strict=True)]
    cells = " | ".join(f"{ms:.2f}" for ms in times)
    print(f"| {label} | {cells} | {min(times[1:]) / times[0]:.1f}x |", flush=True)


def compare_cqt() -> None:
    print("\n| CQT, ms | tonica | cqt-rs | auvux-dsp | Ratio |\n|---|--:|--:|--:|--:|")
    # auvux-dsp needs hops that are multiples of a power of two; these are 5.4 frames/s.
    for seconds, (rate, sparse_hop), dense in product((30, 240), ((22_050, 4_096), (44_100, 8_192)), (1, 0)):
        hop, samples = 512 if dense else sparse_hop, music(seconds, rate)
        theirs = auvux.dsp.CQT(
            sr=rate, hop_length=hop, n_bins=144, bins_per_octave=24, fmin=C1_HZ, backend="cpu"
        )
        with ExitStack() as stack:
            in_rust = [stack.enter_context(rust(samples, rate, job, hop)) for job in ("tonica-cqt", "cqt-rs")]
            race(f"{seconds} s, {rate} Hz, hop {hop}", *in_rust, python(partial(theirs, samples)))


def compare_key() -> None:
    print("\n| Samples to key, ms | tonica | Essentia | Ratio |\n|---|--:|--:|--:|")
    for model, seconds, rate in product(("equivariant", "profile"), (30, 240), (44_100, 48_000)):
        samples = music(seconds, rate)
        theirs = essentia.standard.KeyExtractor(sampleRate=rate)
        with rust(samples, rate, "tonica-key", model) as ours:
            race(f"`{model}`, {seconds} s, {rate} Hz", ours, python(partial(theirs, samples)))


if __name__ == "__main__":
    comparisons = {"cqt": compare_cqt, "key": compare_key}
    for name in sys.argv[1:] or comparisons:
        comparisons[name]()
