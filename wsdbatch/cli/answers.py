"""Commands for SENSEVAL answer files."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from wsdbatch.cli.options import Encoding, Output, Pos, RunId, file_argument, file_option, group
from wsdbatch.cli.output import Format, FormatOption, show, write_lines
from wsdbatch.cli.results import show_runs
from wsdbatch.common.progress import notice
from wsdbatch.errors import UsageError
from wsdbatch.files.reading import UTF8, check_held
from wsdbatch.inventories.words import parts_of_speech

app = typer.Typer()
app.add_typer(answers := group("Exchange answers with other systems."), name="answers")


class Grain(StrEnum):
    FINE = "fine"
    COARSE = "coarse"
    MIXED = "mixed"


@app.command()
def score(
    answers: Annotated[Path, file_argument("A system's answers")],
    key: Annotated[Path, file_argument("The gold senses")],
    sensemap: Annotated[Path | None, file_option("Groups of senses")] = None,
    grain: Annotated[Grain, typer.Option(case_sensitive=False)] = Grain.FINE,
    encoding: Encoding = UTF8,
    form: FormatOption = Format.TABLE,
) -> None:
    """Score an answer file by the SENSEVAL rules. Needs no services."""
    from wsdbatch.scoring.answer_key import AnswerKey, GoldInstance
    from wsdbatch.scoring.files import read_key, read_sensemap
    from wsdbatch.scoring.marking import mark_answers
    from wsdbatch.scoring.scorer import Scores

    if grain is not Grain.FINE and not sensemap:
        raise UsageError(f"{grain} scores need --sensemap")
    check_held([answers, key, sensemap])
    gold = [GoldInstance(line.item, line.id, line.tags) for line in read_key(key, encoding)]
    groups = read_sensemap(sensemap, encoding) if sensemap else {}
    marking = mark_answers(answers, AnswerKey(gold, groups), encoding)
    for remark in marking.remarks():
        notice(remark)
    show(Scores._fields, [marking.scores(grain)], form)


@answers.command("export")
def answers_export(run: RunId, output: Output = None) -> None:
    """Write a run's answers in the form that its data set's official scorer takes."""
    from wsdbatch.analysis.systems import described
    from wsdbatch.services.connection import connect
    from wsdbatch.store.answers import answer_lines
    from wsdbatch.store.names import run_id_of
    from wsdbatch.store.runs import finished_run

    with connect().engine.connect() as connection:
        stored = finished_run(connection, run_id_of(connection, run))
        notice(described(connection, stored))
        write_lines(answer_lines(connection, stored.id), output)


@answers.command("import")
def answers_import(
    dataset: Annotated[str, typer.Argument(help="The data set that they answer")],
    file: Annotated[Path, file_argument("A system's answers")],
    name: Annotated[str, typer.Option(help="The system's name")],
    pos: Pos = None,
    encoding: Encoding = UTF8,
    form: FormatOption = Format.TABLE,
) -> None:
    """Store another system's answers as a run."""
    from wsdbatch.analysis.importing import import_answers
    from wsdbatch.services.connection import connect
    from wsdbatch.store.results import job_results

    check_held([file])
    engine = connect().engine
    job_id = import_answers(engine, dataset, file, name, parts_of_speech(pos or []), encoding)
    with engine.connect() as connection:
        show_runs(job_results(connection, [job_id]), form)
