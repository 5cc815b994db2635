"""From counts to a word space: merging, weighting and reducing."""

import zlib
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from wsdbatch.errors import WsdError
from wsdbatch.spaces.recipe import Recipe
from wsdbatch.spaces.space import WordSpace

Dense = NDArray[np.float32]
CONTEXT_SMOOTHING = 0.75  # keeps PPMI from favouring rare columns
INDEX_NONZEROS = 8  # in an index vector of Random Indexing


def build(words: Sequence[str], counts: Iterable[sparse.csr_array], recipe: Recipe) -> WordSpace:
    """`counts` has each shard's, in order."""
    merged = _merge(counts, recipe)
    if not merged.nnz:
        raise WsdError("no two content words of the corpus are on one line")
    matrix = CELLS[recipe.cells](merged.astype(np.float32))
    matrix.eliminate_zeros()
    if not matrix.nnz:
        raise WsdError(
            f"the corpus is so small that every {recipe.cells} cell is 0; try --cells count"
        )
    if recipe.kind == "lsa":
        return WordSpace(words, latent(matrix, recipe.dimensions))
    if recipe.kind == "random-indexing":
        return WordSpace(words, (matrix @ index_vectors(words, recipe.dimensions)).toarray())
    return WordSpace(words, matrix, dimensions_are_words=not recipe.region)


def _merge(counts: Iterable[sparse.csr_array], recipe: Recipe) -> sparse.csr_array:
    if recipe.region:
        return sparse.hstack([part.tocsc() for part in counts]).tocsr()
    forward = _sum(counts)
    if recipe.kind == "hal":
        return sparse.hstack([forward, forward.T.tocsr()], format="csr")
    if recipe.direction == "both":
        return forward + forward.T
    return forward if recipe.direction == "forward" else forward.T.tocsr()


def _sum(parts: Iterable[sparse.csr_array]) -> sparse.csr_array:
    """Sums of like size are added first, so that the total is not copied for every part."""
    sums: list[sparse.csr_array] = []
    for part in parts:
        while sums and sums[-1].nnz <= 2 * part.nnz:
            part = sums.pop() + part
        sums.append(part)
    return sum(reversed(sums[:-1]), sums[-1])


def tfidf(counts: sparse.csr_array) -> sparse.csr_array:
    """count / the column's highest count × log(words / words that the column occurs with)."""
    highest = np.zeros(counts.shape[1], np.float32)
    np.maximum.at(highest, counts.indices, counts.data)
    partners = np.bincount(counts.indices, minlength=counts.shape[1])
    idf = np.log(counts.shape[0] / np.maximum(partners, 1))
    counts.data *= (idf / np.maximum(highest, 1)).astype(np.float32)[counts.indices]
    return counts


def ppmi(counts: sparse.csr_array) -> sparse.csr_array:
    """max(0, log(P(column | word) / P(column)))."""
    of_rows = counts.sum(axis=1, dtype=np.float64)
    of_columns = counts.sum(axis=0, dtype=np.float64) ** CONTEXT_SMOOTHING
    counts.data /= np.repeat(of_rows.astype(np.float32), np.diff(counts.indptr))
    counts.data /= (of_columns / of_columns.sum()).astype(np.float32)[counts.indices]
    counts.data = np.maximum(np.log(counts.data), 0)
    return counts


CELLS: dict[str, Callable[[sparse.csr_array], sparse.csr_array]] = {
    "ppmi": ppmi,
    "tfidf": tfidf,
    "count": lambda counts: counts,
}


def latent(matrix: sparse.csr_array, dimensions: int) -> Dense:
    """Rows as U·Σ of a truncated SVD, by the randomised method of Halko, Martinsson and Tropp.

    ARPACK needs hundreds of passes over a corpus-sized matrix; this takes six.
    """
    probes = min(dimensions + 20, *matrix.shape)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], probes), np.float32)
    for _ in range(2):
        basis = linalg.qr(matrix @ (matrix.T @ basis), mode="economic")[0]
    projected = matrix.T @ basis
    squares, axes = linalg.eigh((projected.T @ projected).astype(np.float64))
    largest = np.argsort(-squares)[:dimensions]
    rows: Dense = basis @ (axes[:, largest] * np.sqrt(squares[largest].clip(0))).astype(np.float32)
    return rows


def index_vectors(words: Sequence[str], dimensions: int) -> sparse.csr_array:
    """A few +1s and −1s for each word, drawn from its spelling alone."""
    nonzeros = min(INDEX_NONZEROS, dimensions)
    generators = (np.random.default_rng(zlib.crc32(word.encode())) for word in words)
    places = np.concatenate([g.choice(dimensions, nonzeros, replace=False) for g in generators])
    signs = np.tile(np.resize(np.array([1, -1], np.float32), nonzeros), len(words))
    starts = np.arange(len(words) + 1) * nonzeros
    return sparse.csr_array((signs, places, starts), shape=(len(words), dimensions))
