"""The parts of NLTK's data that are needed: from the user's own copy, NLTK's server or conda-forge.

Whichever gives a part, its files are checked against one SHA-256, so results do not depend on it.
"""

import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from filelock import FileLock

from wsdbatch.common import settings
from wsdbatch.common.checksums import files_checksum
from wsdbatch.common.progress import bar, notice
from wsdbatch.downloads.remote_files import download
from wsdbatch.errors import DownloadError
from wsdbatch.files.writing import folder_written_whole

SERVER = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages"
PACKAGE = "https://conda.anaconda.org/conda-forge/linux-64/nltk_data-2022.05.27-ha770c72_0.tar.bz2"
PACKAGE_SHA256 = "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e"


class Part(NamedTuple):
    path: str
    patterns: str
    sha256: str | None
    kept_as: str | None = None  # in the cache, where two parts are from one folder

    @property
    def folder(self) -> Path:
        return root() / (self.kept_as or self.path)

    def wants(self, name: str) -> bool:
        safe = ".." not in name and not name.startswith("/")
        return safe and any(fnmatchcase(name, pattern) for pattern in self.patterns.split())


PARTS = {
    "wordnet": Part(
        "corpora/wordnet",
        "index.sense data.* *.exc",
        "2ddd35b096325f03ab7e201d8c2f031545cfbdd1603411355caf426428369a56",
    ),
    "wordnet_ic": Part(
        "corpora/wordnet_ic",
        "ic-semcor.dat stoplist.txt",
        "642bdda831efce6d0435174f47f2883c94e8d327aa9abab8cdc3ec05b7b3f3be",
    ),
    # NLTK keeps adding contractions to this list. The lexicon ignores them, and signs its copy.
    "stopwords": Part("corpora/stopwords", "english", None),
    "other_stopwords": Part("corpora/stopwords", "*[a-z]", None, kept_as="corpora/other_stopwords"),
    "wordnet31": Part(
        "corpora/wordnet31",
        "index.sense data.* *.exc",
        "ea9b7823bcf87761c03aa5a44bf9ed967bce79b5241f4c4114469265a137fe01",
    ),
    "wordnet2021": Part(
        "corpora/wordnet2021",
        "index.sense data.* *.exc",
        "21f761074561857a618b732b88059dde73b6247456c630d80cc7ef86eed98153",
    ),
    "omw": Part(
        "corpora/omw-1.4",
        "[!i]*/wn-data-*.tab isl/wn-data-*.tab ita/wn-data-*.tab",  # but not ItalWordNet's
        "04fd011a090bf8a3ab2b99dad312670d7a95681cd30419a7b75ba6788a24403c",
    ),
    "cess_esp": Part(
        "corpora/cess_esp",
        "*.tbf",
        "1d1f79b1acb8af0b14018bdf462b1f8ff122bd114854973efab0d192c4e47199",
    ),
    "tagger": Part(
        "taggers/averaged_perceptron_tagger",
        "averaged_perceptron_tagger.pickle",
        "e6a3176afd56de13b6d48a2efb5d9efa4977af4d7a51c7c3ee9f036935e48730",
    ),
    "semcor": Part(
        "corpora/semcor",
        "brown?/tagfiles/*.xml",
        "9fcede565735cd843c37dcf9240352a2abe45bc3c4f8f60858db39cb70b3cc1c",
    ),
    "lin_thesaurus": Part(
        "corpora/lin_thesaurus",
        "sim?.lsp",
        "dd27ca5bdce60461dc95d6ab79326639996db6c17323fd612f9fa3ca18554e40",
    ),
    "senseval": Part(
        "corpora/senseval",
        "*.pos",
        "49d30a1ee3dbc18c6a160215d6812985cae196a42fc318069135a9b3cd1a6e18",
    ),
    "brown": Part(
        "corpora/brown",
        "c[a-r][0-9][0-9] cats.txt",
        "3ebc948901a2052c1a31ee8e45c2c39cee7c7fa1db337376baf5999cf3cca74f",
    ),
    "reuters": Part(
        "corpora/reuters",
        "training/* test/* cats.txt",
        "522d6050bf559c65289c2a7c3e3cad1a6148cbf9cc75c76e73ca94626b70c8c4",
    ),
}


def root() -> Path:
    """Laid out like NLTK's own data folder."""
    return settings.cache() / "nltk_data"


def nltk_part(name: str) -> Path:
    """The folder of a part, which is fetched on first use."""
    part = PARTS[name]
    folder = part.folder
    if not folder.exists():
        root().mkdir(parents=True, exist_ok=True)
        with FileLock(root() / "lock"), TemporaryDirectory(dir=root(), prefix=".") as scratch:
            if not (folder.exists() or _from_user(part) or _from_server(part, Path(scratch))):
                _from_package(Path(scratch))
    return folder


def _from_user(part: Part) -> bool:
    import nltk.data

    mirrored = [mirror / "nltk_data"] if (mirror := settings.mirror()) else []
    places = (Path(place, part.path) for place in [*mirrored, *nltk.data.path])
    return any(_keep(part, copy) for place in places for copy in (place, place.with_suffix(".zip")))


def _from_server(part: Part, scratch: Path) -> bool:
    with suppress(DownloadError):
        return _keep(part, download(f"{SERVER}/{part.path}.zip", None, scratch / "part.zip"))
    return False


def _from_package(scratch: Path) -> None:
    """The archive is slow to read, so every part is taken in one pass."""
    notice("NLTK's server did not give the data; taking it from conda-forge (496 MB, once)")
    archive = download(PACKAGE, PACKAGE_SHA256, scratch / "package.tar.bz2")
    size = archive.stat().st_size
    with ExitStack() as stack:
        stream = stack.enter_context(archive.open("rb"))
        progress = stack.enter_context(bar("Unpacking", total=size, unit="B", unit_scale=True))
        tar = stack.enter_context(tarfile.open(fileobj=stream, mode="r:bz2"))
        for member in tar:
            progress.update(stream.tell() - progress.n)
            steps = member.name.split("/")
            path, name = "/".join(steps[2:4]), "/".join(steps[4:])  # after lib/nltk_data
            is_wanted = any(part.path == path and part.wants(name) for part in PARTS.values())
            if is_wanted and (content := tar.extractfile(member)):
                _write(scratch / path, [(name, content.read())])
    for part in PARTS.values():
        if not _keep(part, scratch / part.path):
            raise DownloadError(f"conda-forge's {part.path} is not the expected one")


def _keep(part: Part, source: Path) -> bool:
    """Copy a part into the cache from a folder or a zip file, if it is the right one."""
    with suppress(_WrongCopyError, PermissionError, zipfile.BadZipFile):
        with folder_written_whole(part.folder) as folder:
            written = _write(folder, _contents(part, source))
            if not written or part.sha256 not in (None, files_checksum(written)):
                raise _WrongCopyError
        return True
    return False


class _WrongCopyError(Exception):
    pass


def _contents(part: Part, source: Path) -> Iterator[tuple[str, bytes]]:
    if source.is_dir():
        for path in source.rglob("*"):
            if path.is_file() and part.wants(name := path.relative_to(source).as_posix()):
                yield name, path.read_bytes()
    elif source.is_file():
        with zipfile.ZipFile(source) as archive:
            for member in archive.infolist():
                if not member.is_dir() and part.wants(name := member.filename.partition("/")[2]):
                    yield name, archive.read(member)


def _write(folder: Path, contents: Iterable[tuple[str, bytes]]) -> list[Path]:
    written = []
    for name, content in contents:
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(0o644)  # NLTK refuses files that a group may write
        written.append(path)
    return written
