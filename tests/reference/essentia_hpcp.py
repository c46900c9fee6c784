"""Freezes Essentia's spectral peaks and HPCP of the signal of librosa_cqt.py.

Run from the repository root: python tests/reference/essentia_hpcp.py
"""

from collections.abc import Iterable

import essentia.standard as es
import numpy as np
from librosa_cqt import OUT, signal

RATE = 44_100
WINDOW, PADDING, HOP = 4_096, 8_192, 512
FRAMES = (10, 115, 300)
# bins, lowest and highest frequency, peak threshold, width, harmonics, whether the maximum is 1
CASES = [
    (36, 150, 4_000, 1e-5, 1.0, 0, 1),
    (12, 100, 2_000, 0.05, 1.0, 0, 0),
    (48, 50, 5_000, 0.0, 4 / 3, 8, 0),
]


def line(values: Iterable[float]) -> str:
    return " ".join(f"{value:.6g}" for value in values) + "\n"


def main() -> None:
    padded = np.pad(signal(RATE), WINDOW // 2).astype(np.float32)
    window = es.Windowing(type="blackmanharris92", size=WINDOW, zeroPadding=PADDING, symmetric=False)
    spectra = {it: es.Spectrum(size=WINDOW + PADDING)(window(padded[it * HOP :][:WINDOW])) for it in FRAMES}

    # Given a range, SpectralPeaks also reports a slope at its edge, so the range is cut afterwards.
    peaks = es.SpectralPeaks(maxFrequency=RATE / 2, magnitudeThreshold=0.012, maxPeaks=10_000)
    found = {index: np.stack(peaks(it), axis=1) for index, it in spectra.items()}
    lines = [line([index, *it[(it[:, 0] >= 150) & (it[:, 0] <= 4_000)].flat]) for index, it in found.items()]
    (OUT / "essentia_peaks.txt").write_text("".join(lines))

    lines = []
    for case in CASES:
        bins, lowest, highest, threshold, width, harmonics, unit_max = case
        band = {"minFrequency": lowest, "maxFrequency": highest}
        peaks = es.SpectralPeaks(maxFrequency=RATE / 2, magnitudeThreshold=threshold, maxPeaks=10_000)
        scale = "unitMax" if unit_max else "none"
        hpcp = es.HPCP(
            size=bins, windowSize=width, harmonics=harmonics, normalized=scale, bandPreset=False, **band
        )
        lines += [line([*case, index, *hpcp(*peaks(it))]) for index, it in spectra.items()]
    (OUT / "essentia_hpcp.txt").write_text("".join(lines))


if __name__ == "__main__":
    main()
