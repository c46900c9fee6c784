"""Freezes mir_eval's weighted score for every pair of keys.

python tests/reference/mir_eval_scores.py > crates/tonica-mirex/tests/mir_eval_scores.txt
"""

import mir_eval

TONICS = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"]
KEYS = [f"{tonic} {mode}" for mode in ("major", "minor") for tonic in TONICS] + ["X"]


def main() -> None:
    print(
        f"# mir_eval {mir_eval.__version__}. Rows: references. Columns: estimates."
        " C major to B minor, then no key."
    )
    for reference in KEYS:
        print(*(mir_eval.key.weighted_score(reference, estimate) for estimate in KEYS))


if __name__ == "__main__":
    main()
