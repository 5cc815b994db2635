"""A trained model as one file, to take to another machine: a zip of its folder, with no pickle."""

import re
import shutil
import zipfile
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from sqlalchemy import Engine

from wsdbatch.catalogue import loading, local_copies
from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.common.checksums import files_checksum
from wsdbatch.errors import FileFormatError, UsageError, WsdError
from wsdbatch.files.writing import folder_written_whole, written_whole
from wsdbatch.methods.parameters import TRAINED
from wsdbatch.methods.registry import runnable_class
from wsdbatch.store import resources, trained
from wsdbatch.store.database import lock
from wsdbatch.store.files import fetch_files
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.occurrences import content_words

MANIFEST = "wsdbatch-model.json"
TRIAL_TEXT = "The bank raised its rates."
# Plain names, and only of kinds of file that hold no code.
_FILE_NAME = re.compile(r"\w[\w.-]*\.(json|txt|model|npy|safetensors)")


class Manifest(msgspec.Struct):
    name: str
    checksum: str  # of the other files
    origin: trained.Origin


def export_model(engine: Engine, name: str, path: Path) -> None:
    model = loading.ensure(engine, TRAINED, name)
    assert model.checksum
    with engine.connect() as connection:
        folder = fetch_files(connection, model.id, local_copies.cached_folder(model.checksum))
    manifest = Manifest(model.name, model.checksum, trained.origin_of(model))
    with written_whole(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(MANIFEST, msgspec.json.encode(manifest))
        for file in sorted(folder.iterdir()):
            archive.write(file, file.name)


def import_model(engine: Engine, path: Path, name: str | None = None) -> str:
    """Gives its name. It is stored only once it has tagged a sentence."""
    with TemporaryDirectory() as unpacked:
        manifest = _unpack(path, Path(unpacked))
        name, folder = (
            (name or manifest.name).lower(),
            local_copies.cached_folder(manifest.checksum),
        )
        if not folder.exists():
            with folder_written_whole(folder) as scratch:
                shutil.copytree(unpacked, scratch, dirs_exist_ok=True)
    lexicon = loading.ensure_lexicon(engine, manifest.origin.inventory)
    with engine.begin() as connection:
        lock(connection, f"{TRAINED} {name}")
        stored = resources.find(connection, TRAINED, name)
        if stored and stored.checksum != manifest.checksum:
            advice = f"give --name, or first run `wsdbatch model remove {name}`"
            raise UsageError(f"another model is called {name!r}; {advice}")
        _try_out(manifest.origin.method, folder, lexicon, path)
        if not stored:
            trained.save_trained(connection, name, folder, manifest.origin)
    local_copies.note(name, manifest.checksum)
    return name


def _unpack(path: Path, folder: Path) -> Manifest:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
            names = set(archive.namelist()) - {MANIFEST}
            if strange := sorted(name for name in names if not _FILE_NAME.fullmatch(name)):
                raise FileFormatError(path, None, f"a model has no file such as {strange[0]!r}")
            archive.extractall(folder, names)
    except (zipfile.BadZipFile, zlib.error, KeyError, msgspec.DecodeError):
        problem = "it is damaged, or not a file that `wsdbatch model export` wrote"
        raise FileFormatError(path, None, problem) from None
    if files_checksum(folder.iterdir()) != manifest.checksum:
        raise FileFormatError(path, None, "its files have changed since it was exported")
    return manifest


def _try_out(method_name: str, folder: Path, lexicon: Lexicon, path: Path) -> None:
    """This also prepares whatever the model needs in the cache, so that it starts at once."""
    cls = runnable_class(method_name)
    try:
        method = cls.of(trained="trial").offline()
        assert method
        instances = [instance for _, instance in content_words(TRIAL_TEXT, lexicon, method.reach)]
        method.answer(instances, OfflineResources(lexicon, trained={"trial": folder}))
    except (WsdError, MemoryError):
        raise
    except Exception as error:  # each library fails in its own way
        raise FileFormatError(path, None, f"the model does not work: {error}") from error
