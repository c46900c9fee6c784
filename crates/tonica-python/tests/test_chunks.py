"""`Stream` and `Live`."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile
from sounds import PIECE, RATE, cadence

import tonica
from tonica import Key


def test_a_stream_of_blocks_gives_what_the_whole_gives(piece):
    stream = tonica.Stream(piece[1])
    for block in soundfile.blocks(PIECE, blocksize=4099):
        stream.push(block)
    assert stream.finish().to_dict() == tonica.detect(*piece).to_dict()


def test_stereo_chunks_of_any_layout_and_size():
    stereo = np.stack([cadence(0), cadence(7) / 2], axis=1)
    stream = tonica.Stream(RATE, channels=2)
    stream.push(stereo[:1])
    stream.push(stereo[1:2].T)
    stream.push(stereo[2:2])
    stream.push([])
    stream.push(stereo[2:50_000].T.copy())
    interleaved = stereo[50_000:].ravel()
    stream.push(interleaved[:333])
    stream.push(interleaved[333:])
    np.testing.assert_array_equal(stream.finish().probabilities, tonica.detect(stereo, RATE).probabilities)


def test_live_follows_the_change(piece):
    samples, rate = piece
    live = tonica.Live(rate)
    assert live.current is None
    live.push(samples[: 30 * rate])
    assert (live.current.key, live.current.end) == (Key("Am"), pytest.approx(30))
    live.push(samples[30 * rate :])
    assert live.current.key == Key("Em")
    segments = live.take_finished() + live.finish()
    assert [segment.key for segment in segments] == [Key("Am"), Key("Em")]
    assert segments[1].start == pytest.approx(38, abs=3)


def test_a_settled_segment_is_taken_once():
    live = tonica.Live(RATE)
    live.push(np.concatenate([cadence(0, 40), cadence(3, 60)]))
    assert [segment.key for segment in live.take_finished()] == [Key("C")]
    assert live.take_finished() == []
    assert [segment.key for segment in live.finish()] == [Key("Eb")]


def test_one_thread_reads_while_another_pushes(piece):
    samples, rate = piece
    live = tonica.Live(rate)
    with ThreadPoolExecutor(1) as pool:
        pushing = pool.submit(lambda: [live.push(chunk) for chunk in np.array_split(samples, 500)])
        ends = [live.current for _ in iter(pushing.done, True)]
        pushing.result()
    times = [segment.end for segment in [*ends, live.current] if segment]
    assert times == sorted(times)
    assert times[-1] == pytest.approx(len(samples) / rate)


@pytest.mark.parametrize("kind", [tonica.Stream, tonica.Live])
def test_mistakes_name_their_cause(kind):
    with pytest.raises(ValueError, match="4000 Hz cannot hold"):
        kind(4000)
    with pytest.raises(ValueError, match="999 channels"):
        kind(RATE, 999)
    stream = kind(RATE)
    with pytest.raises(ValueError, match=r"\(512, 2\) does not fit a stream with channels=1"):
        stream.push(np.zeros((512, 2)))
    stream.finish()
    with pytest.raises(ValueError, match=r"finish\(\) has been called"):
        stream.push(np.zeros(512))
