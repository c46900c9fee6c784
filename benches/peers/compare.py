"""Times tonica beside its peers, and prints Markdown tables. Start it with `run`."""

import os
import sys
from importlib import import_module
from pathlib import Path

# Modules are imported late, so that a table needs only its own peers.
TABLES = {
    "keys": ["samples", "files", "commands", "cores"],
    "features": ["cqt", "stft", "hpcp", "beats", "shift"],
    "training": ["step"],
    "binding": ["python_keys", "python_cqt", "python_overhead"],
}

if __name__ == "__main__":
    # Held to one core, no peer can gain from threads of its own.
    os.sched_setaffinity(0, {0})
    os.environ |= {"OMP_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}
    modules = {table: module for module, tables in TABLES.items() for table in tables}
    match sys.argv[1:] or list(modules):
        case ["beat-accuracy", midi_folder, soundfont]:
            import_module("beats").main(Path(midi_folder), Path(soundfont))
        case tables if set(tables) <= set(modules):
            for table in tables:
                getattr(import_module(modules[table]), table)()
        case _:
            sys.exit(f"usage: run [{'] ['.join(modules)}]\n       run beat-accuracy MIDI_FOLDER SOUNDFONT")
