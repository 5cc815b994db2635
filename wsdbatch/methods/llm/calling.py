"""Many calls at once, under the rate limit that all workers share. Each reply is stored at once."""

import random
import time
from collections import deque
from collections.abc import Collection, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

import numpy as np

from wsdbatch.common import settings
from wsdbatch.errors import StopRun, TryLater, WsdError
from wsdbatch.methods.llm.endpoint import worker_endpoint
from wsdbatch.methods.llm.outcomes import Refusal, Reply, Trouble
from wsdbatch.methods.workspace import Artifact, Workspace

FIRST_BACKOFF, LONGEST_BACKOFF = 0.5, 30  # seconds
LEAST_TRIES = 3
MOST_FAILED_IN_A_ROW = 8  # prompts; then the trouble is not theirs
LONGEST_PAUSE = 10  # seconds; for a longer one, the worker takes other work


@dataclass
class _Call:
    key: str
    prompt: str
    tries: int = 0
    first_tried: float = 0
    due: float = 0


class Caller:
    """It lasts for a chunk, so a prompt that has failed is not tried again as the chunk is divided.

    Only the calls are made in other threads.
    """

    def __init__(self, workspace: Workspace, stored: Artifact, options: dict[str, Any]) -> None:
        self._workspace, self._stored, self._options = workspace, stored, options
        self._endpoint = worker_endpoint()
        self._replies: dict[str, Reply] = {}
        self._failed: dict[str, Refusal] = {}
        self._failed_in_a_row = 0
        self._held_by = "the rate limit"
        self._stop: str | None = None

    def outcomes(self, prompts: Mapping[str, str]) -> dict[str, Reply | Refusal]:
        """For each prompt, by its key: the reply, or why the endpoint will never take it."""
        self._load(prompts)
        known = self._replies.keys() | self._failed.keys()
        calls = deque(_Call(key, prompt) for key, prompt in prompts.items() if key not in known)
        pool = ThreadPoolExecutor(settings.llm_concurrency())
        try:
            self._call_all(calls, pool)
        finally:
            pool.shutdown(wait=False)
        if self._stop:
            raise StopRun(self._stop)
        for key in prompts.keys() & self._failed.keys():
            # Until some call has succeeded, a refusal may be of the settings rather than the text.
            if not (self._failed[key].trouble == Trouble.PROMPT and self._replies):
                raise WsdError(self._failed[key].message)
        return {key: self._replies.get(key) or self._failed[key] for key in prompts}

    def _load(self, keys: Collection[str]) -> None:
        """One model's name may stand for other models at other addresses, so each has its own."""
        key_of = {self._here(key): key for key in keys}
        for stored_key, part in self._stored.load(key_of).items():
            self._replies[key_of[stored_key]] = Reply(str(part["text"]), bool(part["is_cut"]))

    def _here(self, key: str) -> str:
        return f"{key} {self._endpoint.checksum}"

    def _call_all(self, new: deque[_Call], pool: ThreadPoolExecutor) -> None:
        """A call that backs off keeps its place, so that an outage costs few calls."""
        waiting: list[_Call] = []
        flying: dict[Future[Reply | Refusal], _Call] = {}
        total = len(new)
        while flying or ((new or waiting) and not self._stop):
            while new and len(waiting) + len(flying) < settings.llm_concurrency():
                self._load([(call := new.popleft()).key])  # another job may have asked by now
                waiting += [] if call.key in self._replies else [call]
            pause = 1.0 if flying else 0
            if waiting and not self._stop:
                call = min(waiting, key=lambda call: call.due)
                pause = max(call.due - time.monotonic(), 0) or self._take_turn()
                if not pause:
                    waiting.remove(call)
                    call.first_tried = call.first_tried or time.monotonic()
                    flying[pool.submit(self._endpoint.ask, call.prompt, self._options)] = call
                elif pause > LONGEST_PAUSE and not flying and call.due <= time.monotonic():
                    raise TryLater(self._held_by, pause)
            if flying:
                done = wait(flying, min(pause, 1), FIRST_COMPLETED).done
                waiting += self._settle([(flying.pop(one), one.result()) for one in done])
            else:
                time.sleep(min(pause, 1))
            self._workspace.progress(1 - len(new) / total)

    def _take_turn(self) -> float:
        return self._workspace.take_turn(self._endpoint.checksum, 60 / settings.llm_rate())

    def _settle(self, outcomes: list[tuple[_Call, Reply | Refusal]]) -> list[_Call]:
        """Store the replies, and give the calls that are to be made again."""
        if replies := {call.key: one for call, one in outcomes if isinstance(one, Reply)}:
            self._store(replies)
        again = []
        for call, outcome in outcomes:
            if isinstance(outcome, Refusal):
                call.tries += 1
                if _is_worth_retrying(call, outcome):
                    self._back_off(call, outcome)
                    again.append(call)
                else:
                    self._give_up(call, outcome)
        return again

    def _store(self, replies: Mapping[str, Reply]) -> None:
        usage = {
            "calls": len(replies),
            "prompt_tokens": sum(one.prompt_tokens for one in replies.values()),
            "completion_tokens": sum(one.completion_tokens for one in replies.values()),
        }
        # Under the bare key too, for `submit` and `explain`, which do not know the endpoint.
        parts = {
            stored_key: {"text": np.array(reply.text), "is_cut": np.array(reply.is_cut)}
            for key, reply in replies.items()
            for stored_key in (key, self._here(key))
        }
        self._stored.save(parts, usage=usage)
        self._replies |= replies
        self._failed_in_a_row = 0

    def _back_off(self, call: _Call, refusal: Refusal) -> None:
        seconds = min(FIRST_BACKOFF * 2 ** min(call.tries - 1, 10), LONGEST_BACKOFF)
        if refusal.trouble == Trouble.BUSY or refusal.retry_after:
            self._workspace.hold(self._endpoint.checksum, refusal.retry_after or seconds)
            self._held_by = refusal.message
        else:
            call.due = time.monotonic() + seconds * random.uniform(0.75, 1)

    def _give_up(self, call: _Call, refusal: Refusal) -> None:
        self._failed[call.key] = refusal
        self._failed_in_a_row += refusal.trouble == Trouble.PASSING or not self._replies
        if refusal.trouble == Trouble.SETTINGS or self._failed_in_a_row >= MOST_FAILED_IN_A_ROW:
            self._stop = self._stop or refusal.message


def _is_worth_retrying(call: _Call, refusal: Refusal) -> bool:
    is_early = time.monotonic() - call.first_tried < settings.llm_patience()
    if refusal.trouble == Trouble.PASSING:
        return is_early or call.tries < LEAST_TRIES
    return refusal.trouble == Trouble.BUSY
