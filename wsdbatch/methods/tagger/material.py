"""Turns tagged text, and an inventory's example sentences, into windows to learn from."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsdbatch.inventories.base import Synset
from wsdbatch.inventories.words import UNKNOWN_POS, Word
from wsdbatch.methods.tagger.labels import Labels
from wsdbatch.methods.tagger.recipes import Recipe
from wsdbatch.methods.tagger.windows import Splitter, Window, cut_windows
from wsdbatch.text.instances import Example, Instance, Token
from wsdbatch.text.lexicon import Lexicon

# SemCor tags a name with one of these words, though it is no use of the word.
KINDS_OF_NAME = ("person", "group", "location")
ADDED_COUNT = 0.3  # so that zero has a logarithm
LEAST_HELD_OUT = 200  # examples; fewer say too little about confidence
MOST_HELD_OUT = 6000
_TOKEN = re.compile(r"n't|\w+(?=n't)|'s\b|\w+(?:-\w+)*|\S")


class Question(NamedTuple):
    """The choice that one target poses."""

    rows: NDArray[np.int64]  # of its candidates in the synset table
    log_counts: NDArray[np.float32]
    is_right: NDArray[np.bool_]


class Lesson(NamedTuple):
    window: Window
    questions: list[Question]  # one for each of the window's places


def hold_out(examples: Sequence[Example], recipe: Recipe) -> tuple[list[Example], list[Example]]:
    """Those to learn from, and those of a few whole documents to calibrate on."""
    wanted = min(int(recipe.held_out_share * len(examples)), MOST_HELD_OUT)
    sizes = Counter(example.instance.document for example in examples)
    held_documents, held_size = set(), 0
    for document in np.random.default_rng(recipe.seed).permutation(sorted(sizes)).tolist():
        if held_size + sizes[document] <= wanted:
            held_documents.add(document)
            held_size += sizes[document]
    if held_size < LEAST_HELD_OUT:
        return list(examples), []
    return (
        [example for example in examples if example.instance.document not in held_documents],
        [example for example in examples if example.instance.document in held_documents],
    )


def usable(examples: Sequence[Example]) -> list[Example]:
    """In the order of their text, so that they share windows."""

    def place(example: Example) -> tuple[int, int, int]:
        instance = example.instance
        return instance.document, instance.sentence_number, instance.position

    kept = (example for example in examples if example.labels and not _is_name(example.instance))
    return sorted(kept, key=place)


def _is_name(instance: Instance) -> bool:
    lemma, text = instance.word.lemma, instance.sentence[instance.position].text
    return lemma in KINDS_OF_NAME and text[:1].isupper() and not text.lower().startswith(lemma)


def text_lessons(
    examples: Sequence[Example], labels: Labels, splitter: Splitter, recipe: Recipe
) -> list[Lesson]:
    """A count leaves out the example's own document, as it will for text that is to be tagged.

    The network so learns what frequency does not explain, and frequency can be dropped later.
    """
    in_document = Counter(
        (instance.document, instance.word, label) for instance, gold in examples for label in gold
    )
    instances, questions = [], []
    for instance, gold in examples:
        candidates = labels.candidates(instance)
        is_right = np.array([label in gold for label in candidates.labels])
        if len(is_right) > 1 and is_right.any():
            own = [in_document[instance.document, instance.word, key] for key in candidates.labels]
            elsewhere = np.maximum(candidates.counts - own, 0)
            log_counts = np.log(elsewhere + ADDED_COUNT).astype(np.float32)
            instances.append(instance)
            questions.append(Question(candidates.rows, log_counts, is_right))
    return _lessons(instances, questions, splitter, recipe)


def example_lessons(
    synsets: Sequence[Synset], lexicon: Lexicon, labels: Labels, splitter: Splitter, recipe: Recipe
) -> list[Lesson]:
    """From the example sentences in glosses, where rare senses are as common as any.

    For a lexical sample, only those of its own words are taken.
    """
    instances, questions = [], []
    for row, synset in enumerate(synsets):
        for instance in _uses(synset, lexicon):
            if labels.is_sample and instance.word not in labels.counts:
                continue
            rows = labels.senses(instance.word, lexicon.inventory).rows
            if len(rows) > 1 and row in rows:
                instances.append(instance)
                questions.append(Question(rows, np.zeros(len(rows), np.float32), rows == row))
    return _lessons(instances, questions, splitter, recipe)


def as_tokens(text: str) -> tuple[Token, ...]:
    return tuple(Token(form, "", UNKNOWN_POS) for form in _TOKEN.findall(text))


def _lessons(
    instances: Sequence[Instance], questions: Sequence[Question], splitter: Splitter, recipe: Recipe
) -> list[Lesson]:
    most = recipe.window_pieces
    return [
        Lesson(window, [questions[place.instance] for place in window.places])
        for window in cut_windows(instances, splitter, most, least=most // 2)
    ]


def _uses(synset: Synset, lexicon: Lexicon) -> Iterator[Instance]:
    """In each example, the first word or phrase that is a form of one of the synset's lemmas."""
    lemmas = {lemma.lower() for lemma in synset.lemmas}
    initials = {lemma[0] for lemma in lemmas}
    lengths = sorted({lemma.count("_") + 1 for lemma in lemmas}, reverse=True)
    for example in synset.examples:
        tokens = as_tokens(example)
        extents = [
            (start, start + length)
            for length in lengths
            for start in range(len(tokens) - length + 1)
            if tokens[start].text[0].lower() in initials
        ]
        for start, stop in extents:
            form = "_".join(token.text for token in tokens[start:stop])
            if matches := lemmas.intersection(lexicon.language.lemmas(form.lower(), synset.pos)):
                word = Word(min(matches), synset.pos)
                sentence = (*tokens[:start], Token(form, *word), *tokens[stop:])
                yield Instance("", word, sentence, start)
                break
