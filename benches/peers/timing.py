"""Races between tonica and its peers: the inputs, the timers and the rows of the tables."""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
# Runs a job once and returns the seconds that it took.
Timer = Callable[[], float]

NO_SAMPLES = np.zeros(0, np.float32)
BINARIES = Path(os.environ.get("CARGO_TARGET_DIR", "target"), "release").absolute()
MOST_ROUNDS, FEWEST_ROUNDS, SECONDS_PER_RACE = 15, 3, 2.0


def music(seconds: int, rate: int) -> Samples:
    """A new triad of plucked sawtooth waves every second, over noise."""
    rng = np.random.default_rng(0)
    t = np.arange(seconds * rate) / rate
    root = 110 * 2 ** (rng.choice([0, 5, 7], seconds).repeat(rate) / 12)
    chord = sum((t * root * 2 ** (step / 12)) % 1 - 0.5 for step in (0, 16, 19)) * np.exp(-4 * (t % 0.5))
    samples: Samples = (0.2 * chord + 0.01 * rng.standard_normal(len(t))).astype(np.float32)
    return samples


@contextmanager
def rust(samples: Samples, rate: int, job: str, argument: object = "", cpu: bool = False) -> Iterator[Timer]:
    """A job of `worker.rs`, in wall time or in the `cpu` time of its main thread."""
    with tempfile.NamedTemporaryFile() as file:
        samples.astype("<f4").tofile(file.name)
        command = [str(BINARIES / "tonica-peers"), file.name, str(rate), job, str(argument)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:

            def timer() -> float:
                assert worker.stdin and worker.stdout
                print(file=worker.stdin, flush=True)
                return float(worker.stdout.readline())

            def used() -> float:
                nanoseconds, *_ = Path(f"/proc/{worker.pid}/schedstat").read_text().split()
                return int(nanoseconds) / 1e9

            def cpu_timer() -> float:
                before = used()
                timer()
                return used() - before

            yield cpu_timer if cpu else timer


def python(job: Callable[[], object]) -> Timer:
    def timer() -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    return timer


def run(*arguments: object) -> None:
    command = [str(argument) for argument in (BINARIES / "tonica", *arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def command(*arguments: object, per: int = 1) -> Timer:
    """The CPU time of a whole `tonica` process, divided by the number of files that it is given."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def timer() -> float:
        before = used()
        run(*arguments)
        return (used() - before) / per

    return timer


def header(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}")


def medians(*timers: Timer) -> list[float]:
    """In ms. The timers take turns, so that a busy moment slows them all, after a round to warm up."""
    warm_up = sum(timer() for timer in timers)
    count = max(FEWEST_ROUNDS, min(MOST_ROUNDS, int(SECONDS_PER_RACE / warm_up)))
    rounds = [[timer() for timer in timers] for _ in range(count)]
    return [1000 * median(column) for column in zip(*rounds, strict=True)]


def row(label: str, times: list[float], *notes: str) -> None:
    cells = [f"{ms:.2f}" if ms < 10 else f"{ms:.1f}" if ms < 100 else f"{ms:,.0f}" for ms in times]
    print(f"| {' | '.join([label, *cells, *notes])} |", flush=True)


def race(label: str, ours: Timer, *peers: Timer) -> None:
    """A row with the times, and the ratio of the fastest peer's to ours."""
    times = medians(ours, *peers)
    row(label, times, f"{min(times[1:]) / times[0]:.1f}x")
