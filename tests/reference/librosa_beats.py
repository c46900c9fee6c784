"""Freezes librosa's tempo and beats of click tracks that the Rust tests rebuild from the same formula.

Run from the repository root: python tests/reference/librosa_beats.py
"""

import librosa
import numpy as np
from librosa_cqt import OUT, noise
from numpy.typing import NDArray

RATE = 22_050
SECONDS = 15


def clicks(bpm: float) -> NDArray[np.float64]:
    """Bursts of noise that decay in 10 ms, from 0.25 s on."""
    t = np.arange(SECONDS * RATE) / RATE - 0.25
    return np.asarray(noise(len(t)) * np.exp(-100 * (t % (60 / bpm))) * (t >= 0))


def main() -> None:
    lines = []
    for bpm in (72, 100, 128):
        tempo, times = librosa.beat.beat_track(y=clicks(bpm), sr=RATE, units="time")
        lines.append(" ".join(f"{value:.5g}" for value in [bpm, np.mean(tempo), *times]))
    (OUT / "librosa_beats.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
