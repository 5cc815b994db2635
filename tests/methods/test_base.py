from collections import Counter

import pytest
from support import instance_of

from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.errors import UsageError
from wsdbatch.methods.base import Answer, Evidence
from wsdbatch.methods.baselines import FirstSense, RandomSense
from wsdbatch.methods.lesk import Lesk
from wsdbatch.methods.parameters import expand, parse_assignments
from wsdbatch.methods.vote.method import Vote


def answer(method, instance, lexicon):
    return method.answer([instance], OfflineResources(lexicon))[0]


def test_ties_go_to_the_lower_sense_number():
    evidence = Evidence({"z": 2.0, "a": 2.0, "first": 1.0})
    assert Lesk().decide(evidence, ["first", "z", "a"]) == Answer("z", tied=True)


def test_no_evidence_gives_no_answer_unless_asked(lexicon):
    bank = instance_of("zorp bank blick", "bank", "n")
    assert answer(Lesk(), bank, lexicon) == Answer(None, reason="no evidence")
    backed_off = answer(Lesk(backoff="first-sense"), bank, lexicon)
    assert backed_off == Answer("bank%1:17:01::", backed_off=True)


def test_a_word_with_one_sense_gets_it(lexicon):
    aardvark = instance_of("aardvark", "aardvark", "n")
    assert answer(Lesk(), aardvark, lexicon) == Answer("aardvark%1:05:00::")


@pytest.mark.parametrize("lemma", ["bing", "creative"])
def test_a_word_that_wordnet_lacks_gets_a_reason(lexicon, lemma):
    given = answer(FirstSense(), instance_of(lemma, lemma, "n"), lexicon)
    assert given.label is None
    assert "not in WordNet" in given.reason


@pytest.mark.parametrize(
    ("text", "sense"),
    [
        ("deposit money bank loan", "bank%1:14:00::"),
        ("canoe river bank shore slope", "bank%1:17:01::"),
    ],
)
def test_lesk_follows_the_context(lexicon, text, sense):
    assert answer(Lesk(), instance_of(text, "bank", "n"), lexicon).label == sense


def test_random_is_even_and_seeded(lexicon):
    def draws(seed):
        instances = [instance_of("creative", "creative", "a", f"t{n}") for n in range(400)]
        return [answer(RandomSense(seed=seed), one, lexicon).label for one in instances]

    assert draws(1) == draws(1) != draws(2)
    assert all(170 < count < 230 for count in Counter(draws(1)).values())


def test_a_sweep_is_every_combination_once():
    grid = parse_assignments(["K=10, 20,10,", "measure=LESK,jcn"])
    assert [tuple(values.values()) for values in expand(Vote, grid)] == [
        (10, "lesk"),
        (10, "jcn"),
        (20, "lesk"),
        (20, "jcn"),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["k"], "expected name=value"),
        (["k=0"], "whole number from 1"),
        (["k=ten"], "whole number from 1"),
        (["k=1", "k=2"], "given twice"),
        (["n=1"], "valid choices: .*source"),
        (["measure=wup"], "valid choices: .*jcn"),
        ([f"k={','.join(map(str, range(1, 1002)))}"], "at most 1,000 runs"),
    ],
)
def test_wrong_parameters(arguments, message):
    with pytest.raises(UsageError, match=message):
        expand(Vote, parse_assignments(arguments))
