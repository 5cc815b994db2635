"""The whole of training, from tagged examples to a tagger's folder."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsdbatch.encoders import extra
from wsdbatch.encoders.torch_models import load_model, load_tokenizer
from wsdbatch.errors import WsdError
from wsdbatch.inventories.base import Synset
from wsdbatch.methods.tagger import checkpoints, material, starting
from wsdbatch.methods.tagger.finishing import calibrate, write_tagger
from wsdbatch.methods.tagger.labels import Labels
from wsdbatch.methods.tagger.network import TaggerNetwork
from wsdbatch.methods.tagger.recipes import Recipe
from wsdbatch.methods.tagger.synsets import build_table
from wsdbatch.methods.tagger.training import Trainer
from wsdbatch.methods.tagger.windows import Splitter
from wsdbatch.methods.workspace import Artifact
from wsdbatch.text.instances import Example
from wsdbatch.text.lexicon import Lexicon


class Sources(NamedTuple):
    """All that a tagger is made from."""

    encoder: Path
    examples: Sequence[Example]
    is_sample: bool
    lexicon: Lexicon
    synsets: Sequence[Synset]
    gloss_vectors: NDArray[np.float16]
    only_own_labels: bool = False


def learn(
    sources: Sources,
    recipe: Recipe,
    folder: Path,
    stored: Artifact,
    progress: Callable[[float | None], None],
) -> None:
    """`stored` keeps the checkpoints, and `progress` is told the share of steps done."""
    lexicon, synsets = sources.lexicon, sources.synsets
    examples, held_out = material.hold_out(material.usable(sources.examples), recipe)
    synset_ids = np.array([synset.id for synset in synsets], np.int64)
    labels = Labels.of_examples(
        examples, lexicon.inventory, synset_ids, sources.is_sample, sources.only_own_labels
    )
    tokenizer = load_tokenizer(sources.encoder)
    splitter = Splitter(tokenizer.backend_tokenizer.to_str())
    lessons = material.text_lessons(examples, labels, splitter, recipe)
    if not lessons:
        raise WsdError("no example of the training set poses a choice between senses of its word")
    if not sources.only_own_labels:
        lessons += material.example_lessons(synsets, lexicon.of_glosses, labels, splitter, recipe)
    progress(None)

    table = build_table(synsets, sources.gloss_vectors, len(labels.own_labels))
    network = TaggerNetwork(load_model(sources.encoder, "float32"), table)
    trainer = Trainer(network, lessons, recipe, extra.floating_format())
    if not checkpoints.resume(trainer, stored):
        starting.align_with_glosses(network, synsets, splitter)
        starting.place_own_labels(network, lessons, first_own_row=len(synsets))
    checkpoints.train_to_end(trainer, stored, progress)
    write_tagger(folder, trainer, tokenizer, labels, lexicon)
    calibrate(folder, held_out, lexicon, lambda: progress(None))
