"""The main job from end to end, on data that can be downloaded anywhere."""

import typer

from wsdbatch.cli.output import Format, show
from wsdbatch.common.progress import notice

app = typer.Typer()

DATASET = "semcor-sample"
EVALUATIONS: dict[str, dict[str, list[str]]] = {
    "first-sense": {},
    "random": {},
    "lesk": {},
    "vote": {"source": ["lin"], "context": ["none"], "k": ["50"]},
}
RUNS = """select run_id, method, total, attempted, precision, recall, f1
from run_scores where job_id in ({jobs}) order by f1 desc"""
WORDS = """select lemma, total, attempted, correct, precision, recall
from word_scores where run_id = {run} order by total desc, lemma limit 15"""


@app.command()
def demo() -> None:
    """Evaluate four methods on the nouns of a slice of SemCor."""
    from wsdbatch.jobs import following
    from wsdbatch.jobs.request import Request
    from wsdbatch.jobs.submission import submit
    from wsdbatch.services.connection import connect
    from wsdbatch.store.queries import read_only_query
    from wsdbatch.store.results import job_results

    service = connect()
    jobs = [submit(service, Request(DATASET, *one, pos=["n"])) for one in EVALUATIONS.items()]
    for job_id in jobs:
        following.finish(service, job_id)
    with service.engine.connect() as connection:
        (voting,) = job_results(connection, jobs[-1:]).dicts()

    for title, query in {
        "Each method on the nouns of a slice of SemCor": RUNS.format(
            jobs=", ".join(map(str, jobs))
        ),
        "Related-word voting on the commonest of them": WORDS.format(run=voting["run_id"]),
    }.items():
        print(f'\n{title}:\n\n$ wsdbatch sql "{query}"\n')
        with read_only_query(service.engine, query) as rows:
            show(*rows, Format.TABLE)
    print(
        "\nFirst sense is flattered on SemCor: WordNet's senses are ordered by their counts in it."
    )
    notice(
        "\nNext, try `wsdbatch submit senseval2 lesk --wait`. `wsdbatch down` stops the services."
    )
