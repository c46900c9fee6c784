from itertools import product

import mir_eval
import numpy as np
import pytest
import scipy.stats
from sounds import PIECE

import tonica
from tonica import Key, mirex

NAMES = [str(key) for key in tonica.KEYS] + ["X"]


def test_every_pair_scores_as_in_mir_eval():
    for reference, estimate in product(NAMES, NAMES):
        theirs = mir_eval.key.weighted_score(reference, estimate)
        swapped = mir_eval.key.weighted_score(estimate, reference)
        assert mirex.weighted_score(reference, estimate, fifths="above") == theirs
        assert mirex.weighted_score(reference, estimate) == max(theirs, swapped)


def test_a_key_in_any_form():
    assert mirex.relation("8A", tonica.detect(PIECE)) == "correct"
    assert mirex.relation(Key("C"), np.str_("F major")) == "fifth_below"
    assert mirex.relation("C", None) == "no_key"
    assert mirex.relation("none", "N") == "correct"


def test_a_summary_counts_each_kind():
    summary = mirex.evaluate(np.array(["C"] * 5), iter(["C", "C", "G", "Am", None]))
    assert (summary.count, summary.score, summary.accuracy) == pytest.approx((5, 2.8 / 5, 0.4))
    counted = {name: count for name, count in summary.relations.items() if count}
    assert counted == {"correct": 2, "fifth_above": 1, "relative": 1, "no_key": 1}
    assert summary.confusion.shape == (25, 25)
    assert summary.confusion[0, [0, 7, 21, 24]].tolist() == [2, 1, 1, 1]


def test_the_interval_is_the_binomial_one():
    summary = mirex.evaluate(["C"] * 400, ["C"] * 280 + ["F#"] * 120, seed=1)
    assert summary.interval == pytest.approx(
        np.divide(scipy.stats.binom.interval(0.95, 400, 0.7), 400), abs=0.005
    )


def test_a_comparison_is_the_sign_test():
    first = ["C"] * 15 + ["F#"] * 5 + ["C"] * 30
    second = ["F#"] * 15 + ["C"] * 5 + ["C"] * 30
    comparison = mirex.compare(["C"] * 50, first, second)
    assert (comparison.better, comparison.worse, comparison.difference) == (15, 5, pytest.approx(0.2))
    assert comparison.p_value == pytest.approx(scipy.stats.binomtest(15, 20).pvalue, abs=0.01)
    assert 0 < comparison.interval[0] < 0.2 < comparison.interval[1]


def test_timelines():
    reference = [(60, 100, "G"), (0, 60, "C"), (100, 120, "N")]
    estimate = [(0, 62, "C"), (62, 80, "G"), (80, 120, "F#")]
    score = mirex.evaluate_timelines([reference], [estimate])
    assert score.time_weighted == pytest.approx((60 + 2 * 0.5 + 18) / 100)
    assert (score.precision, score.recall, score.left_whole) == (0.5, 1, None)

    found = tonica.detect(PIECE)
    labels = [(0, 38, "Am"), (38, 70, "Em")]
    assert mirex.evaluate_timelines([labels, labels], [found, found.segments]).f_measure == 1


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: mirex.evaluate([], []), ValueError, "nothing to score"),
        (lambda: mirex.evaluate(["C"], ["C", "D"]), ValueError, "1 pieces, but estimates has 2"),
        (lambda: mirex.evaluate(["C", "C other"], ["C", "D"]), ValueError, r'references\[1\]: "C other"'),
        (lambda: mirex.evaluate(["C"], [float("nan")]), TypeError, r"estimates\[0\]: .* not nan"),
        (lambda: mirex.evaluate("Ab", "Ab"), TypeError, "a key for each piece"),
        (lambda: mirex.evaluate({"a": "C"}, {"a": "D"}), TypeError, "not dict"),
        (lambda: mirex.weighted_score("C", "G", fifths="below"), ValueError, "'both' or 'above'"),
        (lambda: mirex.evaluate_timelines([(0, 9, "C")], [(0, 9, "C")]), TypeError, "timeline of one piece"),
        (lambda: mirex.evaluate_timelines([[(9, 0, "C")]], [[]]), ValueError, "from 9 s to 0 s"),
        (lambda: mirex.evaluate_timelines([[(0, 9, "C"), (5, 12, "D")]], [[]]), ValueError, "overlap at 5"),
    ],
)
def test_bad_input_names_its_cause(call, error, words):
    with pytest.raises(error, match=words):
        call()
