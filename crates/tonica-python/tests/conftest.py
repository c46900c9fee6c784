import signal
from pathlib import Path

import pytest
import soundfile
from sounds import PIECE, RATE, cadence


@pytest.fixture(scope="session")
def piece():
    """The bundled piece as libsndfile decodes it. It changes from A minor to E minor near 0:38."""
    return soundfile.read(PIECE, dtype="float32")


@pytest.fixture
def wav(tmp_path):
    """Writes a cadence in the major key that many semitones above C."""

    def write(name="cadence.wav", semitones=0, seconds=8) -> Path:
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "wb") as file:
            soundfile.write(file, cadence(semitones, seconds), RATE, format="WAV")
        return path

    return write


@pytest.fixture
def ctrl_c_enabled():
    """A shell's background job ignores Ctrl-C, and so would its children."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
