"""The tagger's two long stages. However many jobs ask for one, a single worker does it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from numpy.typing import NDArray

from wsdbatch.common.cores import FreeCores
from wsdbatch.inventories.base import Synset
from wsdbatch.methods.tagger.glosses import encode_glosses, is_complete, load_glosses
from wsdbatch.methods.tagger.learning import Sources, learn
from wsdbatch.methods.tagger.recipes import Recipe
from wsdbatch.methods.tagger.synsets import synsets_in_table
from wsdbatch.methods.tagger.windows import REACH
from wsdbatch.methods.training import TRAIN
from wsdbatch.methods.workspace import Workspace


def gloss_vectors(gloss_model: str, workspace: Workspace) -> NDArray[np.float16]:
    """Every tagger with this gloss model shares them."""
    kind = "sampled gloss vectors" if workspace.has_own_labels(TRAIN) else "gloss vectors"
    stored = workspace.artifact(kind, made_from=["gloss_model"])
    if not is_complete(stored):
        stored.claim()
        with _on_free_cores(workspace) as progress:
            folder = workspace.model_folder(gloss_model)
            encode_glosses(_synsets(workspace), folder, stored, progress)
    return load_glosses(stored)


def train(name: str, model: str, gloss_model: str, recipe: Recipe, workspace: Workspace) -> str:
    """Gives the name under which the tagger is stored."""
    checkpoints = workspace.artifact("checkpoint", across_datasets=True)
    checkpoints.claim()
    if stored_name := workspace.find_trained():  # another job has just finished it
        return stored_name
    sources = Sources(
        encoder=workspace.model_folder(model),
        gloss_vectors=gloss_vectors(gloss_model, workspace),
        examples=workspace.examples(TRAIN, reach=REACH),
        is_sample=workspace.is_lexical_sample(TRAIN),
        only_own_labels=workspace.has_own_labels(TRAIN),
        lexicon=workspace.lexicon_of(TRAIN),
        synsets=_synsets(workspace),
    )
    with TemporaryDirectory() as folder, _on_free_cores(workspace) as progress:
        learn(sources, recipe, Path(folder), checkpoints, progress)
        stored_name = workspace.keep_trained(name, Path(folder))
    checkpoints.save({}, remove=checkpoints.keys())
    return stored_name


def _synsets(workspace: Workspace) -> list[Synset]:
    return synsets_in_table(workspace.lexicon_of(TRAIN), workspace.has_own_labels(TRAIN))


@contextmanager
def _on_free_cores(workspace: Workspace) -> Iterator[Callable[[float | None], None]]:
    """Gives a way to report progress that also takes up, or gives back, the machine's cores."""
    cores, usual_threads = FreeCores(), torch.get_num_threads()

    def progress(share_done: float | None) -> None:
        workspace.progress(share_done)
        if (threads := cores.count()) != torch.get_num_threads():
            torch.set_num_threads(threads)

    try:
        yield progress
    finally:
        torch.set_num_threads(usual_threads)
