"""wsdbatch from Python. Rows are lists of dicts, which `pandas.DataFrame` takes as they are."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from wsdbatch.analysis import comparison, conversion, disambiguation, explanation, importing, trial
from wsdbatch.analysis import results as reading
from wsdbatch.analysis.agreement import Agreement
from wsdbatch.analysis.comparison import Test
from wsdbatch.analysis.concordance import CONCORDANCE_COLUMNS, concordance_lines
from wsdbatch.analysis.disambiguation import Choice
from wsdbatch.analysis.selection import Listed, Selection, as_list
from wsdbatch.analysis.sharing import exporting
from wsdbatch.analysis.sharing import importing as job_importing
from wsdbatch.analysis.table.building import Layout, build_table
from wsdbatch.catalogue.offline import lexicon_for
from wsdbatch.files.reading import UTF8, check_held
from wsdbatch.inventories.words import parts_of_speech
from wsdbatch.jobs import control, following, submission
from wsdbatch.jobs.request import Request
from wsdbatch.methods.method import Method
from wsdbatch.services.connection import connect
from wsdbatch.similarity.measures import DEFAULT_MEASURE, load_measure
from wsdbatch.similarity.pairs import named_synset
from wsdbatch.store.names import Reference, all_runs_meant
from wsdbatch.store.queries import read_only_query
from wsdbatch.text.occurrences import occurrences
from wsdbatch.text.tokenising import instance_in_text, word_as_typed

__all__ = [
    "Choice",
    "Job",
    "compare",
    "concordance",
    "convert",
    "database_url",
    "disambiguate",
    "explain",
    "export_jobs",
    "import_answers",
    "import_jobs",
    "results",
    "similarity",
    "sql",
    "submit",
    "table",
    "tag",
    "try_method",
]

Row = dict[str, Any]
Value = str | int | float | bool


@dataclass(frozen=True)
class Job:
    """A stored job. `Job(7)` is the one that the command line calls 7."""

    id: int

    def status(self) -> Row:
        with connect().engine.connect() as connection:
            job_id = control.checked_job(connection, self.id)
            return following.status(connection, [job_id]).dicts()[0]

    def wait(self) -> Self:
        """Raises `WsdError` if the job fails or is cancelled."""
        self.status()
        following.finish(connect(), self.id)
        return self

    def results(self, by: str = "run", average: str = "micro", **subset: Any) -> list[Row]:
        """The rows of `wsdbatch results`. It takes the options of `api.results`."""
        with connect().engine.connect() as connection:
            run_ids = [run.id for run in reading.runs_of(connection, [self.id])]
        return results(*run_ids, by=by, average=average, **subset)

    def resume(self) -> Self:
        control.resume(connect(), self.id)
        return self

    def cancel(self) -> None:
        with connect().engine.begin() as connection:
            control.cancel(connection, self.id)


def submit(
    dataset: str | Iterable[str],
    method: str,
    *,
    name: str | None = None,
    pos: str | Iterable[str] = (),
    fresh: bool = False,
    **params: Value | Iterable[Value],
) -> Job:
    """Queue an evaluation. A list of values makes a sweep."""
    wanted = parts_of_speech([pos] if isinstance(pos, str) else pos)
    datasets = ",".join(_flattened([dataset]))
    request = Request(datasets, method, _grid(params), wanted, fresh=fresh, name=name)
    return Job(submission.submit(connect(), request))


def sql(query: str) -> list[Row]:
    """Run a read-only query."""
    with read_only_query(connect().engine, query) as rows:
        return rows.dicts()


def database_url() -> str:
    return connect().database_url


def results(
    *systems: Reference,
    by: str = "run",
    average: str = "micro",
    pos: Listed | None = None,
    source: Listed | None = None,
    only: Mapping[str, Listed] | None = None,
    train: str | None = None,
    grain: str | None = None,
) -> list[Row]:
    """The rows of `wsdbatch results`, for runs' ids or systems' names."""
    selection = Selection.of(only, pos, source, train, grain, average)
    with connect().engine.connect() as connection:
        runs = all_runs_meant(connection, systems)
        return reading.results(connection, runs, by, selection).dicts()


def compare(
    first: Reference,
    second: Reference,
    *,
    by: str | None = None,
    pos: Listed | None = None,
    source: Listed | None = None,
    only: Mapping[str, Listed] | None = None,
    train: str | None = None,
    grain: str | None = None,
    resamples: int = 10_000,
    seed: int = 0,
    unit: str = "sentence",
) -> Any:
    """The row of `wsdbatch compare`; with `by`, a list of them."""
    selection, test = Selection.of(only, pos, source, train, grain), Test(unit, resamples, seed)
    with connect().engine.connect() as connection:
        found = comparison.compare(connection, (first, second), selection, test, by)
    if isinstance(found, Agreement):
        return found.as_dict()
    return [one.as_dict() for one in found] if by else found[0].as_dict()


def table(
    *systems: Reference | Iterable[Reference],
    against: Reference | None = None,
    by: Listed | None = None,
    dataset: Listed | None = None,
    published: bool = False,
    figures: str | Path | None = None,
    average: str = "micro",
    pos: Listed | None = None,
    source: Listed | None = None,
    only: Mapping[str, Listed] | None = None,
    train: str | None = None,
    grain: str | None = None,
    resamples: int = 10_000,
    seed: int = 0,
    unit: str = "sentence",
) -> list[Row]:
    """The rows of `wsdbatch table --format json`."""
    selection = Selection.of(only, pos, source, train, grain, average)
    layout = Layout(
        as_list(by), against, published, Path(figures) if figures else None, UTF8, as_list(dataset)
    )
    with connect().engine.connect() as connection:
        runs = all_runs_meant(connection, _flattened(systems))
        return build_table(connection, runs, layout, selection, Test(unit, resamples, seed)).dicts()


def explain(run: Reference, instance: str) -> list[Row]:
    """The rows of `wsdbatch explain`, one for each candidate."""
    return explanation.explain(connect().engine, run, instance).as_dicts()


def import_answers(
    dataset: str, path: str | Path, name: str, *, pos: Listed | None = None, encoding: str = UTF8
) -> Job:
    """Store another system's answers as a run."""
    check_held([Path(path)])
    wanted = parts_of_speech(as_list(pos))
    return Job(
        importing.import_answers(connect().engine, dataset, Path(path), name, wanted, encoding)
    )


def export_jobs(jobs: Job | Reference | Iterable[Job | Reference], path: str | Path) -> None:
    """Write jobs, or the runs of named systems, to a file for `import_jobs`."""
    wanted = [job.id if isinstance(job, Job) else job for job in _flattened([jobs])]
    exporting.export_jobs(connect().engine, wanted, Path(path))


def import_jobs(path: str | Path, *, prefix: str = "") -> list[Job]:
    """Gives the file's jobs, whether they were added or were here already."""
    return list(map(Job, job_importing.import_jobs(connect().engine, Path(path), prefix)))


def try_method(
    dataset: str,
    method: str | type[Method],
    *,
    word: str | None = None,
    instances: str | Iterable[str] = (),
    limit: int = trial.INSTANCES_TRIED,
    **params: Value,
) -> list[Row]:
    """Run a method, or a class that is not installed, in this process. Its exceptions pass."""
    wanted = trial.Wanted(word, _flattened([instances]), limit)
    return trial.try_method(connect().engine, dataset, method, _grid(params), wanted)


def similarity(
    first: str, second: str, measure: str = DEFAULT_MEASURE, *, inventory: str | None = None
) -> float:
    """How related two senses are. Needs no service."""
    lexicon = lexicon_for(inventory, None)
    rows, columns = ([named_synset(name, lexicon)] for name in (first, second))
    return float(load_measure(lexicon, measure)(rows, columns)[0, 0])


def convert(sense: str, *, inventory: str | None = None, to: str | None = None) -> list[Row]:
    """The rows of `wsdbatch convert`, one for each word that has the meaning."""
    return conversion.converted([sense], inventory, to)


def disambiguate(
    text: str,
    word: str,
    pos: str | None = None,
    method: str | None = None,
    *,
    inventory: str | None = None,
    language: str | None = None,
    **params: Value,
) -> Choice:
    """A word's sense at its first place in a text, by `tagger` or a method with no training."""
    lexicon = lexicon_for(inventory, language, text)
    chosen = disambiguation.offline_method(method, _grid(params), lexicon)
    with disambiguation.resources_for(chosen, lexicon) as resources:
        found = [instance for _, instance in occurrences(word, pos, text, lexicon, chosen.reach)]
        instance = (
            found[0]
            if found
            else instance_in_text(word_as_typed(word, pos, lexicon), text, lexicon)
        )
        return next(disambiguation.choose(chosen, [instance], resources)).choice


def tag(
    texts: Iterable[str | None],
    method: str | None = None,
    *,
    inventory: str | None = None,
    language: str | None = None,
    **params: Value,
) -> Iterator[list[Row]]:
    """For each text as it is asked for, a row for each of its words. Needs no service."""
    tag_text = disambiguation.text_tagger(method, _grid(params), inventory, language)
    all_texts = [texts] if isinstance(texts, str) else texts
    return ([word._asdict() for word in tag_text(text or "")] for text in all_texts)


def concordance(
    run: Reference, word: str, sense: str | None = None, *, width: int = 40
) -> list[Row]:
    """The rows of `wsdbatch concordance`."""
    with connect().engine.connect() as connection:
        lines = concordance_lines(connection, run, word, sense, width)
        return [dict(zip(CONCORDANCE_COLUMNS, line, strict=True)) for line in lines]


def _grid(params: Mapping[str, Value | Iterable[Value]]) -> dict[str, list[str]]:
    return {name: list(map(str, _flattened([values]))) for name, values in params.items()}


def _flattened(values: Iterable[Any]) -> list[Any]:
    """Each may be one value, or a list of them."""
    lists = (v if isinstance(v, Iterable) and not isinstance(v, str) else [v] for v in values)
    return [value for listed in lists for value in listed]
