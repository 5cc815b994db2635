"""Inventories that load by name, and the folder that any imported one is kept in."""

import shutil
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from wsdbatch.catalogue.lexicon import local_lexicon
from wsdbatch.common.checksums import files_checksum
from wsdbatch.common.progress import notice
from wsdbatch.downloads.nltk_data import nltk_part
from wsdbatch.downloads.remote_files import fetch
from wsdbatch.errors import UsageError
from wsdbatch.files.writing import folder_written_whole, written_whole
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.imported import Contents
from wsdbatch.inventories.language_codes import ENGLISH, THREE_LETTERS, language_code
from wsdbatch.inventories.opening import DEFAULT_INVENTORY
from wsdbatch.inventories.reading import read_inventory
from wsdbatch.text.lexicon import STOP_WORDS, Lexicon, lexicon_folder, open_lexicon

VERSION = 1  # raise it whenever a built-in inventory would come out otherwise
# The folder of each language in the Open Multilingual Wordnet 1.4.
_OMW_PROJECTS = {
    "ar": "arb",
    "bg": "bul",
    "ca": "mcr",
    "da": "dan",
    "el": "ell",
    "es": "mcr",
    "eu": "mcr",
    "fi": "fin",
    "fr": "fra",
    "gl": "mcr",
    "he": "heb",
    "hr": "hrv",
    "id": "msa",
    "is": "isl",
    "it": "ita",
    "ja": "jpn",
    "lt": "slk",
    "ms": "msa",
    "nb": "nor",
    "nl": "nld",
    "nn": "nor",
    "pl": "pol",
    "pt": "por",
    "ro": "ron",
    "sk": "slk",
    "sl": "slv",
    "sq": "als",
    "sv": "swe",
    "th": "tha",
    "zh": "cow",
}
_STOP_LISTS = {
    "ar": "arabic",
    "da": "danish",
    "de": "german",
    "el": "greek",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "id": "indonesian",
    "it": "italian",
    "nb": "norwegian",
    "nl": "dutch",
    "nn": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sl": "slovene",
    "sv": "swedish",
    "tr": "turkish",
}


def _wndb(part: str, wordnet: Inventory) -> Contents:
    return read_inventory([nltk_part(part)], wordnet)


def _mcr(wordnet: Inventory) -> Contents:
    return read_inventory([fetch("wordnets/es/senses30.src")], wordnet, "es")


def _omw(language: str, wordnet: Inventory) -> Contents:
    name = f"wn-data-{THREE_LETTERS[language]}.tab"
    path = nltk_part("omw") / _OMW_PROJECTS[language] / name
    with path.open(encoding="utf-8") as lines:
        title, _, address, licence = next(lines).lstrip("# ").strip().split("\t")
    notice(f"omw-{language} is {title} ({address}), under the licence: {licence}")
    return read_inventory([path], wordnet, language)


def _candidates(language: str, wordnet: Inventory) -> Contents:
    notice(f"mwsd-{language} is by Sapienza NLP, for non-commercial use only (CC BY-NC-SA 4.0)")
    names = f"inventory.{language}.withgold.txt", "babelnet2wordnet.tsv"
    candidates, keymap = (fetch(f"multilingual/{name}") for name in names)
    return read_inventory([candidates], wordnet, language, [keymap])


_READERS: dict[str, tuple[str, Callable[[Inventory], Contents]]] = {
    "wn31": (ENGLISH, partial(_wndb, "wordnet31")),
    "oewn": (ENGLISH, partial(_wndb, "wordnet2021")),
    "mcr-es": ("es", _mcr),
    **{f"omw-{code}": (code, partial(_omw, code)) for code in _OMW_PROJECTS},
    **{f"mwsd-{code}": (code, partial(_candidates, code)) for code in ("es", "it")},
}
# With their languages. Of several for one language, the first is its default.
INVENTORIES = {DEFAULT_INVENTORY: ENGLISH} | {name: code for name, (code, _) in _READERS.items()}


def chosen_inventory(inventory: str | None, language: str | None) -> str:
    """The one named, or else the default for the language."""
    if inventory:
        return inventory.lower()
    wanted = language_code(language or ENGLISH)
    if name := next((name for name, code in INVENTORIES.items() if code == wanted), None):
        return name
    raise UsageError(
        f"no built-in inventory is in {wanted}; import one, and name it with --inventory"
    )


@cache
def built_in_lexicon(name: str) -> Lexicon:
    """It needs no service. Its files are read once on each machine."""
    base = local_lexicon()
    if name == DEFAULT_INVENTORY:
        return base
    note = lexicon_folder("by-name") / f"{name}.{VERSION}"
    if note.exists() and (folder := lexicon_folder(note.read_text())).is_dir():
        return open_lexicon(name, folder, base)
    lexicon = keep_lexicon(name, _READERS[name][1](base.inventory), base)
    with written_whole(note) as scratch:
        scratch.write_text(lexicon.checksum)
    return lexicon


def keep_lexicon(name: str, contents: Contents, base: Lexicon) -> Lexicon:
    """Write an inventory and its language's stop words to this machine's cache."""
    with TemporaryDirectory() as written:
        contents.write(Path(written))
        words = stop_words(contents.description.language)
        Path(written, STOP_WORDS).write_text("\n".join([*words, ""]), "utf-8")
        folder = lexicon_folder(files_checksum(Path(written).iterdir()))
        if not folder.exists():
            with folder_written_whole(folder) as scratch:
                shutil.copytree(written, scratch, dirs_exist_ok=True)
    return open_lexicon(name, folder, base)


def stop_words(language: str) -> list[str]:
    """NLTK's, if it has a list. Those of English come with WordNet 3.0."""
    if language not in _STOP_LISTS:
        return []
    return sorted((nltk_part("other_stopwords") / _STOP_LISTS[language]).read_text("utf-8").split())
