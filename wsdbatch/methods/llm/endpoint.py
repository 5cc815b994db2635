"""One call to the OpenAI-compatible endpoint that a worker's environment names."""

import math
import os
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import Any

import msgspec
import openai

from wsdbatch.common.checksums import sign
from wsdbatch.errors import StopRun
from wsdbatch.methods.llm.outcomes import Refusal, Reply, Trouble

URL, KEY = "WSDBATCH_LLM_URL", "WSDBATCH_LLM_KEY"
TO_CHANGE = "private workers take new settings after `wsdbatch down`"
TIMEOUT = openai.Timeout(600, connect=10)  # seconds
LONGEST_WAIT = 900  # seconds that a Retry-After is heeded for
LONGEST_MESSAGE = 300
STRETCH = 8  # characters of the key; any so many in a row are hidden
_ADDRESS = re.compile(r"https?://([^\s/]*@)?([\w.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?(/\S*)?")
_OF_THE_TEXT = re.compile("moderation|flagged|content.(filter|policy|management)|request too large")


class _Part(msgspec.Struct):
    type: str = "text"
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None

    @property
    def text(self) -> str:
        parts = self.content if isinstance(self.content, list) else [_Part(text=self.content or "")]
        return "".join(part.text for part in parts if part.type == "text")


class _Choice(msgspec.Struct):
    message: _Message = msgspec.field(default_factory=_Message)
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


class Endpoint:
    """Nothing that it gives or raises has the key or the address in it."""

    def __init__(self, url: str, key: str) -> None:
        if not _ADDRESS.fullmatch(url):
            wanted = "an address such as http://localhost:8080/v1"
            raise StopRun(f"the workers need {URL}, {wanted}; {TO_CHANGE}")
        if not (key.isascii() and key.isprintable()):
            raise StopRun(f"{KEY} has a character that no key has; {TO_CHANGE}")
        self.checksum, self._url, self._key = sign(url)[:16], url, key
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
            choice, usage = completion.choices[0], completion.usage or _Usage()
        except openai.APIStatusError as error:
            return self._refusal(error)
        except openai.APIConnectionError as error:
            cause = self._safe(str(error.__cause__ or error))
            return Refusal(Trouble.PASSING, f"the endpoint does not answer ({cause})")
        except (msgspec.DecodeError, IndexError):
            return Refusal(Trouble.PASSING, "the endpoint's reply is no chat completion")
        tokens = usage.prompt_tokens or 0, usage.completion_tokens or 0
        return Reply(self._safe(choice.message.text), choice.finish_reason == "length", *tokens)

    def _refusal(self, error: openai.APIStatusError) -> Refusal:
        status, body = error.status_code, error.body
        said = str(body.get("message", body) if isinstance(body, dict) else body or "")
        if status == 401:  # servers quote a part of the key, which could not be found to be hidden
            return Refusal(Trouble.SETTINGS, f"the endpoint refused {KEY} (401); {TO_CHANGE}")
        message = f"the endpoint answered {status}: {self._safe(said)[:LONGEST_MESSAGE]}"
        about = f"{error.code} {error.param} {said}".lower()
        if status in (400, 403, 429) and _OF_THE_TEXT.search(about):
            return Refusal(Trouble.PROMPT, message)
        if status in (408, 409, 429) or status >= 500:
            trouble = Trouble.BUSY if status == 429 else Trouble.PASSING
            trouble = Trouble.SETTINGS if error.code == "insufficient_quota" else trouble
            return Refusal(trouble, message, _retry_after(error.response.headers))
        is_of_model = "model" in about and not ("context" in about or "token" in about)
        is_of_prompt = status in (400, 413, 422) and not is_of_model and "api key" not in about
        return Refusal(Trouble.PROMPT if is_of_prompt else Trouble.SETTINGS, message)

    def _safe(self, text: str) -> str:
        """Without any stretch of the key, of which servers may quote a part."""
        size, hidden = min(len(self._key), STRETCH), list(text.replace("\0", ""))
        text = "".join(hidden)
        # A stand-in for a key, such as `1` for a local server, must not spoil the answers.
        for start in range(len(text) - size + 1) if size > 4 else ():
            if text[start : start + size] in self._key:
                hidden[start : start + size] = "\0" * size
        return re.sub("\0+", "[key]", "".join(hidden)).replace(self._url, "[address]")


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
