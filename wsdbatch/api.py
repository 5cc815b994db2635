"""wsdbatch from Python. Rows are lists of dicts, which `pandas.DataFrame` takes as they are."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

from wsdbatch.analysis import comparison, conversion, disambiguation, explanation
from wsdbatch.analysis.concordance import CONCORDANCE_COLUMNS, concordance_lines
from wsdbatch.analysis.disambiguation import Choice
from wsdbatch.catalogue.offline import lexicon_for
from wsdbatch.inventories.words import parts_of_speech
from wsdbatch.jobs import control, following, submission
from wsdbatch.jobs.request import Request
from wsdbatch.services.connection import connect
from wsdbatch.similarity.measures import DEFAULT_MEASURE, load_measure
from wsdbatch.similarity.pairs import named_synset
from wsdbatch.store.queries import read_only_query
from wsdbatch.store.results import job_results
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
    "similarity",
    "sql",
    "submit",
    "tag",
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

    def results(self, by: str = "run", average: str = "micro") -> list[Row]:
        """The rows of `wsdbatch results`."""
        with connect().engine.connect() as connection:
            job_id = control.checked_job(connection, self.id)
            return job_results(connection, [job_id], by, average).dicts()

    def resume(self) -> Self:
        control.resume(connect(), self.id)
        return self

    def cancel(self) -> None:
        with connect().engine.begin() as connection:
            control.cancel(connection, self.id)


def submit(
    dataset: str,
    method: str,
    *,
    pos: str | Iterable[str] = (),
    fresh: bool = False,
    **params: Value | Iterable[Value],
) -> Job:
    """Queue an evaluation. A list of values makes a sweep."""
    wanted = parts_of_speech([pos] if isinstance(pos, str) else pos)
    request = Request(dataset, method, _grid(params), wanted, fresh=fresh)
    return Job(submission.submit(connect(), request))


def sql(query: str) -> list[Row]:
    """Run a read-only query."""
    with read_only_query(connect().engine, query) as rows:
        return rows.dicts()


def database_url() -> str:
    return connect().database_url


def compare(
    first: int, second: int, *, resamples: int = 10_000, seed: int = 0, unit: str = "sentence"
) -> Row:
    """The row of `wsdbatch compare` for two runs' ids."""
    with connect().engine.connect() as connection:
        return comparison.compare(connection, first, second, resamples, seed, unit=unit).as_dict()


def explain(run: int, instance: str) -> list[Row]:
    """The rows of `wsdbatch explain`, one for each candidate."""
    return explanation.explain(connect().engine, run, instance).as_dicts()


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


def concordance(run: int, word: str, sense: str | None = None, *, width: int = 40) -> list[Row]:
    """The rows of `wsdbatch concordance`."""
    with connect().engine.connect() as connection:
        lines = concordance_lines(connection, run, word, sense, width)
        return [dict(zip(CONCORDANCE_COLUMNS, line, strict=True)) for line in lines]


def _grid(params: Mapping[str, Value | Iterable[Value]]) -> dict[str, list[str]]:
    listed = {
        k: v if isinstance(v, Iterable) and not isinstance(v, str) else [v]
        for k, v in params.items()
    }
    return {name: list(map(str, values)) for name, values in listed.items()}
