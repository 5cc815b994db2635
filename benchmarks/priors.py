"""Fits the weights of `lesk prior=wordnet` or of `ppr`: `python -m benchmarks.priors lesk|ppr`.

They are fitted on SemCor. WordNet's frequencies were counted there, so each fifth of it is scored
without its own counts.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from wsdbatch.catalogue.built_in import DATASETS
from wsdbatch.catalogue.lexicon import local_lexicon
from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.methods import ppr, priors
from wsdbatch.methods.lesk import Lesk
from wsdbatch.methods.neural.fitting import PARTS, Case, likeliest_weights, terms_without
from wsdbatch.methods.priors import UNSEEN_COUNT, Floats
from wsdbatch.methods.tagger.material import KINDS_OF_NAME
from wsdbatch.text.instances import Instance

STEP = 12  # one instance in so many is scored


class Scored(NamedTuple):
    instance: Instance
    gold: tuple[str, ...]
    left_out: Counter[str]  # the counts of its fifth, by sense key and by synset


def sample(reach: int) -> Iterator[Scored]:
    semcor, inventory = DATASETS["semcor"](local_lexicon()), local_lexicon().inventory
    items = sorted({target.item for target in semcor.targets})  # which keeps each genre together
    part_of = {item: number * PARTS // len(items) for number, item in enumerate(items)}
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for target in semcor.targets:
        synsets = [str(sense.synset) for sense in map(inventory.sense, target.gold) if sense]
        counts[part_of[target.item]].update([*target.gold, *synsets])
    for target, instance in list(zip(semcor.targets, semcor.instances(reach), strict=True))[::STEP]:
        keys = inventory.keys(target.word)
        if len(keys) > 1 and set(keys) & set(target.gold) and target.word[0] not in KINDS_OF_NAME:
            yield Scored(instance, target.gold, counts[part_of[target.item]])


def fit(scored: Iterable[tuple[Scored, Mapping[str, Floats]]], first: Mapping[str, float]) -> str:
    keys_of = local_lexicon().inventory.keys
    cases = [
        Case(
            np.column_stack([terms[name].ravel() for name in first]),
            np.isin(keys_of(one.instance.word), one.gold),
        )
        for one, terms in scored
    ]
    fitted = likeliest_weights(cases, np.array(list(first.values())))
    return str(dict(zip(first, fitted.round(2).tolist(), strict=True)))


def fit_lesk(resources: OfflineResources) -> None:
    lesk, inventory = Lesk(), resources.lexicon.inventory

    def terms(one: Scored) -> dict[str, Floats]:
        word, senses = one.instance.word, inventory.senses(one.instance.word)
        (evidence,) = lesk.score(word, [one.instance], resources)
        overlaps = np.array([[evidence.scores.get(sense.key, 0) for sense in senses]])
        counted = priors.prior_terms(word, [one.instance], overlaps, inventory)
        return counted | terms_without(senses, one.left_out)

    print(fit(((one, terms(one)) for one in sample(lesk.reach)), priors.WEIGHTS))


def fit_ppr(resources: OfflineResources) -> None:
    inventory = resources.lexicon.inventory
    scored = [one for one in sample(ppr.Ppr().reach) if one.instance.phrase == one.instance.word]
    for prior, weights in ppr.WEIGHTS.items():
        all_terms = ppr.Ppr(prior=prior).terms([one.instance for one in scored], resources)
        for one, terms in zip(scored, all_terms, strict=True):
            senses = inventory.senses(one.instance.word)
            names = [sense.key if prior == "wordnet" else str(sense.synset) for sense in senses]
            counts = np.exp(terms["frequency"]) - [one.left_out[name] for name in names]
            terms["frequency"] = np.log(counts.clip(UNSEEN_COUNT))
        print(prior, fit(zip(scored, all_terms, strict=True), weights))


if __name__ == "__main__":
    {"lesk": fit_lesk, "ppr": fit_ppr}[sys.argv[1]](OfflineResources(local_lexicon()))
