"""What an encoder is given, and what it gives."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from wsdbatch.text.instances import Token

VERSION = 1  # raise it whenever a span's vector changes: stored vectors carry it

# Corpora keep the Penn Treebank's spellings, which an encoder has seldom seen.
_TREEBANK = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")"}
_ATTACHED = re.compile(r"n't|'(s|re|ve|ll|d|m)|[.,;:!?)%]", re.IGNORECASE)


class Span(NamedTuple):
    """Some characters of a text."""

    text: str
    start: int
    stop: int


Vectors = NDArray[np.float32]


class Encoder(Hashable, Protocol):
    """It keeps the vectors that it gives, and so encodes each span once."""

    def __call__(self, spans: Sequence[Span]) -> Vectors:
        """A row for each span."""

    def prepare(self, spans: Sequence[Span]) -> None:
        """Encode spans that will be wanted later."""

    def kept(self, names: Sequence[str], compute: Callable[[list[int]], Sequence[Any]]) -> Vectors:
        """Vectors that are made of many of its own, and are worth keeping under these names.

        `compute` is given the places of the names that have none yet.
        """


def whole(text: str) -> Span:
    return Span(text, 0, len(text))


def in_sentence(tokens: tuple[Token, ...], position: int) -> Span:
    text, places = _as_text(tokens)
    # Or a heading of one word would be taken for a whole text.
    return Span(text if len(tokens) > 1 else f"{text}.", *places[position])


def spelling(token: Token) -> str:
    """The token as running text has it, with the space that goes before it."""
    form = _TREEBANK.get(token.text, token.text or token.lemma).replace("_", " ")
    return form if _ATTACHED.fullmatch(form) else f" {form}"


@lru_cache(maxsize=1024)
def _as_text(tokens: tuple[Token, ...]) -> tuple[str, list[tuple[int, int]]]:
    text, places = "", []
    for token in tokens:
        spelt = spelling(token)
        form = spelt.removeprefix(" ")
        text += " " if text and form != spelt else ""
        places.append((len(text), len(text) + len(form)))
        text += form
    return text, places
