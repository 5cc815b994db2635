"""The instances in a short text: all its content words, or the occurrences of one word."""

from collections.abc import Sequence

from wsdbatch.inventories.words import PARTS_OF_SPEECH
from wsdbatch.text.instances import Instance, Reading, Tagged, instances_in
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.targets import (
    join,
    joined_text,
    plain_sentences,
    with_phrases,
    written_words,
)
from wsdbatch.text.tokenising import word_as_typed

Occurrence = tuple[str, Instance]  # with its word as the text has it


def content_words(text: str, lexicon: Lexicon, reach: int) -> list[Occurrence]:
    sentences = [with_phrases(sentence, lexicon) for sentence in plain_sentences(text, lexicon)]
    return [(text[slice(*one.characters)], one) for one in instances_in(sentences, reach)]


def occurrences(
    word: str, pos: str | None, text: str, lexicon: Lexicon, reach: int
) -> list[Occurrence]:
    """Wherever the text has the word as it is written or, failing that, in any form."""
    forms = [form.lower() for _, _, form in written_words(word.replace("_", " "), lexicon)]
    tagged = plain_sentences(text, lexicon)
    for exactly in (True, False) if forms else ():
        sentences, chosen = [], set()
        for sentence in tagged:
            joined, done = [], 0
            for at in range(len(sentence) - len(forms) + 1):
                parts = sentence[at : at + len(forms)]
                if at >= done and (readings := _readings(parts, forms, pos, exactly, lexicon)):
                    one = join(parts, readings[0].word, readings)
                    chosen.add((one.start, one.stop))
                    joined += [*with_phrases(sentence[done:at], lexicon), one]
                    done = at + len(forms)
            sentences.append(joined + with_phrases(sentence[done:], lexicon))
        if chosen:
            found = (one for one in instances_in(sentences, reach) if one.characters in chosen)
            return [(text[slice(*one.characters)], one) for one in found]
    return []


def _readings(
    parts: Sequence[Tagged], forms: list[str], pos: str | None, exactly: bool, lexicon: Lexicon
) -> tuple[Reading, ...]:
    """Those in which the parts are the word that was asked for."""
    written, lemmas = joined_text(parts), lexicon.language.lemmas
    if exactly and [part.token.text.lower() for part in parts] != forms:
        return ()
    readings = parts[0].readings if len(parts) == 1 else ()
    if pos or not readings:
        tagged = (part.token.pos for part in parts if part.token.pos in PARTS_OF_SPEECH)
        word = word_as_typed(
            written, pos or next((one for one in tagged if lemmas(written, one)), None), lexicon
        )
        readings = tuple(one for one in readings if one.word.pos == word.pos) or (
            Reading(word, 100),
        )
    typed = " ".join(forms)
    return tuple(
        one for one in readings if exactly or one.word.lemma in lemmas(typed, one.word.pos)
    )
