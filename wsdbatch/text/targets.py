"""Finds the words to disambiguate in running text: content words and multiword expressions."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from wsdbatch.inventories.words import OTHER_POS, PARTS_OF_SPEECH, Word
from wsdbatch.text.instances import Part, Reading, Tagged, Token, stands_apart
from wsdbatch.text.language import Language, weighed
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.phrases import Match, phrase_finder
from wsdbatch.text.tokenising import sentence_spans

LONGEST_SENTENCE = 500  # tokens; text with no full stops is cut here
_PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*+")

Written = tuple[int, int, str]  # a word's start and stop in its text, and its plain form


def plain_sentences(text: str, lexicon: Lexicon) -> list[list[Tagged]]:
    """A line end is a space, but no sentence goes on past an empty line."""
    return tagged_sentences(list(written_sentences(text, lexicon)), lexicon)


def written_sentences(text: str, lexicon: Lexicon, offset: int = 0) -> Iterator[list[Written]]:
    for paragraph in _PARAGRAPH.finditer(text):
        words = written_words(paragraph[0], lexicon, offset + paragraph.start())
        for span in sentence_spans([form for _, _, form in words], is_running_text=True):
            for first in range(span.start, span.stop, LONGEST_SENTENCE):
                yield words[first : min(first + LONGEST_SENTENCE, span.stop)]


def written_words(text: str, lexicon: Lexicon, offset: int = 0) -> list[Written]:
    words = []
    for match in lexicon.language.word_pattern.finditer(text):
        start, written = offset + match.start(), match[0]
        if written.isascii() and (written.isalnum() or len(written) == 1):  # as most are
            words.append((start, start + len(written), written))
        else:
            parts = _parts(written, lexicon.language)
            words += [(start + first, start + last, form) for first, last, form in parts]
    return words


@lru_cache(maxsize=2**15)
def _parts(written: str, language: Language) -> list[Written]:
    """A compound that is no lemma, such as `dog-loving` or `l'eau`, is taken apart."""
    form = language.plain_form(written)
    if not language.is_compound(form):
        return [(0, len(written), form)]
    for whole in language.whole_forms(form):
        if language.words(whole):
            return [(0, len(written), whole)]
    parts = language.part_pattern.finditer(written)
    return [(*part.span(), language.plain_form(part[0])) for part in parts]


def tagged_sentences(
    sentences: Sequence[Sequence[Written]], lexicon: Lexicon
) -> list[list[Tagged]]:
    """Each word with its readings. Many sentences at once are quicker than one at a time."""
    language = lexicon.language
    all_forms = [[form for _, _, form in sentence] for sentence in sentences]
    tags, margins = language.tag_sentences(all_forms)
    tagged, done = [], 0
    for sentence, forms in zip(sentences, all_forms, strict=True):
        own = slice(done, done := done + len(forms))
        analyses = zip(sentence, language.analyse(forms, tags[own], margins[own]), strict=True)
        tagged.append([Tagged(start, stop, *analysis) for (start, stop, _), analysis in analyses])
    return tagged


def with_phrases(sentence: Sequence[Tagged], lexicon: Lexicon) -> list[Tagged]:
    """Each multiword expression becomes one token: the leftmost, and then the longest."""
    words, joined, done = list(sentence), [], 0
    finder, odds = phrase_finder(lexicon), lexicon.language.expression_odds
    for matches in finder(sentence):
        at = matches[0].places[0]
        scored = {match: odds(*match, words) for match in matches if at >= done}
        if not (likely := [match for match in scored if scored[match] > 0]):
            continue
        expression, places = _expression(likely, scored, words)
        joined += [*words[done:at], expression]
        done = at + len(places)
        if stands_apart(places):
            particle, done = words[places[-1]], at + 1
            unread = particle.token._replace(pos=OTHER_POS)
            words[places[-1]] = particle._replace(token=unread, readings=(), head=expression.start)
    return joined + words[done:]


def _expression(
    likely: Sequence[Match], odds: dict[Match, float], words: Sequence[Tagged]
) -> tuple[Tagged, tuple[int, ...]]:
    places = max(likely, key=lambda match: (len(match.places), odds[match])).places
    readings = weighed({match.word: odds[match] for match in odds if match.places == places})
    adjacent = [words[at] for count, at in enumerate(places) if at == places[0] + count]
    return join(adjacent, readings[0].word, readings), places


def join(words: Sequence[Tagged], word: Word, readings: tuple[Reading, ...] = ()) -> Tagged:
    first, last, token = words[0], words[-1], Token(joined_text(words), *word)
    if len(words) == 1:
        return Tagged(first.start, first.stop, token, first.tag, readings)
    parts = tuple(Part(one.start, one.stop, *one.token.word, one.tag) for one in words)
    return Tagged(first.start, last.stop, token, "", readings, parts)


def joined_text(words: Sequence[Tagged]) -> str:
    text = " ".join(word.token.text for word in words)
    return text.replace(" '", "'").replace(" - ", "-").replace(" .", ".")


def is_content(token: Token, lexicon: Lexicon) -> bool:
    """Whether it is a noun, verb, adjective or adverb that the inventory has."""
    is_known = token.pos in PARTS_OF_SPEECH and lexicon.inventory.polysemy(*token.word)
    return bool(is_known) and lexicon.language.may_be_target(token.lemma)
