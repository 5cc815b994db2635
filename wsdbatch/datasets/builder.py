"""Collects a data set token by token, for the reader of any format."""

from collections.abc import Sequence
from pathlib import Path

from wsdbatch.datasets.model import Dataset, Sentence, Target, Token
from wsdbatch.errors import FileFormatError
from wsdbatch.lexicon.words import Word

MAX_NAME = 500  # characters of an id or a lemma


class DatasetBuilder:
    def __init__(self) -> None:
        self.dataset = Dataset()
        self.origins: dict[str, tuple[Path, int | None]] = {}  # each target's file and line
        self._tokens: list[Token] = []
        self._passage = 0

    def start_passage(self) -> None:
        self.end_sentence()
        self._passage += 1

    def add(self, token: Token) -> None:
        self._tokens.append(token)

    def mark_target(
        self,
        id_: str,
        item: str,
        word: Word,
        path: Path,
        line: int | None,
        gold: Sequence[str] = (),
    ) -> None:
        """Make the next token a target."""
        id_, item = "_".join(id_.split()), "_".join(item.split())  # as answer files need
        if id_ in self.origins:
            first = "{}, line {}".format(*self.origins[id_])
            raise FileFormatError(path, line, f"the id {id_!r} was already used in {first}")
        if max(len(id_), len(word.lemma)) > MAX_NAME:
            raise FileFormatError(path, line, f"an id or lemma is over {MAX_NAME} characters long")
        self.origins[id_] = path, line
        place = len(self.dataset.sentences), len(self._tokens)
        self.dataset.targets.append(Target(id_, item, word, *place, tuple(dict.fromkeys(gold))))

    def end_sentence(self) -> None:
        if self._tokens:
            self.dataset.sentences.append(Sentence(tuple(self._tokens), self._passage))
            self._tokens = []
