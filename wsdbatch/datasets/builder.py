"""Collects a data set token by token, for the reader of any format."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from wsdbatch.datasets.dataset import Dataset
from wsdbatch.errors import FileFormatError, at
from wsdbatch.inventories.words import Word
from wsdbatch.text.instances import Sentence, Target, Token

MAX_NAME = 500  # characters of an id or a lemma


class DatasetBuilder:
    def __init__(self) -> None:
        self.dataset = Dataset()
        self.origins: dict[str, tuple[Path, int | None]] = {}  # each target's file and line
        self.documents: dict[str, tuple[Path, int | None]] = {}
        self.passed_over: Counter[str] = Counter()  # what the files hold that is not read
        self.ids_without_pos: set[str] = set()  # of targets whose part of speech is a guess
        # What is wrong with a target, by its id. It matters unless the key leaves that target out.
        self.faults: dict[str, FileFormatError] = {}
        self.pos_is_stated = False  # for any row of a table
        self._tokens: list[Token] = []
        self._passage = 0

    def start_passage(self) -> None:
        self.end_sentence()
        self._passage += 1

    def start_document(self, name: str, path: Path, line: int | None) -> None:
        claim(self.documents, "the document name", name, path, line)
        self.start_passage()

    def free_document_name(self, wanted: str | None, path: Path, line: int | None) -> str:
        """Claim the name that a document gives itself or, if it is missing or taken, a number."""
        name = wanted if wanted and wanted not in self.documents else f"d{len(self.documents):03}"
        self.start_document(name, path, line)
        return name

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
        claim(self.origins, "the id", id_, path, line)
        if max(len(item), len(word.lemma)) > MAX_NAME:
            raise FileFormatError(path, line, f"a name is over {MAX_NAME} characters long")
        sentence, position = len(self.dataset.sentences), len(self._tokens)
        self.dataset.targets.append(
            Target(id_, item, word, sentence, position, tuple(dict.fromkeys(gold)))
        )

    def end_sentence(self) -> None:
        if self._tokens:
            self.dataset.sentences.append(Sentence(tuple(self._tokens), self._passage))
            self._tokens = []


def claim(
    taken: dict[str, tuple[Path, int | None]], what: str, name: str, path: Path, line: int | None
) -> None:
    if len(name) > MAX_NAME:
        raise FileFormatError(path, line, f"{what} is over {MAX_NAME} characters long")
    if name in taken:
        raise FileFormatError(path, line, f"{what} {name!r} was already used in {at(*taken[name])}")
    taken[name] = path, line
