import copy
import pickle

import pytest

from tonica import KEYS, Key


def test_a_key_in_every_notation():
    key = Key("Gbm")
    names = {"standard": "F# minor", "short": "F#m", "camelot": "11A", "open-key": "4m", "jams": "F#:minor"}
    assert {notation: key.name(notation) for notation in names} == names
    assert {Key(name) for name in names.values()} == {key, Key(key)}
    assert (str(key), repr(key), f"{key:>9}") == ("F# minor", "Key('F# minor')", " F# minor")
    assert (key.tonic, key.pitch_class, key.mode, key.index) == ("F#", 6, "minor", 18)
    assert (key.camelot, key.open_key, key.name()) == ("11A", "4m", "F# minor")


def test_related_keys():
    key = Key("A minor")
    related = [key.relative, key.parallel, key.dominant, key.subdominant]
    assert [str(other) for other in related] == ["C major", "A major", "E minor", "D minor"]
    assert {other.camelot for other in key.compatible} == {"8A", "8B", "7A", "9A"}
    assert [key.transpose(3), key.transpose(-14), key.transpose(12 * 10**12)] == [Key("Cm"), Key("Gm"), key]


def test_keys_sort_and_index_in_their_order():
    assert [str(KEYS[index]) for index in (0, 11, 12, 23)] == ["C major", "B major", "C minor", "B minor"]
    assert sorted(set(KEYS)) == list(KEYS)
    assert [range(24)[key] for key in KEYS] == list(range(24))


def test_a_key_is_a_value():
    key = Key("Eb")
    assert pickle.loads(pickle.dumps(key)) == copy.deepcopy(key) == key
    assert key not in ("Eb major", None, 3)


def test_bad_names_are_refused():
    with pytest.raises(ValueError, match='"H dorian" is not a major or minor key'):
        Key("H dorian")
    with pytest.raises(ValueError, match="not a notation; use standard"):
        Key("C").name("roman")
    with pytest.raises(TypeError, match="int"):
        Key(3)
