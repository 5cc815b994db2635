"""The compiled kernel of extended gloss overlap (Banerjee and Pedersen).

Each synset is one stretch of integer tokens. `BREAK` ends every segment, and `kinds` tells which
of the synset's texts a token belongs to. A token is used once for each text of the other synset,
so "used" is a bit mask over kinds, and all pairs of texts are scored in one pass.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Integers = NDArray[np.int32]
BREAK = 0


@njit(cache=True, nogil=True)
def overlap_matrix(
    rows: NDArray[np.intp],
    columns: NDArray[np.intp],
    starts: Integers,
    tokens: Integers,
    kinds: Integers,
    compared: Integers,
    vocabulary_size: int,
) -> NDArray[np.float32]:
    """The overlap of each synset of `rows` with each of `columns`.

    Synset s has tokens `starts[s]` to `starts[s + 1]`. Bit b of `compared[a]` says that texts of
    kinds a and b are compared.
    """
    scores = np.zeros((len(rows), len(columns)), np.float32)
    # To find a word in the row at once: `first[word]` is its first position there, and `following`
    # gives the next position of the same word. 0 means none, since no word stands at position 0.
    first = np.zeros(vocabulary_size, np.int32)
    for r, row in enumerate(rows):
        begin, end = starts[row], starts[row + 1]
        following = np.zeros(end - begin, np.int32)
        for i in range(end - 1, begin - 1, -1):
            if tokens[i] != BREAK:
                following[i - begin], first[tokens[i]] = first[tokens[i]], i
        for c, column in enumerate(columns):
            for j in range(starts[column], starts[column + 1]):
                if first[tokens[j]]:  # most pairs share no word, and never get here
                    scores[r, c] = _overlap(
                        row, column, j, first, following, starts, tokens, kinds, compared
                    )
                    break
        first[tokens[begin:end]] = 0
    return scores


@njit(cache=True, nogil=True)
def _overlap(
    row: int,
    column: int,
    first_shared: int,
    first: Integers,
    following: Integers,
    starts: Integers,
    tokens: Integers,
    kinds: Integers,
    compared: Integers,
) -> int:
    """Take the longest unused overlaps first, each worth the square of its length."""
    row_start, column_end = starts[row], starts[column + 1]
    row_size = len(following)
    used = np.zeros(row_size + column_end - first_shared, np.int16)
    column_shift = first_shared - row_size  # `used` has the row's tokens, and then the column's

    phrases = []
    longest = 1
    for j in range(first_shared, column_end):
        i = first[tokens[j]]
        while i:
            length = 1
            while tokens[i + length] == tokens[j + length] != BREAK:
                length += 1
            if length > 1 and compared[kinds[i]] >> kinds[j] & 1:
                # Ties go to the earliest phrase of the lower synset, which keeps this symmetric.
                phrases.append((min(i, j) if row != column else i, int(i), j, length))
                longest = max(longest, length)
            i = following[i - row_start]
    if len(phrases) > 1:
        phrases.sort()

    score = 0
    for length in range(longest, 1, -1):
        for _, at_row, at_column, most in phrases:
            if most < length:
                continue
            in_row = used[at_row - row_start :][:length]
            in_column = used[at_column - column_shift :][:length]
            row_bit, column_bit = 1 << kinds[at_row], 1 << kinds[at_column]
            if _is_free(in_row, column_bit) and _is_free(in_column, row_bit):
                in_row |= np.int16(column_bit)
                in_column |= np.int16(row_bit)
                score += length * length

    for j in range(first_shared, column_end):
        open_kinds = compared[kinds[j]] & ~used[j - column_shift]
        i = first[tokens[j]]
        while i:
            if open_kinds >> kinds[i] & 1 and not used[i - row_start] >> kinds[j] & 1:
                used[i - row_start] |= 1 << kinds[j]
                open_kinds &= ~(1 << kinds[i])
                score += 1
            i = following[i - row_start]
    return score


@njit(cache=True, nogil=True)
def _is_free(used: NDArray[np.int16], bit: int) -> bool:
    for mask in used:  # noqa: SIM110 (numba compiles no generator)
        if mask & bit:
            return False
    return True
