import librosa
import numpy as np
import pytest
from sounds import RATE, cadence, tone

import tonica

MUSIC = cadence(seconds=4) + np.random.default_rng(0).normal(0, 0.01, 4 * RATE).astype(np.float32)
FEATURES = [tonica.cqt, tonica.stft, tonica.hpcp, tonica.chroma]


def worst_error(ours, theirs):
    """The greatest difference in each frame, as a share of that frame's strongest bin."""
    assert ours.shape == theirs.shape
    return np.abs(ours - theirs).max(axis=0) / theirs.max(axis=0)


@pytest.mark.parametrize(
    "options",
    [{}, {"hop_length": 1024, "fmin": 55.0, "n_bins": 120, "bins_per_octave": 24, "filter_scale": 0.8}],
)
def test_cqt_is_librosas(options):
    errors = worst_error(tonica.cqt(MUSIC, RATE, **options), abs(librosa.cqt(MUSIC, sr=RATE, **options)))
    # Each chord is cut off on the second, and there both transforms stray from the exact one.
    times = librosa.times_like(errors, sr=RATE, hop_length=options.get("hop_length", 512))
    assert errors[abs(times - times.round()) > 0.2].max() < 0.01
    assert errors.max() < 0.07


def test_cqt_can_read_as_amplitude():
    frame = tonica.cqt(0.25 * tone(69), RATE, scaling="amplitude")[:, 20]
    assert frame.argmax() == 69 - librosa.note_to_midi("C1")
    assert frame.max() == pytest.approx(0.25, rel=0.01)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"n_fft": 1024},
        {"n_fft": 4096, "win_length": 1000},
        {"hop_length": 441, "window": ("kaiser", 8)},
        *({"window": name} for name in ("boxcar", "bartlett", "hamming", "blackman", "blackmanharris")),
    ],
)
def test_stft_is_librosas(options):
    assert worst_error(tonica.stft(MUSIC, **options), abs(librosa.stft(MUSIC, **options))).max() < 1e-5


def test_chroma_has_the_shape_and_the_notes_of_librosas():
    ours, theirs = tonica.chroma(MUSIC, RATE), librosa.feature.chroma_cqt(y=MUSIC, sr=RATE)
    assert ours.shape == theirs.shape
    np.testing.assert_array_equal(ours.max(axis=0), 1)
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.95
    assert set(np.argsort(ours[:, 20])[-3:]) == {0, 4, 7}


def test_chroma_corrects_the_tuning():
    def mean(samples, **options):
        return tonica.chroma(samples, RATE, norm=None, **options).mean(axis=1)

    in_tune, sharp = mean(tone(69)), tone(69.4)
    assert mean(sharp)[9] == pytest.approx(in_tune[9], rel=0.15)
    assert mean(sharp, tuning_cents=40)[9] == pytest.approx(in_tune[9], rel=0.15)
    assert mean(sharp, tuning_cents=0)[9] < 0.6 * in_tune[9]


@pytest.mark.parametrize(("options", "peak"), [({}, 27), ({"n_bins": 12}, 9), ({"win_length": 4096}, 27)])
def test_hpcp_starts_at_c(options, peak):
    assert tonica.hpcp(tone(69), RATE, **options)[:, 20].argmax() == peak


def test_hpcp_takes_its_options():
    def frame(**options):
        return tonica.hpcp(0.5 * tone(69) + 0.1 * tone(84), RATE, n_bins=12, norm=None, **options)[:, 20]

    # A peak adds the square of its amplitude.
    assert frame()[[9, 0]] == pytest.approx([0.25, 0.01], rel=0.02)
    assert frame(fmin=500)[9] < 1e-4
    assert frame(fmax=500)[0] < 1e-4
    assert frame(peak_threshold=0.2)[0] == 0
    assert frame(width=4)[10] == pytest.approx(0.125, rel=0.02)
    # A is the third harmonic of D.
    assert frame()[2] < 1e-4 < 0.1 < frame(harmonics=2)[2]


@pytest.mark.parametrize("feature", [tonica.hpcp, tonica.chroma])
@pytest.mark.parametrize(("norm", "order"), [("max", np.inf), ("sum", 1), ("euclidean", 2)])
def test_frames_are_normalised_as_by_librosa(feature, norm, order):
    wanted = librosa.util.normalize(feature(MUSIC, RATE, norm=None), norm=order)
    np.testing.assert_allclose(feature(MUSIC, RATE, norm=norm), wanted, atol=1e-6)
    np.testing.assert_allclose(feature(MUSIC, RATE, norm=order), wanted, atol=1e-6)


@pytest.mark.parametrize("feature", FEATURES)
@pytest.mark.parametrize("length", [1, 511, 512, 513, 16_384, 40_000])
def test_time_is_the_last_axis(feature, length):
    frames = feature(np.zeros(length), sample_rate=44_100)
    assert (frames.shape[1], frames.dtype) == (1 + length // 512, np.float32)
    assert frames.flags.writeable
    assert not frames.any()


@pytest.mark.parametrize("feature", FEATURES)
def test_channels_can_be_kept_apart(feature):
    stereo = np.stack([MUSIC, cadence(5, seconds=4)])
    wanted = [feature(channel, RATE) for channel in stereo]
    np.testing.assert_array_equal(feature(stereo, RATE, mono=False), wanted)
    np.testing.assert_array_equal(feature(stereo.T, RATE, mono=False), wanted)


def test_beats_are_at_the_clicks():
    clicks = np.arange(0.5, 19.5, 0.6)
    tempo, times = tonica.beats(librosa.clicks(times=clicks, sr=RATE, length=20 * RATE), sample_rate=RATE)
    assert tempo == pytest.approx(100, abs=0.5)
    np.testing.assert_allclose(times, clicks, atol=0.025)


def test_silence_has_no_beats():
    beats = tonica.beats(np.zeros(5 * RATE), RATE)
    assert (beats.tempo, beats.times.shape) == (0, (0,))


@pytest.mark.parametrize(
    ("feature", "options", "words"),
    [
        (tonica.cqt, {"n_bins": 120}, "22050 Hz cannot hold; ask for fewer bins"),
        (tonica.cqt, {"hop_length": 0}, "hop_length must be"),
        (tonica.cqt, {"fmin": float("nan")}, "lowest frequency is NaN"),
        (tonica.cqt, {"scaling": True}, "scaling must be one of"),
        (tonica.stft, {"window": "gaussian"}, "window must be .*'hann'"),
        (tonica.stft, {"window": np.ones(2048)}, "window must be .*not ndarray"),
        (tonica.stft, {"win_length": 4096}, "does not fit in an FFT of 2048"),
        (tonica.stft, {"n_fft": 10**8}, "must be from 1 to 1048576"),
        (tonica.hpcp, {"n_bins": 5}, "from 12 to 360"),
        (tonica.hpcp, {"norm": "l3"}, "norm must be one of"),
        (tonica.chroma, {"tuning_cents": float("nan")}, "tuning_cents must be"),
    ],
)
def test_bad_settings_name_their_cause(feature, options, words):
    with pytest.raises(ValueError, match=words):
        feature(MUSIC, RATE, **options)


def test_a_result_too_large_for_memory_is_refused():
    with pytest.raises(MemoryError):
        tonica.stft(np.broadcast_to(np.float32(0), 10**9), n_fft=2**20, hop_length=1)
