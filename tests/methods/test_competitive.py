"""Counter-propagation and Fuzzy ARTMAP."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from small_inventory import MONEY, RIVER
from support import instance_of

from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.common.arrays import unpack_nonzeros
from wsdbatch.inventories.words import Word
from wsdbatch.methods.base import Training
from wsdbatch.methods.lvq import artmap
from wsdbatch.methods.lvq.art import Art
from wsdbatch.methods.lvq.counterprop import Counterprop
from wsdbatch.text.instances import Example


def test_counter_propagation_by_hand():
    # Seed 0 starts two units at examples 2 and 0, and presents 2, 0, 1. The first two move nothing.
    # Example 1 is nearer to the unit of example 0, which goes half-way to it in both layers.
    inputs = sparse.csr_array([[1.0, 0, 0], [0.6, 0.8, 0], [0, 0, 1]])
    is_right = np.array([[True, False], [True, True], [False, True]])
    method = Counterprop(units=0.6, rate=0.5, passes=1, label_weight=1, sharpness=np.log(3))
    model = method.network(inputs, is_right)
    half_way = np.array([0.8, 0.4, 0])
    assert unpack_nonzeros("kohonen", model) == pytest.approx(
        np.array([[0, 0, 1], half_way / np.linalg.norm(half_way)])
    )
    assert model["grossberg"] == pytest.approx(np.array([[0, 1], [0.75, 0.25]]))
    # The cosines are 1 and 0, so the units answer three to one.
    (outputs,) = method.outputs(model, sparse.csr_array([[0, 0, 1.0]]))
    assert outputs == pytest.approx([0.25 * 0.75, 0.75 + 0.25 * 0.25])


def test_artmap_by_hand():
    # The second point grows the first box to size 0.4. The third lies in it with another label, so
    # it gets a box of its own. The fourth would make the first box larger than 0.5.
    points = sparse.csr_array([[0.2, 0.2], [0.4, 0.4], [0.3, 0.3], [0.1, 0.0]])
    options = {"largest": 0.5, "choice": 0.1, "rate": 1}
    boxes = artmap.train(points, np.array([0, 0, 1, 0]), np.arange(4), **options)
    assert boxes.labels.tolist() == [0, 1, 0]
    assert pytest.approx(np.array([[0.2, 0.2], [0.3, 0.3], [0.1, 0]])) == boxes.lows.T
    assert pytest.approx(np.array([[0.4, 0.4], [0.3, 0.3], [0.1, 0]])) == boxes.highs.T
    (choices,) = artmap.choices(boxes, sparse.csr_array([[0.4, 0.2]]), 0.1)
    assert choices == pytest.approx([1.6 / 1.7, 1.8 / 2.1, 1.5 / 2.1])


@given(st.integers(0, 10**6), st.sampled_from([1.0, 0.4]))
def test_the_boxes_agree_with_the_equations(seed, rate):
    draw, width, vigilance = np.random.default_rng(seed), 5, 0.6
    points = draw.random((15, width)) * (draw.random((15, width)) < 0.7)
    labels, weights, taught = draw.integers(3, size=15), [], []
    for point, label in zip(points, labels, strict=True):
        coded, least = np.r_[point, 1 - point], vigilance
        overlaps = [np.minimum(coded, w).sum() for w in weights]
        for j in np.argsort([-o / (0.1 + w.sum()) for o, w in zip(overlaps, weights, strict=True)]):
            if overlaps[j] / width >= least:
                if taught[j] == label:
                    weights[j] = rate * np.minimum(coded, weights[j]) + (1 - rate) * weights[j]
                    break
                least = overlaps[j] / width + 2e-7
        else:
            weights.append(coded)
            taught.append(label)
    options = {"largest": width * (1 - vigilance), "choice": 0.1, "rate": rate}
    boxes = artmap.train(sparse.csr_array(points), labels, np.arange(15), **options)
    assert boxes.labels.tolist() == taught
    assert np.c_[boxes.lows.T, 1 - boxes.highs.T] == pytest.approx(np.array(weights), abs=1e-5)


@pytest.mark.parametrize("method", [Counterprop(), Art(), Art(latent=0)])
def test_they_learn_from_the_context_and_say_why(small, method):
    texts = {"muddy river bank": RIVER, "river bank shore": RIVER, "bank loan money": MONEY}
    texts["bank loan company"] = MONEY
    examples = [Example(instance_of(text, "bank", "n"), (label,)) for text, label in texts.items()]
    resources = OfflineResources(small)
    model = method.fit(Training(Word("bank", "n"), [RIVER, MONEY], {"train": examples}), resources)
    tests = [instance_of(text, "bank", "n") for text in ("a river bank", "my bank loan")]
    evidence = method.predict(model, tests, resources)
    assert [max(one.scores, key=one.scores.get) for one in evidence] == [RIVER, MONEY]
    reasons = [one for one in method.reasons(model, tests[1], resources) if one.sense == MONEY]
    assert sum(one.amount for one in reasons) == pytest.approx(evidence[1].scores[MONEY], abs=0.1)
    assert "loan" in max(reasons, key=lambda one: one.amount).what
