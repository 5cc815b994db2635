"""A folder of Princeton's database files, of any version."""

from pathlib import Path

from wsdbatch.errors import FileFormatError
from wsdbatch.inventories.base import Feature, Inventory
from wsdbatch.inventories.conversion import links_by_keys
from wsdbatch.inventories.imported import Contents, Description, Links, numbered
from wsdbatch.inventories.language_codes import ENGLISH
from wsdbatch.inventories.offsets import offset_name
from wsdbatch.inventories.wndb import WndbInventory


def find_wndb_folder(path: Path) -> Path | None:
    """Princeton's archives have the files in `dict`."""
    return next((one for one in (path, path / "dict") if (one / "data.noun").is_file()), None)


def read_wndb_folder(
    folder: Path, wordnet: Inventory, language: str | None, encoding: str
) -> Contents:
    if not (folder / "index.sense").is_file():
        raise FileFormatError(folder, None, "it has no index.sense, which lists the sense keys")
    source = WndbInventory(folder.name, folder, encoding)
    source.check_files()
    synsets = sorted(source.all_synsets())
    in_order = sorted(source.all_senses(), key=lambda sense: sense.number)
    senses = numbered((key, word, synset, count) for key, word, synset, _, count in in_order)
    names = {synset.id: offset_name(synset.id) for synset in synsets}
    links = Links(names, links_by_keys(senses, wordnet))

    features = [Feature.GLOSSES, Feature.GRAPH, Feature.SENSE_ORDER]
    if any(sense.frequency for sense in senses):
        features += [Feature.FREQUENCIES, Feature.SYNSET_COUNTS]
    description = Description(
        language=language or ENGLISH,
        features=features + [Feature.LINKS] * bool(links.to_wordnet),
        irregular_forms=[(form, list(lemmas)) for form, lemmas in source.irregular_forms().items()],
    )
    return Contents(description, senses, synsets, links)
