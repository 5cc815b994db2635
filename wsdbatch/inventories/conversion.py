"""From any name for a sense to the sense, and from one inventory to another."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from wsdbatch.inventories.base import Feature, Inventory, Sense
from wsdbatch.inventories.words import Word, as_lemma, pos_of_tag

# NLTK's bank.n.01, and WordNet::Similarity's bank#n#1.
_NUMBERED = re.compile(r"(.+)[.#]([nvars])[.#](\d{1,3})", re.IGNORECASE)


def find_synset(name: str, inventory: Inventory, wordnet: Inventory) -> int | None:
    """By key, offset, interlingual id or number: the inventory's own, or else WordNet 3.0's."""
    if (synset := _own_synset(name, inventory)) is not None:
        return synset
    in_wordnet = None if inventory is wordnet else _own_synset(name, wordnet)
    return next(iter(_linked_to(inventory).get(in_wordnet, ())), None) if in_wordnet else None


def numbered_sense(name: str, inventory: Inventory) -> Sense | None:
    if not (Feature.SENSE_ORDER in inventory.features and (match := _NUMBERED.fullmatch(name))):
        return None
    senses = inventory.senses(Word(as_lemma(match[1]), pos_of_tag(match[2])))
    return next((sense for sense in senses if sense.number == int(match[3])), None)


def sense_of_word(name: str, word: Word, inventory: Inventory, wordnet: Inventory) -> Sense | None:
    """The sense of this word that has the meaning named."""
    synset = find_synset(name, inventory, wordnet)
    return next((sense for sense in inventory.senses(word) if sense.synset == synset), None)


def counterpart(sense: Sense, source: Inventory, target: Inventory) -> Sense | None:
    """The same word with the same meaning, in another inventory of its language."""
    link = source.link(sense.synset)
    same = (one for one in target.senses(sense.word) if link and target.link(one.synset) == link)
    return next(same, None)


def translations(synset: int, source: Inventory, target: Inventory) -> list[Sense]:
    """The senses of every word that has this meaning in another inventory."""
    if target is source:
        synsets: Sequence[int | None] = [synset]
    elif link := source.link(synset):
        synsets = _linked_to(target).get(link, ())
    else:  # a meaning that WordNet 3.0 lacks may have an interlingual id all the same
        synsets = [target.synset_named(source.interlingual_id(synset) or "")]
    return [sense for sense in target.all_senses() if sense.synset in synsets]


def links_by_keys(senses: Iterable[Sense], wordnet: Inventory) -> dict[int, int]:
    """Keys outlast versions, so a synset is the one of WordNet 3.0 that has most of its keys."""
    in_wordnet = {sense.key: sense.synset for sense in wordnet.all_senses()}
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for sense in senses:
        if link := in_wordnet.get(sense.key):
            votes[sense.synset][link] += 1
    return {synset: links.most_common(1)[0][0] for synset, links in votes.items()}


def _own_synset(name: str, inventory: Inventory) -> int | None:
    sense = inventory.sense(name) or numbered_sense(name, inventory)
    return sense.synset if sense else inventory.synset_named(name)


@lru_cache(maxsize=4)
def _linked_to(inventory: Inventory) -> Mapping[int, list[int]]:
    """By WordNet 3.0's synset. A later version may have split one in two."""
    synsets = defaultdict(list)
    for synset in sorted({sense.synset for sense in inventory.all_senses()}):
        if link := inventory.link(synset):
            synsets[link].append(synset)
    return dict(synsets)
