"""All the names of some senses, as `wsdbatch convert` shows them."""

from collections.abc import Iterable
from typing import Any

from wsdbatch.catalogue.offline import lexicon_for, lexicon_named
from wsdbatch.common.progress import notice
from wsdbatch.inventories.base import Feature
from wsdbatch.inventories.conversion import translations
from wsdbatch.similarity.pairs import named_synset

COLUMNS = ["given", "lemma", "pos", "sense", "name", "synset", "ili", "gloss"]


def converted(names: Iterable[str], inventory: str | None, to: str | None) -> list[dict[str, Any]]:
    """A row for each word that has the meaning."""
    source = lexicon_for(inventory, None)
    target = lexicon_named(to.lower()).inventory if to else source.inventory
    is_ordered = Feature.SENSE_ORDER in target.features
    rows = []
    for name in names:
        if not (senses := translations(named_synset(name, source), source.inventory, target)):
            notice(f"{target.name} has no word for {name}")
        for key, (lemma, pos), synset, number, _ in senses:
            values = (
                *(name, lemma, pos, key, f"{lemma}.{pos}.{number:02}" if is_ordered else None),
                *(target.synset_name(synset), target.interlingual_id(synset)),
                target.synset(synset).definition,
            )
            rows.append(dict(zip(COLUMNS, values, strict=True)))
    return rows
