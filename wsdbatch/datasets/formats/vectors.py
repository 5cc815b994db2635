r"""The LVQ paper's vector files: `art\1#3 87 accused 1 all 1 …`, a line for each instance.

The fields are the word, its part of speech (1 to 4), its sense number, the number of distinct
words in its context, and those words with their frequencies.
"""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from wsdbatch.datasets.builder import DatasetBuilder
from wsdbatch.errors import FileFormatError
from wsdbatch.files.reading import numbered_lines
from wsdbatch.inventories.base import Inventory
from wsdbatch.inventories.words import PARTS_OF_SPEECH, Word, as_lemma
from wsdbatch.text.instances import Example, Instance, Token
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.tokenising import untagged

# A label of the user's own has a backslash before a space, a comma or a backslash.
_HEAD = re.compile(r"\s*(\S+?)\\([1-5])#((?:\\.|[^\s\\])+)")
_LABEL = re.compile(r"(?:\\.|[^,\\])+")
PARAGRAPH = 50  # sentences on each side, which is more than a paragraph has
MAX_WORDS = 100_000  # in one context
_PUNCTUATION = re.compile(r"[\W_]+")


def is_vector_file(start: bytes, encoding: str) -> bool:
    return _HEAD.match(start[:1000].decode(encoding, "ignore")) is not None


def bag_of_words(texts: Iterable[str]) -> Counter[str]:
    """Words as the paper has them: in lower case, without punctuation, and not lemmatised."""
    parts = (part for text in texts for part in text.lower().replace("_", " ").split())
    return Counter(
        filter(None, (part if part.isalnum() else _PUNCTUATION.sub("", part) for part in parts))
    )


def context_bag(instance: Instance) -> Counter[str]:
    sentences = [*instance.before, instance.sentence, *instance.after]
    return bag_of_words(token.text for sentence in sentences for token in sentence)


def vector_line(example: Example, inventory: Inventory) -> str:
    """A label with no sense number is written as it is. Commas separate several labels."""
    word = example.instance.word
    numbers = {sense.key: str(sense.number) for sense in inventory.senses(word)}
    escaped = (re.sub(r"[\s,\\]", r"\\\g<0>", label) for label in example.labels)
    labels = ",".join(numbers.get(label, label) for label in escaped)
    bag = sorted(context_bag(example.instance).items())
    head = f"{word.lemma}\\{PARTS_OF_SPEECH.index(word.pos) + 1}#{labels}"
    return " ".join([head, str(len(bag)), *(f"{text} {count}" for text, count in bag)])


def read_vectors(path: Path, builder: DatasetBuilder, lexicon: Lexicon, encoding: str) -> None:
    """The order of words is lost, which a target with no text of its own shows."""
    for line, text in numbered_lines(path, encoding):
        if not text.strip():
            continue
        head = _HEAD.match(text)
        fields = text[head.end() :].split() if head else []
        counts, forms = fields[::2], fields[1::2]
        if not head or len(counts) != len(forms) + 1 or not all(map(str.isdecimal, counts)):
            raise FileFormatError(path, line, r"expected `word\pos#sense count word frequency …`")
        stated, *frequencies = map(int, counts)
        if stated not in (len(frequencies), sum(frequencies)):
            raise FileFormatError(path, line, f"it has {len(frequencies)} words, but says {stated}")
        if sum(frequencies) > MAX_WORDS:
            raise FileFormatError(path, line, f"a context has at most {MAX_WORDS:,} words")
        word = Word(as_lemma(head[1]), "nvara"[int(head[2]) - 1])
        keys = {str(sense.number): sense.key for sense in lexicon.inventory.senses(word)}
        labels = (re.sub(r"\\(.)", r"\1", label) for label in _LABEL.findall(head[3]))
        gold = [keys.get(label, label) for label in labels]
        builder.start_passage()
        builder.mark_target(
            f"{word.lemma}.{len(builder.origins) + 1}", word.lemma, word, path, line, gold
        )
        builder.add(Token("", *word))
        for form, frequency in zip(forms, frequencies, strict=True):
            for _ in range(frequency):
                builder.add(untagged(form, lexicon))
    builder.end_sentence()
