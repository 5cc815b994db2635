"""Disambiguates a typed text at once, with no job."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from wsdbatch.catalogue.built_in import THESAURI
from wsdbatch.catalogue.lexicon import local_lexicon
from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.errors import UsageError
from wsdbatch.methods.base import Resources, Untrained
from wsdbatch.methods.method import require_needs
from wsdbatch.methods.parameters import SOURCE, expand
from wsdbatch.methods.registry import runnable_class
from wsdbatch.text.instances import Instance


class Choice(NamedTuple):
    sense: str | None
    gloss: str | None
    scores: Mapping[str, float]


def untrained(name: str, grid: Mapping[str, Sequence[str]]) -> Untrained:
    cls = runnable_class(name.lower())
    if not issubclass(cls, Untrained):
        raise UsageError(f"{name} needs training; use `dataset import` and `submit`")
    values, *others = expand(cls, grid)
    if others:
        raise UsageError("each parameter takes one value here; for a sweep, use `submit`")
    return cls.of(**values)


@contextmanager
def resources_for(method: Untrained) -> Iterator[Resources]:
    """Services start only for a thesaurus or word space of the user's own."""
    require_needs(method, "this method", local_lexicon().inventory)
    named = method.resources.values()
    if not any(namespace == SOURCE and name not in THESAURI for namespace, name in named):
        yield OfflineResources(local_lexicon())
        return
    from wsdbatch.catalogue import loading  # slow to import
    from wsdbatch.services.connection import connect
    from wsdbatch.tasks.resources import StoredResources

    engine = connect().engine
    loading.ensure_lexicon(engine)
    for name in named:
        loading.ensure(engine, *name)
    with StoredResources(engine) as opened:
        yield opened


def choose(
    method: Untrained, instance: Instance, resources: Resources
) -> tuple[Choice, str | None]:
    """With the reason why there is no sense, if there is none."""
    (answer,) = method.answer([instance], resources)
    gloss = resources.lexicon.inventory.gloss_of(answer.label or "")
    return Choice(answer.label, gloss, answer.scores), answer.reason
