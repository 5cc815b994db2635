import math
from collections import Counter

import pytest
from small_inventory import MONEY, RIVER, SmallInventory
from support import instance_of

from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import Feature, require_needs
from wsdbatch.methods.base import Answer, Evidence
from wsdbatch.methods.baselines import FirstSense, RandomSense
from wsdbatch.methods.lesk import Lesk
from wsdbatch.methods.lvq.method import Lvq
from wsdbatch.methods.parameters import expand, parse_assignments
from wsdbatch.methods.vote.method import Vote
from wsdbatch.similarity.measures import MEASURES


def answer(method, instance, lexicon):
    return method.answer([instance], OfflineResources(lexicon))[0]


def test_ties_go_to_the_lower_sense_number():
    given = Lesk().decide(Evidence({"z": 2.0, "a": 2.0, "first": 1.0}), ["first", "z", "a"])
    assert (given.label, given.tied, given.confidence) == ("z", True, 2 / 5)


def test_no_evidence_gives_no_answer_unless_asked(small):
    bank = instance_of("zorp bank blick", "bank", "n")
    assert answer(Lesk(), bank, small) == Answer(None, reason="no evidence")
    assert answer(Lesk(backoff="first-sense"), bank, small) == Answer(RIVER, backed_off=True)


def test_a_word_with_one_sense_gets_it(small):
    given = answer(Lesk(), instance_of("shore", "shore", "n"), small)
    assert (given.label, given.confidence) == ("shore/shore", 1)


@pytest.mark.parametrize(("lemma", "pos"), [("zorp", "n"), ("bank", "v")])
def test_a_word_that_the_inventory_lacks_gets_a_reason(small, lemma, pos):
    given = answer(FirstSense(), instance_of(lemma, lemma, pos), small)
    assert (given.label, given.reason) == (None, "not in WordNet with this part of speech")


@pytest.mark.parametrize("measure", MEASURES)
def test_lesk_follows_the_context_by_every_measure(small, measure):
    instances = [instance_of(text, "bank", "n") for text in ("the bank a lender", "bank of shore")]
    answers = Lesk(measure=measure).answer(instances, OfflineResources(small))
    assert [given.label for given in answers] == [MONEY, RIVER]


def test_resnik_by_hand(small):
    # The river's bank and the shore meet at `land`, which has 5 of the 13 counts. The other bank
    # meets the shore only at the top.
    scores = answer(Lesk(measure="res"), instance_of("bank shore", "bank", "n"), small).scores
    assert scores == pytest.approx({RIVER: math.log(13 / 5), MONEY: 0})


@pytest.mark.parametrize(
    ("method", "lacking"),
    [
        (FirstSense(), "sense order"),
        (Lesk(backoff="first-sense"), "sense order"),
        (Lesk(measure="jcn"), "counts of synsets in tagged text and relations between senses"),
        (Lvq(wordnet="on"), "relations between senses"),
    ],
)
def test_a_need_that_a_dictionary_cannot_meet_is_named(method, lacking):
    dictionary = SmallInventory([Feature.GLOSSES])
    require_needs(Lesk().needs, "lesk", dictionary)
    with pytest.raises(UsageError, match=f"needs {lacking}, which the inventory small"):
        require_needs(method.needs, "it", dictionary)


def test_random_is_even_and_seeded(small):
    def draws(seed):
        instances = [instance_of("bank", "bank", "n", f"t{n}") for n in range(400)]
        return [answer(RandomSense(seed=seed), one, small).label for one in instances]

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
