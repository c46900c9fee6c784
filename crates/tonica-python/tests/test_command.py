"""The `tonica` command that the wheel installs."""

import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest
import soundfile
from sounds import PIECE, RATE, cadence, write_endless_wav

import tonica

COMMAND = Path(sysconfig.get_path("scripts"), "tonica")


def run(*arguments, code=0, **options):
    done = subprocess.run([COMMAND, *arguments], capture_output=True, errors="surrogateescape", **options)
    assert done.returncode == code, done.stderr
    return done


def start(*arguments):
    """Starts the command, and waits for its first line."""
    child = subprocess.Popen([COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert child.stdout.readline()
    return child


def test_the_command_and_the_package_agree():
    record = json.loads(run(PIECE, "--changes", "--format", "json").stdout)
    ours = tonica.detect(PIECE).to_dict()
    assert record["key"] == "A minor"
    del record["path"]
    assert record == {name: ours[name] for name in record}
    assert run("--version").stdout == f"tonica {tonica.__version__}\n"


@pytest.mark.parametrize("detail", ["normal", "fine"])
def test_they_agree_on_short_stays_in_a_key(detail, tmp_path):
    stays = [part for seconds in (4, 8, 16) for part in (cadence(0, 24), cadence(2, seconds))]
    path = tmp_path / "stays.wav"
    soundfile.write(path, np.concatenate(stays), RATE)
    record = json.loads(run(path, "--changes", "--detail", detail, "--format", "json").stdout)
    assert len(record["segments"]) > 1
    assert tonica.detect(path, detail=detail).to_dict()["segments"] == record["segments"]


def test_python_runs_it_as_a_module():
    assert "Usage: tonica " in subprocess.check_output([sys.executable, "-m", "tonica", "--help"], text=True)


def test_it_starts_without_numpy():
    imported = run(PIECE, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "tonica._native" in imported
    assert "numpy" not in imported


def test_failures_have_their_exit_codes():
    assert "no such file" in run("missing.mp3", code=1).stderr
    assert "--nonsense" in run("--nonsense", code=2).stderr
    assert "built-in models" in run(PIECE, "--model", "best", code=2).stderr


def test_pipes_and_names_that_are_not_utf8(wav):
    with open(wav(os.fsdecode(b"caf\xe9.wav"), 2), "rb") as file:
        assert "D major" in run("-", stdin=file).stdout
        assert "D major" in run(file.name).stdout
    with start(*[wav()] * 2000) as child:
        child.stdout.close()
        assert (child.wait(), child.stderr.read()) == (0, "")


def test_it_trains_a_model_that_the_package_can_use(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "RAYON_NUM_THREADS"}
    options = {"cwd": tmp_path, "env": environment}
    run(*"synth -o set --count 4 --seconds 4 --keyless 0".split(), **options)
    run(*"train set -o mine.safetensors --steps 2 --cache cache".split(), **options)
    model = tmp_path / "mine.safetensors"
    assert tonica.detect(PIECE, model=model).probabilities.sum() == pytest.approx(1, abs=1e-5)


@pytest.mark.usefixtures("ctrl_c_enabled")
class TestCtrlC:
    def test_it_ends_detection_without_a_traceback(self, wav, tmp_path):
        with start(wav(), write_endless_wav(tmp_path / "endless.wav")) as child:
            child.send_signal(signal.SIGINT)
            assert (child.wait(10), child.stderr.read()) == (-signal.SIGINT, "")

    def test_tagging_finishes_the_files_in_hand(self, wav):
        original = wav("music/0.wav")
        for number in range(1, 300):
            shutil.copy(original, original.with_stem(str(number)))
        untagged = original.read_bytes()
        with start("tag", original.parent, "--jobs", "2") as child:
            child.send_signal(signal.SIGINT)
            listed = 1 + len(child.stdout.readlines())
            assert child.wait() == -signal.SIGINT
        changed = [path.read_bytes() != untagged for path in original.parent.iterdir()]
        assert sum(changed) == listed < len(changed) == 300
