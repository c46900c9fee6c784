"""Freezes librosa's STFT of the signal of librosa_cqt.py, with each named window.

Run from the repository root: python tests/reference/librosa_stft.py
"""

import librosa
import numpy as np
from librosa_cqt import OUT, signal

RATE = 22_050
BINS_KEPT = 24
# window, its length, FFT length, hop. The Rust test lists the windows in the same order.
CASES: list[tuple[str | tuple[str, float], int, int, int]] = [
    ("blackmanharris", 4_096, 12_288, 512),
    ("hann", 2_048, 2_048, 512),
    ("hamming", 401, 1_024, 160),
    ("blackman", 500, 4_000, 1_000),
    ("bartlett", 300, 1_001, 333),
    ("boxcar", 255, 255, 1_001),
    (("kaiser", 8.0), 1_000, 1_500, 441),
]


def main() -> None:
    lines, samples = [], signal(RATE)
    for window, length, n_fft, hop in CASES:
        frames = np.abs(
            librosa.stft(samples, n_fft=n_fft, win_length=length, hop_length=hop, window=window)
        ).T
        bins = np.linspace(0, frames.shape[1] - 1, BINS_KEPT).astype(int)
        lines.append(" ".join(map(str, [length, n_fft, hop, len(frames), *bins])))
        for index in (0, len(frames) // 2, len(frames) - 1):
            lines.append(" ".join([str(index), *(f"{value:.6g}" for value in frames[index, bins])]))
    (OUT / "librosa_stft.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
