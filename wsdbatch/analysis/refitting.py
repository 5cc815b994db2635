"""Fits the weights of `gloss` or `encoder` again, in this process."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from wsdbatch.analysis.disambiguation import resources_for
from wsdbatch.catalogue.built_in import DATASETS, INVENTORY_OF, TEST_SETS
from wsdbatch.catalogue.inventories import built_in_lexicon
from wsdbatch.common.progress import bar, notice
from wsdbatch.encoders import extra
from wsdbatch.errors import UnknownNameError, UsageError
from wsdbatch.inventories.opening import DEFAULT_INVENTORY
from wsdbatch.methods.neural.encoder import Encoder
from wsdbatch.methods.neural.fitting import Fit, fit_weights
from wsdbatch.methods.neural.gloss import Gloss
from wsdbatch.methods.parameters import expand
from wsdbatch.methods.registry import runnable_class
from wsdbatch.text.instances import Example, in_context

METHODS: dict[str, type[Gloss | Encoder]] = {"gloss": Gloss, "encoder": Encoder}


def refit(
    name: str, grid: Mapping[str, Sequence[str]], dataset_name: str, words: int
) -> tuple[Mapping[str, float], Fit]:
    """The weights before, and the fit."""
    if name not in METHODS:
        raise UnknownNameError("method with weights", name, METHODS)
    if dataset_name not in DATASETS:
        raise UnknownNameError("built-in data set", dataset_name, DATASETS)
    runnable_class(name)
    values, *others = expand(METHODS[name], grid)
    if others or {"train", "folds", "fraction", "examples"} & set(values):
        raise UsageError("each parameter takes one value here, and --on names the data set")
    if dataset_name in TEST_SETS:
        notice(f"{dataset_name} is a test set; weights that are fitted on it flatter its scores")
    lexicon = built_in_lexicon(INVENTORY_OF.get(dataset_name, DEFAULT_INVENTORY))
    method = METHODS[name].for_inventory(lexicon.inventory, values)
    if method.dtype == extra.AUTO:
        method = replace(method, dtype=extra.fastest_format())

    with resources_for(Gloss(model=method.model, source=method.source), lexicon) as resources:
        dataset = DATASETS[dataset_name](resources.lexicon)
        sentences = dict(enumerate(dataset.sentences))
        # SemCor's documents are named by genre, so this order keeps each genre together.
        items = sorted({target.item for target in dataset.targets})
        documents = {item: number for number, item in enumerate(items)}
        examples = [
            Example(
                in_context(target, sentences, method.reach, document=documents[target.item]),
                tuple(map(dataset.label_map.key_of, target.gold)),
            )
            for target in dataset.targets
        ]
        fit = fit_weights(method, examples, words, resources, lambda chosen: bar("Words", chosen))
    return method.term_weights, fit
