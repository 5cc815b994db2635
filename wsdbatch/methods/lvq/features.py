"""What LVQ sees of an instance, and of a sense in WordNet."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from wsdbatch.datasets.formats.vectors import bag_of_words
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.relations import HOLONYMS, HYPERNYMS, HYPONYMS, MERONYMS
from wsdbatch.inventories.words import Word
from wsdbatch.text.instances import Instance, Token
from wsdbatch.text.lexicon import Lexicon

Features = dict[str, float]

TAGGED_WINDOW = 7
# Spans of words around the target, which is 0.
COLLOCATIONS = (
    *((-2, -2), (-1, -1), (1, 1), (2, 2)),
    *((-2, -1), (-1, 1), (1, 2)),
    *((-3, -1), (-2, 1), (-1, 2), (1, 3)),
)
TAG_SPANS = ((-2, -2), (-1, -1), (0, 0), (1, 1), (2, 2), (-2, -1), (-1, 1), (1, 2))


def nearby_words(instance: Instance, reach: int, decay: float) -> Features:
    """The context's lemmas, each weighing distance^−decay where it comes nearest."""
    left, right = instance.context(reach)
    weights: Features = {}
    for side in left[::-1], right:
        for distance, token in enumerate(side, 1):
            if (lemma := token.lemma)[:1].isalpha():
                weights[lemma] = max(weights.get(lemma, 0), distance**-decay)
    return weights


def collocations(instance: Instance) -> Features:
    words = [token.text.lower() for token in instance.sentence]
    target = instance.sentence[instance.position]
    lemmas = [token.lemma for token in instance.sentence]
    found = {f"form {target.text}": 1.0, f"phrase {target.lemma}": 2.0}
    found |= _spans("words", words, instance.position, COLLOCATIONS)
    return found | _spans("lemmas", lemmas, instance.position, [(-1, -1), (1, 1)])


def syntax(instance: Instance, lexicon: Lexicon) -> tuple[Features, Features]:
    """The tags around the target; and the nearest nouns, verbs and prepositions on each side.

    With no parser, these stand in for its subject and object. Nouns bring their hypernyms.
    """
    start = max(instance.position - TAGGED_WINDOW, 0)
    tokens = instance.sentence[start : instance.position + TAGGED_WINDOW + 1]
    tags, target = (
        lexicon.language.tags([token.text for token in tokens]),
        instance.position - start,
    )
    heads: Features = {}
    for side, places in (
        ("left", range(target - 1, -1, -1)),
        ("right", range(target + 1, len(tags))),
    ):
        for kinds in ("NN", "PR"), ("VB",), ("IN", "TO", "RP"):
            at = next((at for at in places if tags[at][:2] in kinds and tags[at] != "PRP$"), None)
            if at is not None:
                weight = abs(at - target) ** -0.5
                # English compounds end in their head.
                while side == "right" and [t[:2] for t in tags[at : at + 2]] == ["NN", "NN"]:
                    at += 1
                for name, share in _head_features(tokens[at], tags[at], lexicon).items():
                    heads[f"{side} {kinds[0]} {name}"] = weight * share
    return _spans("tags", tags, target, TAG_SPANS), heads


def _head_features(token: Token, tag: str, lexicon: Lexicon) -> Features:
    if not tag.startswith("NN"):
        return {lexicon.language.lemma(token.text, "v" if tag.startswith("VB") else "x"): 1.0}
    lemma = lexicon.language.lemma(token.text, "n")
    found = {lemma: 1.0}
    synsets = lexicon.inventory.synsets_of(Word(lemma, "n"))
    for synset in synsets:  # all senses alike, so that sense order plays no part
        for ancestor in [synset, *lexicon.inventory.ancestors(synset)][:-2]:
            name = f"{lexicon.inventory.synset(ancestor).lemmas[0]}#{ancestor}"
            found[name] = found.get(name, 0) + 0.5 / len(synsets)
    return found


def _spans(
    kind: str, items: Sequence[str], target: int, spans: Iterable[tuple[int, int]]
) -> Features:
    def item(offset: int) -> str:
        return items[target + offset] if 0 <= target + offset < len(items) else "|"

    def text(first: int, last: int) -> str:
        return " ".join(item(at) for at in range(first, last + 1) if at or first == last)

    return {f"{kind} {first} {last} {text(first, last)}": 1.0 for first, last in spans}


def _coordinates(inventory: Inventory, synset: int) -> list[int]:
    parents = inventory.synset(synset).targets(*HYPERNYMS)
    return [
        s for parent in parents for s in inventory.synset(parent).targets(*HYPONYMS) if s != synset
    ]


def _pointed_to(*relations: str) -> Callable[[Inventory, int], list[int]]:
    return lambda inventory, synset: inventory.synset(synset).targets(*relations)


RELATIONS: dict[str, Callable[[Inventory, int], list[int]]] = {
    "synonyms": lambda _, synset: [synset],
    "antonyms": _pointed_to("antonym"),
    "hypernyms": Inventory.ancestors,
    "hyponyms": _pointed_to(*HYPONYMS),
    "holonyms": _pointed_to(*HOLONYMS),
    "meronyms": _pointed_to(*MERONYMS),
    "coordinates": _coordinates,
}


def relation_paragraph(inventory: Inventory, synset: int, relation: str) -> Counter[str]:
    """A made-up context for a sense: the words of the synsets that one relation leads to."""
    related = RELATIONS[relation](inventory, synset)
    return bag_of_words(lemma for other in related for lemma in inventory.words_for(other))
