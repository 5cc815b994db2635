"""Opens an inventory from its files. A new format is added here."""

from pathlib import Path

from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.wndb import WndbInventory

DEFAULT_INVENTORY = "wn30"  # Princeton WordNet 3.0


def open_inventory(name: str, folder: Path) -> Inventory:
    return WndbInventory(name, folder)
