"""Which candidate a reply names. Where there is any doubt, it names none."""

import re
from collections.abc import Sequence

from wsdbatch.methods.llm.prompts import Candidate

_THOUGHTS = re.compile(r"^.*</think>|<think>.*", re.DOTALL)
_DECORATION = re.compile(r"""[*_`"'#\[\](){}“”]""")
_NUMBER = r"(?:(?:sense|number|option|no\.)\s*:?\s*)*([0-9]{1,4})(?![\w%]|[.,:/-][0-9])"
_OPENING = re.compile(rf"{_NUMBER}(?=\s*(?:$|[.:\n\N{{EN DASH}}\N{{EM DASH}}-]))")
_STATED = re.compile(
    rf"\b(?:answer|sense|choice|meaning)(?: number| here)?\s*(?:is\s*:?|:)\s*{_NUMBER}"
)
_ALTERNATIVE = re.compile(r"\W*(?:(?:or|and|maybe|possibly|sense|option)\W+)*[0-9]")


def chosen(reply: str, candidates: Sequence[Candidate]) -> Candidate | None:
    """By its number at the start or in `the answer is 2`, or by its label or gloss alone."""
    reply = _THOUGHTS.sub("", reply).strip()
    text = _bare(reply)
    is_list = len(re.findall(r"^\W*[0-9]+[.:)]", reply, re.MULTILINE)) > 1
    opening = None if is_list else _OPENING.match(text) or re.match(r"\(?([0-9]{1,4})\)", reply)
    found = [match for match in (opening, *_STATED.finditer(text)) if match]
    if any(_ALTERNATIVE.match(match.string, match.end()) for match in found):
        return None
    if numbers := {int(match[1]) for match in found}:
        number = numbers.pop()
        return candidates[number - 1] if not numbers and 1 <= number <= len(candidates) else None
    named = [
        one
        for one in candidates
        if text and text in map(_bare, (one.label, one.gloss, one.gloss.partition('; "')[0]))
    ]
    return named[0] if len(named) == 1 else None


def _bare(text: str) -> str:
    return _DECORATION.sub("", text.lower()).strip().removeprefix("json").strip(" .\n")
