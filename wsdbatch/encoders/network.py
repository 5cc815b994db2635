"""A transformer from Hugging Face as an encoder."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wsdbatch.encoders.checks import check_tokenizer
from wsdbatch.encoders.runners import Runner, open_runner, run_all
from wsdbatch.encoders.spans import Span, Vectors, whole
from wsdbatch.encoders.torch_models import TorchRunner, load_model, load_tokenizer
from wsdbatch.errors import FileFormatError, WsdError

LAYERS = 4  # the last ones, whose mean is a token's vector
LONGEST_INPUT = 256  # tokens; more adds time, and little else
ROUNDING_ERROR = 1e-5  # as a share of a vector's length


class _Reading(NamedTuple):
    """The tokens to feed for a span, and those of them that are the span."""

    ids: tuple[int, ...]
    kept: slice


class Network:
    """A span's vector is the mean over its tokens. It runs on a GPU if there is one."""

    def __init__(self, folder: Path, dtype: str, *, only_to_check: bool = False) -> None:
        try:
            self._tokenizer = load_tokenizer(folder)
            model = load_model(folder, "bfloat16" if dtype == "bfloat16" else "float32")
            check_tokenizer(self._tokenizer, model.get_input_embeddings().weight.shape[0])
            self._width = model.config.hidden_size
            self._runner: Runner = TorchRunner(model, LAYERS)
            # Some models keep their first two positions for padding.
            positions = getattr(model.config, "max_position_embeddings", LONGEST_INPUT) - 2
            self._limit = min(self._tokenizer.model_max_length, positions, LONGEST_INPUT)
            self([whole("a trial")])
            self._check_sees_later_words()
        except WsdError as error:
            raise FileFormatError(folder, None, str(error)) from None
        except Exception as error:  # each kind of model fails in its own way
            raise FileFormatError(folder, None, f"not a text encoder: {error}") from error
        if dtype != "bfloat16" and not only_to_check:
            self._runner = open_runner(folder, dtype, LAYERS)

    def __call__(self, spans: Sequence[Span]) -> Vectors:
        """Rounded to half precision, as they are stored."""
        tokenised = {text: self._tokenise(text) for text in {span.text for span in spans}}
        wanted = defaultdict(list)
        for row, span in enumerate(spans):
            ids, kept = self._reading(span, *tokenised[span.text])
            wanted[ids].append((row, kept))
        vectors = np.empty((len(spans), self._width), np.float16)
        inputs = list(wanted)
        for index, states in run_all(self._runner, inputs):
            for row, kept in wanted[inputs[index]]:
                vectors[row] = states[kept].mean(axis=0)
        if not np.isfinite(vectors).all():
            raise WsdError("the model gives numbers too large to store in half precision")
        return vectors.astype(np.float32)

    def _check_sees_later_words(self) -> None:
        """A word's sense often shows only in what follows it, which GPT and its like never see."""
        ids, _ = self._tokenise("the bank of the river was steep and wet")
        other_ids, _ = self._tokenise("she paid money into her account at noon today")
        kept = len(ids) // 2
        other_ending = ids[:kept] + (other_ids[1:] * len(ids))[: len(ids) - kept]
        before, after = (self._runner(np.array([one]))[0, :kept] for one in (ids, other_ending))
        if np.linalg.norm(after - before) <= ROUNDING_ERROR * np.linalg.norm(before):
            raise WsdError(
                "the model cannot see the words after a target, as it reads only from left to "
                "right; use one that reads both ways, such as BERT or RoBERTa"
            )

    def _tokenise(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        tokens = self._tokenizer(text, return_offsets_mapping=True, split_special_tokens=True)
        return tokens["input_ids"], tokens["offset_mapping"]

    def _reading(self, span: Span, ids: list[int], offsets: list[tuple[int, int]]) -> _Reading:
        """A text that is too long is read in a window, with the span near its middle.

        Windows start at fixed steps, so that neighbouring words share one.
        """
        body = [index for index, (start, stop) in enumerate(offsets) if stop > start] or [0]
        inside = [i for i in body if offsets[i][0] < span.stop and offsets[i][1] > span.start]
        inside = inside or body  # the tokenizer drops some characters
        opening, closing = ids[: body[0]], ids[body[-1] + 1 :]
        width = self._limit - len(opening) - len(closing)
        step = width // 3
        start = max(body[0], min((inside[0] // step - 1) * step, body[-1] + 1 - width))
        stop = min(start + width, body[-1] + 1)
        shift = len(opening) - start
        if span == whole(span.text):
            return _Reading((*opening, *ids[start:stop], *closing), slice(None))
        kept = slice(inside[0] + shift, min(inside[-1] + 1, stop) + shift)
        return _Reading((*opening, *ids[start:stop], *closing), kept)


load_network = lru_cache(maxsize=2)(Network)
