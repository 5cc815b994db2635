"""Personalised PageRank, word to word (Agirre and Soroa): a random walk from the context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from scipy import sparse

from wsdbatch.errors import UsageError
from wsdbatch.graphs import edges
from wsdbatch.inventories.base import Feature, Inventory
from wsdbatch.inventories.words import Word
from wsdbatch.methods.base import Answer, Evidence, Method, Reason, Resources
from wsdbatch.methods.context import word_distances
from wsdbatch.methods.evidence import share_of_total
from wsdbatch.methods.parameters import GRAPH, NONE, OWN_GRAPHS, joined_names, parameter
from wsdbatch.methods.priors import UNSEEN_COUNT, Floats, sense_terms
from wsdbatch.text.instances import Instance
from wsdbatch.text.lexicon import Lexicon

if TYPE_CHECKING:
    from wsdbatch.graphs.pagerank import Graph

LEAST_LIFT = 0.05  # added to each, so that a sense which the walk hardly reaches keeps a chance
NOT_REACHED = 0.01  # a lift that is within the error of zero
# For each kind of prior, as `python -m benchmarks.priors ppr` fits them.
WEIGHTS = {
    "wordnet": {"walk": 0.71, "links": 0.33, "capital": -1.8, "frequency": 0.66},
    "synsets": {"walk": 0.66, "links": 0.39, "capital": -1.81, "frequency": 0.53},
}


@dataclass(frozen=True, kw_only=True)
class Ppr(Method):
    """The sense that a random walk from the words around it reaches most often."""

    shared_code_version = f"{Method.shared_code_version}.{edges.VERSION}"
    libraries = (*Method.libraries, "numba")
    recipes: ClassVar[dict[str, dict[str, Any]]] = {"ukb": {"decay": 0.0, "weights": "plain"}}

    graph: str = parameter(
        "wordnet", "wordnet (relations+glosses), syntagnet or your own, joined by +", names=GRAPH
    )
    prior: str = parameter(
        "wordnet", "whose frequencies are weighed in", ("wordnet", "synsets", NONE)
    )
    weights: str = parameter(
        "fitted", "whether rank and frequency are weighed, or just multiplied", ("fitted", "plain")
    )
    sentences: int = parameter(3, "more sentences of context on each side", most=50)
    window: int = parameter(15, "the most content words taken on each side", least=1)
    decay: float = parameter(1.0, "how fast a word's weight falls with distance", most=5)
    damping: float = parameter(0.85, "the chance that the walk goes on", least=0.01, most=0.99)
    recipe: str = parameter("best", "the defaults: the best found, or UKB's", ("best", "ukb"))

    @classmethod
    def defaults_for(cls, inventory: Inventory) -> Mapping[str, Any]:
        if Feature.FREQUENCIES in inventory.features:
            return {}
        return {"prior": "synsets" if Feature.LINKS in inventory.features else NONE}

    def __post_init__(self) -> None:
        if "" in self._parts:
            raise UsageError(f"graph must be names joined by +, not {self.graph!r}")

    @property
    def reach(self) -> int:
        return self.sentences

    @property
    def needs(self) -> set[Feature]:
        of_prior = {"wordnet": {Feature.FREQUENCIES}, "synsets": {Feature.LINKS}, NONE: set()}
        return super().needs | {Feature.GRAPH} | of_prior[self.prior]

    @property
    def uses(self) -> Sequence[str]:
        counted = [] if self.prior == NONE else ["sense frequencies"]
        return [*super().uses, *counted, *["tagged text"] * self._is_fitted]

    def offline(self) -> Self:
        return self

    def answer(self, instances: Sequence[Instance], workspace: Resources) -> list[Answer]:
        keys_of = workspace.lexicon.inventory.keys
        ambiguous = [one for one in instances if len(keys_of(one.phrase)) > 1]
        terms = iter(self.terms(ambiguous, workspace))
        answers = []
        for instance in instances:
            keys = keys_of(instance.phrase)
            evidence = self._evidence(keys, next(terms)) if len(keys) > 1 else Evidence()
            answers.append(self.decide(evidence, keys))
        return answers

    def confidence(self, scores: Mapping[str, float], label: str) -> float | None:
        return share_of_total(scores, label)

    def explain(self, instance: Instance, workspace: Resources) -> list[Reason]:
        """Each context word's part in a sense's lift. The ranks are linear in the restarts."""
        keys, context = workspace.lexicon.inventory.keys, self._context(instance, workspace.lexicon)
        alone = [{word: share} for word, share in context.items()]
        lifts = self._lifts([instance.phrase] * len(alone), alone, workspace)
        return [
            Reason(key, word.lemma, lift)
            for word, of_word in zip(context, lifts, strict=True)
            for key, lift in zip(keys(instance.phrase), of_word.tolist(), strict=True)
        ]

    def terms(self, instances: Sequence[Instance], resources: Resources) -> list[dict[str, Floats]]:
        """The logarithms that make up each sense's score; none where there is no evidence."""
        if not instances:
            return []
        lexicon, graph = resources.lexicon, self.graph_in(resources)
        words = [instance.phrase for instance in instances]
        contexts = [self._context(instance, lexicon) for instance in instances]
        least, added = (LEAST_LIFT, UNSEEN_COUNT) if self._is_fitted else (1e-9, 1)
        of_word = {
            word: {
                "links": np.log(graph.degrees[graph.nodes(lexicon.inventory.synsets_of(word))]),
                "frequency": np.log(_counts(word, lexicon, self.prior) + added),
                "capital": sense_terms(word, lexicon.inventory)["capital"],
            }
            for word in set(words)
        }
        found = []
        all_lifts = self._lifts(words, contexts, resources)
        for instance, lifts in zip(instances, all_lifts, strict=True):
            terms = of_word[instance.phrase] | {"walk": np.log(lifts + least)}
            terms["capital"] = terms["capital"] * instance.is_lower_case
            found.append(terms if self.prior != NONE or lifts.max() > NOT_REACHED else {})
        return found

    def graph_in(self, resources: Resources) -> "Graph":
        from wsdbatch.graphs.assembling import assemble  # numba is slow to import

        own = {part for name in self._parts for part in OWN_GRAPHS.get(name, ())}
        more = [resources.edges(name) for _, name in self.resources.values()]
        return assemble(
            resources.lexicon,
            *more,
            relations="relations" in own,
            glosses="glosses" in own,
            use_frequencies=self.prior != NONE,
        )

    @property
    def _parts(self) -> list[str]:
        return list(joined_names("graph", self.graph).values())

    @property
    def _is_fitted(self) -> bool:
        return self.weights == "fitted" and self.prior != NONE

    def _evidence(self, keys: Sequence[str], terms: Mapping[str, Floats]) -> Evidence:
        if not terms:
            return Evidence()
        plain = {"walk": 1.0, "links": 1.0, "frequency": 1.0}  # the first two make up the rank
        weights = WEIGHTS[self.prior] if self._is_fitted else plain
        odds = np.exp(sum(weight * terms[name] for name, weight in weights.items()))
        return Evidence(dict(zip(keys, (odds / odds.sum()).tolist(), strict=True)))

    def _context(self, instance: Instance, lexicon: Lexicon) -> dict[Word, float]:
        """Each word's share of the restarts."""
        near = word_distances(instance, lexicon, self.sentences, self.window)
        weights = {word: distance**-self.decay for word, distance in near.items()}
        total = sum(weights.values())
        return {word: weight / total for word, weight in weights.items()}

    def _lifts(
        self, words: Sequence[Word], contexts: Sequence[Mapping[Word, float]], resources: Resources
    ) -> list[Floats]:
        """The lift of each sense of each word, in its context."""
        if not words:
            return []
        lexicon, graph = resources.lexicon, self.graph_in(resources)
        column = {word: at for at, word in enumerate(sorted(set(words).union(*contexts)))}
        synsets = [lexicon.inventory.synsets_of(word) for word in column]
        counts = np.concatenate([_counts(word, lexicon, self.prior) for word in column]) + 1
        senses = _rows(counts, graph.nodes(np.concatenate(synsets)), synsets, len(graph.degrees))
        senses.data /= senses.sum(axis=1).repeat(np.diff(senses.indptr))

        shares = [share for context in contexts for share in context.values()]
        places = [column[word] for context in contexts for word in context]
        restarts = _rows(shares, places, contexts, len(column)) @ senses
        wanted = senses[[column[word] for word in words]]
        lifts = graph.lifts(restarts, wanted, self.damping, resources.progress)
        return np.split(lifts, wanted.indptr[1:-1])


def _rows(values: Any, columns: Any, rows: Sequence[Any], width: int) -> sparse.csr_array:
    """Each row takes as many of the values as it has items, and keeps their order."""
    starts = np.cumsum([0, *map(len, rows)])
    cells = np.asarray(values, np.float32), np.asarray(columns, np.int32), starts
    return sparse.csr_array(cells, (len(rows), width))


@lru_cache(maxsize=2**16)
def _counts(word: Word, lexicon: Lexicon, prior: str) -> Floats:
    """How often each sense is tagged; or its synset, under any English word."""
    senses, wordnet = lexicon.inventory.senses(word), lexicon.base.inventory
    if prior != "synsets":
        return np.array([sense.frequency * (prior != NONE) for sense in senses], float)
    links = (lexicon.inventory.link(sense.synset) for sense in senses)
    return np.array([0 if one is None else wordnet.synset_count(one) for one in links], float)
