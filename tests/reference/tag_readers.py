"""Compares what TagLib, mutagen and ffprobe show of files before and after tagging, apart from the key.

Run: python tests/reference/tag_readers.py FOLDER_BEFORE FOLDER_AFTER
It needs pytaglib, mutagen and ffprobe. It lists each difference, and fails if a field was lost or changed.
"""

# mutagen has no annotations.
# mypy: allow-untyped-calls

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import mutagen
import taglib

KEY_FIELD = re.compile(r"(.*:)?(initial.?key|t?key)", re.IGNORECASE)
Fields = dict[str, str]


def with_taglib(path: Path) -> Fields:
    try:
        with taglib.File(path) as file:
            return {name: repr(values) for name, values in file.tags.items()}
    except OSError:
        return {}


def with_mutagen(path: Path) -> Fields:
    try:
        tags = getattr(mutagen.File(path), "tags", None) or {}
    except mutagen.MutagenError:
        return {}
    return {name: repr(getattr(value, "text", value)) for name, value in dict(tags).items()}


def with_ffprobe(path: Path) -> Fields:
    options = "-v quiet -of json -select_streams a -show_entries format_tags:stream_tags".split()
    shown = json.loads(subprocess.run(["ffprobe", *options, path], capture_output=True).stdout)
    parts = [shown.get("format", {}), *shown.get("streams", [])]
    return {name.lower(): text for part in parts for name, text in part.get("tags", {}).items()}


def differences(before: Path, after: Path) -> Iterator[tuple[bool, str]]:
    """Each difference in words, after whether it does harm."""
    for read in (with_taglib, with_mutagen, with_ffprobe):
        old, new = read(before), read(after)
        for name in sorted(old.keys() | new.keys()):
            was, now = old.get(name), new.get(name)
            if was != now and not KEY_FIELD.fullmatch(name):
                was_unreadable = was is None or was == "['']" or "\ufffd" in was
                is_harm = now is None or not was_unreadable
                yield is_harm, f"{before.name} {read.__name__}: {name}: {was} -> {now}"


def main() -> None:
    before, after = map(Path, sys.argv[1:])
    paths = sorted(path for path in before.iterdir() if path.is_file())
    found = [it for path in paths for it in differences(path, after / path.name)]
    for is_harm, words in found:
        print("HARM" if is_harm else "shown", words)
    sys.exit(any(is_harm for is_harm, _ in found))


if __name__ == "__main__":
    main()
