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


def related(vote, source, text, lexicon):
    instance = instance_of(text, *BANK)
    ((lemmas, weights),) = vote.related(BANK, [instance], OfflineResources(lexicon, own=source))
    return dict(zip(lemmas, weights, strict=True))


def overlaps(lexicon, first, second):
    synsets = (lexicon.wordnet.synsets_of(Word(lemma, "n")) for lemma in (first, second))
    return load_measure(lexicon, "lesk")(*synsets)


def test_the_papers_equations(lexicon):
    # The target, a word that WordNet lacks and an adjective are dropped before the top two.
    source = thesaurus(
        bank={"bank": 1, "zorp": 1, "creative": 1, "lender": 0.5, "shore": 0.2, "x": 0.1}
    )
    vote = replace(PAPER, context="none", k=2)
    (evidence,) = vote.score(
        BANK, [instance_of("bank", *BANK)], OfflineResources(lexicon, own=source)
    )
    lender, shore = (overlaps(lexicon, "bank", voter).max(axis=1) for voter in ("lender", "shore"))
    expected = 0.5 * lender / lender.sum() + 0.2 * shore / shore.sum()
    assert list(evidence.scores.values()) == pytest.approx(expected)
    assert evidence.details == {"k": 2}


def test_lins_matrix(lexicon):
    source = thesaurus(
        bank={"lender": 0.5, "shore": 0.2},
        river={"bank": 0.3, "shore": 0.4},
        money={"bank": 0.4, "shore": 0.3, "lender": 0.1},
    )
    text = "river bank money"
    assert related(PAPER, source, text, lexicon) == pytest.approx({"shore": 0.96, "lender": 0.8})
    own = np.array([overlaps(lexicon, "bank", other).max() for other in ("river", "money")])
    found = related(replace(PAPER, own_row="overlap"), source, text, lexicon)
    assert found["lender"] == pytest.approx(own[1] / np.linalg.norm(own))
    assert related(PAPER, source, "bank zebra", lexicon) == {"lender": 0.5, "shore": 0.2}


def test_mobys_matrix(lexicon):
    source = thesaurus(weighted=False, bank={"shore": 1})
    bank, shore = (
        np.array([overlaps(lexicon, row, column).max() for column in ("river", "money")])
        for row in ("bank", "shore")
    )
    cosine = bank @ shore / np.linalg.norm(bank) / np.linalg.norm(shore)
    assert related(PAPER, source, "river bank money", lexicon) == pytest.approx({"shore": cosine})


def test_a_space_in_context(lexicon):
    words = ["bank", "shore", "lender", "river", "money"]
    cells = np.zeros((5, 5), np.float32)
    cells[:3, 3:] = [[1, 1], [4, 3], [0, 1]]
    space = WordSpace(words, sparse.csr_array(cells), dimensions_are_words=True)
    assert related(PAPER, space, "river bank", lexicon) == pytest.approx({"shore": 0.8})
    own = {"shore": 7 / 5 / 2**0.5, "lender": 1 / 2**0.5}
    assert related(PAPER, space, "bank zebra", lexicon) == pytest.approx(own)
    both = related(Vote(source="own"), space, "river bank", lexicon)
    assert both == pytest.approx({"shore": own["shore"] * 1.1, "lender": own["lender"] * 0.1})
    dense = WordSpace(words, cells)
    assert related(PAPER, dense, "lender bank", lexicon) == pytest.approx(
        {"lender": 1, "shore": 0.6}
    )


def test_a_sweep_gives_what_each_run_gives_alone(lexicon):
    nouns = [
        "lender",
        "shore",
        "slope",
        "firm",
        "row",
        "fund",
        "building",
        "store",
        "ridge",
        "turn",
    ]
    library = OfflineResources(lexicon, own=thesaurus(weighted=False, bank=dict.fromkeys(nouns)))
    instances = [instance_of(text, *BANK) for text in ("river bank boat", "bank money loan")]
    variants = [
        Vote(source="own", k=k, context=c) for k in (1, 4, 99) for c in ("none", "sentence")
    ]
    alone = [[v.score(BANK, [one], library)[0] for one in instances] for v in variants]
    assert Vote.score_sweep(variants, BANK, instances, library) == alone
    assert alone[-1][0].details == {"k": 10}
