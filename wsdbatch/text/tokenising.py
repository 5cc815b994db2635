"""Text with no annotation, as tokens."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from wsdbatch.inventories.words import (
    PARTS_OF_SPEECH,
    UNKNOWN_POS,
    Word,
    parts_of_speech,
)
from wsdbatch.text.instances import Instance, Token
from wsdbatch.text.lexicon import Lexicon

_ENDS = frozenset(".!?")
_CLOSERS = _ENDS | frozenset(")]”»")
_ABBREVIATION = re.compile(r"[A-Z]|Mrs?|Ms|Dr|St|Prof|Sen|Rep|Gov|Gen|Co|Corp|Inc|vs|\w(\.\w)+")
# A capital and no vowel, as in Mt and Sgt.
_IN_RUNNING_TEXT = re.compile(
    rf"{_ABBREVIATION.pattern}|[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{{1,2}}|Rev|Capt|Col|Fig|Sra"
)


@lru_cache(maxsize=2**17)
def untagged(form: str, lexicon: Lexicon) -> Token:
    return Token(form, lexicon.language.content_lemma(form.lower()) or form.lower(), UNKNOWN_POS)


def tokenise(text: str, lexicon: Lexicon) -> list[Token]:
    return [untagged(form, lexicon) for form in lexicon.language.forms_in(text)]


def word_as_typed(form: str, tag: str | None, lexicon: Lexicon) -> Word:
    """With no tag, the part of speech is the first that the form has, nouns coming first."""
    choices = parts_of_speech([tag]) if tag else PARTS_OF_SPEECH
    pos = next((pos for pos in choices if lexicon.language.lemmas(form, pos)), choices[0])
    return Word(lexicon.language.lemma(form, pos), pos)


def instance_in_text(word: Word, text: str, lexicon: Lexicon) -> Instance:
    """The word at its first place in the text, or after the text if it is not there."""
    tokens = tokenise(text, lexicon)
    forms = (lexicon.language.lemmas(token.text, word.pos) for token in tokens)
    position = next((at for at, lemmas in enumerate(forms) if word.lemma in lemmas), len(tokens))
    tokens[position : position + 1] = [Token(word.lemma, *word)]
    return Instance("", word, tuple(tokens), position)


def sentence_spans(forms: Sequence[str], is_running_text: bool = False) -> Iterator[range]:
    """A sentence ends at `.`, `!` or `?`, unless that is the dot of a title or an initial.

    Running text has more such titles, and its quotes close after the full stop.
    """
    start, abbreviation = 0, _IN_RUNNING_TEXT if is_running_text else _ABBREVIATION
    for at in [at for at, form in enumerate(forms) if form in _ENDS]:
        abbreviated = forms[at] == "." and at > 0 and abbreviation.fullmatch(forms[at - 1])
        if at >= start and not abbreviated:
            stop = at + 1
            while is_running_text and stop < len(forms) and _closes(forms, start, stop):
                stop += 1
            yield range(start, stop)
            start = stop
    if start < len(forms):
        yield range(start, len(forms))


def _closes(forms: Sequence[str], start: int, at: int) -> bool:
    """Whether a mark after the end of a sentence still belongs to it."""
    return forms[at] in _CLOSERS or (forms[at] == '"' and forms[start:at].count('"') % 2 == 1)
