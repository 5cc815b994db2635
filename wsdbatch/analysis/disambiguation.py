"""Disambiguates a typed text at once, with no job."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from wsdbatch.catalogue import local_copies
from wsdbatch.catalogue.built_in import THESAURI, require_source_language
from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.common import settings
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import require_needs
from wsdbatch.methods.method import OfflineMethod
from wsdbatch.methods.parameters import SOURCE, TRAINED, expand
from wsdbatch.methods.registry import runnable_class
from wsdbatch.methods.workspace import Resources
from wsdbatch.text.instances import Instance
from wsdbatch.text.lexicon import Lexicon


class Choice(NamedTuple):
    sense: str | None
    gloss: str | None
    scores: Mapping[str, float]


def offline_method(name: str, grid: Mapping[str, Sequence[str]], lexicon: Lexicon) -> OfflineMethod:
    cls = runnable_class(name.lower())
    values, *others = expand(cls, grid)
    if (method := cls.of(**{**cls.defaults_for(lexicon.inventory), **values}).offline()) is None:
        raise UsageError(f"{name} needs training; use `dataset import` and `submit`")
    if others:
        raise UsageError("each parameter takes one value here; for a sweep, use `submit`")
    require_needs(method.needs, name, lexicon.inventory)
    return method


@contextmanager
def resources_for(method: OfflineMethod, lexicon: Lexicon) -> Iterator[Resources]:
    """Services start only for a source of the user's own, or to fetch a trained model once."""
    named = method.resources.values()
    for namespace, name in named:
        if namespace == SOURCE:
            require_source_language(name, {}, lexicon.inventory)
        if namespace == TRAINED and not local_copies.find(name):
            _fetch_trained(name)
    if not any(namespace == SOURCE and name not in THESAURI for namespace, name in named):
        yield OfflineResources(lexicon)
        return
    from wsdbatch.catalogue import loading  # slow to import
    from wsdbatch.services.connection import connect
    from wsdbatch.tasks.resources import StoredResources

    engine = connect().engine
    loading.ensure_lexicon(engine, lexicon.inventory.name)
    for namespace, name in named:
        loading.ensure_suitable(engine, namespace, name, lexicon)
    with StoredResources(engine, lexicon.inventory.name) as opened:
        yield opened


def choose(
    method: OfflineMethod, instances: Sequence[Instance], resources: Resources
) -> list[tuple[Choice, str | None]]:
    """For each instance, with the reason why there is no sense, if there is none."""
    choices = []
    for instance, answer in zip(instances, method.answer(instances, resources), strict=True):
        gloss = resources.lexicon.inventory.gloss_of(instance.phrase, answer.label or "")
        choices.append((Choice(answer.label, gloss, answer.scores), answer.reason))
    return choices


def _fetch_trained(name: str) -> None:
    """If there is a database, and it has the model."""
    if not (settings.shared_servers() or settings.home().is_dir()):
        return
    from wsdbatch.services.connection import connect
    from wsdbatch.store import resources
    from wsdbatch.store.files import fetch_files

    with connect().engine.connect() as connection:
        if (model := resources.find(connection, TRAINED, name)) and model.checksum:
            fetch_files(connection, model.id, local_copies.cached_folder(model.checksum))
            local_copies.note(name, model.checksum)
