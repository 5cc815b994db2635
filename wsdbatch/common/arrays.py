"""Lists of words as arrays, which can be stored with no pickle and no padding."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray


def pack_words(words: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")
