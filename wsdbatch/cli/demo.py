"""The main jobs from end to end: an evaluation, a tagged sentence and a report."""

from pathlib import Path
from typing import TYPE_CHECKING

import typer

from wsdbatch.cli.analysis import report
from wsdbatch.cli.output import Format, show
from wsdbatch.common.progress import notice
from wsdbatch.errors import DownloadError
from wsdbatch.inventories.words import PARTS_OF_SPEECH

if TYPE_CHECKING:
    from wsdbatch.services.connection import Service

app = typer.Typer()

TEST_SET, STAND_IN = "all", "semcor-sample"
TITLES = {
    TEST_SET: "F1 on `all`, the five standard all-words test sets",
    STAND_IN: "F1 on a slice of SemCor, which flatters sense frequencies: they were counted on it",
}
EVALUATIONS = "lesk prior=wordnet", "first-sense", "random"
SENTENCE = "The bank raised its interest rates, so we cancelled the loan"
GLOSS_SHOWN = 60  # characters


@app.command()
def demo() -> None:
    """Evaluate three methods on a standard test set, tag a sentence, and write a report."""
    from wsdbatch.services.connection import connect

    service = connect()
    try:
        dataset, jobs = TEST_SET, _evaluate(service, TEST_SET)
    except DownloadError as error:
        notice(f"{error}. Using {STAND_IN} instead")
        dataset, jobs = STAND_IN, _evaluate(service, STAND_IN)
    print(f"\n{TITLES[dataset]}:\n")
    _show_ranking(service, dataset, jobs)
    print(f"\nThe senses that `lesk prior=wordnet` gives to {SENTENCE!r}:\n")
    _show_senses()

    path = next(path for path in map(_report_path, range(1, 10**6)) if not path.exists())
    print(flush=True)
    report(list(map(str, jobs)), output=path)
    print(
        f"Open {path.resolve()} for the scores of each word, and the errors in context.\n\n"
        f"Next:\n  wsdbatch submit {dataset} ppr --wait   the best method that needs no training\n"
        "  make neural                      trains the tagger, the most accurate method\n"
        "  wsdbatch down                    stops the services"
    )


def _evaluate(service: "Service", dataset: str) -> list[int]:
    from wsdbatch.jobs import following
    from wsdbatch.jobs.request import Request
    from wsdbatch.jobs.submission import submit
    from wsdbatch.methods.parameters import parse_assignments

    jobs = []
    for method, *settings in map(str.split, EVALUATIONS):
        notice(" ".join(["$ wsdbatch submit", dataset, method, *settings]))
        jobs.append(submit(service, Request(dataset, method, parse_assignments(settings))))
    for job_id in jobs:
        following.finish(service, job_id)
    return jobs


def _show_ranking(service: "Service", dataset: str, jobs: list[int]) -> None:
    from wsdbatch.analysis.table.published import published_rows
    from wsdbatch.store.results import job_results

    with service.engine.connect() as connection:
        runs = job_results(connection, jobs).dicts()
    rows = [
        (name, run["f1"], f"run {run['run_id']}, just now")
        for name, run in zip(EVALUATIONS, runs, strict=True)
    ]
    published = published_rows(dataset, PARTS_OF_SPEECH)
    rows += [(one["label"], one["f1"], "published") for one in published]
    ranked = sorted(rows, key=lambda row: -row[1])
    show(["system", "f1", "from"], [(a, f"{f1:.3f}", b) for a, f1, b in ranked], Format.TABLE)


def _show_senses() -> None:
    from textwrap import shorten

    from wsdbatch.analysis import disambiguation
    from wsdbatch.catalogue.offline import lexicon_for
    from wsdbatch.text.occurrences import content_words

    lexicon = lexicon_for(None, None)
    method = disambiguation.offline_method("lesk", {"prior": ["wordnet"]}, lexicon)
    words, instances = zip(*content_words(SENTENCE, lexicon, method.reach), strict=True)
    with disambiguation.resources_for(method, lexicon) as resources:
        choices = [one.choice for one in disambiguation.choose(method, instances, resources)]
    rows = (
        (word, sense, shorten((gloss or "").partition('; "')[0], GLOSS_SHOWN, placeholder=" …"))
        for word, (sense, gloss, _) in zip(words, choices, strict=True)
    )
    show(["word", "sense", "gloss"], rows, Format.TABLE)


def _report_path(number: int) -> Path:
    """A file that is there already may be the user's own."""
    return Path("demo-report.html" if number == 1 else f"demo-report-{number}.html")
