"""Commands for what methods draw on: thesauri, word spaces and graphs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsdbatch.cli.options import (
    CORPUS_HELP,
    Encoding,
    InventoryName,
    Language,
    Name,
    Paths,
    file_argument,
    group,
)
from wsdbatch.cli.output import Format, FormatOption
from wsdbatch.cli.resources import add_list_and_remove, show_resources
from wsdbatch.common.progress import bar, notice
from wsdbatch.files.reading import UTF8, files_in

if TYPE_CHECKING:
    from wsdbatch.services.connection import Service

app = typer.Typer()
app.add_typer(thesauri := group("Import, build, list and remove thesauri."), name="thesaurus")
app.add_typer(spaces := group("Build, import, list and remove word spaces."), name="space")
app.add_typer(graphs := group("Import, list and remove edges for ppr."), name="graph")

Detach = Annotated[bool, typer.Option("--detach", help="Return once the text is uploaded")]


@thesauri.command("import")
def thesaurus_import(
    name: Name, paths: Paths, encoding: Encoding = UTF8, form: FormatOption = Format.TABLE
) -> None:
    """Store a thesaurus: Moby's format, Lin's, or word, neighbour, weight rows."""
    from wsdbatch.catalogue.importing import import_thesaurus
    from wsdbatch.services.connection import connect
    from wsdbatch.thesauri.reading import read_thesaurus

    import_thesaurus(connect().engine, name, lambda: read_thesaurus(paths, encoding))
    show_resources("thesaurus", form, only=name)


@thesauri.command("build")
def thesaurus_build(
    name: Name,
    paths: Paths,
    min_count: Annotated[int, typer.Option(min=1, help="Dependencies that a word needs")] = 1,
    neighbours: Annotated[int, typer.Option(min=1, help="The most kept for a word")] = 200,
    detach: Detach = False,
    encoding: Encoding = UTF8,
    form: FormatOption = Format.TABLE,
) -> None:
    """Make a Lin thesaurus from the dependencies in CoNLL-U files."""
    from wsdbatch.jobs.builds import submit_thesaurus
    from wsdbatch.services.connection import connect
    from wsdbatch.text.conllu import read_conllu

    files, service = files_in(paths, (".conllu", ".conll")), connect()
    parsed = (one for path in bar("Reading", files) for one in read_conllu(path, encoding))
    _follow(service, submit_thesaurus(service, name, parsed, min_count, neighbours), detach)
    show_resources("thesaurus", form, only=name)


@spaces.command("build")
def space_build(
    name: Name,
    corpus: Annotated[list[str], typer.Argument(help=CORPUS_HELP)],
    kind: Annotated[
        str, typer.Option(help="paradigmatic, syntagmatic, lsa, hal or random-indexing")
    ] = "paradigmatic",
    window: Annotated[int | None, typer.Option(min=1, max=100, help="Words on a side")] = None,
    direction: Annotated[str | None, typer.Option(help="both, forward or backward")] = None,
    weighting: Annotated[str | None, typer.Option(help="binary or distance")] = None,
    region: Annotated[int | None, typer.Option(min=1, help="Words in a region")] = None,
    cells: Annotated[str | None, typer.Option(help="ppmi, tfidf or count")] = None,
    dimensions: Annotated[
        int | None, typer.Option(min=1, max=10_000, help="Of lsa and random-indexing")
    ] = None,
    min_count: Annotated[int | None, typer.Option(min=1, help="Leave out rarer words")] = None,
    max_words: Annotated[int | None, typer.Option(min=1, help="Keep the commonest")] = None,
    language: Language = None,
    detach: Detach = False,
    encoding: Encoding = UTF8,
    form: FormatOption = Format.TABLE,
) -> None:
    """Build a word space from a corpus. Each kind has defaults of its own."""
    from wsdbatch.catalogue.corpora import corpus_lines
    from wsdbatch.jobs.builds import submit_space
    from wsdbatch.services.connection import connect
    from wsdbatch.spaces.recipe import Recipe

    recipe = Recipe.of(
        kind,
        window=window,
        direction=direction,
        weighting=weighting,
        region=region,
        cells=cells,
        dimensions=dimensions,
        min_count=min_count,
        max_words=max_words,
    )
    lines, service = corpus_lines(corpus, encoding), connect()
    _follow(service, submit_space(service, name, lines, recipe, language), detach)
    show_resources("space", form, only=name)


@spaces.command("import")
def space_import(
    name: Name,
    path: Annotated[Path, file_argument("A file of vectors")],
    encoding: Encoding = UTF8,
    form: FormatOption = Format.TABLE,
) -> None:
    """Store word vectors in word2vec's or GloVe's text form."""
    from wsdbatch.catalogue.importing import import_space
    from wsdbatch.services.connection import connect
    from wsdbatch.spaces.vectors import read_vectors

    import_space(connect().engine, name, lambda: read_vectors(path, encoding))
    show_resources("space", form, only=name)


@graphs.command("import")
def graph_import(
    name: Name,
    paths: Paths,
    inventory: InventoryName = None,
    encoding: Encoding = UTF8,
    form: FormatOption = Format.TABLE,
) -> None:
    """Store edges from a table with two senses a row, and perhaps a weight."""
    from wsdbatch.catalogue.importing import import_graph
    from wsdbatch.catalogue.inventories import chosen_inventory
    from wsdbatch.services.connection import connect

    files = files_in(paths)
    import_graph(connect().engine, name, files, chosen_inventory(inventory, None), encoding)
    show_resources("graph", form, only=name)


def _follow(service: "Service", job_id: int, detach: bool) -> None:
    from wsdbatch.jobs import following

    notice(f"Submitted job {job_id}")
    if not detach:
        following.finish(service, job_id)


add_list_and_remove(thesauri, "thesaurus")
add_list_and_remove(spaces, "space")
add_list_and_remove(graphs, "graph")
