"""Refuses a training set that does not suit the inventory that is answered in."""

from collections.abc import Sequence

from sqlalchemy import Connection

from wsdbatch.common.progress import notice
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import Feature
from wsdbatch.inventories.opening import DEFAULT_INVENTORY
from wsdbatch.inventories.words import UNKNOWN_POS, Word
from wsdbatch.methods.method import Method
from wsdbatch.store.datasets import (
    has_own_labels,
    inventory_of,
    lemmas_in,
    require_gold,
    teaches_any_pos,
)
from wsdbatch.store.resources import Resource
from wsdbatch.text.lexicon import Lexicon


def report_words_not_tagged(
    connection: Connection, training: Resource, text: Resource, scored: Lexicon
) -> None:
    """In running text, only the words of its inventory were made targets."""
    if not has_own_labels(training.details):
        return
    lemmas = sorted(lemmas_in(connection, training.id) - lemmas_in(connection, text.id))
    if lacking := [one for one in lemmas if not scored.inventory.senses(Word(one, UNKNOWN_POS))]:
        notice(
            f"{scored.inventory.name} lacks {', '.join(lacking[:5])}, so the text has no such "
            "targets. To tag them, give the labelled sentences to `inventory import` too, and "
            "import the text with that --inventory"
        )


def require_teachable(
    connection: Connection, method: Method, training: Resource, taught: Lexicon, scored: Lexicon
) -> None:
    """`taught` is the training set's lexicon."""
    require_gold(connection, training.id, "learn from")
    source, target = taught.inventory, scored.inventory
    if source.name == target.name:
        return
    are_linked = Feature.LINKS in source.features & target.features
    is_own = has_own_labels(training.details)
    if not (are_linked or is_own):
        problem = f"{training.name} has the senses of {source.name}, not of {target.name}"
    elif method.learns_synsets and not is_own and source.name != DEFAULT_INVENTORY:
        problem = f"what is learnt in {source.name} cannot be carried over to {target.name}"
    elif source.language != target.language and (is_own or not method.learns_synsets):
        problem = f"{training.name} is in {source.language}, and {target.name} in {target.language}"
    else:
        return
    raise UsageError(f"{problem}; with train=, name examples of the senses of {target.name}")


def require_joinable(connection: Connection, datasets: Sequence[Resource]) -> None:
    """A method is told of the first of the joined sets alone, so the others must be like it."""

    def kind(dataset: Resource) -> str:
        senses = f"the senses of {inventory_of(connection, dataset.id)}"
        labels = "labels of its own" if has_own_labels(dataset.details) else senses
        return labels + " with no part of speech" * teaches_any_pos(dataset.details)

    first, *others = datasets
    for other in others:
        if kind(other) != kind(first):
            problem = f"{first.name} has {kind(first)}, and {other.name} {kind(other)}"
            raise UsageError(f"{problem}, so they cannot be joined")
