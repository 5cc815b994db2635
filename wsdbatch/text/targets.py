"""Finds the words to disambiguate in a sentence: content words and multiword expressions."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wsdbatch.inventories.words import OTHER_POS, PARTS_OF_SPEECH, Word, pos_of_tag
from wsdbatch.text.instances import Token
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.tokenising import TOKEN, in_full, known_pos, sentence_spans

LONGEST_PHRASE = 5  # words
COMMON = 5  # times that WordNet counts an expression
LONGEST_SENTENCE = 500  # tokens; text with no full stops is cut here
_AUXILIARIES = {"be": ("VBN", "VBG"), "have": ("VBN",), "do": ("VB", "VBP")}  # and what follows
_BEFORE_MAIN_VERB = ("RB", "PRP")  # as in "did you not go"
_PARTICLES = ("RP", "RB")
_NOT_CONTENT = ("not", "as", "so", "too")
_PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*+")
_STRAIGHT = str.maketrans("\N{RIGHT SINGLE QUOTATION MARK}", "'")
_UNSEEN = re.compile("[\u0300-\u036f\u00ad]")
_LETTER = rf"(?:[^\W_]|{_UNSEEN.pattern})"  # Markdown's underscores are no part of a word
_WRITTEN = re.compile(TOKEN.pattern.replace(r"\w", _LETTER), TOKEN.flags)
_PART = re.compile(rf"{_LETTER}+|\S")
_COMPOUND = re.compile(r"[^\W\d]{3}[-.][^\W\d]{2}")


class Tagged(NamedTuple):
    """A token at its place in a document's text."""

    start: int
    stop: int
    token: Token
    tag: str  # of the Penn Treebank; empty if unknown


def plain_sentences(text: str, lexicon: Lexicon) -> Iterator[list[Tagged]]:
    """A line end is a space, but no sentence goes on past an empty line."""
    for paragraph in _PARAGRAPH.finditer(text):
        yield from tagged_sentences(paragraph[0], lexicon, paragraph.start())


def tagged_sentences(text: str, lexicon: Lexicon, offset: int = 0) -> Iterator[list[Tagged]]:
    """The sentences of a paragraph that starts at `offset`, by the tagger and the morphology."""
    matches = list(written_words(text, lexicon))
    for span in sentence_spans([match[0] for match in matches]):
        for first in range(span.start, span.stop, LONGEST_SENTENCE):
            sentence = matches[first : min(first + LONGEST_SENTENCE, span.stop)]
            forms = [plain_form(match[0]) for match in sentence]
            # The tagger takes every word in capitals for a name.
            tags = lexicon.language.tags(
                [f.lower() for f in forms] if " ".join(forms).isupper() else forms
            )
            tokens = [_token(forms, tags, at, lexicon) for at in range(len(forms))]
            yield [
                Tagged(offset + match.start(), offset + match.end(), token, tag)
                for match, token, tag in zip(sentence, tokens, tags, strict=True)
            ]


def written_words(text: str, lexicon: Lexicon) -> Iterator[re.Match[str]]:
    """A compound that WordNet lacks, such as `dog-loving`, is taken apart."""
    for match in _WRITTEN.finditer(text):
        form = plain_form(match[0])
        is_compound = _COMPOUND.search(form)
        if is_compound and not any(lexicon.language.lemmas(form, p) for p in PARTS_OF_SPEECH):
            yield from _PART.finditer(text, *match.span())
        else:
            yield match


def plain_form(written: str) -> str:
    """Without accents, soft hyphens or curled apostrophes, which WordNet does not have."""
    return _UNSEEN.sub("", unicodedata.normalize("NFKD", written.translate(_STRAIGHT))) or written


def _token(forms: Sequence[str], tags: Sequence[str], at: int, lexicon: Lexicon) -> Token:
    form, pos = in_full(forms[at]), pos_of_tag(tags[at])
    if forms[at + 1 : at + 2] == ["n't"]:  # as in ai n't and wo n't
        return Token(forms[at], form.lower(), OTHER_POS)
    if "." in form and lexicon.language.lemmas(f"{form}.", "n"):
        form, pos = f"{form}.", "n"
    if pos != OTHER_POS and form.lower() not in lexicon.stop_words:
        pos = known_pos(form, pos, lexicon)
    # `found` and `lay` are verbs of their own, which only the tag can tell.
    is_base = tags[at] in ("VB", "VBP") and lexicon.inventory.polysemy(form.lower(), pos)
    lemma = form.lower() if is_base else lexicon.language.lemma(form, pos)
    following = next((tag for tag in tags[at + 1 :] if tag not in _BEFORE_MAIN_VERB), "")
    is_auxiliary = pos == "v" and following in _AUXILIARIES.get(lemma, ())
    return Token(forms[at], lemma, OTHER_POS if is_auxiliary else pos)


def with_phrases(sentence: Sequence[Tagged], lexicon: Lexicon) -> list[Tagged]:
    """Each multiword expression of WordNet becomes one token: the leftmost, and then longest."""
    joined, at = [], 0
    while at < len(sentence):
        ends = range(min(at + LONGEST_PHRASE, len(sentence)), at + 1, -1)
        phrases = ((end, _phrase(sentence[at:end], lexicon)) for end in ends)
        end, word = next(((end, word) for end, word in phrases if word), (at + 1, None))
        joined.append(join(sentence[at:end], word) if word else sentence[at])
        at = end
    return joined


def join(parts: Sequence[Tagged], word: Word) -> Tagged:
    return Tagged(parts[0].start, parts[-1].stop, Token(joined_text(parts), *word), "")


def joined_text(parts: Sequence[Tagged]) -> str:
    return " ".join(part.token.text for part in parts).replace(" '", "'").replace(" - ", "-")


def _phrase(parts: Sequence[Tagged], lexicon: Lexicon) -> Word | None:
    if not lexicon.inventory.starts_phrase(parts[0].token.lemma, parts[0].token.text.lower()):
        return None
    for pos in PARTS_OF_SPEECH:
        for lemma in lexicon.language.lemmas(joined_text(parts), pos):
            if _is_meant(Word(lemma, pos), parts, lexicon):
                return Word(lemma, pos)
    return None


def _is_meant(phrase: Word, parts: Sequence[Tagged], lexicon: Lexicon) -> bool:
    """Words can make a lemma by chance, as `the city`, `live in` and `would be` do.

    The rules follow how often SemCor's taggers took each kind of match for an expression.
    """
    first, last = parts[0].token, parts[-1].token
    frequency = sum(sense.frequency for sense in lexicon.inventory.senses(phrase))
    if not frequency and (first.pos == OTHER_POS or first.lemma in _AUXILIARIES):
        return len(parts) > 3
    if phrase.pos == "v":
        is_bound = parts[-1].tag in _PARTICLES or last.pos != OTHER_POS
        return first.pos == "v" and (is_bound or (frequency >= COMMON and last.lemma != "to"))
    if phrase.pos == "n":
        return last.pos == "n"
    return frequency >= COMMON or (
        last.pos != OTHER_POS and (frequency > 0 or "-" not in phrase.lemma)
    )


def is_content(token: Token, lexicon: Lexicon) -> bool:
    """Whether it is a noun, verb, adjective or adverb that WordNet has."""
    is_word = len(token.lemma) > 1 and any(map(str.isalpha, token.lemma))
    is_known = token.pos in PARTS_OF_SPEECH and lexicon.inventory.senses(token.word)
    return bool(is_word and is_known and token.lemma not in _NOT_CONTENT)
