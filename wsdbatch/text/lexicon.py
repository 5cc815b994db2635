"""An inventory together with the language that its words are in."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wsdbatch.common import settings
from wsdbatch.errors import UsageError
from wsdbatch.files.writing import written_whole
from wsdbatch.inventories.base import Feature, Inventory
from wsdbatch.inventories.opening import open_inventory
from wsdbatch.text.english import English
from wsdbatch.text.language import Language

LANGUAGES: dict[str, Callable[[Inventory, Path], Language]] = {"en": English}


class Lexicon:
    """`folder` has the files of both, and is named after their checksum."""

    def __init__(self, inventory: Inventory, language: Language, folder: Path) -> None:
        self.inventory = inventory
        self.language = language
        self.folder = folder
        self.checksum = folder.name

    @property
    def wordnet(self) -> Inventory:
        """The inventory, for code that follows the relations between its synsets."""
        if Feature.GRAPH not in self.inventory.features:
            raise UsageError(f"the inventory {self.inventory.name} has no {Feature.GRAPH}")
        return self.inventory

    @property
    def stop_words(self) -> frozenset[str]:
        return self.language.stop_words

    @property
    def files(self) -> list[Path]:
        return sorted(path for path in self.folder.iterdir() if path.is_file())

    def derived(
        self, name: str, compute: Callable[[], Iterable[NDArray[Any]]]
    ) -> list[NDArray[Any]]:
        """Arrays that take seconds to compute from the files, and so are kept on disk."""
        path = self.folder / "derived" / f"{name}.npz"
        if not path.exists():
            with written_whole(path) as scratch:
                np.savez(scratch, *compute())
        with np.load(path) as arrays:
            return list(arrays.values())


def lexicon_folder(checksum: str) -> Path:
    """Where this machine keeps a lexicon's files."""
    return settings.cache() / "lexicon" / checksum


@cache
def open_lexicon(name: str, folder: Path) -> Lexicon:
    inventory = open_inventory(name, folder)
    return Lexicon(inventory, LANGUAGES[inventory.language](inventory, folder), folder)
