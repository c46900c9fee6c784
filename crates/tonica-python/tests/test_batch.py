import os
import pickle
import threading

import pytest
from sounds import PIECE

import tonica
from tonica import Key


@pytest.mark.parametrize("jobs", [None, -1, 1, 3, 100])
def test_results_are_in_the_order_of_the_paths(wav, jobs):
    # The longest comes first, and so ends last.
    paths = [wav(f"{index}.wav", index, seconds=40 if index == 0 else 8) for index in range(6)]
    results = tonica.detect_files(iter(paths), jobs=jobs)
    assert [estimate.key for estimate in results] == list(tonica.KEYS[:6])


def test_options_are_those_of_detect():
    options = {"model": "profile", "start": 42, "end": 60}
    (estimate,) = tonica.detect_files([PIECE], **options)
    assert estimate.to_dict() == tonica.detect(PIECE, **options).to_dict()


def test_a_bad_file_does_not_stop_the_others(wav, tmp_path):
    paths = [tmp_path / "missing.wav", __file__, wav()]
    missing, not_audio, good = pickle.loads(pickle.dumps(tonica.detect_files(paths)))
    assert isinstance(missing, FileNotFoundError)
    assert isinstance(not_audio, tonica.AudioError)
    assert good.key == Key("C")
    with pytest.raises(FileNotFoundError, match="missing.wav"):
        tonica.detect_files(paths, errors="raise")


def test_each_result_is_handed_over_on_the_calling_thread(wav):
    paths = [wav("a.wav"), "missing.wav", wav("b.wav")]
    seen = []
    results = tonica.detect_files(paths, on_result=lambda *pair: seen.append((*pair, threading.get_ident())))
    assert seen == [(*pair, threading.get_ident()) for pair in zip(paths, results, strict=True)]


def test_damage_is_a_warning_at_the_callers_line(wav):
    path = wav()
    path.write_bytes(path.read_bytes()[:-9999])
    with pytest.warns(tonica.AudioWarning, match="truncated") as caught:
        (estimate,) = tonica.detect_files([path])
    assert caught[0].filename == __file__
    assert "truncated" in estimate.warnings[0]


def test_folders_and_playlists(wav, tmp_path):
    not_utf8 = os.fsdecode(b"m/caf\xe9.wav")
    paths = [wav("m/album/1.WAV", 2), wav(not_utf8, 4)]
    (tmp_path / "m" / "cover.jpg").touch()
    assert tonica.find_files(tmp_path / "m") == paths
    assert [estimate.key for estimate in tonica.detect_files(paths)] == [Key("D"), Key("E")]

    (tmp_path / "set.m3u").write_text("#EXTM3U\nm/album/1.WAV\n")
    assert tonica.find_files(tmp_path / "set.m3u") == paths[:1]
    (tmp_path / "empty").mkdir()
    with pytest.warns(tonica.AudioWarning, match="nothing in this folder"):
        assert tonica.find_files(tmp_path / "empty") == []
    with pytest.raises(FileNotFoundError):
        tonica.find_files(tmp_path / "missing")


def test_no_paths_give_no_results():
    assert tonica.detect_files([]) == []


def test_mistakes_name_their_cause():
    with pytest.raises(TypeError, match="find_files"):
        tonica.detect_files("Music")
    with pytest.raises(TypeError, match="NoneType"):
        tonica.detect_files([None])
    with pytest.raises(ValueError, match="jobs must be"):
        tonica.detect_files([PIECE], jobs=0)
    with pytest.raises(ValueError, match="errors must be"):
        tonica.detect_files([PIECE], errors="ignore")
