"""An inventory together with the language that its words are in."""

from functools import cache, cached_property
from pathlib import Path

from wsdbatch.common import settings
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import Feature, Inventory
from wsdbatch.inventories.language_codes import ENGLISH
from wsdbatch.inventories.opening import open_inventory
from wsdbatch.text.english.language import English
from wsdbatch.text.language import Language

STOP_WORDS = "stop_words.txt"  # in the folder of an imported inventory


class Lexicon:
    """`folder` has the files of both, and is named after their checksum.

    `base` is WordNet 3.0's, on which every imported inventory rests.
    """

    def __init__(
        self, inventory: Inventory, language: Language, folder: Path, base: "Lexicon | None" = None
    ) -> None:
        self.inventory = inventory
        self.language = language
        self.folder = folder
        self.checksum = folder.name
        self.base = base or self

    @cached_property
    def of_glosses(self) -> "Lexicon":
        """The same synsets with the language of their glosses: English, if they are borrowed."""
        if not self.inventory.has_own_synsets:
            return self.base
        if self.inventory.borrows and self.language is not self.base.language:
            return Lexicon(self.inventory, self.base.language, self.folder, self.base)
        return self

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


def lexicon_folder(checksum: str) -> Path:
    """Where this machine keeps a lexicon's files."""
    return settings.cache() / "lexicon" / checksum


@cache
def open_lexicon(name: str, folder: Path, base: Lexicon | None = None) -> Lexicon:
    inventory = open_inventory(name, folder, base.inventory if base else None)
    language: Language
    if base is None:
        language = English(inventory, inventory, folder)
    elif inventory.language == ENGLISH:
        language = English(inventory, base.inventory, base.folder)
    else:
        from wsdbatch.text.other_languages import OtherLanguage  # slow to import

        stop_words = (folder / STOP_WORDS).read_text("utf-8").split()
        language = OtherLanguage(inventory.language, stop_words, inventory, base.inventory)
    return Lexicon(inventory, language, folder, base)
