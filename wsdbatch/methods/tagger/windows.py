"""Cuts text into windows of word pieces, so that one pass of the encoder serves many targets."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

from wsdbatch.encoders.spans import spelling
from wsdbatch.text.instances import Instance, Token

REACH = 4  # the sentences on each side of a target's own that a window may take in
MOST_PIECES_OF_TOKEN = 12  # an address or a formula must not fill a window
SENTENCEPIECE_SPACE = "\N{LOWER ONE EIGHTH BLOCK}"

Tokens = tuple[Token, ...]


class Place(NamedTuple):
    """Which of a window's pieces are an instance's word."""

    instance: int  # its index among those that were given
    start: int
    stop: int


class Window(NamedTuple):
    pieces: list[int]
    places: list[Place]


class Splitter:
    """An encoder's tokenizer, which is given one token at a time so that it can be cached."""

    def __init__(self, tokenizer_json: str) -> None:
        from tokenizers import Tokenizer  # it is of the `neural` extra

        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # so that "[SEP]" in a text is text
        sample = self._tokenizer.encode("a")
        body = [index for index, added in enumerate(sample.special_tokens_mask) if not added]
        self.opening: list[int] = sample.ids[: body[0]]
        self.closing: list[int] = sample.ids[body[-1] + 1 :]
        self.pieces = lru_cache(maxsize=2**17)(self._split)

    def _split(self, token: Token) -> list[int]:
        # A tokenizer drops some characters, and every target needs a piece.
        pieces = self._encode(spelling(token)) or self._encode(" ?")
        return pieces[:MOST_PIECES_OF_TOKEN]

    def _encode(self, text: str) -> list[int]:
        encoded = self._tokenizer.encode(text, add_special_tokens=False)
        ids: list[int] = encoded.ids
        # SentencePiece starts every text with a space, which a comma does not have before it.
        has_false_space = encoded.tokens[:1] == [SENTENCEPIECE_SPACE] and not text.startswith(" ")
        return ids[1:] if has_false_space else ids


@dataclass
class _Stretch:
    """Consecutive sentences, and the targets in them."""

    sentences: list[Tokens]
    targets: list[tuple[int, int, int]] = field(default_factory=list)  # instance, sentence, token


def cut_windows(
    instances: Sequence[Instance], splitter: Splitter, most: int, least: int
) -> list[Window]:
    """Each instance is in one window. Instances that come in text order share windows.

    Sentences with targets are packed up to `most` pieces. A window shorter than `least` is then
    filled up with the text on both sides, as far as there is any.
    """
    return [
        window
        for stretch in _stretches(instances)
        for window in _cut(stretch, splitter, most, least)
    ]


def _stretches(instances: Sequence[Instance]) -> list[_Stretch]:
    """Joins the contexts of instances that follow one another into running text again."""
    stretches: list[_Stretch] = []
    sentence = 0
    for index, instance in enumerate(instances):
        step = _sentences_between(instances[index - 1], instance) if index else None
        if step is None:
            stretches.append(_Stretch([*instance.before, instance.sentence, *instance.after]))
            sentence = len(instance.before)
        elif step:
            sentence += step
            stretches[-1].sentences[sentence + 1 :] = instance.after
        stretches[-1].targets.append((index, sentence, instance.position))
    return stretches


def _sentences_between(first: Instance, second: Instance) -> int | None:
    """How many sentences after the first the second comes; None if it is not in sight."""
    step = second.sentence_number - first.sentence_number
    is_later = (step, second.position) >= (0, first.position)
    is_in_sight = step <= min(len(first.after), len(second.before))
    if first.document != second.document or not (is_later and is_in_sight):
        return None
    # Instances that belong to no data set all have the same numbers.
    return step if (first.sentence, *first.after)[step] == second.sentence else None


def _cut(stretch: _Stretch, splitter: Splitter, most: int, least: int) -> Iterator[Window]:
    split_tokens = [splitter.pieces(token) for token in chain(*stretch.sentences)]
    pieces = list(chain(*split_tokens))
    token_starts = [0, *accumulate(map(len, split_tokens))]
    first_tokens = [0, *accumulate(map(len, stretch.sentences))]
    sentence_starts = [token_starts[token] for token in first_tokens]
    places = []
    for instance, sentence, position in stretch.targets:
        token = first_tokens[sentence] + position
        places.append(Place(instance, token_starts[token], token_starts[token + 1]))

    for start, stop, group in _groups(places, sentence_starts, most):
        lacking = max(least - (stop - start), 0)
        on_left = max(lacking // 2, lacking - (len(pieces) - stop))
        left = token_starts[bisect_left(token_starts, start - on_left)]
        right = max(stop, token_starts[bisect_right(token_starts, left + least) - 1])
        shift = len(splitter.opening) - left
        yield Window(
            [*splitter.opening, *pieces[left:right], *splitter.closing],
            [Place(place.instance, place.start + shift, place.stop + shift) for place in group],
        )


def _groups(
    places: Sequence[Place], sentence_starts: Sequence[int], most: int
) -> Iterator[tuple[int, int, list[Place]]]:
    """Runs of targets whose sentences fit in `most` pieces, with where those start and stop."""

    def needed(place: Place) -> tuple[int, int]:
        """Its sentence; of one that is too long, the part around the target."""
        sentence = bisect_right(sentence_starts, place.start) - 1
        start, stop = sentence_starts[sentence : sentence + 2]
        if stop - start <= most:
            return start, stop
        return max(start, place.start - most // 4), min(stop, place.stop + most // 4)

    group: list[Place] = []
    start = stop = 0
    for place in places:
        needed_start, needed_stop = needed(place)
        if group and needed_stop - start > most:
            yield start, stop, group
            group = []
        if not group:
            start = needed_start
        stop = needed_stop
        group.append(place)
    yield start, stop, group
