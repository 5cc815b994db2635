"""Loads and checks all that a request on one data set needs, so that it can be run."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection, Engine

from wsdbatch.catalogue import loading
from wsdbatch.common.progress import notice
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import require_needs
from wsdbatch.jobs.input_runs import with_run_ids
from wsdbatch.jobs.leaks import overlapping_sets, require_held_out, require_unseen
from wsdbatch.jobs.request import Request
from wsdbatch.jobs.stage_plans import Scored
from wsdbatch.jobs.suitability import report_words_not_tagged, require_joinable, require_teachable
from wsdbatch.methods.method import Method
from wsdbatch.methods.parameters import DATASET, TRAINED, joined_uses, parameters_of
from wsdbatch.store import resources
from wsdbatch.store.datasets import (
    has_gold,
    instance_count,
    present_parts_of_speech,
)
from wsdbatch.store.resources import Resource
from wsdbatch.text.lexicon import Lexicon

Loaded = Mapping[tuple[str, str], Resource]
"""Resources by namespace and name."""


class Prepared(NamedTuple):
    scored: Scored
    lexicon: Lexicon
    loaded: Loaded
    variants: list[Method]
    other_inventories: dict[str, list[str]]  # their names and checksums, by training set
    overlapping: set[str]  # the training sets that have instances to leave out

    def leaves_out(self, variant: Method) -> bool:
        return bool(_trained_on_whole(variant) & self.overlapping)


def prepare(engine: Engine, request: Request) -> list[Prepared]:
    """For each data set that is scored. Every name is checked before anything is loaded."""
    with engine.connect() as connection:
        stored = [dataset.name for dataset in resources.listed(connection, DATASET)]
    requests = replace(request, stored_datasets=stored).by_dataset()
    for one in requests:
        for name in [(DATASET, one.dataset), *one.resource_names()]:
            loading.check_name(engine, *name)
    # Two test sets may be cross-validated on one training set.
    return [_prepare(engine, one) for one in {one.scored(): one for one in requests}.values()]


def _prepare(engine: Engine, request: Request) -> Prepared:
    dataset = loading.ensure(engine, DATASET, request.scored())
    if dataset.name != request.dataset.lower():
        notice(
            f"Cross-validating on the training set {dataset.name}; {request.dataset} is not used"
        )
    lexicon = loading.lexicon_of(engine, dataset.id)
    request = replace(request, inventory=lexicon.inventory)
    for variant in request.variants:
        require_needs(variant.needs, request.method, lexicon.inventory)
    names = request.resource_names()
    loaded = {name: loading.ensure_suitable(engine, *name, lexicon) for name in names}
    with engine.connect() as connection:
        pos = present_parts_of_speech(connection, dataset, request.pos)
        scored = Scored(dataset, pos, instance_count(connection, dataset, pos))
        other_inventories = _check_resources(connection, request, loaded, dataset, lexicon)
        variants = [with_run_ids(connection, one, scored, loaded) for one in request.variants]

        training_names = sorted({name for one in variants for name in _trained_on_whole(one)})
        training_sets = [loaded[DATASET, name] for name in training_names]
        if not has_gold(connection, dataset.id):
            for training in training_sets:
                report_words_not_tagged(connection, training, dataset, lexicon)
            training_sets = []  # there is no score to flatter
        overlapping = overlapping_sets(connection, training_sets, dataset, variants[0].trains_once)
    return Prepared(scored, lexicon, loaded, variants, other_inventories, overlapping)


def _check_resources(
    connection: Connection, request: Request, loaded: Loaded, scored: Resource, lexicon: Lexicon
) -> dict[str, list[str]]:
    """Gives the inventories of the training sets that have another than the scored set."""
    other_inventories = {}
    for namespace, name in request.resource_names()[1:]:
        if namespace == DATASET:
            training = loaded[namespace, name]
            taught = loading.lexicon_of(connection.engine, training.id)
            require_teachable(connection, request.variants[0], training, taught, lexicon)
            if taught.inventory.name != lexicon.inventory.name:
                other_inventories[name] = [taught.inventory.name, taught.checksum]
        elif namespace == TRAINED:
            require_unseen(connection, loaded[namespace, name], scored)
    named = {
        (parameter, declared.held_out, tuple(variant.resources[use] for use in uses))
        for variant in request.variants
        for parameter, declared in parameters_of(variant).items()
        if declared.names == DATASET and (uses := joined_uses(parameter, variant.resources))
    }
    for parameter, is_held_out, names in sorted(named):
        datasets = [loaded[name] for name in names]
        require_joinable(connection, datasets)
        if is_held_out:
            if datasets[1:] or datasets[0].name in other_inventories:
                raise UsageError(f"{parameter} takes one data set in {lexicon.inventory.name}")
            require_held_out(connection, datasets[0], scored, parameter)
    return other_inventories


def _trained_on_whole(variant: Method) -> set[str]:
    """The names of the data sets that it learns from other than in folds."""
    return {
        name
        for parameter, (namespace, name) in variant.resources.items()
        if namespace == DATASET and parameter != variant.cross_validated
    }
