"""Detection, through the library and the command line."""

import os
import shutil
import subprocess
import tempfile
from functools import partial
from itertools import product
from pathlib import Path

import essentia
import essentia.standard as es
import numpy as np
import soundfile
from timing import NO_SAMPLES, Timer, command, header, medians, music, python, race, row, run, rust

# Its loader warns for every packet, and the printing would be timed.
essentia.log.warningActive = False

MODELS = ("equivariant", "profile", "logistic", "cnn", "cnn-gru", "transformer")
CODECS = {
    "wav": [],
    "mp3": ["-b:a", "192k"],
    "flac": [],
    "m4a": ["-aac_coder", "fast", "-b:a", "192k"],
    "opus": ["-compression_level", "0"],
}
BATCH = 20
FILES = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "tonica", "peer-files")


def encoded(seconds: int, rate: int, kind: str) -> Path:
    """A stereo file, which is kept for the next run. An hour is four minutes, fifteen times."""
    path = FILES / f"{seconds}-{rate}.{kind}"
    if not path.exists():
        FILES.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_stem("unfinished")
        if seconds > 240:
            source = ["-stream_loop", seconds // 240 - 1, "-i", encoded(240, rate, kind), "-c", "copy"]
        else:
            samples = music(seconds, rate)
            soundfile.write(FILES / "source.wav", np.stack([samples, np.roll(samples, 7)], 1), rate)
            source = ["-i", FILES / "source.wav", *CODECS[kind]]
        subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, source), unfinished], check=True)
        unfinished.rename(path)
    return path


def essentia_key(path: Path, rate: int) -> Timer:
    """At the file's own rate, because the loader's resampler is slow."""
    extractor = es.KeyExtractor(sampleRate=rate)
    return python(lambda: extractor(es.MonoLoader(filename=str(path), sampleRate=rate)()))


def samples() -> None:
    header("Samples to key, ms", "tonica", "Essentia", "bpm-key", "Ratio")
    cases = [
        (MODELS[0], *case)
        for case in ((2, 44_100), (30, 44_100), (240, 44_100), (240, 48_000), (240, 96_000))
    ]
    for model, seconds, rate in cases + [(model, 240, 44_100) for model in (*MODELS[1:], "live")]:
        audio = music(seconds, rate)
        with (
            rust(audio, rate, "live" if model == "live" else "key", model) as ours,
            rust(audio, rate, "bpm-key") as bpm_key,
        ):
            race(
                f"{model}, {seconds} s, {rate} Hz",
                ours,
                python(partial(es.KeyExtractor(sampleRate=rate), audio)),
                bpm_key,
            )


def files() -> None:
    header("File to key, ms", "Decoding", "Library", "Command", "With `--changes`", "Essentia", "Ratio")
    cases = [(240, 48_000 if kind == "opus" else 44_100, kind) for kind in CODECS]
    cases += [(240, 48_000, "mp3"), (240, 96_000, "flac"), *product((2, 30, 3600), [44_100], ["mp3"])]
    for seconds, rate, kind in cases:
        path = encoded(seconds, rate, kind)
        with rust(NO_SAMPLES, 0, "decode", path) as decode, rust(NO_SAMPLES, 0, "file", path) as library:
            ours = [decode, library, command(path, "-j1"), command(path, "-j1", "--changes")]
            # Essentia's wheel has no Opus decoder.
            times = medians(*ours) if kind == "opus" else medians(*ours, essentia_key(path, rate))
        notes = ["", ""] if kind == "opus" else [f"{times[-1] / times[2]:.1f}x"]
        row(f"{kind}, {seconds} s, {rate} Hz", times, *notes)


def commands() -> None:
    clip, song = encoded(30, 44_100, "wav"), encoded(240, 44_100, "mp3")
    header("A file in a batch, ms", "tonica", "Essentia", "Ratio")
    race("wav, 30 s", command(*[clip] * BATCH, "-j1", per=BATCH), essentia_key(clip, 44_100))

    header("Command", "CPU ms")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run("synth", "-o", folder / "set", "--count", BATCH)
        tagged = shutil.copy(song, folder)

        def afresh(*arguments: object) -> float:
            shutil.rmtree(folder / "new", ignore_errors=True)
            shutil.copy(song, tagged)
            return command(*arguments)()

        def cache() -> float:
            """Two runs of one step differ only in that the second finds its features."""
            train = (
                "train",
                folder / "set",
                "--steps",
                1,
                "--cache",
                folder / "new",
                "-o",
                folder / "m.safetensors",
            )
            cold = afresh(*train)
            shutil.rmtree(folder / "new" / "checkpoints")
            return (cold - command(*train)()) / BATCH

        jobs: dict[str, Timer] = {
            "`--version`": command("--version"),
            "`detect`, wav, 2 s": command(encoded(2, 44_100, "wav")),
            "`detect --changes --locator`, mp3, 240 s": command(song, "--changes", "--locator"),
            "`detect --plot`, mp3, 240 s": command(song, "--plot", folder / "plot.svg"),
            "`tag`, mp3, 240 s": partial(afresh, "tag", tagged),
            "`eval`, for each 24 s at 16 kHz": command("eval", folder / "set", per=BATCH),
            "`train`, caching each of those": cache,
            "`synth`, 4 pieces of 24 s": partial(afresh, "synth", "-o", folder / "new", "--count", 4),
        }
        for kind in ("cqt", "stft", "hpcp", "beats"):
            jobs[f"`features {kind}`, wav, 30 s, to `.npy`"] = command(
                "features", kind, clip, "-o", folder / "out.npy"
            )
        for label, timer in jobs.items():
            row(label, medians(timer))


def cores() -> None:
    header("Wall time, ms", "One core", "Two cores", "Ratio")
    os.sched_setaffinity(0, {0, 1})
    folder = [encoded(240, 44_100, "mp3")] * BATCH
    cases = {f"{BATCH} files, mp3, 240 s": folder} | {
        f"One file, {kind}, 3600 s": [encoded(3600, 44_100, kind)] for kind in ("mp3", "wav")
    }
    for label, paths in cases.items():
        one, two = medians(*(python(partial(run, *paths, "--jobs", jobs)) for jobs in (1, 2)))
        row(label, [one, two], f"{one / two:.2f}x")
    os.sched_setaffinity(0, {0})
