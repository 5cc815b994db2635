"""Commands that look at senses and words."""

from pathlib import Path
from typing import Annotated

import typer

from wsdbatch.cli.options import Encoding, file_option
from wsdbatch.cli.output import Format, FormatOption, show
from wsdbatch.errors import UsageError
from wsdbatch.files import UTF8

app = typer.Typer()


@app.command()
def similarity(
    keys: Annotated[list[str] | None, typer.Argument(help="Two WordNet 3.0 sense keys")] = None,
    pairs: Annotated[Path | None, file_option("A file with two sense keys a line")] = None,
    measure: Annotated[
        str, typer.Option(help="lesk-lemma, lesk, lesk-raw, res, lin or jcn")
    ] = "lesk-lemma",
    encoding: Encoding = UTF8,
    form: FormatOption = Format.TABLE,
) -> None:
    """Score how related two senses are. Needs no services."""
    from wsdbatch.local.lexicon import local_lexicon
    from wsdbatch.similarity.measures import load_measure
    from wsdbatch.similarity.pairs import find_sense, read_pairs

    if len(keys or []) != (0 if pairs else 2):
        raise UsageError("give two sense keys, or --pairs FILE")
    lexicon = local_lexicon()
    score = load_measure(lexicon, measure.lower())
    if pairs:
        senses = read_pairs(pairs, lexicon.wordnet, encoding)
    else:
        senses = [[find_sense(key, lexicon.wordnet) for key in keys or []]]
    rows = [(a.key, b.key, float(score([a.synset], [b.synset])[0, 0])) for a, b in senses]
    show(["key1", "key2", "score"], rows, form)
