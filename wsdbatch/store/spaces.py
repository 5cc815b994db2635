"""Word spaces in the database."""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from sqlalchemy import Connection, func, select

from wsdbatch.spaces.space import WordSpace
from wsdbatch.store import resources
from wsdbatch.store.bulk import copy_rows, unpack_numbers
from wsdbatch.store.tables import space_rows


def save_space(connection: Connection, space_id: int, space: WordSpace) -> None:
    matrix = space.matrix
    checksum = hashlib.sha256(f"{space.dimensions_are_words} {' '.join(space.words)}".encode())

    def rows() -> Iterator[tuple[Any, ...]]:
        for number, lemma in enumerate(space.words):
            if space.is_sparse:
                cells = slice(*matrix.indptr[number : number + 2])
                dimensions, weights = matrix.indices[cells].astype("<i4"), matrix.data[cells]
                checksum.update(dimensions.tobytes())
            else:
                dimensions, weights = None, matrix[number]
            checksum.update(weights.astype("<f4").tobytes())
            yield space_id, number, lemma, dimensions, weights

    copy_rows(connection, space_rows, rows())
    words, dimensions = map(int, matrix.shape)
    details = {"words": words, "dimensions": dimensions, "cells": int(matrix.size)}
    details["dimensions_are_words"] = space.dimensions_are_words
    resources.complete(connection, space_id, checksum.hexdigest(), details)


def load_space(connection: Connection, space_id: int) -> WordSpace:
    from scipy import sparse  # slow to import, and `submit` needs none

    details = resources.by_id(connection, space_id).details
    columns = space_rows.c
    query = (
        select(columns.lemma, func.array_send(columns.dimensions), func.array_send(columns.weights))
        .where(columns.space_id == space_id)
        .order_by(columns.number)
        .execution_options(yield_per=1000)
    )
    weights, places = np.empty(details["cells"], np.float32), np.empty(details["cells"], np.int32)
    words, starts = [], [0]
    for lemma, packed_places, packed_weights in connection.execute(query):
        row = unpack_numbers(packed_weights, np.float32)
        words.append(lemma)
        starts.append(starts[-1] + len(row))
        weights[starts[-2] : starts[-1]] = row
        if packed_places:
            places[starts[-2] : starts[-1]] = unpack_numbers(packed_places, np.int32)
    shape = len(words), details["dimensions"]
    if not packed_places:
        return WordSpace(words, weights.reshape(shape))
    matrix = sparse.csr_array((weights, places, np.array(starts, np.int32)), shape)
    return WordSpace(words, matrix, details["dimensions_are_words"])
