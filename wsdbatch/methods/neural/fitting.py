"""Fits the weights of `gloss` or `encoder` to tagged text, by maximum likelihood.

The documents are cut into parts, and each part is scored with the examples and counts of the others
alone. Or frequencies, which were counted on SemCor, would seem far better than they are.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from wsdbatch.common.choices import softmax_loss, with_ridge
from wsdbatch.encoders.senses import Floats
from wsdbatch.errors import WsdError
from wsdbatch.inventories.base import Sense
from wsdbatch.inventories.words import Word
from wsdbatch.methods.neural.base import Terms
from wsdbatch.methods.neural.encoder import Encoder
from wsdbatch.methods.neural.gloss import Gloss
from wsdbatch.methods.priors import UNSEEN_COUNT
from wsdbatch.methods.training import TRAIN, Training
from wsdbatch.methods.workspace import Resources
from wsdbatch.text.instances import Example

PARTS = 5
INSTANCES_OF_WORD = 16  # at most
RIDGE = 0.01  # so that a term which tells nothing gets no weight


class Case(NamedTuple):
    """One instance, with a row for each candidate."""

    terms: Floats
    is_right: NDArray[np.bool_]


class Fit(NamedTuple):
    weights: dict[str, float]
    instances: int
    accuracy_before: float
    accuracy: float


def fit_weights(
    method: Gloss | Encoder,
    examples: Sequence[Example],
    word_count: int,
    resources: Resources,
    watched: Callable[[list[Word]], Iterable[Word]] = iter,
) -> Fit:
    """Words are drawn with a fixed seed, the commoner the likelier."""
    inventory, random = resources.lexicon.inventory, np.random.default_rng(0)
    of_word = defaultdict(list)
    for instance, gold in examples:
        keys = inventory.keys(instance.word)
        labels = tuple(label for label in gold if label in keys)
        if labels and len(keys) > 1 and instance.phrase == instance.word:
            of_word[instance.word].append(Example(instance, labels))
    words = sorted(of_word, key=lambda word: random.exponential() / len(of_word[word]))
    documents = max(example.instance.document for example in examples) + 1

    before = method.term_weights
    cases = [
        Case(np.column_stack([terms[name] for name in before]), is_right)
        for word in watched(words[:word_count])
        for terms, is_right in _scored(method, of_word[word], documents, resources, random)
    ]
    if not cases:
        raise WsdError("the data set has too few examples of ambiguous words")
    first = np.array(list(before.values()))
    best = likeliest_weights(cases, first)
    weights = dict(zip(before, best.tolist(), strict=True))
    return Fit(weights, len(cases), _accuracy(cases, first), _accuracy(cases, best))


def likeliest_weights(cases: Sequence[Case], first_guess: Floats) -> Floats:
    terms, is_right = zip(*cases, strict=True)
    loss = with_ridge(softmax_loss(np.concatenate(terms), is_right), RIDGE)
    best: Floats = minimize(loss, first_guess, jac=True).x
    return best


def _scored(
    method: Gloss | Encoder,
    examples: Sequence[Example],
    documents: int,
    resources: Resources,
    random: np.random.Generator,
) -> Iterator[tuple[Terms, NDArray[np.bool_]]]:
    """The terms of some examples of one word, and which candidates are right."""
    word = examples[0].instance.word
    senses = resources.lexicon.inventory.senses(word)
    keys = [sense.key for sense in senses]
    parts = [example.instance.document * PARTS // documents for example in examples]
    drawn = random.permutation(len(examples))[:INSTANCES_OF_WORD].tolist()
    for part in sorted({parts[index] for index in drawn}):
        scored = [examples[index] for index in drawn if parts[index] == part]
        instances = [instance for instance, _ in scored]
        others = [example for example, its in zip(examples, parts, strict=True) if its != part]
        if isinstance(method, Gloss):
            all_terms = method.terms(word, instances, resources)
        elif others:
            model = method.fit(Training(word, keys, {TRAIN: others}), resources)
            all_terms = method.terms(model, instances, resources)
        else:
            continue
        left_out = _counts(examples) - _counts(others)
        for terms, (_, gold) in zip(all_terms, scored, strict=True):
            yield terms | terms_without(senses, left_out), np.isin(keys, gold)


def _counts(examples: Iterable[Example]) -> Counter[str]:
    return Counter(label for _, labels in examples for label in labels)


def terms_without(senses: Sequence[Sense], left_out: Mapping[str, int]) -> Terms:
    """As they would be, had the inventory's makers not counted these uses."""
    counts = np.array([max(sense.frequency - left_out[sense.key], 0) for sense in senses])
    synsets = np.array([sense.synset for sense in senses])  # to break ties with no knowledge
    ranks = np.lexsort((synsets, -counts)).argsort()
    return {"frequency": np.log(counts + UNSEEN_COUNT), "sense number": np.log(ranks + 1.0)}


def _accuracy(cases: Sequence[Case], weights: Floats) -> float:
    return float(np.mean([is_right[(terms @ weights).argmax()] for terms, is_right in cases]))
