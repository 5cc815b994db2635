"""Makes another system's answer file a run like any other."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import Engine, insert, select

from wsdbatch.catalogue import loading
from wsdbatch.common.checksums import sign
from wsdbatch.datasets.answers import KeyedInstance, mark_for_dataset
from wsdbatch.inventories.words import Word
from wsdbatch.methods.evidence import Answer
from wsdbatch.methods.parameters import DATASET
from wsdbatch.queue.planning import create_job, finish_job
from wsdbatch.scoring.scorer import credits
from wsdbatch.store.answers import Graded, save_answers
from wsdbatch.store.datasets import load_label_map, present_parts_of_speech, require_gold
from wsdbatch.store.names import checked_name
from wsdbatch.store.runs import NO_CODE
from wsdbatch.store.tables import instances, runs


def import_answers(
    engine: Engine, dataset_name: str, path: Path, name: str, pos: Sequence[str], encoding: str
) -> int:
    """Gives the id of the job that holds the run."""
    name = checked_name(name)
    dataset = loading.ensure(engine, DATASET, dataset_name)
    inventory = loading.lexicon_of(engine, dataset.id).inventory
    with engine.begin() as connection:
        require_gold(connection, dataset.id, "score answers against")
        label_map = load_label_map(connection, dataset.id)
        pos = present_parts_of_speech(connection, dataset, pos)
        rows = connection.execute(
            select(instances).where(instances.c.dataset_id == dataset.id)
        ).all()
        keyed = [KeyedInstance(r.item, r.name, Word(r.lemma, r.pos), r.gold) for r in rows]
        marked = mark_for_dataset(path, keyed, label_map, inventory, encoding)

        stored = []
        for row in sorted(rows, key=lambda row: row.number):
            if row.pos in pos:
                weights = marked[row.name].weights if row.name in marked else {}
                earned = credits(weights, row.gold, label_map.groups)
                stored.append((row.number, _answer(weights), earned))

        job_id = create_job(
            connection, f"answers import {dataset.name} {name}", NO_CODE, [dataset.id]
        )
        signed = {"answers": sign(stored), "dataset": dataset.checksum, "pos": pos}
        signed["inventory"] = inventory.name
        created = insert(runs).values(
            job_id=job_id,
            dataset_id=dataset.id,
            inventory=inventory.name,
            pos=pos,
            total=len(stored),
            method=name,
            name=name,
            params={},
            uses=[],
            reused=True,
            signed=signed,
            signature=sign(signed),
        )
        run_id = connection.scalars(created.returning(runs.c.id)).one()
        graded = [Graded(run_id, number, answer, None, earned) for number, answer, earned in stored]
        save_answers(connection, dataset.id, graded)
        finish_job(connection, job_id)
    return job_id


def _answer(weights: dict[str, float]) -> Answer:
    """Of several senses, the heaviest is shown, and all are scored."""
    if not weights:
        return Answer(None, reason="not in the file")
    best = [label for label, weight in weights.items() if weight == max(weights.values())]
    return Answer(
        best[0],
        scores=weights,
        tied=len(best) > 1,
        details={"weights": weights} if len(weights) > 1 else None,
    )
