"""From files to a finished run. Given the same files and method again, it goes on where it was."""

import re
from collections.abc import Mapping, Sequence

from sqlalchemy import select

from wsdbatch.catalogue import loading
from wsdbatch.catalogue.default_method import method_to_use
from wsdbatch.common.progress import notice
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import require_needs
from wsdbatch.jobs import control, following, submission
from wsdbatch.jobs.importing import Import, finish_import, import_dataset
from wsdbatch.jobs.request import Request
from wsdbatch.methods.parameters import DATASET, TRAINED
from wsdbatch.services.connection import Service
from wsdbatch.store import resources
from wsdbatch.store.tables import runs
from wsdbatch.text.identification import require_language
from wsdbatch.text.lexicon import Lexicon


def tag_files(
    service: Service, files: Import, method: str | None, grid: Mapping[str, Sequence[str]]
) -> int:
    """Gives the run's id."""
    lexicon = loading.ensure_lexicon(service.engine, files.inventory_name)
    require_language(files.language, lexicon)
    with service.engine.connect() as connection:
        trained = {model.name for model in resources.listed(connection, TRAINED)}
    name = _name_for(files, lexicon)
    method, grid = method_to_use(method, grid, lexicon.inventory, trained.__contains__)
    request = Request(name, method, grid, inventory=lexicon.inventory)
    _check(service, request, lexicon)
    _ensure_imported(service, name, files)

    job_id = submission.submit(service, request, join_earlier=True)
    _resume_if_failed(service, job_id)
    following.finish(service, job_id)
    with service.engine.connect() as connection:
        run_id: int = connection.scalars(select(runs.c.id).filter_by(job_id=job_id)).one()
    if not loading.ensure(service.engine, DATASET, name).details["instances"]:
        notice(f"The text has no word that is in {lexicon.inventory.name}")
    notice(f"Run {run_id} of job {job_id} has the answers, for the data set {name}")
    return run_id


def _name_for(files: Import, lexicon: Lexicon) -> str:
    stem = re.sub(r"\W+", "-", files.paths[0].resolve().name.partition(".")[0].lower())
    return f"{stem.strip('-')[:40] or 'text'}-{files.checksum(lexicon)[:10]}"


def _check(service: Service, request: Request, lexicon: Lexicon) -> None:
    """Before the import, which may be long."""
    variant, *others = request.variants
    if others:
        raise UsageError("each parameter takes one value here; for a sweep, use `submit`")
    require_needs(variant.needs, request.method, lexicon.inventory)
    for named in variant.resources.values():
        loading.check_name(service.engine, *named)


def _ensure_imported(service: Service, name: str, files: Import) -> None:
    with service.engine.connect() as connection:
        stored = resources.find(connection, DATASET, name)
    if stored is None:
        import_dataset(service, name, files)
    elif not stored.checksum:
        _resume_if_failed(service, stored.details["job_id"])
        finish_import(service, name, stored.details["job_id"])


def _resume_if_failed(service: Service, job_id: int) -> None:
    with service.engine.connect() as connection:
        has_failed = job_id in control.job_ids(connection, ["failed"])
    if has_failed:
        control.resume(service, job_id)
