"""Freezes librosa's CQT of a signal that the Rust tests rebuild from the same formula.

Run from the repository root: python tests/reference/librosa_cqt.py
"""

from pathlib import Path

import librosa
import numpy as np
from numpy.typing import NDArray

OUT = Path("crates/tonica-dsp/tests/data")
SECONDS = 4
FRAMES_KEPT = 5
# name: sample rate, hop, lowest frequency, bins, bins per octave
CASES = {
    "paper": (22_050, 4_410, 32.70319566257483, 144, 24),
    "semitones": (44_100, 512, 55.0, 80, 12),
    "thirds": (48_000, 2_048, 110.0, 180, 36),
}


def noise(length: int) -> NDArray[np.float64]:
    """Uniform noise from the linear congruential generator of Numerical Recipes."""
    state, values = 1, []
    for _ in range(length):
        state = (state * 1_664_525 + 1_013_904_223) % 2**32
        values.append(state / 2**31 - 1.0)
    return np.array(values)


def signal(rate: int) -> NDArray[np.float64]:
    """Steady tones on and between the bins, a sweep, clicks and noise."""
    t = np.arange(SECONDS * rate) / rate
    mix = 0.3 * noise(len(t)) + 0.1 * np.sin(2 * np.pi * (200 * t + 100 * t**2))
    for hz in (65.4, 110.0, 277.2, 450.0, 1318.5):
        mix += 0.1 * np.sin(2 * np.pi * hz * t)
    mix[:: rate // 3] += 2.0
    return mix


def main() -> None:
    for name, (rate, hop, lowest, bins, per_octave) in CASES.items():
        frames = np.abs(
            librosa.cqt(
                signal(rate), sr=rate, hop_length=hop, fmin=lowest, n_bins=bins, bins_per_octave=per_octave
            )
        ).T
        lines = [f"{rate} {hop} {lowest} {bins} {per_octave} {len(frames)}"]
        for index in np.linspace(0, len(frames) - 1, FRAMES_KEPT).astype(int):
            lines.append(" ".join([str(index), *(f"{value:.4g}" for value in frames[index])]))
        (OUT / f"librosa_cqt_{name}.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
