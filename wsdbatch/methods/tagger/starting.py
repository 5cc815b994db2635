"""Gives the network a good start, by one pass of the untuned encoder over a little text."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from wsdbatch.inventories.base import Synset
from wsdbatch.inventories.words import Word
from wsdbatch.methods.tagger.material import Lesson, as_tokens
from wsdbatch.methods.tagger.network import TaggerNetwork
from wsdbatch.methods.tagger.windows import Splitter, Window, cut_windows
from wsdbatch.text.instances import Instance, Token

GLOSSES_ALIGNED = 3000
GLOSS_PIECES = 48
RIDGE = 1.0
MAP_SIZE = 0.04  # the root mean square of the map's weights, which its learning rate suits
WINDOWS_AT_ONCE = 32


@torch.no_grad()
def align_with_glosses(
    network: TaggerNetwork, synsets: Sequence[Synset], splitter: Splitter
) -> None:
    """Fits the targets' map so that a lemma, read before its definition, lands on its gloss."""
    rows = range(0, len(synsets), len(synsets) // GLOSSES_ALIGNED + 1)
    instances = []
    for synset in (synsets[row] for row in rows):
        word = Word(synset.lemmas[0], synset.pos)
        sentence = (Token(word.lemma, *word), *as_tokens(f": {synset.definition}"))
        instances.append(Instance("", word, sentence, 0))
    states = _states(network, cut_windows(instances, splitter, GLOSS_PIECES, GLOSS_PIECES))
    centre = states.mean(dim=0)
    centred, glosses = states - centre, network.tensor(network.table.glosses[rows])
    ridged = centred.T @ centred + RIDGE * torch.eye(len(centre), device=network.device)
    weights = torch.linalg.solve(ridged, centred.T @ glosses).T
    weights *= MAP_SIZE / weights.square().mean().sqrt().clamp(min=1e-9)
    network.head.target_map.weight.copy_(weights)
    network.head.target_map.bias.copy_(-weights @ centre)


@torch.no_grad()
def place_own_labels(network: TaggerNetwork, lessons: Sequence[Lesson], first_own_row: int) -> None:
    """A label with no gloss starts at the mean of its examples."""
    lessons = [
        lesson
        for lesson in lessons
        if any(question.rows[question.is_right].max() >= first_own_row for question in lesson[1])
    ]
    if not lessons:
        return
    states = _states(network, [lesson.window for lesson in lessons])
    targets = normalize(network.head.target_map(states))
    questions = (question for lesson in lessons for question in lesson.questions)
    for question, target in zip(questions, targets, strict=True):
        for row in question.rows[question.is_right & (question.rows >= first_own_row)]:
            network.offsets[row] += target
    own_rows = slice(first_own_row, len(network.table.glosses))
    network.offsets[own_rows] = normalize(network.offsets[own_rows])


def _states(network: TaggerNetwork, windows: Sequence[Window]) -> Tensor:
    """In the order of the windows' places, though windows of like length are read together."""
    order = np.argsort([len(window.pieces) for window in windows], kind="stable").tolist()
    by_window: dict[int, Tensor] = {}
    for start in range(0, len(order), WINDOWS_AT_ONCE):
        batch = order[start : start + WINDOWS_AT_ONCE]
        states = network.target_states([windows[index] for index in batch])
        parts = torch.split(states, [len(windows[index].places) for index in batch])
        by_window.update(zip(batch, parts, strict=True))
    return torch.cat([by_window[index] for index in range(len(windows))])
