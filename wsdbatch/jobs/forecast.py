"""Says how many calls to an outside service a job will make, before it makes any."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Engine

from wsdbatch.common.progress import notice
from wsdbatch.common.wording import counted
from wsdbatch.jobs.preparation import Prepared
from wsdbatch.jobs.stage_plans import LARGEST_OF_CORPUS, answering_scope
from wsdbatch.tasks.resources import StoredResources
from wsdbatch.tasks.runs import Run
from wsdbatch.tasks.workspace import RunWorkspace


def announce_calls(
    engine: Engine, of_datasets: Sequence[Prepared], rows: Sequence[Sequence[Mapping[str, Any]]]
) -> None:
    """`rows` are those that the runs will have, for each data set."""
    calls: dict[str, bool] = {}
    for prepared, its_rows in zip(of_datasets, rows, strict=True):
        inventory, dataset_id = prepared.lexicon.inventory.name, prepared.scored.dataset.id
        with StoredResources(engine, inventory, dataset_id) as shared:
            for method, row in zip(prepared.variants, its_rows, strict=True):
                run = Run(
                    0, dataset_id, inventory, row["pos"], row["method"], method, row["signed"]
                )
                workspace = RunWorkspace(run, shared)
                scope = answering_scope(method, prepared.scored)
                for span in scope.spans(shared.connection, LARGEST_OF_CORPUS):
                    examples = scope.load(shared.connection, span, method.reach)
                    calls |= method.calls_needed([instance for instance, _ in examples], workspace)
    new = sum(not is_stored for is_stored in calls.values())
    others = f"; or {len(calls):,} if the stored replies are another endpoint's" * (
        new < len(calls)
    )
    notice(f"This job will make {counted(new, 'call')}, not counting any retries{others}")
