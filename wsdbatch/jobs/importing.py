"""Importing a data set. Running text is uploaded as it is read, and the workers find its words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from wsdbatch.catalogue import importing, loading
from wsdbatch.catalogue.inventories import chosen_inventory
from wsdbatch.common.checksums import file_checksum, sign
from wsdbatch.common.progress import notice
from wsdbatch.common.wording import counted
from wsdbatch.datasets.dataset import Dataset
from wsdbatch.datasets.documents import DocumentReader, document_names
from wsdbatch.datasets.locating import find_data_files, is_running_text
from wsdbatch.datasets.reading import FORMATS, read_dataset, report_counts
from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import UTF8, report_passed_over
from wsdbatch.jobs import following
from wsdbatch.jobs.builds import EACH_SHARD, ONCE, submit_build
from wsdbatch.methods.parameters import DATASET
from wsdbatch.services.connection import Service
from wsdbatch.text import passages
from wsdbatch.text.identification import is_foreign, refuse, require_language
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.passages import Passage

SHARD = 150_000  # characters
PASSAGES_JUDGED = 16  # from the start; of the later ones, fewer and fewer are


@dataclass(frozen=True)
class Import:
    """Some files, and how to read them."""

    paths: Sequence[Path]
    inventory: str | None = None
    language: str | None = None
    encoding: str = UTF8
    keys: Sequence[Path] = ()
    sensemap: Path | None = None
    keymaps: Sequence[Path] = ()
    skip_unkeyed: bool = False
    to_tag: bool = False  # whether to pass over what `tag` has written in the folders

    @property
    def inventory_name(self) -> str:
        return chosen_inventory(self.inventory, self.language)

    def checksum(self, lexicon: Lexicon) -> str:
        """Of all that running text depends on."""
        settings = lexicon.inventory.name, lexicon.checksum, not self.language, self.encoding
        return sign([passages.VERSION, settings, self._file_checksums])

    @cached_property
    def found(self) -> tuple[list[Path], list[Path]]:
        """The files to read, and the others in the folders named."""
        return find_data_files(self.paths, self.to_tag)

    @cached_property
    def _file_checksums(self) -> list[tuple[str, str]]:
        files, _ = self.found
        return list(zip(document_names(files), map(file_checksum, files), strict=True))


def import_dataset(service: Service, name: str, files: Import) -> None:
    """Waits until it is stored."""
    loading.check_new_name(service.engine, "dataset", name)
    lexicon = loading.ensure_lexicon(service.engine, files.inventory_name)
    require_language(files.language, lexicon)
    if is_running_text(files.found[0], files.encoding):
        finish_import(service, name, _submit_corpus(service, name, files, lexicon))
    else:
        importing.import_dataset(service.engine, name, lexicon, _read(files, lexicon))


def finish_import(service: Service, name: str, job_id: int) -> None:
    following.finish(service, job_id)
    if foreign := loading.ensure(service.engine, DATASET, name).details["foreign_passages"]:
        problem = f"Left untagged: {counted(foreign, 'passage')} in another language"
        notice(f"{problem}; with --language, all are tagged")


def _read(files: Import, lexicon: Lexicon) -> Dataset:
    options = files.encoding, files.sensemap, files.keymaps, files.skip_unkeyed
    return read_dataset(
        files.found[0] if files.to_tag else files.paths,
        lexicon,
        files.keys,
        *options,
        not files.language,
    )


def _submit_corpus(service: Service, name: str, files: Import, lexicon: Lexicon) -> int:
    texts, others = files.found
    if files.keys or files.sensemap or files.keymaps:
        problem = f"keys and maps are for {FORMATS}, and this is none of them"
        raise FileFormatError(texts[0], None, problem)
    report_passed_over(others)
    reader = DocumentReader(lexicon, files.encoding)
    read = reader.passages(texts)
    shards = _shards(read if files.language else _mostly_native(read, lexicon))
    tasks = {"find words": EACH_SHARD, "count words": ONCE}
    recipe = {"check_language": not files.language, "checksum": files.checksum(lexicon)}
    job_id = submit_build(service, "dataset", name, shards, tasks, recipe, lexicon.inventory.name)
    report_counts(reader.passed_over)
    return job_id


def _shards(read: Iterable[Passage]) -> Iterator[list[Passage]]:
    shard: list[Passage] = []
    size = 0
    for passage in read:
        shard.append(passage)
        if (size := size + len(passage.text)) >= SHARD:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def _mostly_native(read: Iterable[Passage], lexicon: Lexicon) -> Iterator[Passage]:
    """Refuses, at the end, if most passages and most of the text are foreign."""
    foreign_lead = characters_lead = 0
    step, example = 1, ""
    for passage in read:
        step *= 2 if passage.number == step * PASSAGES_JUDGED else 1
        if passage.number % step == 0:
            weight = step if is_foreign(passage.text, lexicon) else -step
            example = example or (passage.document if weight > 0 else "")
            foreign_lead += weight
            characters_lead += weight * len(passage.text)
        yield passage
    if foreign_lead > 0 and characters_lead > 0:
        refuse(example, lexicon)
