"""The voting equations, and each source's way of using the context."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from support import instance_of

from wsdbatch.catalogue.offline import LoadedThesaurus, OfflineResources
from wsdbatch.inventories.words import Word
from wsdbatch.methods.vote.method import Vote
from wsdbatch.similarity.measures import load_measure
from wsdbatch.spaces.space import WordSpace
from wsdbatch.thesauri.thesaurus import Entry

BANK = Word("bank", "n")
PAPER = Vote.of(recipe="paper", source="own")


def thesaurus(weighted=True, **entries):
    return LoadedThesaurus(
        Entry(Word(head, "n"), list(listed), list(listed.values()) if weighted else None)
        for head, listed in entries.items()
    )


def related(vote, source, text, small):
    instance = instance_of(text, *BANK)
    ((lemmas, weights),) = vote.related(BANK, [instance], OfflineResources(small, own=source))
    return dict(zip(lemmas, weights, strict=True))


def overlaps(small, first, second):
    synsets = (small.inventory.synsets_of(Word(lemma, "n")) for lemma in (first, second))
    return load_measure(small, "lesk")(*synsets)


def test_the_papers_equations(small):
    # The target and a word that the inventory lacks are dropped before the top two.
    source = thesaurus(bank={"bank": 1, "zorp": 1, "lender": 0.5, "shore": 0.2, "land": 0.1})
    vote = replace(PAPER, context="none", k=2)
    (evidence,) = vote.score(
        BANK, [instance_of("bank", *BANK)], OfflineResources(small, own=source)
    )
    lender, shore = (overlaps(small, "bank", voter).max(axis=1) for voter in ("lender", "shore"))
    expected = 0.5 * lender / lender.sum() + 0.2 * shore / shore.sum()
    assert list(evidence.scores.values()) == pytest.approx(expected)
    assert evidence.details == {"k": 2}


def test_lins_matrix(small):
    source = thesaurus(
        bank={"lender": 0.5, "shore": 0.2},
        river={"bank": 0.3, "shore": 0.4},
        money={"bank": 0.4, "shore": 0.3, "lender": 0.1},
    )
    text = "river bank money"
    assert related(PAPER, source, text, small) == pytest.approx({"shore": 0.96, "lender": 0.8})
    own = np.array([overlaps(small, "bank", other).max() for other in ("river", "money")])
    found = related(replace(PAPER, own_row="overlap"), source, text, small)
    assert found["lender"] == pytest.approx(own[1] / np.linalg.norm(own))
    assert related(PAPER, source, "bank zebra", small) == {"lender": 0.5, "shore": 0.2}


def test_mobys_matrix(small):
    source, context = thesaurus(weighted=False, bank={"shore": 1}), ("land", "loan")
    bank, shore = (
        np.array([overlaps(small, row, column).max() for column in context])
        for row in ("bank", "shore")
    )
    cosine = bank @ shore / np.linalg.norm(bank) / np.linalg.norm(shore)
    assert 0 < cosine < 1
    assert related(PAPER, source, "land bank loan", small) == pytest.approx({"shore": cosine})


def test_a_space_in_context(small):
    words = ["bank", "shore", "lender", "river", "money"]
    cells = np.zeros((5, 5), np.float32)
    cells[:3, 3:] = [[1, 1], [4, 3], [0, 1]]
    space = WordSpace(words, sparse.csr_array(cells), dimensions_are_words=True)
    assert related(PAPER, space, "river bank", small) == pytest.approx({"shore": 0.8})
    own = {"shore": 7 / 5 / 2**0.5, "lender": 1 / 2**0.5}
    assert related(PAPER, space, "bank zebra", small) == pytest.approx(own)
    both = related(Vote(source="own"), space, "river bank", small)
    assert both == pytest.approx({"shore": own["shore"] * 1.1, "lender": own["lender"] * 0.1})
    dense = WordSpace(words, cells)
    assert related(PAPER, dense, "lender bank", small) == pytest.approx({"lender": 1, "shore": 0.6})


def test_a_sweep_gives_what_each_run_gives_alone(small):
    nouns = ["lender", "shore", "land", "company", "loan"]
    library = OfflineResources(small, own=thesaurus(weighted=False, bank=dict.fromkeys(nouns)))
    instances = [instance_of(text, *BANK) for text in ("river bank boat", "bank money loan")]
    variants = [
        Vote(source="own", k=k, context=c) for k in (1, 4, 99) for c in ("none", "sentence")
    ]
    alone = [[v.score(BANK, [one], library)[0] for one in instances] for v in variants]
    assert Vote.score_sweep([(variant, library) for variant in variants], BANK, instances) == alone
    assert alone[-1][0].details == {"k": 5}
