"""The network that is trained: an encoder for targets, and a vector for every synset."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, normalize

from wsdbatch.methods.tagger.material import Lesson
from wsdbatch.methods.tagger.synsets import SynsetTable
from wsdbatch.methods.tagger.windows import Window

FIRST_SCALE = 15.0  # of cosines
FIRST_COUNT_WEIGHT = 0.6
FIRST_VIEW_WEIGHTS = (1.0, 0.4, 0.3, 0.4)  # its own gloss, hypernyms', hyponyms', neighbours'
RULED_OUT = -1e4  # a score that a softmax ignores


class Offsets(NamedTuple):
    """Those of the learnt offsets that a batch touches, which alone get a gradient."""

    rows: Tensor
    values: Tensor


class Head(nn.Module):
    """Maps targets and glosses into one space."""

    def __init__(self, encoder_width: int, width: int) -> None:
        super().__init__()
        self.target_map = nn.Linear(encoder_width, width)
        identities = [weight * torch.eye(width) for weight in FIRST_VIEW_WEIGHTS]
        self.gloss_map = nn.Parameter(torch.cat(identities))
        self.log_scale = nn.Parameter(torch.tensor(FIRST_SCALE).log())
        self.count_weight = nn.Parameter(torch.tensor(FIRST_COUNT_WEIGHT))


class TaggerNetwork:
    def __init__(self, encoder: Any, table: SynsetTable) -> None:
        self.encoder = encoder
        self.table = table
        self.device: torch.device = encoder.device
        width = table.glosses.shape[1]
        self.head = Head(encoder.config.hidden_size, width).to(self.device)
        self.offsets = torch.zeros(table.sharing.shape[1], width, device=self.device)
        self._glosses = self.tensor(table.glosses)

    def tensor(self, values: Any) -> Tensor:
        return torch.as_tensor(values, device=self.device)

    def target_states(self, windows: Sequence[Window]) -> Tensor:
        """For each place, the mean of the encoder's last layer over its pieces, of length 1."""
        length = max(len(window.pieces) for window in windows)
        pieces = np.full((len(windows), length), self.encoder.config.pad_token_id or 0)
        is_text = np.zeros_like(pieces)
        wanted: list[int] = []
        bag_starts = []
        for row, window in enumerate(windows):
            pieces[row, : len(window.pieces)] = window.pieces
            is_text[row, : len(window.pieces)] = 1
            for place in window.places:
                bag_starts.append(len(wanted))
                wanted += range(row * length + place.start, row * length + place.stop)
        output = self.encoder(input_ids=self.tensor(pieces), attention_mask=self.tensor(is_text))
        states = output.last_hidden_state.flatten(0, 1).float()
        return normalize(embedding_bag(self.tensor(wanted), states, self.tensor(bag_starts)))

    def sense_vectors(self, rows: NDArray[np.int64]) -> tuple[Tensor, Offsets]:
        views = [self._product(view[rows], self._glosses) for view in self.table.views]
        number_format = self.encoder.dtype
        mapped = torch.cat(views, dim=1).to(number_format) @ self.head.gloss_map.to(number_format)
        sharing = self.table.sharing[rows]
        touched, columns = np.unique(sharing.indices, return_inverse=True)
        offset_rows = self.tensor(touched).long()
        offsets = Offsets(offset_rows, self.offsets[offset_rows].requires_grad_())
        among_touched = sparse.csr_array((sharing.data, columns, sharing.indptr))
        return normalize(mapped.float() + self._product(among_touched, offsets.values)), offsets

    def loss(self, lessons: Sequence[Lesson], contrast: float = 0) -> tuple[Tensor, Offsets]:
        """The cross-entropy of the right senses among each word's candidates, summed.

        `contrast` is the weight of the same among all the synsets of the batch.
        """
        questions = [question for lesson in lessons for question in lesson.questions]
        all_rows, all_log_counts, all_right = map(np.concatenate, zip(*questions, strict=True))
        rows, columns = np.unique(all_rows, return_inverse=True)
        senses, offsets = self.sense_vectors(rows)
        states = self.target_states([lesson.window for lesson in lessons])
        matches = self.head.log_scale.exp() * normalize(self.head.target_map(states)) @ senses.T

        sizes = np.array([len(question.rows) for question in questions])
        is_candidate = np.arange(sizes.max()) < sizes[:, None]

        def by_question(values: NDArray[Any]) -> Tensor:
            padded = np.zeros(is_candidate.shape, values.dtype)
            padded[is_candidate] = values
            return self.tensor(padded)

        own_matches = matches.gather(1, by_question(columns))
        is_wrong = ~by_question(all_right)
        scores = own_matches + self.head.count_weight * by_question(all_log_counts)
        scores = scores.masked_fill(self.tensor(~is_candidate), RULED_OUT)
        losses = _cross_entropy(scores, scores.masked_fill(is_wrong, RULED_OUT))
        if contrast:
            right_matches = own_matches.masked_fill(is_wrong, RULED_OUT)
            losses = losses + contrast * _cross_entropy(matches, right_matches)
        return losses.sum(), offsets

    def _product(self, matrix: sparse.csr_array, vectors: Tensor) -> Tensor:
        columns, row_starts = self.tensor(matrix.indices).long(), self.tensor(matrix.indptr).long()
        weights = self.tensor(matrix.data)
        return embedding_bag(
            columns, vectors, row_starts[:-1], mode="sum", per_sample_weights=weights
        )


def _cross_entropy(scores: Tensor, right_scores: Tensor) -> Tensor:
    return scores.logsumexp(dim=1) - right_scores.logsumexp(dim=1)
