"""What can come of a call."""

from enum import Enum, auto
from typing import NamedTuple


class Reply(NamedTuple):
    text: str
    is_cut: bool  # off, by the limit on its length
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Trouble(Enum):
    SETTINGS = auto()  # every call would fail alike
    PROMPT = auto()  # this one always would
    BUSY = auto()
    PASSING = auto()


class Refusal(NamedTuple):
    trouble: Trouble
    message: str
    retry_after: float | None = None
