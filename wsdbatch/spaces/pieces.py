"""Numbers the pieces of a text between its spaces, with no Python object for each."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

_SPACE = 32


def numbered_pieces(text: bytes) -> tuple[list[bytes], NDArray[np.int32]]:
    """The distinct pieces in the order that they first come, and the number of each in turn."""
    slots = 2**18  # so that the hash table stays in the processor's cache, if it can
    while (found := _number(np.frombuffer(text + b" ", np.uint8), slots)) is None:
        slots *= 4
    firsts, numbers = found
    return [text[start:stop] for start, stop in firsts.tolist()], numbers


@njit(cache=True, nogil=True)
def _number(
    text: NDArray[np.uint8], slots: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]] | None:
    """None if the pieces would fill over half of the slots, which are a power of 2."""
    firsts, numbers = np.empty((slots, 2), np.int32), np.empty(len(text) // 2, np.int32)
    table = np.zeros(slots, np.int32)
    distinct = count = start = 0
    code = np.uint32(0)
    for stop in range(len(text)):
        if text[stop] != _SPACE:
            code = np.uint32((code ^ text[stop]) * np.uint32(16777619))  # FNV-1a
            continue
        if stop > start:
            slot = code & (slots - 1)
            while table[slot] and not _is_same(text, firsts[table[slot] - 1, 0], start, stop):
                slot = (slot + 1) & (slots - 1)
            if not table[slot]:
                if 2 * distinct > slots:
                    return None
                firsts[distinct, 0], firsts[distinct, 1] = start, stop
                table[slot] = distinct = distinct + 1
            numbers[count] = table[slot] - 1
            count += 1
        start, code = stop + 1, np.uint32(0)
    return firsts[:distinct], numbers[:count]


@njit(cache=True, nogil=True, inline="always")
def _is_same(text: NDArray[np.uint8], earlier: int, start: int, stop: int) -> bool:
    for offset in range(stop - start + 1):  # noqa: SIM110 (numba has no generators here)
        if text[earlier + offset] != text[start + offset]:
            return False
    return True
