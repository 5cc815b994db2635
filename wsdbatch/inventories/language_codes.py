"""Languages by their codes."""

import re

from wsdbatch.errors import UsageError

ENGLISH = "en"
# The Open Multilingual Wordnet's files name a language by three letters.
THREE_LETTERS = {
    "ar": "arb",
    "bg": "bul",
    "ca": "cat",
    "da": "dan",
    "de": "deu",
    "el": "ell",
    "en": "eng",
    "es": "spa",
    "eu": "eus",
    "fa": "fas",
    "fi": "fin",
    "fr": "fra",
    "gl": "glg",
    "he": "heb",
    "hr": "hrv",
    "id": "ind",
    "is": "isl",
    "it": "ita",
    "ja": "jpn",
    "lt": "lit",
    "ms": "zsm",
    "nb": "nob",
    "nl": "nld",
    "nn": "nno",
    "pl": "pol",
    "pt": "por",
    "ro": "ron",
    "ru": "rus",
    "sk": "slk",
    "sl": "slv",
    "sq": "als",
    "sv": "swe",
    "th": "tha",
    "zh": "cmn",
}
_SHORTER = {long: short for short, long in THREE_LETTERS.items()}
_TAG = re.compile(r"([a-z]{2,3})([-_][a-z0-9]+)*")


def language_code(tag: str) -> str:
    """`es` for `ES`, `es-MX` or `spa`."""
    if not (match := _TAG.fullmatch(tag.strip().lower())):
        raise UsageError(f"a language is named by its code, such as es or de, not {tag[:50]!r}")
    return _SHORTER.get(match[1], match[1])
