"""Adds the small inventory as ARCHITECTURE.md says to. Its entry point has workers import this."""

from dataclasses import dataclass

from small_inventory import SmallInventory, SmallLanguage

from wsdbatch.catalogue import built_in
from wsdbatch.inventories import opening
from wsdbatch.inventories.base import Feature
from wsdbatch.methods.lesk import Lesk
from wsdbatch.text import lexicon


def small():
    folder = lexicon.lexicon_folder("small-for-tests")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "small.txt").write_text("The senses are in the code.")
    return lexicon.open_lexicon("small", folder)


opening.FORMATS["small.txt"] = lambda *_: SmallInventory([Feature.GLOSSES])
lexicon.LANGUAGES["xx"] = SmallLanguage
built_in.INVENTORIES["small"] = small


@dataclass(frozen=True, kw_only=True)
class SmallLesk(Lesk):
    """Lesk under another name."""
