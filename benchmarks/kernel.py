"""How many synset pairs gloss overlap scores in a second, on one core.

Run it with `python -m benchmarks.kernel`. The kernel is timed beside a plain Python version of the
definition on the same pairs, and the two must agree.
"""

import random
import time
from collections import defaultdict
from itertools import product

import numpy as np

from wsdbatch.catalogue.lexicon import local_lexicon
from wsdbatch.similarity.glosses import COMPARED, TREATMENTS
from wsdbatch.similarity.lesk import GlossOverlap
from wsdbatch.similarity.measures import load_measure
from wsdbatch.similarity.overlap import BREAK

ROWS, COLUMNS, CHECKED = 2000, 200, 2000


def plain_overlap(first: list[int], second: list[int]) -> int:
    first, second, score = list(first), list(second), 0
    while True:
        best = 0, 0, 0
        for i, j in product(range(len(first)), range(len(second))):
            length = 0
            while first[i + length] == second[j + length] != BREAK:
                length += 1
            if length > best[0]:
                best = length, i, j
        length, i, j = best
        if not length:
            return score
        first[i : i + length] = second[j : j + length] = [BREAK] * length
        score += length**2


def plain_score(measure: GlossOverlap, *pair: int) -> int:
    table = measure.table
    texts: list[dict[int, list[int]]] = [defaultdict(list), defaultdict(list)]
    for own, at in zip(
        texts, np.searchsorted(table.synsets, np.array(sorted(pair), np.int32)), strict=True
    ):
        span = slice(table.starts[at], table.starts[at + 1])
        for kind, token in zip(
            table.kinds[span].tolist(), table.tokens[span].tolist(), strict=True
        ):
            own[kind].append(token)
    compared = ((a, b) for a, b in product(*texts) if COMPARED[a] >> b & 1)
    return sum(plain_overlap(texts[0][a], texts[1][b]) for a, b in compared)


def main() -> None:
    lexicon = local_lexicon()
    nouns = [sense.synset for sense in lexicon.wordnet.all_senses() if "%1" in sense.key]
    draw = random.Random(0)
    rows, columns = draw.sample(nouns, ROWS), draw.sample(nouns, COLUMNS)
    checked = [(row, draw.randrange(COLUMNS)) for row in range(CHECKED)]
    print(f"{'measure':12}{'pairs/s':>12}{'plain Python':>14}{'ratio':>8}")
    for name in TREATMENTS:
        measure = load_measure(lexicon, name)
        assert isinstance(measure, GlossOverlap)
        measure(rows[:1], columns[:1])  # compiles
        start = time.perf_counter()
        scores = measure(rows, columns)
        middle = time.perf_counter()
        expected = [plain_score(measure, rows[r], columns[c]) for r, c in checked]
        fast, slow = scores.size / (middle - start), CHECKED / (time.perf_counter() - middle)
        assert [scores[pair] for pair in checked] == expected
        print(f"{name:12}{fast:12,.0f}{slow:14,.0f}{fast / slow:8,.0f}")


if __name__ == "__main__":
    main()
