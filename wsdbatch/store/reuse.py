"""Copying the answers of a finished run that has the same signature."""

from sqlalchemy import Connection, insert, literal, select, update

from wsdbatch.store.tables import answers, jobs, runs


def reuse_answers(connection: Connection, job_id: int) -> list[int]:
    """Gives the ids of the job's runs that now need no work."""
    twin = runs.alias("twin")
    twins = (
        select(runs.c.id, twin.c.id)
        .join(twin, twin.c.signature == runs.c.signature)
        .join(jobs, jobs.c.id == twin.c.job_id)
        .where(runs.c.job_id == job_id, jobs.c.state == "done")
        .with_for_update(key_share=True, read=True, of=jobs)  # so that none is removed meanwhile
    )
    sources = dict(connection.execute(twins).all())
    for run_id, twin_id in sources.items():
        copied = select(literal(run_id), *list(answers.c)[1:]).where(answers.c.run_id == twin_id)
        connection.execute(insert(answers).from_select(list(answers.c), copied))
    connection.execute(update(runs).where(runs.c.id.in_(sources)).values(reused=True))
    return list(sources)
