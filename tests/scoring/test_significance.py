"""The tests of `compare` hold their level, also on correlated instances and on few groups."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support import TINY_KEY, TINY_XML

from wsdbatch import api
from wsdbatch.errors import UsageError
from wsdbatch.scoring.significance import mcnemar, paired_bootstrap

TRIALS = 400


def outcomes(credits):
    return np.column_stack([credits, np.ones(len(credits))])


def simulated_rates(sentence_count, by_sentence=True, advantage=0.0):
    """How often the bootstrap, its interval and the sign-flip test each find a difference.

    Each system has its own skill in each sentence, so a sentence's instances are correlated.
    """
    generator, findings = np.random.default_rng(0), []
    for seed in range(TRIALS):
        sentences = np.repeat(np.arange(sentence_count), generator.integers(1, 16, sentence_count))
        skills = generator.beta(1.3, 0.7, (2, sentence_count)) + np.array([[advantage], [0]])
        first, second = (generator.random((2, len(sentences))) < skills[:, sentences]).astype(float)
        groups = sentences if by_sentence else None
        result = paired_bootstrap(outcomes(first), outcomes(second), 300, seed, groups=groups)
        sign_flip_p = mcnemar(first, second, groups).mcnemar_p
        excludes_zero = not result.ci_low <= 0 <= result.ci_high
        findings.append([result.bootstrap_p < 0.05, excludes_zero, sign_flip_p < 0.05])
    return np.mean(findings, axis=0)


def test_equal_systems_differ_one_time_in_twenty_unless_instances_are_resampled():
    assert simulated_rates(100) == pytest.approx([0.05] * 3, abs=0.025)
    assert min(simulated_rates(100, by_sentence=False)) > 0.2


def test_a_real_difference_is_found():
    assert min(simulated_rates(100, advantage=0.25)) > 0.9


@pytest.mark.parametrize("sentence_count", [2, 5, 8])
def test_few_groups_give_no_more_false_findings(sentence_count):
    assert max(simulated_rates(sentence_count)) <= 0.06


@pytest.mark.parametrize("group_count", [1, 2, 5])
def test_winning_every_group_is_as_likely_as_a_row_of_heads_or_tails(group_count):
    groups = np.repeat(np.arange(group_count), 50)
    right, wrong = np.ones(len(groups)), np.zeros(len(groups))
    result = paired_bootstrap(outcomes(right), outcomes(wrong), groups=groups)
    exact_p = 2 / 2**group_count
    assert exact_p <= result.bootstrap_p <= exact_p + 0.02
    assert (result.ci_low, result.ci_high) == (-1, 1)
    assert mcnemar(right, wrong, groups).mcnemar_p == pytest.approx(exact_p)


@given(
    st.lists(st.tuples(st.integers(0, 6), st.booleans(), st.booleans()), min_size=1, max_size=40)
)
def test_the_sign_flip_test_equals_a_count_of_all_flips(rows):
    groups, first, second = np.array(rows, int).T
    margins = np.bincount(groups, first - second)
    sums = np.array(list(product([1, -1], repeat=len(margins)))) @ margins
    expected = np.mean(abs(sums) >= abs(margins.sum()))
    assert mcnemar(first, second, groups).mcnemar_p == pytest.approx(expected)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_the_bootstrap_of_groups_agrees_with_scipy(is_weighted):
    generator = np.random.default_rng(1)
    groups = np.repeat(np.arange(800), 2)
    credits = generator.random((2, len(groups)))
    first, second = credits if is_weighted else credits.round()
    gaps = np.bincount(groups, first - second) / 2
    theirs = stats.bootstrap([gaps], np.mean, method="percentile", rng=0)
    ours = paired_bootstrap(outcomes(first), outcomes(second), groups=groups)
    assert (ours.ci_low, ours.ci_high) == pytest.approx(theirs.confidence_interval, abs=0.002)
    assert ours.bootstrap_p == pytest.approx(stats.ttest_1samp(gaps, 0).pvalue, abs=0.03)


def test_compare_groups_by_the_unit_asked_for(wsd, write, monkeypatch):
    text = write("units.xml", TINY_XML.replace("bing", "dog").replace("She", "Someone"))
    key = write("key", TINY_KEY.replace("bing%1:13", "dog%1:05"))
    wsd("dataset", "import", "units", text, "--key", key)
    wrong = write("wrong", "t0 bank%1:17:01::")
    runs = [
        wsd.rows("answers", "import", "units", file, "--name", file.name)[0]["run_id"]
        for file in (write("right", key.read_text().replace(" dog%1:18:01::", "")), wrong)
    ]
    for unit, count in {"instance": 5, "word": 4, "sentence": 2, "document": 1}.items():
        (row,) = wsd.rows("compare", *runs, "--unit", unit)
        assert (row["unit"], row["units"]) == (unit, count)
        assert row["mcnemar_p"] == pytest.approx(2 / 2**count)
    monkeypatch.setenv("WSDBATCH_HOME", str(wsd.home))
    assert [api.compare(*runs)] == wsd.rows("compare", *runs, "--unit", "sentence")
    assert [api.compare(*runs)] == wsd.rows("compare", *runs)
    with pytest.raises(UsageError, match="instance, sentence, document, word"):
        api.compare(*runs, unit="page")
