"""Arrays as people have them."""

import array

import librosa
import numpy as np
import pytest
import scipy.io.wavfile
import soundfile
from sounds import RATE, cadence

import tonica

# Whole steps of 8 bits, which every type holds exactly.
STEPS = np.round(cadence(3, seconds=4) * 128)
CLEAN = (STEPS / 128).astype(np.float32)


def read_only(samples):
    copy = samples.copy()
    copy.flags.writeable = False
    return copy


def field_of_records(samples):
    records = np.zeros(len(samples), [("flag", "u1"), ("sample", "f4")])
    records["sample"] = samples
    return records["sample"]


FORMS = {
    "float64": CLEAN.astype(np.float64),
    "float16": CLEAN.astype(np.float16),
    "big-endian float": CLEAN.astype(">f4"),
    "int8": STEPS.astype(np.int8),
    "uint8": (STEPS + 128).astype(np.uint8),
    "int16": (STEPS * 2**8).astype(np.int16),
    "big-endian int16": (STEPS * 2**8).astype(">i2"),
    "int32": (STEPS * 2**24).astype(np.int32),
    "list": CLEAN.tolist(),
    "array.array": array.array("h", (STEPS * 2**8).astype(np.int16).tolist()),
    "every other": CLEAN.repeat(2)[::2],
    "backwards in memory": CLEAN[::-1].copy()[::-1],
    "read-only": read_only(CLEAN),
    "unaligned": np.frombuffer(b"\0" + CLEAN.tobytes(), np.float32, offset=1),
    "field of records": field_of_records(CLEAN),
    "one row": CLEAN[np.newaxis],
    "one column": CLEAN[:, np.newaxis],
    "channels last": np.stack([CLEAN, CLEAN], axis=1),
    "channels first": np.stack([CLEAN, CLEAN]),
    "channels first, transposed": np.stack([CLEAN, CLEAN]).T,
    "channels first, int16": (np.stack([STEPS, STEPS]) * 2**8).astype(np.int16),
    "broadcast": np.broadcast_to(CLEAN, (2, len(CLEAN))),
    "six channels": np.stack([CLEAN] * 6, axis=1),
}
CALLS = [tonica.detect, tonica.cqt, tonica.stft, tonica.hpcp, tonica.chroma, tonica.beats]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_what_clean_samples_give(form):
    estimate = tonica.detect(FORMS[form], sample_rate=RATE)
    assert str(estimate.key) == "Eb major"
    np.testing.assert_array_equal(estimate.probabilities, tonica.detect(CLEAN, RATE).probabilities)
    # This shows the scale too, which detection ignores.
    np.testing.assert_array_equal(tonica.cqt(FORMS[form], sample_rate=RATE), tonica.cqt(CLEAN, RATE))


def test_a_list_of_integers_is_taken_as_it_is():
    np.testing.assert_array_equal(tonica.cqt(STEPS.astype(int).tolist(), RATE), tonica.cqt(STEPS, RATE))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_stereo_from_each_reader_gives_what_the_file_gives(tmp_path):
    path = tmp_path / "stereo.wav"
    soundfile.write(path, np.stack([cadence(0), cadence(7) / 2], axis=1), RATE)
    wanted = tonica.detect(path).probabilities
    rate, from_scipy = scipy.io.wavfile.read(path)
    for audio in (soundfile.read(path), librosa.load(path, sr=None, mono=False), (from_scipy, rate)):
        np.testing.assert_allclose(tonica.detect(*audio).probabilities, wanted, atol=1e-6)


def test_channels_in_opposite_phase_do_not_cancel():
    assert str(tonica.detect(np.stack([CLEAN, -CLEAN]), RATE).key) == "Eb major"
    np.testing.assert_allclose(tonica.cqt(np.stack([CLEAN, -CLEAN]), RATE), tonica.cqt(CLEAN, RATE))


@pytest.mark.parametrize("rate", [float(RATE), np.int64(RATE), np.float32(RATE)])
def test_a_rate_of_any_numeric_type(rate):
    assert tonica.detect(CLEAN, rate).duration == 4


def spoiled(value):
    samples = np.stack([CLEAN, CLEAN])
    samples[1, 70_001] = value
    return samples


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    ("samples", "rate", "error", "words"),
    [
        (spoiled(np.nan), RATE, ValueError, "sample 70001 is NaN"),
        (spoiled(-np.inf).astype(np.float64), RATE, ValueError, "sample 70001 is -inf"),
        (np.append(CLEAN[:40], np.float32("nan")), RATE, ValueError, "sample 40 is NaN"),
        (np.zeros(0), RATE, ValueError, "no samples"),
        (np.zeros((0, 2)), RATE, ValueError, "no samples"),
        (np.zeros((2, 2, 99)), RATE, ValueError, r"not \(2, 2, 99\)"),
        (np.zeros((1025, 300)), RATE, ValueError, "more than 256 channels"),
        (0.5, RATE, ValueError, "shape"),
        (CLEAN.astype(complex), RATE, TypeError, "complex128"),
        (CLEAN > 0, RATE, TypeError, "bool"),
        (None, RATE, TypeError, "NoneType"),
        (CLEAN.tobytes(), RATE, TypeError, "frombuffer"),
        (CLEAN, 44.1, ValueError, "sample_rate must be a whole number"),
        (CLEAN, -1, ValueError, "sample_rate must be a whole number"),
        (CLEAN, float("nan"), ValueError, "sample_rate must be a whole number"),
        (CLEAN, 10**12, ValueError, "sample_rate must be a whole number"),
        (CLEAN, 10**7, ValueError, "sample rate"),
        (CLEAN, "44100", TypeError, "sample_rate must be a whole number, not str"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause(call, samples, rate, error, words):
    with pytest.raises(error, match=words):
        call(samples, rate)


def test_mistakes_that_only_detect_allows():
    with pytest.raises(TypeError, match="sample_rate"):
        tonica.detect(CLEAN)
    with pytest.raises(TypeError, match="detect_files"):
        tonica.detect(["a.mp3", "b.mp3"])
    with pytest.raises(TypeError, match="slice the array"):
        tonica.detect(CLEAN, RATE, end=2)
    with pytest.raises(ValueError, match="4000 Hz cannot hold"):
        tonica.detect(CLEAN, 4000)


def test_a_path_for_a_feature_is_told_of_load():
    with pytest.raises(TypeError, match="tonica.load"):
        tonica.cqt("song.mp3", RATE)
