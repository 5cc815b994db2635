"""Disambiguates a typed text at once, with no job."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from wsdbatch.catalogue import local_copies
from wsdbatch.catalogue.built_in import GRAPHS, THESAURI, require_source_language
from wsdbatch.catalogue.default_method import Grid, method_to_use
from wsdbatch.catalogue.offline import OfflineResources, lexicon_for
from wsdbatch.common import settings
from wsdbatch.common.progress import notice
from wsdbatch.datasets.labels import LabelMap
from wsdbatch.datasets.writing.sentences import Annotator, Chosen, TaggedWord
from wsdbatch.errors import UsageError
from wsdbatch.inventories.base import require_needs
from wsdbatch.inventories.words import Word
from wsdbatch.methods.method import OfflineMethod
from wsdbatch.methods.parameters import GRAPH, SOURCE, TRAINED, expand
from wsdbatch.methods.registry import runnable_class
from wsdbatch.methods.workspace import Resources
from wsdbatch.text.instances import Instance
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.passages import Passage, analyse, cut_text


class Choice(NamedTuple):
    sense: str | None
    gloss: str | None
    scores: Mapping[str, float]


class Decision(NamedTuple):
    choice: Choice
    word: Word
    reason: str | None  # why there is no sense, if there is none


def offline_method(method_name: str | None, grid: Grid, lexicon: Lexicon) -> OfflineMethod:
    name, grid = method_to_use(method_name, grid, lexicon.inventory, _is_trained_here)
    cls = runnable_class(name)
    values, *others = expand(cls, grid)
    if (method := cls.for_inventory(lexicon.inventory, values).offline()) is None:
        raise UsageError(f"{name} needs training or the workers; use `tag` or `submit`")
    if others:
        raise UsageError("each parameter takes one value here; for a sweep, use `submit`")
    require_needs(method.needs, name, lexicon.inventory)
    return method


@contextmanager
def resources_for(method: OfflineMethod, lexicon: Lexicon) -> Iterator[Resources]:
    """Services start only for the user's own source or graph, or to fetch a trained model once."""
    named = method.resources.values()
    for namespace, name in named:
        if namespace == SOURCE:
            require_source_language(name, {}, lexicon.inventory)
        if namespace == TRAINED and not local_copies.find(name):
            _fetch_trained(name)
    built_in = {SOURCE: THESAURI.keys(), GRAPH: GRAPHS.keys()}
    if all(name in built_in[kind] for kind, name in named if kind in built_in):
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
) -> Iterator[Decision]:
    for instance, answer in zip(instances, method.answer(instances, resources), strict=True):
        word = answer.word or instance.word
        gloss = resources.lexicon.inventory.gloss_of(answer.label or "", word)
        yield Decision(Choice(answer.label, gloss, answer.scores), word, answer.reason)


def text_tagger(
    method_name: str | None, grid: Grid, inventory: str | None, language: str | None
) -> Callable[[str], list[TaggedWord]]:
    """Gives the words that `wsdbatch tag` would write for a text."""
    lexicon = lexicon_for(inventory, language)
    method = offline_method(method_name, grid, lexicon)
    annotator = Annotator(lexicon.inventory, LabelMap())

    def tag(text: str) -> list[TaggedWord]:
        words: list[TaggedWord] = []
        start = sentences = 0
        with resources_for(method, lexicon) as resources:
            for stretch in cut_text([text]):
                (analysed,) = analyse([Passage(0, "", 0, start, stretch)], lexicon, not language)
                if analysed.is_foreign:
                    notice(f"Left untagged, as it is in another language: {stretch[:40]!r}")
                instances = list(
                    analysed._replace(first_sentence=sentences).instances(method.reach)
                )
                answers = {
                    (one.sentence_number, one.position): Chosen(
                        answer.word or one.word, answer.label, answer.confidence
                    )
                    for one, answer in zip(
                        instances, method.answer(instances, resources), strict=True
                    )
                }
                words += [
                    word for one in annotator.sentences(analysed, answers) for word in one.words
                ]
                start, sentences = start + len(stretch), sentences + len(analysed.sentences)
        return words

    return tag


def _is_trained_here(name: str) -> bool:
    return local_copies.find(name) is not None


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
