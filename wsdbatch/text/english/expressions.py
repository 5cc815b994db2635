"""Whether some English words that spell a lemma of several are meant as that lemma."""

from collections.abc import Sequence

from wsdbatch.inventories.words import OTHER_POS, Word
from wsdbatch.text.instances import Tagged

COMMON = 5  # times that WordNet counts an expression
AUXILIARIES = {"be": ("VBN", "VBG"), "have": ("VBN",), "do": ("VB", "VBP")}  # and what follows
_PARTICLES = ("RP", "RB")


def is_meant(phrase: Word, frequency: int, parts: Sequence[Tagged]) -> bool:
    """Words can make a lemma by chance, as `the city`, `live in` and `would be` do.

    The rules follow how often SemCor's taggers took each kind of match for an expression.
    """
    first, last = parts[0].token, parts[-1].token
    if not frequency and (first.pos == OTHER_POS or first.lemma in AUXILIARIES):
        return len(parts) > 3
    if phrase.pos == "v":
        is_bound = parts[-1].tag in _PARTICLES or last.pos != OTHER_POS
        return first.pos == "v" and (is_bound or (frequency >= COMMON and last.lemma != "to"))
    if phrase.pos == "n":
        return last.pos == "n"
    return frequency >= COMMON or (
        last.pos != OTHER_POS and (frequency > 0 or "-" not in phrase.lemma)
    )
