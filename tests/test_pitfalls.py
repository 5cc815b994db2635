"""Faults of other WSD tools, on WordNet itself. Those of formats are with each format's tests."""

import math
import multiprocessing

import pytest
from support import VERBS, verb_glosses

from wsdbatch import api
from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.files.derived import derived
from wsdbatch.inventories.offsets import synset_id
from wsdbatch.inventories.wndb import WndbInventory
from wsdbatch.inventories.words import Word
from wsdbatch.methods.context import context_words
from wsdbatch.text.occurrences import occurrences

DOG, AARDVARK = "dog%1:05:00::", "aardvark%1:05:00::"


def test_satellites_are_candidates(lexicon):
    scores = api.disambiguate("She was able to swim", "able").scores
    assert sorted(key[:6] for key in scores) == ["able%3", "able%5", "able%5", "able%5"]


@pytest.mark.parametrize("word", ["bing", "creative"])
def test_an_unknown_noun_gets_a_plain_no(offline, lexicon, word):
    call = "disambiguate", f"I like {word} a lot", "--word", word, "--pos", "n"
    assert offline.rows(*call)[0]["sense"] is None
    assert "not in WordNet" in offline(*call).err


def test_with_no_overlap_a_method_that_answers_gives_sense_1(lexicon):
    assert api.disambiguate("zorp bank blick", "bank", "n", "lesk").sense is None
    backed_off = api.disambiguate("zorp bank blick", "bank", "n", "lesk", backoff="first-sense")
    assert backed_off.sense == "bank%1:17:01::"


def test_a_context_is_words_and_not_characters(lexicon):
    ((_, instance),) = occurrences("able", "a", "able to swim", lexicon, 0)
    assert [token.text for token in instance.sentence] == ["able", "to", "swim"]
    assert context_words(instance, lexicon, 0, 9) == [Word("swim", "v")]


def test_every_sense_gets_a_score(lexicon):
    assert len(api.disambiguate("Turn off the lights", "lights", "n").scores) == 15


def test_a_table_of_another_wordnet_is_never_read(tmp_path):
    one, other = tmp_path / "checksum", tmp_path / "another"
    assert derived(one, "table", lambda: [[1]]) == derived(one, "table", lambda: [[2]]) == [1]
    assert derived(other, "table", lambda: [[2]]) == [2]


def test_counts_of_zero(lexicon):
    assert api.similarity(AARDVARK, AARDVARK, "res") == api.similarity(AARDVARK, DOG, "lin") == 0
    assert api.similarity(AARDVARK, AARDVARK, "res-add1") == pytest.approx(math.log(240324))
    assert 0 < api.similarity(AARDVARK, DOG, "lin-add1") < 1


def test_offsets_are_those_of_3_0(lexicon):
    assert lexicon.wordnet.sense(DOG).synset == synset_id("n", 2084071)


@pytest.mark.parametrize("offset", [2422663, 2423762])
def test_the_walk_from_restrain_or_inhibit_ends(lexicon, offset):
    start = synset_id("v", offset)
    visited = [start, *lexicon.wordnet.ancestors(start)]
    assert len(visited) == len(set(visited))
    assert math.isfinite(OfflineResources(lexicon).measure("jcn")([start], visited).sum())


def test_lins_scores_are_numbers(lexicon):
    weights = dict(OfflineResources(lexicon).source("lin").entry(Word("car", "n")).weighted())
    assert (weights["vehicle"], weights["truck"]) == pytest.approx((0.310717, 0.278104))


def test_forked_workers_share_one_reader(lexicon):
    # It is opened before the fork, and has looked up none of these words.
    shared = WndbInventory("wn30", lexicon.folder)
    shared.gloss_of(DOG)
    context = multiprocessing.get_context("fork")
    start, results = context.Barrier(len(VERBS)), context.SimpleQueue()

    def look_up(verb):
        start.wait()
        results.put((verb, verb_glosses(shared, verb)))

    for verb in VERBS:
        context.Process(target=look_up, args=[verb]).start()
    found = dict(results.get() for _ in VERBS)
    assert found == {verb: verb_glosses(lexicon.inventory, verb) for verb in VERBS}
    assert {verb: len(glosses) for verb, glosses in found.items()} == VERBS
    assert found["have"][0].startswith("have or possess")
