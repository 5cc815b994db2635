"""Many calls at once, under the rate limit that all workers share. No reply is paid for twice."""

import random
import time
from collections import deque
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wsdbatch.common import settings
from wsdbatch.errors import StopRun, TryLater, WsdError
from wsdbatch.methods.llm.endpoint import Refusal, Reply, Trouble, worker_endpoint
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
    first_tried: float = field(default_factory=time.monotonic)
    due: float = 0


class Caller:
    """It lasts for a chunk, so a prompt that has failed is not tried again as the chunk is divided.

    Only the calls are made in other threads.
    """

    def __init__(self, workspace: Workspace, stored: Artifact, options: dict[str, Any]) -> None:
        self._workspace, self._stored, self._options = workspace, stored, options
        self._endpoint = worker_endpoint()
        self._failed: dict[str, str] = {}
        self._failed_in_a_row = 0
        self._has_replies = False
        self._stop: str | None = None

    def replies(self, prompts: Mapping[str, str]) -> dict[str, str]:
        """By the key of each prompt. One name may stand for other models at other addresses."""
        found = {
            key: str(part["text"])
            for key, part in self._stored.load(prompts).items()
            if part["endpoint"] == self._endpoint.checksum
        }
        self._has_replies |= bool(found)
        wanted = [key for key in prompts if key not in found and key not in self._failed]
        pool = ThreadPoolExecutor(settings.llm_concurrency())
        try:
            self._call_all(deque((key, prompts[key]) for key in wanted), pool, found, len(prompts))
        finally:
            pool.shutdown(wait=False)
        if self._stop:
            raise StopRun(self._stop)
        for key in prompts.keys() - found.keys():
            raise WsdError(self._failed[key])
        return found

    def _call_all(
        self, new: deque[tuple[str, str]], pool: ThreadPoolExecutor, found: dict[str, str], of: int
    ) -> None:
        """A call that backs off keeps its place, so that an outage costs few calls."""
        waiting: list[_Call] = []
        flying: dict[Future[Reply | Refusal], _Call] = {}
        while flying or ((new or waiting) and not self._stop):
            if new and len(waiting) + len(flying) < settings.llm_concurrency():
                waiting.append(_Call(*new.popleft()))
            pause = 1.0
            if waiting and not self._stop:
                call = min(waiting, key=lambda call: call.due)
                pause = max(call.due - time.monotonic(), 0) or self._take_turn()
                if not pause:
                    waiting.remove(call)
                    call.first_tried = call.first_tried if call.tries else time.monotonic()
                    flying[pool.submit(self._endpoint.ask, call.prompt, self._options)] = call
                elif pause > LONGEST_PAUSE and not flying and call.due <= time.monotonic():
                    raise TryLater("the endpoint's rate limit", pause)
            if flying:
                done = wait(flying, min(pause, 1), FIRST_COMPLETED).done
                waiting += self._settle([(flying.pop(one), one.result()) for one in done], found)
            else:
                time.sleep(min(pause, 1))
            self._workspace.progress(len(found) / of)

    def _take_turn(self) -> float:
        return self._workspace.take_turn(self._endpoint.checksum, 60 / settings.llm_rate())

    def _settle(
        self, outcomes: list[tuple[_Call, Reply | Refusal]], found: dict[str, str]
    ) -> list[_Call]:
        """Store the replies, and give the calls that are to be made again."""
        if replies := {call.key: one for call, one in outcomes if isinstance(one, Reply)}:
            endpoint = np.array(self._endpoint.checksum)
            usage = {
                "calls": len(replies),
                "prompt_tokens": sum(one.prompt_tokens for one in replies.values()),
                "completion_tokens": sum(one.completion_tokens for one in replies.values()),
            }
            parts = {
                k: {"text": np.array(v.text), "endpoint": endpoint} for k, v in replies.items()
            }
            self._stored.save(parts, usage=usage)
            found |= {key: reply.text for key, reply in replies.items()}
            self._failed_in_a_row, self._has_replies = 0, True
        refused = ((call, one) for call, one in outcomes if isinstance(one, Refusal))
        return [call for call, refusal in refused if self._backs_off(call, refusal)]

    def _backs_off(self, call: _Call, refusal: Refusal) -> bool:
        """Whether the call is to be made again."""
        call.tries += 1
        backoff = min(FIRST_BACKOFF * 2 ** min(call.tries - 1, 10), LONGEST_BACKOFF)
        if refusal.trouble == Trouble.BUSY or refusal.retry_after:
            self._workspace.hold(self._endpoint.checksum, refusal.retry_after or backoff)
        else:
            call.due = time.monotonic() + backoff * random.uniform(0.75, 1)
        is_patient = time.monotonic() - call.first_tried < settings.llm_patience()
        if refusal.trouble == Trouble.BUSY or (
            refusal.trouble == Trouble.PASSING and (is_patient or call.tries < LEAST_TRIES)
        ):
            return True
        self._failed[call.key] = refusal.message
        self._failed_in_a_row += refusal.trouble == Trouble.PASSING or not self._has_replies
        if refusal.trouble == Trouble.SETTINGS or self._failed_in_a_row >= MOST_FAILED_IN_A_ROW:
            self._stop = self._stop or refusal.message
        return False
