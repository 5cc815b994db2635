"""One call to the OpenAI-compatible endpoint that a worker's environment names."""

import math
import os
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
import openai

from wsdbatch.common.checksums import sign
from wsdbatch.errors import StopRun

URL, KEY = "WSDBATCH_LLM_URL", "WSDBATCH_LLM_KEY"
TO_CHANGE = "private workers take new settings after `wsdbatch down`"
TIMEOUT = openai.Timeout(300, connect=10)  # seconds
LONGEST_WAIT = 900  # seconds that a Retry-After is heeded for
LONGEST_MESSAGE = 300


class Reply(NamedTuple):
    text: str
    prompt_tokens: int
    completion_tokens: int


class Trouble(Enum):
    SETTINGS = auto()  # every call would fail alike
    PROMPT = auto()  # this one always would
    BUSY = auto()
    PASSING = auto()


class Refusal(NamedTuple):
    trouble: Trouble
    message: str
    retry_after: float | None = None


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


class Endpoint:
    """Nothing that it gives or raises has the key or the address in it."""

    def __init__(self, url: str, key: str) -> None:
        if not url.startswith(("http://", "https://")):
            wanted = "an address such as http://localhost:8080/v1"
            raise StopRun(f"the workers need {URL}, {wanted}; {TO_CHANGE}")
        if not (key.isascii() and key.isprintable()):
            raise StopRun(f"{KEY} has a character that no key has; {TO_CHANGE}")
        self.checksum, self._secrets = sign(url)[:16], {key: "[key]", url: "[address]"}
        # Left empty, these would be filled from OPENAI_*, which may be meant for another address.
        self._headers: Any = {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
        self._headers["Authorization"] = f"Bearer {key}" if key else openai.omit
        self._client = openai.OpenAI(
            base_url=url,
            api_key="unused",
            max_retries=0,
            timeout=TIMEOUT,
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def ask(self, prompt: str, options: dict[str, Any]) -> Reply | Refusal:
        try:
            response = self._client.chat.completions.with_raw_response.create(
                messages=[{"role": "user", "content": prompt}],
                extra_headers=self._headers,
                **options,
            )
            completion = msgspec.json.decode(response.content, type=_Completion)
            text, usage = completion.choices[0].message.content or "", completion.usage or _Usage()
        except openai.APIStatusError as error:
            return self._refusal(error)
        except openai.APIConnectionError as error:
            cause = self._safe(str(error.__cause__ or error))
            return Refusal(Trouble.PASSING, f"the endpoint does not answer ({cause})")
        except (msgspec.DecodeError, IndexError):
            return Refusal(Trouble.PASSING, "the endpoint's reply is no chat completion")
        return Reply(self._safe(text), usage.prompt_tokens or 0, usage.completion_tokens or 0)

    def _refusal(self, error: openai.APIStatusError) -> Refusal:
        status, body = error.status_code, error.body
        said = str(body.get("message", body) if isinstance(body, dict) else body or "")
        if status == 401:  # servers quote a part of the key, which could not be found to be hidden
            return Refusal(Trouble.SETTINGS, f"the endpoint refused {KEY} (401); {TO_CHANGE}")
        message = f"the endpoint answered {status}: {self._safe(said)[:LONGEST_MESSAGE]}"
        if status in (408, 409, 429) or status >= 500:
            trouble = Trouble.BUSY if status == 429 else Trouble.PASSING
            trouble = Trouble.SETTINGS if error.code == "insufficient_quota" else trouble
            return Refusal(trouble, message, _retry_after(error.response.headers))
        about = f"{error.code} {error.param} {said}".lower()
        is_of_model = "model" in about and not ("context" in about or "token" in about)
        is_of_prompt = status in (400, 413, 422) and not is_of_model and "api key" not in about
        return Refusal(Trouble.PROMPT if is_of_prompt else Trouble.SETTINGS, message)

    def _safe(self, text: str) -> str:
        for secret, stand_in in self._secrets.items():
            # A stand-in for a key, such as `1` for a local server, must not spoil the answers.
            text = text.replace(secret, stand_in) if len(secret) > 4 else text
        return text.replace("\0", "")


def worker_endpoint() -> Endpoint:
    url = os.getenv(URL, "").strip().rstrip("/").removesuffix("/chat/completions")
    return _opened(url, os.getenv(KEY, "").strip())


_opened = lru_cache(maxsize=1)(Endpoint)


def _retry_after(headers: Any) -> float | None:
    """It is given in seconds, or as a date."""
    text = headers.get("retry-after", "")
    for seconds_of in float, lambda date: parsedate_to_datetime(date).timestamp() - time.time():
        with suppress(ValueError):
            if math.isfinite(seconds := seconds_of(text)):
                return min(max(seconds, 0), LONGEST_WAIT)
    return None
