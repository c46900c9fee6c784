"""Writes made-up songs in the HDF5 layout of the Million Song Dataset.

python tests/reference/msd_fixtures.py crates/tonica-data/tests/fixtures
"""

import sys
from pathlib import Path

import h5py
import numpy as np

# Some of the published columns, in their order and types. Rows are packed, so floats are not aligned.
COLUMNS = np.dtype(
    [
        ("analysis_sample_rate", "<i4"),
        ("audio_md5", "S32"),
        ("duration", "<f8"),
        ("key", "<i4"),
        ("key_confidence", "<f8"),
        ("loudness", "<f8"),
        ("mode", "<i4"),
        ("mode_confidence", "<f8"),
        ("track_id", "S32"),
    ]
)

# Each row is the key (C is 0), its confidence, the mode (major is 1) and its confidence.
FILES = {
    "f_sharp_major": [(6, 0.9, 1, 0.6)],
    "a_minor": [(9, 0.501, 0, 1.0)],
    "unsure_key": [(0, 0.5, 1, 0.9)],
    "unsure_mode": [(0, 0.9, 1, 0.5)],
    "key_12": [(12, 0.9, 1, 0.9)],
    "two_songs": [(0, 0.9, 1, 0.9), (2, 0.9, 1, 0.9)],
}


def main() -> None:
    for name, songs in FILES.items():
        rows = [
            (22050, b"0" * 32, 30.0, key, key_confidence, -9.0, mode, mode_confidence, name.encode())
            for key, key_confidence, mode, mode_confidence in songs
        ]
        with h5py.File(Path(sys.argv[1]) / f"{name}.h5", "w", libver="earliest") as file:
            file.create_group("analysis").create_dataset(
                "songs",
                data=np.array(rows, dtype=COLUMNS),
                maxshape=(None,),
                chunks=(37,),
                compression="gzip",
                shuffle=True,
                track_times=False,
            )


if __name__ == "__main__":
    main()
