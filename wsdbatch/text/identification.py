"""Tells text that is plainly in another language than an inventory's."""

import re
from functools import cache
from typing import Any, NoReturn

from wsdbatch.errors import UsageError
from wsdbatch.inventories.language_codes import language_code
from wsdbatch.text.lexicon import Lexicon

PIECE = 15  # words that are judged together
MOST_PIECES = 12  # of a text, spread over all of it
FEWEST_WORDS = 4
KNOWN_SHARE = 0.8  # of a piece's words; with this many it is not looked at again
ODDS = 50  # by which another language must be likelier
FOREIGN_SHARE = 0.7  # of the pieces
_QUOTATION = re.compile(r'"[^"]{1,2000}"|“[^”]{1,2000}”|«[^»]{1,2000}»|„[^“]{1,2000}“')
_ADDRESS = re.compile(r"[@/\\_\d]")
_WORD = re.compile(r"[^\W\d_]+")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]{1,2}")  # about a word
_NO_LANGUAGE = "zxx"
_IDENTIFIERS_CODES = {"nb": "no"}


def is_foreign(text: str, lexicon: Lexicon) -> bool:
    """Whether most of the text, outside quotations, is plainly not in the inventory's language."""
    outside = _QUOTATION.sub(" ", text)
    chunks = _UNSPACED.sub(r" \g<0> ", outside if _WORD.search(outside) else text).split()
    starts = range(0, max(len(chunks) - FEWEST_WORDS, 1), PIECE)
    sample = starts[:: len(starts) // MOST_PIECES + 1]
    pieces = [_plain_words(chunks[start : start + PIECE]) for start in sample]
    doubtful = [words for words in pieces if _has_unknown_words(words, lexicon)]
    least = FOREIGN_SHARE * len(pieces)
    return len(doubtful) >= least and sum(_is_other(one, lexicon) for one in doubtful) >= least


def require_language(stated: str | None, lexicon: Lexicon, text: str = "") -> None:
    """The text is judged only if the user has not stated its language."""
    inventory = lexicon.inventory
    if stated and (code := language_code(stated)) != inventory.language:
        raise UsageError(
            f"{inventory.name} is in {inventory.language}, not {code}; choose another --inventory"
        )
    if not stated and is_foreign(text, lexicon):
        refuse("the text", lexicon)


def refuse(what: str, lexicon: Lexicon) -> NoReturn:
    name, own = lexicon.inventory.name, lexicon.inventory.language
    raise UsageError(
        f"{what} does not seem to be in the language of {name}, which is {own}. Name its "
        f"--language or an --inventory for it, or insist with --language {own}"
    )


def _plain_words(chunks: list[str]) -> list[str]:
    """Names say nothing of a language, so a capital is passed over unless most words have one."""
    words = [word for one in chunks if not _ADDRESS.search(one) for word in _WORD.findall(one)]
    is_shouted = all(map(str.isupper, words))
    return [
        word.lower() for at, word in enumerate(words) if is_shouted or not (at and word.istitle())
    ]


def _has_unknown_words(words: list[str], lexicon: Lexicon) -> bool:
    known = sum(map(lexicon.language.knows, words))
    return len(words) >= FEWEST_WORDS and known < KNOWN_SHARE * len(words)


def _is_other(words: list[str], lexicon: Lexicon) -> bool:
    own = _IDENTIFIERS_CODES.get(lexicon.inventory.language, lexicon.inventory.language)
    (best, chance), *_ = ranked = _identifier().rank(" ".join(words))
    return bool(chance > ODDS * dict(ranked).get(own, 1) and best != _NO_LANGUAGE)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # slow to load

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
