"""Fits the weights of `lesk prior=wordnet` on SemCor: `python -m benchmarks.lesk_prior`.

WordNet's frequencies were counted there, so each fifth of it is scored without its own counts.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from wsdbatch.catalogue.built_in import DATASETS
from wsdbatch.catalogue.lexicon import local_lexicon
from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.methods.lesk import Lesk
from wsdbatch.methods.neural.fitting import PARTS, Case, likeliest_weights, terms_without
from wsdbatch.methods.priors import WEIGHTS, prior_terms
from wsdbatch.methods.tagger.material import KINDS_OF_NAME

STEP = 12  # one instance in so many is scored


def cases() -> Iterator[Case]:
    lexicon, lesk = local_lexicon(), Lesk()
    semcor, resources = DATASETS["semcor"](lexicon), OfflineResources(lexicon)
    items = sorted({target.item for target in semcor.targets})  # which keeps each genre together
    part_of = {item: number * PARTS // len(items) for number, item in enumerate(items)}
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for target in semcor.targets:
        counts[part_of[target.item]].update(target.gold)
    for target, instance in list(zip(semcor.targets, semcor.instances(lesk.reach), strict=True))[
        ::STEP
    ]:
        word, senses = target.word, lexicon.inventory.senses(target.word)
        is_right = np.array([sense.key in target.gold for sense in senses])
        if len(senses) > 1 and is_right.any() and word.lemma not in KINDS_OF_NAME:
            (evidence,) = lesk.score(word, [instance], resources)
            overlaps = np.array([[evidence.scores.get(sense.key, 0) for sense in senses]])
            terms = prior_terms(word, [instance], overlaps, lexicon.inventory)
            terms |= terms_without(senses, counts[part_of[target.item]])
            yield Case(np.column_stack([terms[name].ravel() for name in WEIGHTS]), is_right)


if __name__ == "__main__":
    fitted = likeliest_weights(list(cases()), np.array(list(WEIGHTS.values())))
    print(dict(zip(WEIGHTS, fitted.round(2).tolist(), strict=True)))
