"""Keeps the gold senses of the scored instances from whatever a run learns."""

from collections.abc import Sequence

from sqlalchemy import Connection

from wsdbatch.common.progress import notice
from wsdbatch.errors import UsageError
from wsdbatch.methods.parameters import DATASET
from wsdbatch.store import resources, trained
from wsdbatch.store.datasets import has_gold
from wsdbatch.store.overlap import is_coincidence, shared_instances
from wsdbatch.store.resources import Resource


def require_unseen(connection: Connection, model: Resource, scored: Resource) -> None:
    """As far as can be told: a model may have learnt from a data set that is not stored here."""
    origin = trained.origin_of(model)
    if origin.left_out == scored.checksum:
        return
    for dataset in resources.listed(connection, DATASET):
        if dataset.checksum in origin.learnt_from and _may_leak(connection, dataset, scored):
            problem = f"{model.name} has learnt from {dataset.name}, which shares text with"
            raise UsageError(f"{problem} {scored.name}; train={dataset.name} leaves that text out")


def require_held_out(
    connection: Connection, development: Resource, scored: Resource, parameter: str
) -> None:
    shared, _ = shared_instances(connection, development.id, scored.id)
    if shared and _may_leak(connection, development, scored):
        problem = (
            f"{shared:,} instances of {development.name} are in {scored.name}, which is scored"
        )
        raise UsageError(f"{problem}; {parameter}= must name a data set that shares none with it")


def overlapping_sets(
    connection: Connection, training_sets: Sequence[Resource], scored: Resource, trains_once: bool
) -> set[str]:
    """The names of those that have instances to be left out."""
    if trains_once:
        training_sets = [one for one in training_sets if _may_leak(connection, one, scored)]
    return {one.name for one in training_sets if _overlaps(connection, one, scored)}


def _may_leak(connection: Connection, training: Resource, scored: Resource) -> bool:
    """Untagged text has no score to flatter."""
    return has_gold(connection, scored.id) and not is_coincidence(
        connection, training.id, scored.id
    )


def _overlaps(connection: Connection, training: Resource, scored: Resource) -> bool:
    """Whether some training instances are to be left out. If most would be, that is a mistake."""
    contexts, same = shared_instances(connection, training.id, scored.id)
    where = f"of the training set {training.name} are in {scored.name}"
    if 2 * contexts > training.details["instances"]:
        advice = "so the method would see their answers; train on other data, or use folds=5"
        raise UsageError(f"{contexts:,} instances {where}, {advice}")
    if same:
        notice(f"{same:,} instances {where}, and are left out of training")
    if contexts > same:
        notice(f"{contexts - same:,} contexts {where} under other ids, and are kept")
    return bool(same)
