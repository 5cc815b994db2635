"""Runs a training to its end, from the last checkpoint if there is one."""

import time
from collections.abc import Callable
from typing import Any

from wsdbatch.methods.tagger.training import Trainer
from wsdbatch.methods.workspace import Arrays, Artifact

# A checkpoint is due after either of these, unless saving would take too much of the time.
SECONDS_BETWEEN = 120
SHARE_BETWEEN = 0.1  # of the steps
LARGEST_SHARE_OF_TIME = 0.04
PART_BYTES = 2**27


def resume(trainer: Trainer, stored: Artifact) -> bool:
    """Whether there was a checkpoint."""
    parts = stored.load(stored.keys())
    if parts:
        trainer.restore({name: array for part in parts.values() for name, array in part.items()})
    return bool(parts)


def train_to_end(trainer: Trainer, stored: Artifact, progress: Callable[[float], None]) -> None:
    steps = len(trainer.batches)
    saved_step, saved_time, saving_seconds = trainer.steps_done, time.monotonic(), 0.0
    while not trainer.is_done:
        progress(trainer.steps_done / steps)
        trainer.step()
        seconds = time.monotonic() - saved_time
        is_due = (
            seconds > SECONDS_BETWEEN or trainer.steps_done - saved_step > SHARE_BETWEEN * steps
        )
        if is_due and saving_seconds < LARGEST_SHARE_OF_TIME * seconds:
            started = time.monotonic()
            stored.save(_in_parts(trainer.checkpoint()), remove=stored.keys())
            saved_step, saved_time = trainer.steps_done, time.monotonic()
            saving_seconds = saved_time - started


def _in_parts(arrays: Arrays) -> dict[str, Arrays]:
    parts: list[dict[str, Any]] = [{}]
    size = 0
    for name, array in arrays.items():
        if size > PART_BYTES:
            parts.append({})
            size = 0
        parts[-1][name] = array
        size += array.nbytes
    return {str(number): part for number, part in enumerate(parts)}
