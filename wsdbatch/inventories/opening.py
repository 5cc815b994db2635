"""Opens an inventory from its files."""

from collections.abc import Callable
from pathlib import Path

from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.wndb import WndbInventory

DEFAULT_INVENTORY = "wn30"  # Princeton WordNet 3.0
# The reader of each format, by the name of a file that only its folders have.
FORMATS: dict[str, Callable[[str, Path], Inventory]] = {"index.sense": WndbInventory}


def open_inventory(name: str, folder: Path) -> Inventory:
    (reader,) = (reader for file, reader in FORMATS.items() if (folder / file).exists())
    return reader(name, folder)
