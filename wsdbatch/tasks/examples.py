"""The tagged examples that a run may learn from."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache, partial

from wsdbatch.inventories.conversion import counterpart
from wsdbatch.inventories.words import PARTS_OF_SPEECH, UNKNOWN_POS, Word
from wsdbatch.methods.parameters import joined_uses
from wsdbatch.store.datasets import has_own_labels, teaches_any_pos
from wsdbatch.store.instances import load_words
from wsdbatch.store.resources import Resource
from wsdbatch.tasks.resources import StoredResources
from wsdbatch.tasks.runs import Run
from wsdbatch.text.instances import Example

DOCUMENTS_APART = 10**8  # the numbers of two joined sets' documents


def load_examples(
    run: Run, shared: StoredResources, parameter: str, words: Collection[Word] | None, reach: int
) -> list[Example]:
    """Of each data set that the parameter joins, less what an earlier one of them has too."""
    method, examples = run.method, []
    uses = joined_uses(parameter, method.resources)
    datasets = [shared.resource(*method.resources[use]) for use in uses]
    for place, (use, dataset) in enumerate(zip(uses, datasets, strict=True)):
        leaves_out = run.overlaps_training and use != method.cross_validated
        load = partial(
            load_words,
            reach=reach,
            not_in=run.dataset_id if leaves_out else None,
            joined_to=[earlier.id for earlier in datasets[:place]],
        )
        loaded = _of_dataset(run, shared, dataset, words, load)
        examples += [_as_joined(example, place) for example in loaded] if place else loaded
    if datasets[1:]:
        examples.sort(key=lambda example: example.instance.word[::-1])
    # In folds, each sample is drawn once its fold is out, or it would tell of that fold's senses.
    return examples if parameter == method.cross_validated else method.sampled(examples)


def _of_dataset(
    run: Run,
    shared: StoredResources,
    dataset: Resource,
    words: Collection[Word] | None,
    load: Callable[..., list[Example]],
) -> list[Example]:
    is_any_pos = teaches_any_pos(dataset.details)
    if is_any_pos and words is not None:
        words = {Word(lemma, pos) for lemma, _ in words for pos in PARTS_OF_SPEECH}
    loaded = load(shared.connection, dataset.id, words)
    if is_any_pos:
        loaded = [
            Example(replace(instance, word=Word(instance.word.lemma, UNKNOWN_POS)), labels)
            for instance, labels in loaded
        ]
    source, target = shared.lexicon_of(dataset.id).inventory, shared.lexicon.inventory
    stays = source is target or run.method.learns_synsets or has_own_labels(dataset.details)

    @cache
    def keys_of(word: Word, labels: Sequence[str]) -> tuple[str, ...]:
        """In the run's inventory, less any that it lacks."""
        keys = tuple(map(shared.label_map(dataset.id).key_of, labels))
        if stays:
            return keys
        known = filter(None, (source.sense_for(word, key) for key in keys))
        senses = (counterpart(sense, source, target) for sense in known)
        return tuple(sense.key for sense in senses if sense)

    return [Example(instance, keys_of(instance.word, labels)) for instance, labels in loaded]


def _as_joined(example: Example, place: int) -> Example:
    """Its document is no other set's, and its negative number puts it in no fold."""
    instance = example.instance
    document = instance.document + place * DOCUMENTS_APART
    return Example(replace(instance, number=-1, document=document), example.labels)
