"""Scores beat trackers on MIDI files played by FluidSynth, against the beats of their tempo maps.

benches/peers/run beat-accuracy MIDI_FOLDER SOUNDFONT
"""

import csv
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import librosa
import mir_eval
import numpy as np
import pretty_midi
import soundfile
from numpy.typing import NDArray
from timing import Samples, run

Times = NDArray[np.float64]
Excerpt = tuple[Samples, int, Times]

RATE = 44_100
START, END = 30, 60


def fitted_beats(midi: pretty_midi.PrettyMIDI) -> Times | None:
    """The beats of the tempo map, moved onto the notes: most POP909 files are out by part of a beat.

    None unless most notes then start on a sixteenth, and those on the beat clearly last longest in all.
    """
    beats = midi.get_beats()
    if beats[-1] < END:
        return None
    notes = [note for part in midi.instruments for note in part.notes if START <= note.start < END]
    numbers = np.arange(len(beats))
    sixteenths = 4 * np.interp([note.start for note in notes], beats, numbers)
    offset = np.angle(np.exp(2j * np.pi * sixteenths).sum()) / (2 * np.pi)
    nearest = np.round(sixteenths - offset).astype(int)
    held = np.bincount(nearest % 4, [note.get_duration() for note in notes], minlength=4)
    if np.mean(np.abs(sixteenths - offset - nearest) < 0.2) < 0.7 or held.max() < 1.5 * np.sort(held)[-2]:
        return None
    return np.asarray(np.interp(numbers + (offset + held.argmax()) / 4, numbers, beats))


def render(midi: pretty_midi.PrettyMIDI, soundfont: Path) -> Samples:
    """The excerpt, in mono. Nothing after it is played."""
    for part in midi.instruments:
        part.notes = [note for note in part.notes if note.end > START - 5 and note.start < END]
    with tempfile.TemporaryDirectory() as folder:
        score = Path(folder, "excerpt.mid")
        midi.write(str(score))
        command = ["fluidsynth", "-niq", "-o", "synth.dynamic-sample-loading=1", "-r", str(RATE)]
        command += ["-T", "raw", "-O", "float", "-F", "-", str(soundfont), str(score)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as player:
            assert player.stdout
            stereo = np.frombuffer(player.stdout.read(8 * END * RATE), np.float32).reshape(-1, 2)
            player.kill()
    samples: Samples = stereo[START * RATE :].mean(axis=1)
    return samples


def rendered_midi(midi_folder: Path, soundfont: Path, count: int, split: str = "test") -> Iterator[Excerpt]:
    """Samples, rate and true beat times of the first files of a split in `labels.csv` whose grid fits."""
    with open(midi_folder / "labels.csv", newline="") as labels:
        names = [row["file"] for row in csv.DictReader(labels) if row["split"] == split]
    scores = (pretty_midi.PrettyMIDI(str(midi_folder / name)) for name in names)
    fitting = ((midi, beats) for midi in scores if (beats := fitted_beats(midi)) is not None)
    for midi, beats in islice(fitting, count):
        yield render(midi, soundfont), RATE, beats[(beats >= START) & (beats < END)] - START


def librosa_beats(samples: Samples, rate: int) -> Times:
    return np.asarray(librosa.beat.beat_track(y=samples, sr=rate, units="time")[1])


def librosa_beats_at_default_rate(samples: Samples, rate: int) -> Times:
    """As after `librosa.load`, which resamples to the rate that the default lengths were chosen for."""
    return librosa_beats(librosa.resample(samples, orig_sr=rate, target_sr=22_050), 22_050)


def tonica_beats(samples: Samples, rate: int) -> Times:
    with tempfile.TemporaryDirectory() as folder:
        audio, beats = Path(folder, "excerpt.wav"), Path(folder, "beats.npy")
        soundfile.write(audio, samples, rate, subtype="FLOAT")
        run("features", "beats", audio, "-o", beats)
        return np.asarray(np.load(beats))


def main(midi_folder: Path, soundfont: Path, count: int = 25) -> None:
    """Prints the mean F-measure of each tracker, with mir_eval's window of 70 ms."""
    excerpts = list(rendered_midi(midi_folder, soundfont, count))
    trackers = {
        "tonica": tonica_beats,
        "librosa": librosa_beats,
        "librosa, 22.05 kHz": librosa_beats_at_default_rate,
    }
    print(f"| Beats of {len(excerpts)} excerpts | F-measure |\n|---|--:|")
    for name, track in trackers.items():
        scores = [mir_eval.beat.f_measure(truth, track(samples, rate)) for samples, rate, truth in excerpts]
        print(f"| {name} | {np.mean(scores):.3f} |")
