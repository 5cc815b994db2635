"""Writing a finished run as tagged text."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsdbatch.cli.output import Format, lines_of, write_lines
from wsdbatch.common.progress import bar, notice
from wsdbatch.errors import UsageError
from wsdbatch.files.output import is_stored_file, output_stream

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from wsdbatch.datasets.writing.sentences import TaggedSentence


class TaggedFormat(StrEnum):
    CONLLU = "conllu"
    VERTICAL = "vertical"
    JSONL = "jsonl"
    XML = "xml"
    CSV = "csv"
    JSON = "json"  # the rows of `instance_results`


TaggedFormatOption = Annotated[
    TaggedFormat | None,
    typer.Option(
        "--format", case_sensitive=False, help="[default: by the file's suffix, or conllu]"
    ),
]
_SUFFIXES = {f".{form}": form for form in TaggedFormat} | {
    ".conll": TaggedFormat.CONLLU,
    ".vrt": TaggedFormat.VERTICAL,
    ".vert": TaggedFormat.VERTICAL,
    ".ndjson": TaggedFormat.JSONL,
}
_ROWS = (
    "select * from instance_results where run_id = :run_id order by document, char_start, instance"
)


def check_output(
    output: Path | None, form: TaggedFormat | None, inputs: Sequence[Path] = ()
) -> None:
    """Before the work, which may be long."""
    from wsdbatch.datasets.writing.recognising import is_tagged_output

    if _format_for(output, form) is TaggedFormat.XML and output and (key := _key_beside(output)):
        is_written_again = is_tagged_output(output) and output.stat().st_size
        if key == output or (key.exists() and not is_written_again):
            raise UsageError(f"the key of {output.name} would replace {key}; name another file")
    if output and not output.absolute().parent.is_dir():
        raise UsageError(f"there is no folder {str(output.parent)!r} to write to")
    if output and output.is_file() and any(map(output.samefile, inputs)):
        raise UsageError(f"{output} is the text to tag; name another file to write")


def write_run(
    engine: "Engine", run_id: int, output: Path | None, form: TaggedFormat | None
) -> None:
    from wsdbatch.catalogue.loading import lexicon_of
    from wsdbatch.datasets.writing.conllu import conllu_lines
    from wsdbatch.datasets.writing.markup import vertical_lines
    from wsdbatch.store.queries import stream
    from wsdbatch.store.runs import finished_run
    from wsdbatch.store.tagged_text import tagged_sentences

    form = _format_for(output, form)
    with engine.connect() as connection:
        run = finished_run(connection, run_id)
        if form is TaggedFormat.JSON:
            return write_lines(
                lines_of(*stream(connection, _ROWS, run_id=run.id), Format.JSON), output
            )
        inventory = lexicon_of(engine, run.dataset_id).inventory
        sentences = bar("Writing", tagged_sentences(connection, run, inventory), unit=" sentences")
        if form is TaggedFormat.XML:
            return _write_unified(sentences, inventory.language, output)
        writer = {
            TaggedFormat.CONLLU: conllu_lines,
            TaggedFormat.VERTICAL: vertical_lines,
            TaggedFormat.JSONL: _json_lines,
            TaggedFormat.CSV: _csv_lines,
        }[form]
        return write_lines(writer(sentences), output)


def _format_for(output: Path | None, form: TaggedFormat | None) -> TaggedFormat:
    suffix = output.suffix.lower() if output else ""
    if not form and suffix not in ("", ".txt", *_SUFFIXES):
        raise UsageError(
            f"no format has the suffix {suffix}; --format takes {', '.join(TaggedFormat)}"
        )
    return form or _SUFFIXES.get(suffix, TaggedFormat.CONLLU)


def _key_beside(output: Path) -> Path | None:
    """None for a pipe or a device."""
    is_file = str(output) != "-" and (is_stored_file(output) or not output.exists())
    return output.with_name(f"{output.stem.removesuffix('.data')}.key") if is_file else None


def _write_unified(
    sentences: Iterable["TaggedSentence"], language: str, output: Path | None
) -> None:
    from wsdbatch.datasets.writing.markup import unified_lines

    if not (output and (key_path := _key_beside(output))):
        notice("The key is written only beside a file; the XML has the senses too")
        return write_lines(unified_lines(sentences, language, lambda _: None), output)
    with output_stream(key_path) as key:

        def add_to_key(line: str) -> None:
            key.write(f"{line}\n".encode())

        write_lines(unified_lines(sentences, language, add_to_key), output)
    return notice(f"The key is {key_path}")


def _json_lines(sentences: Iterable["TaggedSentence"]) -> Iterator[str]:
    import msgspec

    for one in sentences:
        place = {"document": one.document, "sentence": one.number, "start": one.start}
        content = {"end": one.start + len(one.text), "text": one.text}
        tokens = [word._asdict() for word in one.words]
        line = msgspec.json.encode({**place, **content, "tokens": tokens}).decode()
        # Python's `splitlines` takes these for line ends.
        yield (
            line.replace("\x85", r"\u0085")
            .replace("\u2028", r"\u2028")
            .replace("\u2029", r"\u2029")
        )


def _csv_lines(sentences: Iterable["TaggedSentence"]) -> Iterable[str]:
    from wsdbatch.datasets.writing.sentences import TaggedWord

    rows = ((one.document, one.number, *word) for one in sentences for word in one.words)
    return lines_of(["document", "sentence", *TaggedWord._fields], rows, Format.CSV)
