import dataclasses
import errno
import io
import json
import pickle
import shutil

import numpy as np
import pytest
from sounds import CHECKOUT, PIECE, RATE, cadence

import tonica
from tonica import Key


def test_a_file_gives_its_key_and_its_change():
    estimate = tonica.detect(str(PIECE))
    assert str(estimate.key) == "A minor"
    assert [str(segment.key) for segment in estimate.segments] == ["A minor", "E minor"]
    first, second = estimate.segments
    assert first.start == 0
    assert first.end == second.start == pytest.approx(38, abs=3)
    assert second.end == pytest.approx(estimate.duration)
    assert 0 < estimate.confidence <= 1
    assert estimate.key_share == pytest.approx(38 / 70, abs=0.05)
    assert estimate.reason is None
    assert estimate.warnings == []
    assert "A minor" in repr(estimate)


def test_probabilities_are_in_the_order_of_the_keys():
    estimate = tonica.detect(PIECE)
    ranked = [tonica.KEYS[index] for index in np.argsort(-estimate.probabilities)]
    assert ranked[:2] == [estimate.key, estimate.runner_up]
    assert estimate.probabilities.sum() == pytest.approx(1, abs=1e-5)
    assert estimate.probabilities[estimate.key] == estimate.probabilities.max()


def test_steps_follow_the_change():
    steps = tonica.detect(PIECE).steps
    assert steps.probabilities.shape == (24, len(steps))
    assert steps.times.shape == steps.durations.shape == steps.tonal.shape == (len(steps),)
    np.testing.assert_allclose(steps.probabilities.sum(axis=0), 1, atol=1e-5)
    # The first step would begin half a frame before the audio, so its time is moved to 0.
    np.testing.assert_allclose(np.diff(steps.times[1:]), steps.durations[1:-1], atol=1e-4)
    before = steps.probabilities[:, steps.times < 33].mean(axis=1)
    after = steps.probabilities[:, steps.times > 43].mean(axis=1)
    assert [before.argmax(), after.argmax()] == [Key("Am").index, Key("Em").index]
    assert np.median(steps.tonal) > 0.5


def test_samples_give_what_their_file_gives(piece):
    samples, rate = piece
    from_samples = tonica.detect(samples, sample_rate=rate)
    np.testing.assert_allclose(from_samples.probabilities, tonica.detect(PIECE).probabilities, atol=1e-3)


def test_the_content_of_a_file_gives_the_same():
    content = PIECE.read_bytes()
    wanted = tonica.detect(PIECE).to_dict()
    with open(PIECE, "rb") as file:
        for audio in (content, bytearray(content), io.BytesIO(content), file):
            assert tonica.detect(audio).to_dict() == wanted


def test_the_home_folder_is_expanded(wav, monkeypatch, tmp_path):
    wav("Müsik/a.wav", 7)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert tonica.detect("~/Müsik/a.wav").key == Key("G")


def test_a_part_keeps_the_times_of_its_file():
    estimate = tonica.detect(PIECE, start=42, end=66)
    assert estimate.key == Key("E minor")
    assert (estimate.start, estimate.duration) == pytest.approx((42, 24))
    assert estimate.segments[0].start == pytest.approx(42)
    assert estimate.steps.times[0] == pytest.approx(42, abs=0.5)


def test_tuning_is_in_cents():
    estimate = tonica.detect(cadence(2.2), RATE)
    assert estimate.key == Key("D major")
    assert estimate.tuning_cents == pytest.approx(20, abs=3)
    assert estimate.segments[0].tuning_cents == pytest.approx(20, abs=3)


def test_a_long_silence_is_a_gap():
    first, second = tonica.detect(
        np.concatenate([cadence(0, 20), np.zeros(30 * RATE), cadence(0, 20)]), RATE
    ).segments
    assert (first.end, second.start) == pytest.approx((20, 50), abs=3)


def test_every_built_in_model_runs():
    wanted = {"equivariant", "profile", "krumhansl", "logistic", "cnn", "cnn-gru", "transformer"}
    assert wanted <= set(tonica.MODELS)
    estimates = [tonica.detect(PIECE, model=model, end=35) for model in tonica.MODELS]
    assert {estimate.key for estimate in estimates} <= set(Key("A minor").compatible)
    assert len({estimate.probabilities.tobytes() for estimate in estimates}) == len(tonica.MODELS)


def test_a_model_file_is_read_again_when_it_changes(tmp_path):
    path = tmp_path / "mine.safetensors"
    for name in ("equivariant", "logistic"):
        shutil.copy(CHECKOUT / "crates" / "tonica-infer" / "weights" / f"{name}.safetensors", path)
        assert tonica.detect(PIECE, model=path).to_dict() == tonica.detect(PIECE, model=name).to_dict()


@pytest.mark.parametrize(
    ("samples", "reason"),
    [
        (np.zeros(5 * RATE), "silent"),
        (cadence()[: RATE // 4], "too short"),
        (np.random.default_rng(0).normal(0, 0.1, 10 * RATE), "unpitched"),
    ],
)
def test_audio_without_a_key_says_why(samples, reason):
    estimate = tonica.detect(samples, RATE)
    assert (estimate.key, estimate.reason, estimate.confidence, estimate.segments) == (None, reason, 0, [])
    assert estimate.best_guess in tonica.KEYS
    assert estimate.steps.probabilities.shape == (24, len(estimate.steps))
    assert reason in repr(estimate)


def test_an_estimate_can_be_stored():
    estimate = tonica.detect(PIECE)
    assert set(vars(estimate)) == set(dataclasses.asdict(estimate))
    copy = pickle.loads(pickle.dumps(estimate))
    assert (copy.key, copy.segments) == (estimate.key, estimate.segments)
    np.testing.assert_array_equal(copy.steps.probabilities, estimate.steps.probabilities)
    assert json.loads(json.dumps(copy.to_dict()))["camelot"] == "8A"


@pytest.mark.parametrize("read", [tonica.detect, tonica.load])
class TestFilesThatCannotBeRead:
    def test_a_missing_file_is_as_for_open(self, read, tmp_path):
        path = str(tmp_path / "missing.mp3")
        with pytest.raises(FileNotFoundError) as ours:
            read(path)
        with pytest.raises(FileNotFoundError) as pythons:
            open(path)
        assert (ours.value.errno, ours.value.filename) == (errno.ENOENT, path)
        assert str(ours.value) == str(pythons.value)

    def test_a_folder(self, read, tmp_path):
        with pytest.raises(IsADirectoryError):
            read(tmp_path)

    @pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"la la la\n" * 99, "not audio")])
    def test_other_content_names_the_file_and_the_cause(self, read, tmp_path, content, cause):
        (tmp_path / "song.mp3").write_bytes(content)
        with pytest.raises(tonica.AudioError, match=f"song.mp3: .*{cause}"):
            read(tmp_path / "song.mp3")

    def test_damage_is_a_warning_at_the_callers_line(self, read, wav):
        path = wav()
        path.write_bytes(path.read_bytes()[:-RATE])
        with pytest.warns(tonica.AudioWarning, match="cadence.wav: the file is truncated") as caught:
            read(path)
        assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"model": "best"}, ValueError, "`best` is neither .*equivariant"),
        ({"model": __file__}, ValueError, "not a tonica model"),
        ({"model": None}, TypeError, "NoneType"),
        ({"detail": "high"}, ValueError, 'detail must be one of .*"fine"'),
        ({"sample_rate": 44100}, TypeError, "a file has its own"),
        ({"start": -1}, ValueError, "not a time"),
        ({"start": 9, "end": 3}, ValueError, "must come after"),
        ({"start": 999}, ValueError, "past the end"),
    ],
)
def test_bad_options_name_their_cause(options, error, words):
    with pytest.raises(error, match=words):
        tonica.detect(PIECE, **options)


def test_a_file_must_be_open_for_bytes():
    with open(PIECE) as file, pytest.raises(TypeError, match="'rb'"):
        tonica.detect(file)


def test_load_gives_what_libsndfile_gives(piece):
    wanted, wanted_rate = piece
    samples, rate = tonica.load(PIECE, start=1, end=3)
    assert (rate, samples.dtype) == (wanted_rate, np.float32)
    np.testing.assert_allclose(samples, wanted[rate : 3 * rate], atol=1e-4)
