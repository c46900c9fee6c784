"""Audio whose key is known by the way that it is made."""

import struct
from pathlib import Path

import numpy as np

CHECKOUT = Path(__file__).parents[3]
PIECE = CHECKOUT / "examples" / "piece.ogg"
RATE = 22_050


def tone(note, seconds=1.0, rate=RATE):
    """A sinusoid of amplitude 1 at a MIDI note number."""
    return np.sin(2 * np.pi * 440 * 2 ** ((note - 69) / 12) * np.arange(int(seconds * rate)) / rate)


def cadence(semitones=0, seconds=8, rate=RATE):
    """I-IV-V-I over and over, a chord a second, in the major key that many semitones above C."""
    chords = [(36, 60, 64, 67), (41, 60, 65, 69), (43, 59, 62, 67), (36, 60, 64, 72)]
    decay = np.exp(-2 * np.arange(rate) / rate)
    played = []
    for chord in chords:
        notes = [note + semitones for note in chord]
        partials = [tone(note + 12 * np.log2(k), 1, rate) / k for note in notes for k in range(1, 5)]
        played.append(0.08 * decay * sum(partials))
    return np.resize(np.concatenate(played), seconds * rate).astype(np.float32)


def write_endless_wav(path):
    """Days of audio that take minutes to analyse, in a sparse file that takes no room."""
    size = 2_800_000_000
    with open(path, "wb") as file:
        file.write(b"RIFF" + struct.pack("<I", size + 36) + b"WAVEfmt ")
        file.write(struct.pack("<IHHIIHH", 16, 1, 1, 8000, 8000, 1, 8) + b"data" + struct.pack("<I", size))
        file.truncate(size + 44)
    return path
