"""The built-in experiments, run whole."""

import pytest


def measured(rows):
    return {(row["table"], row["series"], row["setting"]): row["measured"] for row in rows}


def figure(figures, table, series, setting=""):
    (value,) = (v for (t, *rest), v in figures.items() if table in t and rest == [series, setting])
    return pytest.approx(value, abs=0.001)


def test_the_lvq_paper(wsd, mirror, tmp_path):
    figures = measured(wsd.rows("reproduce", "lvq", "-o", tmp_path))
    assert figure(figures, "2: recall", "most frequent sense") == 0.476
    assert figure(figures, "2: recall", "the paper's recipe") == 0.460
    assert figure(figures, "2: recall", "default settings") == 0.699
    assert figure(figures, "2: recall", "counter-propagation").expected > 0.66
    assert figure(figures, "2: recall", "Fuzzy ARTMAP").expected > 0.64
    assert figure(figures, "adds", "the paper's recipe", "semcor=off wordnet=off") == 0.496
    assert figure(figures, "adds", "default settings, SemCor and WordNet only") == 0.454
    assert (tmp_path / "lvq-figure-2.png").read_bytes().startswith(b"\x89PNG")


def test_the_voting_paper(wsd, mirror, tmp_path):
    # Only the word space's figures depend on the corpus, which is a small one here.
    corpus = mirror / "corpus/oanc/berlitz1.txt.gz"
    figures = measured(wsd.rows("reproduce", "voting", corpus, "-o", tmp_path))
    assert figure(figures, "paper's recipe", "Moby", "mean") == 0.636
    assert figure(figures, "paper's recipe", "Lin", "mean") == 0.651
    assert figure(figures, "default settings", "Lin", "mean") == 0.695
    assert figure(figures, "Table 5", "first sense") == 0.587
    assert figure(figures, "Table 5", "voting, Lin") == 0.528
    # It beats a sense drawn at random.
    assert figure(figures, "default settings", "word space", "mean").expected > 0.55
    assert (tmp_path / "voting-figure-6.png").exists()
