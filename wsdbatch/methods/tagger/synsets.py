"""What the tagger knows of each synset before training: its gloss, and its place in the graph."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wsdbatch.inventories.base import Synset
from wsdbatch.inventories.relations import HYPERNYMS, HYPONYMS
from wsdbatch.text.lexicon import Lexicon

SAMPLE_STEP = 60  # gives some 2,000 synsets of WordNet
LEMMAS_NAMED = 5  # before a definition

# How much of the learnt offsets of other synsets, and of its category's, a synset takes on.
HYPERNYM_SHARES = (0.7, 0.5, 0.35)  # one, two and three levels up
NEIGHBOUR_SHARE = 0.5
CATEGORY_SHARE = 0.7


class SynsetTable(NamedTuple):
    """A row for each synset, in order of id, and then one for each label of a user's own."""

    glosses: NDArray[np.float32]  # centred and of length 1; zero for a label of a user's own
    views: list[sparse.csr_array]  # each averages over a row's relatives of one kind
    sharing: sparse.csr_array  # from rows to the offsets that they take on


def synsets_in_table(lexicon: Lexicon, only_own_labels: bool) -> list[Synset]:
    """A user's own labels need no wordnet, but a sample of one shows what glosses are like."""
    if not (only_own_labels or lexicon.inventory.is_dictionary):
        return list(lexicon.inventory.all_synsets())
    own = () if only_own_labels else lexicon.inventory.all_synsets()
    return [*own, *islice(lexicon.base.inventory.all_synsets(), 0, None, SAMPLE_STEP)]


def gloss_text(synset: Synset) -> str:
    lemmas = ", ".join(synset.lemmas[:LEMMAS_NAMED]).replace("_", " ")
    return f"{lemmas}: {synset.definition}"


def build_table(
    synsets: Sequence[Synset], gloss_vectors: NDArray[np.float16], own_labels: int
) -> SynsetTable:
    size = len(synsets) + own_labels
    glosses = np.zeros((size, gloss_vectors.shape[1]), np.float32)
    glosses[: len(synsets)] = gloss_vectors - gloss_vectors.mean(axis=0, dtype=np.float32)
    glosses /= np.linalg.norm(glosses, axis=1, keepdims=True).clip(1e-9)

    itself = sparse.eye_array(size, dtype=np.float32, format="csr")
    hypernyms, hyponyms, neighbours = _relatives(synsets, size)
    shared, ancestors = itself + NEIGHBOUR_SHARE * neighbours, itself
    for share in HYPERNYM_SHARES:
        ancestors = ancestors @ hypernyms
        shared += share * ancestors
    _, categories = np.unique([synset.category for synset in synsets], return_inverse=True)
    in_category = _means(list(enumerate(categories)), (size, categories.max() + 1))
    sharing = sparse.hstack([shared, CATEGORY_SHARE * in_category], format="csr")
    return SynsetTable(glosses, [itself, hypernyms, hyponyms, neighbours], sharing)


def _relatives(synsets: Sequence[Synset], size: int) -> list[sparse.csr_array]:
    """Hypernyms, hyponyms, and the synsets that any other relation leads to or comes from."""
    row_of = {synset.id: row for row, synset in enumerate(synsets)}
    above, below, beside = set(), set(), set()
    for row, synset in enumerate(synsets):
        for pointer in synset.pointers:
            if (other := row_of.get(pointer.target)) is None:
                continue
            if pointer.relation in HYPERNYMS:
                above.add((row, other))
            elif pointer.relation in HYPONYMS:
                below.add((row, other))
            else:
                beside.update([(row, other), (other, row)])
    return [_means(sorted(pairs), (size, size)) for pairs in (above, below, beside)]


def _means(pairs: Sequence[tuple[int, int]], shape: tuple[int, int]) -> sparse.csr_array:
    """The matrix that gives each row the mean of the columns that it is paired with."""
    rows, columns = np.array(pairs, np.int64).reshape(-1, 2).T
    weights = 1 / np.bincount(rows)[rows]
    return sparse.csr_array((weights.astype(np.float32), (rows, columns)), shape=shape)
