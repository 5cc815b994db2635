"""Numbers by which an occurrence is known again in another data set, under whatever id."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from wsdbatch.common.checksums import sign
from wsdbatch.datasets.dataset import Dataset
from wsdbatch.datasets.formats.vectors import bag_of_words


def fingerprints(dataset: Dataset) -> Iterator[tuple[int, int]]:
    """For each target, one of its word in its sentence and one of its word in its passage.

    They ignore order, case and punctuation, which differ between formats.
    """
    passages: dict[int, Counter[str]] = defaultdict(Counter)
    of_sentence = []
    for tokens, passage in dataset.sentences:
        bag = bag_of_words(token.text for token in tokens)
        of_sentence.append(_number(bag))
        passages[passage].update(bag)
    of_passage = {passage: _number(bag) for passage, bag in passages.items()}
    of_word = {word: _number(word) for word in {target.word for target in dataset.targets}}
    for target in dataset.targets:
        word, passage = of_word[target.word], dataset.sentences[target.sentence].passage
        yield word ^ of_sentence[target.sentence], word ^ of_passage[passage]


def _number(value: object) -> int:
    return int(sign(value)[:15], 16)
