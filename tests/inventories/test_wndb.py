import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import VERBS, verb_glosses

from wsdbatch.inventories.offsets import synset_id
from wsdbatch.inventories.sense_keys import standard_key
from wsdbatch.inventories.wndb import WndbInventory
from wsdbatch.inventories.words import Word, pos_of_tag


def keys(lexicon, lemma, pos):
    return [sense.key for sense in lexicon.wordnet.senses(Word(lemma, pos))]


def test_satellites_are_adjectives(lexicon):
    first, *others = keys(lexicon, "able", "a")
    assert first == "able%3:00:00::"
    assert [key[:6] for key in others] == ["able%5"] * 3


@pytest.mark.parametrize(
    ("lemma", "pos", "count"),
    [("bing", "n", 0), ("creative", "n", 0), ("creative", "a", 2), ("earth", "n", 7)],
)
def test_candidates(lexicon, lemma, pos, count):
    assert len(keys(lexicon, lemma, pos)) == count


def test_a_key_holds_no_sense_number(lexicon):
    sense = lexicon.wordnet.sense("drive%1:04:03::")
    assert (sense.number, sense.synset) == (6, synset_id("n", 572489))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("typical%3:00:00:normal:01", "typical%5:00:00:normal:01"),
        ("typical%3:00:00::", "typical%3:00:00::"),
        ("previous%5:00:00:preceding(a):00", "previous%5:00:00:preceding:00"),
        ("Dog%1:05:00::", "dog%1:05:00::"),
        ("HARD1", "HARD1"),
    ],
)
def test_spellings_of_a_key(written, meant):
    assert standard_key(written) == meant


def test_a_retired_key_gets_no_stand_in(lexicon):
    assert lexicon.wordnet.sense("have%2:42:05::") is None


@pytest.mark.parametrize(
    ("form", "pos", "lemma"),
    [
        ("tracked vehicles", "n", "tracked_vehicle"),
        ("lights", "n", "light"),
        ("Geese", "n", "goose"),
        ("gave up", "v", "give_up"),
        ("boss", "", "boss"),
        ("years", "", "year"),
        ("happier", "", "happy"),
        ("hoped", "v", "hope"),
        ("hopes", "v", "hope"),
        ("hopping", "v", "hop"),
        ("staring", "", "stare"),
        ("bathes", "v", "bathe"),
        ("visited", "v", "visit"),
        ("cuter", "a", "cute"),
        ("zorps", "", "zorps"),
    ],
)
def test_lemmas(lexicon, form, pos, lemma):
    assert lexicon.language.lemma(form, pos) == lemma


def test_tags():
    assert list(map(pos_of_tag, ["NOUN", "vbd", "s", "ADV", "RP", ""])) == [*"nvarx", ""]


def test_credits_are_no_part_of_a_gloss(lexicon):
    synset = lexicon.wordnet.synset(lexicon.wordnet.sense("weird%5:00:00:supernatural:00").synset)
    assert synset.definition.endswith("influences")
    assert synset.examples
    assert "Galsworthy" not in " ".join(synset.examples)


def test_a_walk_through_a_loop_ends(tmp_path):
    (tmp_path / "index.sense").touch()
    for suffix in "noun", "adj", "adv":
        (tmp_path / f"data.{suffix}").touch()
    line = "{:08} 00 v 01 loop 0 001 @ {:08} v 0000 | a gloss".format
    (tmp_path / "data.verb").write_text(f"{line(0, 60):59}\n{line(60, 0)}\n")
    assert WndbInventory("wn30", tmp_path).ancestors(synset_id("v", 0)) == [synset_id("v", 60)]


def test_threads_share_one_reader(lexicon):
    # Each reads another part of the files at the same moment, so none is served from the cache.
    shared, start = WndbInventory("wn30", lexicon.folder), threading.Barrier(len(VERBS))

    def look_up(verb):
        start.wait()
        return verb_glosses(shared, verb)

    with ThreadPoolExecutor(len(VERBS)) as pool:
        found = list(pool.map(look_up, VERBS))
    assert found == [verb_glosses(lexicon.inventory, verb) for verb in VERBS]
    assert list(map(len, found)) == list(VERBS.values())
    assert found[0][0].startswith("have or possess")
