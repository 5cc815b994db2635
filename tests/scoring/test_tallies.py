"""Macro averages, their test, and the correction for many tests."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsdbatch.scoring.tallies import Tallies, difference_p, holm


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([3 * 0.03, 4 * 0.01, 3 * 0.03, 0.6])


@given(st.lists(st.floats(0, 1), min_size=1, max_size=20))
def test_holm_lies_between_no_correction_and_bonferronis(p_values):
    for p, corrected in zip(p_values, holm(p_values), strict=True):
        assert p <= corrected <= min(1, p * len(p_values))


@pytest.mark.parametrize("seed", range(3))
def test_the_test_of_macro_averages_agrees_with_trying_every_swap(seed):
    draw, size = np.random.default_rng(seed), 16
    classes, groups = draw.integers(1, 5, size), np.arange(size) // 2
    first, second = (draw.random((2, size)) < [[0.8], [0.4]]).astype(float)

    def tallies(credits):
        return Tallies(np.arange(size), classes, np.column_stack([credits, np.ones((size, 2))]))

    def gap(swaps):
        ours, theirs = np.where(np.array(swaps)[groups], [second, first], [first, second])
        return abs(tallies(ours).averages().f1 - tallies(theirs).averages().f1)

    gaps = [gap(swaps) for swaps in product([False, True], repeat=size // 2)]
    exact = np.mean(np.array(gaps) >= gaps[0] - 1e-12)
    p = difference_p(tallies(first), tallies(second), groups, 10_000, 0)
    assert p == pytest.approx(exact, abs=0.02)
    assert difference_p(tallies(first), tallies(first), groups, 100, 0) == 1
