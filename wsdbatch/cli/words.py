"""Commands that look at senses and words."""

from pathlib import Path
from typing import Annotated

import typer

from wsdbatch.cli.options import Encoding, Parameters, file_option
from wsdbatch.cli.output import Format, FormatOption, show
from wsdbatch.errors import UsageError
from wsdbatch.files import UTF8
from wsdbatch.progress import notice

app = typer.Typer()


@app.command()
def disambiguate(
    text: Annotated[str, typer.Argument(help="A sentence or a few")],
    parameters: Parameters = None,
    word: Annotated[str | None, typer.Option(help="Only this word or expression")] = None,
    pos: Annotated[
        str | None, typer.Option(help="n, v, a or r: that of --word, or the only one to show")
    ] = None,
    method: Annotated[str, typer.Option(help="Any that needs no training")] = "lesk",
    form: FormatOption = Format.TABLE,
) -> None:
    """Give each content word of a text its best sense. Needs no services."""
    from wsdbatch.datasets.typed import content_words, occurrences
    from wsdbatch.findings import choices
    from wsdbatch.lexicon.words import parts_of_speech
    from wsdbatch.methods.parameters import parse_assignments

    wanted = parts_of_speech([pos] if pos else [])
    chosen = choices.untrained(method, parse_assignments(parameters or []))
    with choices.resources_for(chosen) as resources:
        if word is None:
            found = content_words(text, resources.lexicon, chosen.reach)
        elif not (found := occurrences(word, pos, text, resources.lexicon, chosen.reach)):
            raise UsageError(f"{word!r} is not in the text")
        rows = []
        for written, instance in found:
            if instance.word.pos in wanted:
                (sense, gloss, scores), reason = choices.choose(chosen, instance, resources)
                rows.append((written, *instance.word, sense, gloss, scores.get(sense or "")))
                if reason:
                    notice(f"No answer for {written!r}: {reason}")
    show(["word", "lemma", "pos", "sense", "gloss", "score"], rows, form)


@app.command()
def similarity(
    keys: Annotated[list[str] | None, typer.Argument(help="Two WordNet 3.0 sense keys")] = None,
    pairs: Annotated[Path | None, file_option("A file with two sense keys a line")] = None,
    measure: Annotated[
        str,
        typer.Option(
            help="gloss-vector, lesk-lemma, lesk, lesk-raw; res, lin or jcn, perhaps with -add1"
        ),
    ] = "gloss-vector",
    encoding: Encoding = UTF8,
    form: FormatOption = Format.TABLE,
) -> None:
    """Score how related two senses are. Needs no services."""
    from wsdbatch.local.lexicon import local_lexicon
    from wsdbatch.similarity.measures import load_measure, score_pairs
    from wsdbatch.similarity.pairs import find_sense, read_pairs

    if len(keys or []) != (0 if pairs else 2):
        raise UsageError("give two sense keys, or --pairs FILE")
    lexicon = local_lexicon()
    score = load_measure(lexicon, measure.lower())
    if pairs:
        senses = read_pairs(pairs, lexicon.wordnet, encoding)
    else:
        senses = [[find_sense(key, lexicon.wordnet) for key in keys or []]]
    scores = score_pairs(score, [a.synset for a, _ in senses], [b.synset for _, b in senses])
    rows = [(a.key, b.key, found) for (a, b), found in zip(senses, scores.tolist(), strict=True)]
    show(["key1", "key2", "score"], rows, form)


@app.command()
def related(
    word: Annotated[str, typer.Argument(help="A word or phrase, inflected or not")],
    source: Annotated[str, typer.Option(help="A thesaurus or word space")] = "lin",
    context: Annotated[str | None, typer.Option(help="The text around the word")] = None,
    pos: Annotated[
        str | None, typer.Option(help="n, v, a or r  [default: the first it has]")
    ] = None,
    k: Annotated[int, typer.Option("-k", min=1, help="How many")] = 20,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show the words that would vote on a word's sense."""
    from wsdbatch.datasets.plain import instance_in_text, word_as_typed
    from wsdbatch.jobs import catalogue
    from wsdbatch.jobs.service import connect
    from wsdbatch.jobs.toolbox import Toolbox
    from wsdbatch.methods.parameters import SOURCE
    from wsdbatch.methods.vote import Vote

    engine = connect().engine
    source = catalogue.ensure(engine, SOURCE, source).name
    with Toolbox(engine) as toolbox:
        target = word_as_typed(word, pos, toolbox.lexicon)
        instance = instance_in_text(target, context or "", toolbox.lexicon)
        vote = Vote(source=source, k=k, context="sentence" if context else "none")
        ((lemmas, weights),) = vote.related(target, [instance], toolbox)
    if not lemmas:
        notice(f"{source} relates no word to {target.lemma} ({target.pos})")
    show(["word", "weight"], zip(lemmas, weights.tolist(), strict=True), form)
