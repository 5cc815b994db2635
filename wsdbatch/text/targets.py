"""Finds the words to disambiguate in a sentence: content words and multiword expressions."""

import re
from collections.abc import Iterator, Sequence

from wsdbatch.inventories.words import PARTS_OF_SPEECH, Word
from wsdbatch.text.instances import Tagged, Token
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.tokenising import sentence_spans

LONGEST_PHRASE = 5  # words
LONGEST_SENTENCE = 500  # tokens; text with no full stops is cut here
_PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*+")


def plain_sentences(text: str, lexicon: Lexicon) -> Iterator[list[Tagged]]:
    """A line end is a space, but no sentence goes on past an empty line."""
    for paragraph in _PARAGRAPH.finditer(text):
        yield from tagged_sentences(paragraph[0], lexicon, paragraph.start())


def tagged_sentences(text: str, lexicon: Lexicon, offset: int = 0) -> Iterator[list[Tagged]]:
    """The sentences of a paragraph that starts at `offset`, by the tagger and the morphology."""
    language = lexicon.language
    matches = list(written_words(text, lexicon))
    for span in sentence_spans([match[0] for match in matches]):
        for first in range(span.start, span.stop, LONGEST_SENTENCE):
            sentence = matches[first : min(first + LONGEST_SENTENCE, span.stop)]
            forms = [language.plain_form(match[0]) for match in sentence]
            # The tagger takes every word in capitals for a name.
            tags = language.tags([f.lower() for f in forms] if " ".join(forms).isupper() else forms)
            tokens = [language.token(forms, tags, at) for at in range(len(forms))]
            yield [
                Tagged(offset + match.start(), offset + match.end(), token, tag)
                for match, token, tag in zip(sentence, tokens, tags, strict=True)
            ]


def written_words(text: str, lexicon: Lexicon) -> Iterator[re.Match[str]]:
    """A compound that is no lemma, such as `dog-loving` or `l'eau`, is taken apart."""
    language = lexicon.language
    for match in language.word_pattern.finditer(text):
        form = language.plain_form(match[0])
        is_compound = language.compound_pattern.search(form)
        if is_compound and not any(language.lemmas(form, pos) for pos in PARTS_OF_SPEECH):
            yield from language.part_pattern.finditer(text, *match.span())
        else:
            yield match


def with_phrases(sentence: Sequence[Tagged], lexicon: Lexicon) -> list[Tagged]:
    """Each multiword expression becomes one token: the leftmost, and then longest."""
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
            word = Word(lemma, pos)
            if lexicon.inventory.polysemy(*word) and lexicon.language.is_expression(word, parts):
                return word
    return None


def is_content(token: Token, lexicon: Lexicon) -> bool:
    """Whether it is a noun, verb, adjective or adverb that the inventory has."""
    is_known = token.pos in PARTS_OF_SPEECH and lexicon.inventory.polysemy(*token.word)
    return bool(is_known) and lexicon.language.may_be_target(token.lemma)
