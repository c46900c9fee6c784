"""The GIL, Ctrl-C and other processes."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sounds import PIECE, RATE, cadence, write_endless_wav

import tonica

# Months of audio in four bytes.
ENDLESS = np.broadcast_to(np.float32(0.1), 10**11)
ENDLESS_CALLS = {
    "samples": lambda path: tonica.detect(ENDLESS, RATE),
    "file": tonica.detect,
    "long files": lambda path: tonica.detect_files([path] * 3),
    "long files on one thread": lambda path: tonica.detect_files([path] * 3, jobs=1),
    "many files": lambda path: tonica.detect_files([str(PIECE)] * 30_000),
    "stream": lambda path: tonica.Stream(RATE).push(ENDLESS),
    "live": lambda path: tonica.Live(RATE).push(ENDLESS),
    "cqt": lambda path: tonica.cqt(ENDLESS, RATE, hop_length=10**6),
    "stft": lambda path: tonica.stft(ENDLESS, RATE, hop_length=10**7),
    "hpcp": lambda path: tonica.hpcp(ENDLESS, RATE, hop_length=10**6),
    "chroma": lambda path: tonica.chroma(ENDLESS, RATE, hop_length=10**7),
    "beats": lambda path: tonica.beats(ENDLESS, RATE),
}


@pytest.mark.parametrize("name", ENDLESS_CALLS)
@pytest.mark.usefixtures("ctrl_c_enabled")
def test_other_threads_run_and_ctrl_c_stops_the_work(name, tmp_path):
    """Each call would take minutes. The thread that sends Ctrl-C needs the GIL for each of its steps."""
    path = write_endless_wav(tmp_path / "endless.wav")

    def press_ctrl_c():
        for _ in range(100):
            time.sleep(0.003)
        os.kill(os.getpid(), signal.SIGINT)

    presser = threading.Thread(target=press_ctrl_c)
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        presser.start()
        ENDLESS_CALLS[name](path)
    presser.join()
    assert time.monotonic() - started < 10

    # Nothing works on in the background.
    used = time.process_time()
    time.sleep(0.2)
    assert time.process_time() - used < 0.02


def test_threads_give_the_same_answers():
    clips = [cadence(semitones) for semitones in range(6)]
    with ThreadPoolExecutor(3) as pool:
        estimates = list(pool.map(lambda clip: tonica.detect(clip, RATE), clips))
    assert [estimate.key for estimate in estimates] == list(tonica.KEYS[:6])


FORKING = """
import functools, multiprocessing, sys, tonica
for model in tonica.MODELS:
    detect = functools.partial(tonica.detect, model=model)
    wanted = detect(sys.argv[1]).to_dict()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(detect, sys.argv[1:]).get(20).to_dict() == wanted, model
"""


def test_a_forked_process_can_use_the_models_that_its_parent_used():
    """A pool of threads would not survive the fork, and the child would wait for it for ever."""
    many_cores = os.environ | {"RAYON_NUM_THREADS": "4"}
    subprocess.run([sys.executable, "-c", FORKING, PIECE], check=True, env=many_cores)
