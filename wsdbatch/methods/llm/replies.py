"""Which candidate a reply names. Where there is any doubt, it names none.

Models often go through the senses in order, so a loose reading would favour the first.
"""

import re
from collections.abc import Sequence

from wsdbatch.methods.llm.prompts import Candidate

_THOUGHTS = re.compile(
    r"^.*(</think\w*>|\[/think\]|<\|channel\|>final<\|message\|>)"
    r"|(<think\w*>|\[think\]|<\|channel\|>analysis).*",
    re.DOTALL,
)
_BOXED = re.compile(r"(?:\\boxed\{|<answer>)\s*([0-9]+)\s*(?:\}|</answer>)")
_DECORATION = re.compile(r"""<\|\w+\|>|```\w*|[*_`"#$\[\](){}“”]""")
_NUMBER = re.compile(r"(?<![\w.,%])(?<!(?<![0-9])-)[0-9]{1,4}(?![\w%]|[.,][0-9])")
_LEAD = r"(?:(?:the|final|correct|best|answer|sense|option|number|choice|is)\b[\s:]*)*"
_LINE_OF_A_NUMBER = re.compile(rf"{_LEAD}([0-9]{{1,4}})[\s.:\N{{EN DASH}}\N{{EM DASH}}-]*")
_STATED = re.compile(r"(?:answer(?: is)?|i choose)[\s:]*(?:sense )?$")
_INTRODUCED = re.compile(r"(?:^|:|\b(?:sense|option|number|answer|is|choose))\s*$")
_DOUBT = re.compile(r"\b(?:not?|none|neither|cannot|or|maybe|but|wait|actually)\b|n't|\?")
_SECOND_THOUGHTS = re.compile(r"\b(?:wait|actually|answer|choose|instead|correction)\b")


def chosen(reply: str, candidates: Sequence[Candidate], is_cut: bool = False) -> Candidate | None:
    """A reply that was cut off counts only if it had begun with its answer, on a line alone."""
    text = _bare(_BOXED.sub(r"\nanswer: \1\n", _THOUGHTS.sub("", reply.lower())))
    named = [one for one in candidates if text and text in (_bare(one.label), *_glosses(one))]
    if len(named) == 1 and not (is_cut or text.isdecimal()):
        return named[0]
    for number, one in enumerate(candidates, 1):  # a gloss may have numbers and doubts of its own
        for gloss in _glosses(one):
            text = re.sub(rf"(?<!\w){number}\W+{re.escape(gloss)}", f"{number}.", text)
    found = _number_in([line.strip() for line in text.splitlines() if line.strip()], is_cut)
    return candidates[found - 1] if found and found <= len(candidates) else None


def _number_in(lines: Sequence[str], is_cut: bool) -> int | None:
    text = "\n".join(lines)
    if not (numbers := list(_NUMBER.finditer(text))):
        return None
    alone = {at: m[1] for at, line in enumerate(lines) if (m := _LINE_OF_A_NUMBER.fullmatch(line))}
    if len(set(alone.values())) > 1:  # it is the list again
        return None
    last, is_only = numbers[-1], len({number[0] for number in numbers}) == 1
    if 0 in alone and (is_only or not _SECOND_THOUGHTS.search("\n".join(lines[1:]))):
        return int(alone[0])
    if is_cut:
        return None
    if len(lines) - 1 in alone:
        return int(last[0])
    before, after = text[: last.start()], text[last.end() :]
    if _STATED.search(before) and not _DOUBT.search(after):
        return int(last[0])
    is_a_count = re.match(r"\s*(senses|options|choices)", after)
    is_named = _INTRODUCED.search(text[: numbers[0].start()]) and not is_a_count
    return int(last[0]) if is_only and is_named and not _DOUBT.search(text) else None


def _glosses(candidate: Candidate) -> list[str]:
    """With its examples, and without."""
    return [_bare(gloss) for gloss in (candidate.gloss, candidate.gloss.partition('; "')[0])]


def _bare(text: str) -> str:
    return _DECORATION.sub("", text.lower()).strip(" .'\n")
