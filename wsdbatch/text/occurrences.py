"""The instances in a short text: all its content words, or the occurrences of one word."""

from collections.abc import Sequence

from wsdbatch.inventories.words import PARTS_OF_SPEECH, Word
from wsdbatch.text.instances import Instance, Sentence, Tagged, Target, in_context
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.targets import (
    is_content,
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
    chosen = {one for sentence in sentences for one in sentence if is_content(one.token, lexicon)}
    return _instances(text, sentences, chosen, reach)


def occurrences(
    word: str, pos: str | None, text: str, lexicon: Lexicon, reach: int
) -> list[Occurrence]:
    """Wherever the text has the word as it is written or, failing that, in any form."""
    written = written_words(word.replace("_", " "), lexicon)
    forms = [lexicon.language.plain_form(match[0]).lower() for match in written]
    tagged = list(plain_sentences(text, lexicon))
    for exactly in (True, False) if forms else ():
        sentences, chosen = [], set()
        for sentence in tagged:
            joined, done = [], 0
            for at in range(len(sentence) - len(forms) + 1):
                parts = sentence[at : at + len(forms)]
                if at >= done and (target := _as_word(parts, forms, pos, exactly, lexicon)):
                    chosen.add(one := join(parts, target))
                    joined += [*with_phrases(sentence[done:at], lexicon), one]
                    done = at + len(forms)
            sentences.append(joined + with_phrases(sentence[done:], lexicon))
        if chosen:
            return _instances(text, sentences, chosen, reach)
    return []


def _as_word(
    parts: Sequence[Tagged], forms: list[str], pos: str | None, exactly: bool, lexicon: Lexicon
) -> Word | None:
    written, lemmas = joined_text(parts), lexicon.language.lemmas
    if exactly and [part.token.text.lower() for part in parts] != forms:
        return None
    tagged = (part.token.pos for part in parts if part.token.pos in PARTS_OF_SPEECH)
    pos = pos or next((tag for tag in tagged if lemmas(written, tag)), None)
    word = word_as_typed(written, pos, lexicon)
    return word if exactly or word.lemma in lemmas(" ".join(forms), word.pos) else None


def _instances(
    text: str, sentences: Sequence[Sequence[Tagged]], chosen: set[Tagged], reach: int
) -> list[Occurrence]:
    passage = {
        number: Sentence(tuple(tagged.token for tagged in sentence), 0)
        for number, sentence in enumerate(sentences)
    }
    found = []
    for number, sentence in enumerate(sentences):
        for position, tagged in enumerate(sentence):
            if tagged in chosen:
                target = Target(str(tagged.start), "", tagged.token.word, number, position)
                found.append((text[tagged.start : tagged.stop], in_context(target, passage, reach)))
    return found
