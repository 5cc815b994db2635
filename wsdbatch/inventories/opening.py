"""Opens an inventory from its files."""

from pathlib import Path

from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.imported import ImportedInventory
from wsdbatch.inventories.wndb import WndbInventory

DEFAULT_INVENTORY = "wn30"  # Princeton WordNet 3.0


def open_inventory(name: str, folder: Path, wordnet: Inventory | None) -> Inventory:
    """`wordnet` is WordNet 3.0, or None to open that itself."""
    return ImportedInventory(name, folder, wordnet) if wordnet else WndbInventory(name, folder)
