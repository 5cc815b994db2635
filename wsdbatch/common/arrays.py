"""Small helpers for arrays: unit vectors, and packing that needs no pickle and no padding."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray


def unit(vectors: NDArray[Any]) -> NDArray[Any]:
    """Each at length 1, along the last axis. One of zeros stays so."""
    scaled: NDArray[Any] = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
    return scaled


def pack_words(words: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")


def pack_nonzeros(name: str, matrix: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """A matrix that is mostly zeros, as arrays under names that begin with `name`."""
    places = np.flatnonzero(matrix)
    return {
        f"{name} shape": np.array(matrix.shape),
        f"{name} places": places.astype(np.uint32),
        f"{name} values": matrix.ravel()[places].astype(np.float32),
    }


def unpack_nonzeros(name: str, arrays: Mapping[str, NDArray[Any]]) -> NDArray[np.float32]:
    matrix = np.zeros(arrays[f"{name} shape"], np.float32)
    matrix.put(arrays[f"{name} places"], arrays[f"{name} values"])
    return matrix
