"""All that a method can reach. The engine provides it, so methods know no database."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

from numpy.typing import NDArray

from wsdbatch.encoders.spans import Encoder
from wsdbatch.graphs.edges import Edges
from wsdbatch.inventories.words import Word
from wsdbatch.methods.evidence import Answer
from wsdbatch.similarity.measures import Measure, WordMeasure
from wsdbatch.spaces.space import WordSpace
from wsdbatch.text.instances import Example, Instance
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.thesauri.thesaurus import Thesaurus

Arrays = Mapping[str, NDArray[Any]]
"""Arrays of numbers or text, by name. They can be stored with no pickle."""
Kept = TypeVar("Kept")


class Resources(Protocol):
    """What is at hand both in a job and with no service running."""

    @property
    def lexicon(self) -> Lexicon: ...

    def measure(self, name: str) -> Measure:
        """The measure behind the similarity cache."""

    def word_measure(self, name: str) -> WordMeasure:
        """The best of a measure over two words' senses, behind the same cache."""

    def source(self, name: str) -> Thesaurus | WordSpace: ...

    def edges(self, name: str) -> Edges:
        """Those of a named graph, between the synsets of the lexicon's inventory."""

    def encoder(self, name: str, dtype: str) -> Encoder: ...

    def trained_folder(self, name: str) -> Path:
        """The files of a trained model, on this machine."""

    def progress(self, share_done: float | None = None) -> None:
        """Say that long work is going on, so that it is not thought to hang."""


class Artifact(Protocol):
    """What a stage makes: parts of under 1 GB each, by key."""

    def keys(self, among: Iterable[str] | None = None) -> set[str]: ...

    def load(self, keys: Iterable[str]) -> dict[str, Arrays]:
        """Those of the parts that are there."""

    def save(
        self, parts: Mapping[str, Arrays], remove: Iterable[str] = (), usage: Mapping[str, int] = {}
    ) -> None:
        """Store all or none, at once, in the place of any with these keys. It is a checkpoint.

        `usage` is what they have cost, and is added to the run's.
        """

    def claim(self) -> None:
        """Be its only maker until this call of the stage ends, or else raise `TryLater`."""


class Workspace(Resources, Protocol):
    """What one run has in a job."""

    def for_chunk(self, make: Callable[[], Kept]) -> Kept:
        """One object for all of a chunk's calls of the method, made when it is first asked for."""

    def examples(
        self, parameter: str, words: Collection[Word] | None = None, reach: int = 0
    ) -> list[Example]:
        """The labelled instances of the data set that a parameter names, in order of word.

        Those that the run is scored on are left out, unless it cross-validates on that set.
        `A+B` gives those of both, and a `Supervised` method only its sample.
        Labels that were given with no part of speech hold for each, and their words have none.
        """

    def is_lexical_sample(self, parameter: str) -> bool:
        """Whether that data set has labels of its own for each of its words."""

    def has_own_labels(self, parameter: str) -> bool:
        """Whether its labels are no senses of its inventory, which answers must then leave out."""

    def lexicon_of(self, parameter: str) -> Lexicon:
        """That data set's own."""

    def artifact(
        self, kind: str, *, across_datasets: bool = False, made_from: Sequence[str] = ()
    ) -> Artifact:
        """It is shared with runs of the same code, parameters and resources on the same instances.

        With `across_datasets`, runs on other instances share it too, as suits a trained model.
        `made_from` goes further, and names the only parameters that it depends on.
        """

    def model_folder(self, name: str) -> Path:
        """The files of an encoder, on this machine."""

    def find_trained(self) -> str | None:
        """The name of a model that has been trained as this run would, here or elsewhere."""

    def keep_trained(self, name: str, folder: Path) -> str:
        """Store a model's files for good. Gives its name, which has more to it if that is taken."""

    def settle(self, parameter: str, value: str) -> None:
        """Record a value that the user left to the workers. Later stages see the first one."""

    def take_turn(self, service: str, seconds: float) -> float:
        """Turns are so many seconds apart, over all workers. Gives 0, or else the time to wait."""

    def hold(self, service: str, seconds: float) -> None:
        """Give no worker a turn for so long."""

    def answers_of(self, run_id: int, instances: Sequence[Instance]) -> list[Answer]:
        """Those of a run that a parameter names. Until it is done, this raises `TryLater`."""
