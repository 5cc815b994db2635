"""The job file: a zip of JSON, with a list of jobs and a member for each run's answers."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import MAX_HELD

MANIFEST = "wsdbatch-jobs.json"
FORMAT = 1
MAX_LINE = 50 * 10**6  # bytes; the manifest is one line

Line = TypeVar("Line")


class Version(Struct):
    format: int


class SharedRun(Struct):
    id: int  # in the database that it came from; it names the member with its answers
    name: str | None
    dataset: str
    method: str
    params: dict[str, str | bool | int | float]
    pos: list[Literal["n", "v", "a", "r"]]
    uses: list[str]
    signature: str
    signed: dict[str, Any]  # what the signature is the checksum of

    @property
    def member(self) -> str:
        return f"run-{self.id}.jsonl"


class SharedJob(Struct):
    title: str
    runs: Annotated[list[SharedRun], Meta(min_length=1)]


class Manifest(Version):
    written_by: str
    jobs: list[SharedJob]


class SharedAnswer(Struct, omit_defaults=True):
    """It has no credit, which is worked out again from the reader's own gold senses."""

    instance: str
    label: str | None = None
    tied: bool = False
    backed_off: bool = False
    reason: str | None = None
    details: dict[str, Any] | None = None
    gold_was_seen: bool | None = None
    confidence: Annotated[float, Meta(ge=0, le=1)] | None = None
    scores: dict[str, float | Literal["inf", "-inf"]] = {}


class JobFile:
    def __init__(self, archive: zipfile.ZipFile, path: Path) -> None:
        self._archive, self.path = archive, path
        if any(member.file_size > MAX_HELD for member in archive.infolist()):
            raise self.fault(f"a part of it unpacks past the limit of {MAX_HELD:,} bytes")
        if self._only_line(Version).format != FORMAT:
            raise self.fault("a newer wsdbatch wrote it; update yours")
        self.jobs = self._only_line(Manifest).jobs

    def answers(self, run: SharedRun) -> Iterator[tuple[int, SharedAnswer]]:
        """Each with the number of its line."""
        return self._lines(run.member, SharedAnswer)

    def fault(self, problem: str, member: str = "", line: int | None = None) -> FileFormatError:
        return FileFormatError(self.path / member, line, problem)

    def _only_line(self, kind: type[Line]) -> Line:
        if len(lines := list(self._lines(MANIFEST, kind))) != 1:
            raise self.fault("it must have one line", MANIFEST)
        return lines[0][1]

    def _lines(self, member: str, kind: type[Line]) -> Iterator[tuple[int, Line]]:
        if member not in self._archive.namelist():
            raise self.fault(f"it has no {member}, so `wsdbatch job export` did not write it")
        decode = msgspec.json.Decoder(kind).decode
        with self._archive.open(member) as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE), b""), 1):
                try:
                    if b"\\u0000" in line.replace(b"\\\\", b""):
                        raise ValueError("text cannot hold a NUL")
                    yield number, decode(line)
                except (msgspec.DecodeError, ValueError, RecursionError) as error:
                    raise self.fault(str(error), member, number) from None


@contextmanager
def open_job_file(path: Path) -> Iterator[JobFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield JobFile(archive, path)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
        problem = "it is damaged, or not a file that `wsdbatch job export` wrote"
        raise FileFormatError(path, None, problem) from None
