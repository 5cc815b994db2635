"""Commands that look at senses and words."""

from pathlib import Path
from typing import Annotated

import typer

from wsdbatch.cli.options import Encoding, InventoryName, Language, Parameters, file_option
from wsdbatch.cli.output import Format, FormatOption, show
from wsdbatch.common.progress import notice
from wsdbatch.errors import UsageError
from wsdbatch.files.reading import UTF8

app = typer.Typer()


@app.command()
def disambiguate(
    text: Annotated[str, typer.Argument(help="A sentence or a few")],
    parameters: Parameters = None,
    word: Annotated[str | None, typer.Option(help="Only this word or expression")] = None,
    pos: Annotated[
        str | None, typer.Option(help="n, v, a or r: that of --word, or the only one to show")
    ] = None,
    method: Annotated[
        str | None, typer.Option(help="tagger, or any with no training  [default: as for `tag`]")
    ] = None,
    inventory: InventoryName = None,
    language: Language = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Give each content word of a text its best sense. Needs no services."""
    from wsdbatch.analysis import disambiguation
    from wsdbatch.catalogue.offline import lexicon_for
    from wsdbatch.inventories.words import parts_of_speech
    from wsdbatch.methods.parameters import parse_assignments
    from wsdbatch.text.occurrences import content_words, occurrences

    wanted = parts_of_speech([pos] if pos else [])
    lexicon = lexicon_for(inventory, language, text)
    chosen = disambiguation.offline_method(method, parse_assignments(parameters or []), lexicon)
    with disambiguation.resources_for(chosen, lexicon) as resources:
        if word is None:
            found = content_words(text, resources.lexicon, chosen.reach)
        elif not (found := occurrences(word, pos, text, resources.lexicon, chosen.reach)):
            raise UsageError(f"{word!r} is not in the text")
        decisions = list(disambiguation.choose(chosen, [one for _, one in found], resources))
    rows = []
    for (written, _), ((sense, gloss, scores), read_as, reason) in zip(
        found, decisions, strict=True
    ):
        if read_as.pos in wanted:
            rows.append((written, *read_as, sense, gloss, scores.get(sense or "")))
            if reason:
                notice(f"No answer for {written!r}: {reason}")
    show(["word", "lemma", "pos", "sense", "gloss", "score"], rows, form)


@app.command()
def similarity(
    keys: Annotated[
        list[str] | None, typer.Argument(help="Two senses: keys, offsets or names such as dog.n.01")
    ] = None,
    pairs: Annotated[Path | None, file_option("A file with two sense keys a line")] = None,
    measure: Annotated[
        str,
        typer.Option(
            help="gloss-vector, lesk-lemma, lesk, lesk-raw; res, lin or jcn, perhaps with -add1"
        ),
    ] = "gloss-vector",
    inventory: InventoryName = None,
    encoding: Encoding = UTF8,
    form: FormatOption = Format.TABLE,
) -> None:
    """Score how related two senses are. Needs no services."""
    from wsdbatch.catalogue.offline import lexicon_for
    from wsdbatch.similarity.measures import load_measure, score_pairs
    from wsdbatch.similarity.pairs import named, read_pairs

    if len(keys or []) != (0 if pairs else 2):
        raise UsageError("give two sense keys, or --pairs FILE")
    lexicon = lexicon_for(inventory, None)
    score = load_measure(lexicon, measure.lower())
    if pairs:
        senses = read_pairs(pairs, lexicon, encoding)
    else:
        senses = [[named(key, lexicon) for key in keys or []]]
    scores = score_pairs(score, [a.synset for a, _ in senses], [b.synset for _, b in senses])
    rows = [(a.name, b.name, found) for (a, b), found in zip(senses, scores.tolist(), strict=True)]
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
    inventory: InventoryName = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show the words that would vote on a word's sense."""
    from wsdbatch.catalogue import loading
    from wsdbatch.catalogue.inventories import chosen_inventory
    from wsdbatch.methods.parameters import SOURCE
    from wsdbatch.methods.vote.method import Vote
    from wsdbatch.services.connection import connect
    from wsdbatch.tasks.resources import StoredResources
    from wsdbatch.text.tokenising import instance_in_text, word_as_typed

    engine = connect().engine
    lexicon = loading.ensure_lexicon(engine, chosen_inventory(inventory, None))
    source = loading.ensure_suitable(engine, SOURCE, source, lexicon).name
    with StoredResources(engine, lexicon.inventory.name) as resources:
        target = word_as_typed(word, pos, resources.lexicon)
        instance = instance_in_text(target, context or "", resources.lexicon)
        vote = Vote(source=source, k=k, context="sentence" if context else "none")
        ((lemmas, weights),) = vote.related(target, [instance], resources)
    if not lemmas:
        notice(f"{source} relates no word to {target.lemma} ({target.pos})")
    show(["word", "weight"], zip(lemmas, weights.tolist(), strict=True), form)
