"""What tells the right reading of a word, and whether words are an expression or a name.

Each answer is a weighted sum of these features. `python -m benchmarks.readings fit` fits the
weights, in `weights.json`, on SemCor and WordNet's example sentences.
"""

import json
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from math import log, log1p
from pathlib import Path
from typing import NamedTuple

from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import OTHER_POS, PARTS_OF_SPEECH, Word, pos_of_tag
from wsdbatch.text.instances import Tagged

WEIGHTS = Path(__file__).with_name("weights.json")
WIDEST_MARGIN = 20.0  # of the perceptron; a wider one says no more
TITLES = frozenset("mr mrs ms miss dr prof sen rep gov gen rev sir".split())  # noqa: SIM905
PEOPLE = 18  # WordNet's lexicographer file

Features = dict[str, float]


class Facts(NamedTuple):
    """What WordNet says of a word."""

    frequency: int
    senses: int
    capitalised: float  # the share of its senses that it is written with a capital in
    names_people: bool


@cache
def weights() -> dict[str, float]:
    loaded: dict[str, float] = json.loads(WEIGHTS.read_bytes())
    return loaded


def score(features: Features) -> float:
    weight_of = weights().get
    return sum([weight_of(name, 0.0) * value for name, value in features.items()])


@lru_cache(maxsize=2**16)
def facts_of(word: Word, wordnet: Inventory) -> Facts:
    senses = wordnet.senses(word)
    names = [
        synset
        for synset in (wordnet.synset(sense.synset) for sense in senses if word.pos in "na")
        if word.lemma not in synset.lemmas
    ]
    return Facts(
        sum(sense.frequency for sense in senses),
        len(senses),
        len(names) / max(len(senses), 1),
        any(synset.category == PEOPLE for synset in names),
    )


def first_names(wordnet: Inventory) -> list[str]:
    """Those of the people that WordNet has, such as `Oscar` from `Oscar_Wilde`."""
    people = (one for one in wordnet.all_synsets() if one.category == PEOPLE)
    names = (
        lemma.split("_")
        for one in people
        if one.targets("instance_hypernym")
        for lemma in one.lemmas
    )
    return sorted({words[0] for words in names if words[1:] and all(map(str.istitle, words))})


def of_reading(form: str, tag: str, word: Word, facts: Facts) -> Features:
    """Those that do not depend on the neighbours."""
    shape = "as it is" if form.lower() == word.lemma else "inflected"
    return {
        "frequency": log1p(facts.frequency),
        f"frequency {word.pos} {shape}": log1p(facts.frequency),
        "senses": log(facts.senses or 1),
        f"reading {word.pos} {shape} tagged {tag}": 1,
        f"reading {word.pos} {shape} ending {_ending(form)}": 1,
        f"proper {'with' if form[0].isupper() else 'without'} a capital": facts.capitalised,
    }


def of_neighbours(
    pos: str, is_inflected: bool, before: str, tag: str, after: str, lacks_verb: bool
) -> Features:
    tagged = pos_of_tag(tag)
    gives_verb = lacks_verb and pos == "v"
    return {
        "only verb": gives_verb,
        f"only verb tagged {tag} after {before}": gives_verb,
        f"only verb before {after}": gives_verb,
        f"{pos} after {before}": 1,
        f"{pos} inflected after {before}": is_inflected,
        f"{pos} before {after}": 1,
        f"{pos} tagged {tagged} after {before}": 1,
        f"{pos} tagged {tagged} before {after}": 1,
    }


def margin(pos: str, margins: Sequence[float]) -> float:
    """How far the perceptron's best tag of this part of speech is behind its very best."""
    return max(margins[PARTS_OF_SPEECH.index(pos)], -WIDEST_MARGIN) / WIDEST_MARGIN


def lacks_verb(tags: Sequence[str]) -> bool:
    """Whether the tagger has found none in a whole sentence."""
    return tags[-1] == "." and not any(tag[:2] in ("VB", "MD") for tag in tags)


def of_expression(
    word: Word, places: Sequence[int], sentence: Sequence[Tagged], facts: Facts
) -> Features:
    first, last = sentence[places[0]], sentence[places[-1]]
    after = sentence[places[-1] + 1].tag if places[-1] + 1 < len(sentence) else "end"
    before = sentence[places[0] - 1].tag if places[0] else "start"
    kind, length = f"expression {word.pos}", min(len(places), 4)
    written = [sentence[at].token.text for at in places]
    is_as_written = "_".join(written).lower().replace("_-_", "-") == word.lemma
    features = {
        f"{kind} of {length}": 1,
        f"{kind} frequency": log1p(facts.frequency),
        f"{kind} counted {min(facts.frequency, 2)}": 1,
        f"{kind} senses": log(facts.senses or 1),
        f"{kind} opens {first.tag}": 1,
        f"{kind} closes {last.tag}": 1,
        f"{kind} from {first.token.pos} to {last.token.pos}": 1,
        f"{kind} after {before}": 1,
        f"{kind} before {after}": 1,
        f"{kind} {'as written' if is_as_written else 'inflected'}": 1,
        f"{kind} hyphens {'-' in word.lemma} {'-' in written}": 1,
        f"expression name {last.token.text[0].isupper()}": facts.capitalised,
    }
    # Function words are few enough to be learnt one by one.
    if first.token.pos == OTHER_POS or first.token.lemma in ("be", "have", "do"):
        features[f"{kind} opens with {first.token.lemma}"] = 1
        features[f"expression opens weakly, counted {min(facts.frequency, 2)}"] = 1
    if word.pos == "v" and last.tag in ("IN", "TO", "RP", "RB"):
        features[f"{kind} closes with {last.token.lemma}"] = 1
    return features


def of_name(forms: Sequence[str], at: int, kind_of: Callable[[str], str]) -> Features | None:
    """Whether a word is part of a person's name. None unless it is in a run of capitals."""
    before = at - 2 if at > 1 and forms[at - 1] == "." else at - 1
    after = at + 2 if forms[at + 1 : at + 2] == ["."] else at + 1  # in a sentence, a title's dot
    neighbours = {
        side: kind_of(forms[other])
        for side, other in (("after", before), ("before", after))
        if 0 <= other < len(forms) and forms[other].istitle()
    }
    if not neighbours:
        return None
    kind = kind_of(forms[at])
    features: Features = {"name": 1, f"name {kind}": 1, "name first": at == 0}
    for side, other_kind in neighbours.items():
        features[f"name {side} {other_kind}"] = features[f"name {kind} {side} {other_kind}"] = 1
    return features


def _ending(form: str) -> str:
    return next((end for end in ("ing", "ed", "s", "er", "est", "ly") if form.endswith(end)), "")
