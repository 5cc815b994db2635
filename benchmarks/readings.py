"""Finding the right words in plain text: `python -m benchmarks.readings [DATASET [METHOD]]`.

A data set is written out as plain text, and its instances are looked for in what is tagged.
`python -m benchmarks.readings fit` fits the weights of `text/english/features.py` again.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from wsdbatch import api
from wsdbatch.catalogue.built_in import DATASETS
from wsdbatch.catalogue.lexicon import local_lexicon
from wsdbatch.common.choices import softmax_loss, with_ridge
from wsdbatch.datasets.dataset import Dataset
from wsdbatch.encoders.spans import spelling
from wsdbatch.inventories.words import Word
from wsdbatch.methods.tagger.material import KINDS_OF_NAME
from wsdbatch.text.english import features
from wsdbatch.text.english.features import Facts, Features
from wsdbatch.text.english.language import English
from wsdbatch.text.instances import Tagged, Target, stands_apart
from wsdbatch.text.lexicon import Lexicon
from wsdbatch.text.phrases import Match, phrase_finder
from wsdbatch.text.targets import tagged_sentences, written_sentences

RIDGE = 1.0
LEAST_USES = 10  # of a feature
FULLY_TAGGED = 0.3  # the least share of a text's tokens; part of SemCor has only its verbs tagged


class PlainText(NamedTuple):
    text: str
    targets: dict[range, Target]  # by their characters


class Choice(NamedTuple):
    options: list[Features]
    right: int


def plain_texts(dataset: Dataset) -> Iterator[PlainText]:
    """Each sentence is a paragraph, since headings have no full stops."""
    for _, of_item in groupby(dataset.targets, lambda target: target.item):
        at_place = {(target.sentence, target.position): target for target in of_item}
        text, targets = "", {}
        for number in range(min(at_place)[0], max(at_place)[0] + 1):
            for position, token in enumerate(dataset.sentences[number].tokens):
                text += (spelt := spelling(token))
                if target := at_place.get((number, position)):
                    targets[range(len(text) - len(spelt.lstrip()), len(text))] = target
            text += "\n\n"
        yield PlainText(text, targets)


def measure(dataset: Dataset, method: str) -> dict[str, float]:
    """The shares of the instances that get their lemma and part of speech, and their sense."""
    texts, right = list(plain_texts(dataset)), Counter[str]()
    for plain, tokens in zip(texts, api.tag([one.text for one in texts], method), strict=True):
        tagged = {
            at: one for one in tokens if one["sense"] for at in range(one["start"], one["end"])
        }
        for place, target in plain.targets.items():
            if found := next(filter(None, map(tagged.get, place)), None):
                lemma = found["expression"] or found["lemma"]
                right["word"] += (lemma, found["pos"]) == target.word
                right["sense"] += dataset.label_map.label_of(found["sense"]) in target.gold
    return {what: count / len(dataset.targets) for what, count in right.items()}


def fit(lexicon: Lexicon) -> None:
    """An expression's features depend on its words' readings, so a second fit may move a little."""
    semcor = plain_texts(DATASETS["semcor"](lexicon))
    texts = [one for one in semcor if len(one.targets) > FULLY_TAGGED * len(one.text.split())]
    assert isinstance(lexicon.language, English)
    choices = [choice for plain in texts for choice in _choices(plain, lexicon, lexicon.language)]
    for plain in _short_sentences(lexicon):
        of_sentence = _choices(plain, lexicon, lexicon.language)
        choices += [one for one in of_sentence if any(o.get("only verb") for o in one.options)]
    features.WEIGHTS.write_text(json.dumps(likeliest_weights(choices), indent=0) + "\n")


def _short_sentences(lexicon: Lexicon) -> Iterator[PlainText]:
    """WordNet's examples that are whole sentences. SemCor has few such as `The dog barks`."""
    for synset in lexicon.inventory.all_synsets():
        words = {Word(lemma.lower(), synset.pos) for lemma in synset.lemmas}
        for text in (one for one in synset.examples if one[:1].isupper() and one[-1].isalpha()):
            targets = {
                range(*form.span()): Target("", "", word, 0, 0)
                for form in re.finditer(r"\w+", text)
                for word in sorted(words.intersection(lexicon.language.words(form[0])))
            }
            yield PlainText(f"{text}.", targets)


def _choices(plain: PlainText, lexicon: Lexicon, language: English) -> Iterator[Choice]:
    target_at = {at: target for place, target in plain.targets.items() for at in place}
    written = list(written_sentences(plain.text, lexicon))
    margins = iter(language.tag_sentences([[form for *_, form in one] for one in written]).margins)
    for sentence in tagged_sentences(written, lexicon):
        forms, tags = [one.token.text for one in sentence], [one.tag for one in sentence]
        matches_at = {one[0].places[0]: one for one in phrase_finder(lexicon)(sentence)}
        for at, word in enumerate(sentence):
            target, its_margins = target_at.get(word.start), next(margins)
            gold = target.word if target else None
            is_name = bool(gold and gold.lemma in KINDS_OF_NAME and not forms[at].islower())
            words = language.reader.words(forms[at], tags[at])
            if words[1:] and gold in words:
                options = [
                    _of_reading(one, gold, sentence, at, its_margins, lexicon) for one in words
                ]
                yield Choice(options, words.index(gold))
            of_name = forms[at].istitle() and features.of_name(
                forms, at, language.reader.kind_of_name
            )
            is_person = bool(is_name and gold and gold.lemma == "person")
            if words and of_name:  # the words of a firm's name keep their senses
                yield Choice([{}, of_name], is_person)
            if not (is_name or (target and target_at.get(word.start - 1) is target)):
                yield from _expression_choices(gold, sentence, matches_at.get(at, []), lexicon)


def _expression_choices(
    gold: Word | None, sentence: Sequence[Tagged], matches: Sequence[Match], lexicon: Lexicon
) -> Iterator[Choice]:
    for word, places in matches:
        if not stands_apart(places):
            found = features.of_expression(word, places, sentence, _facts(word, gold, lexicon))
            yield Choice([{}, found], word == gold)


def _of_reading(
    word: Word,
    gold: Word | None,
    sentence: Sequence[Tagged],
    at: int,
    margins: Sequence[float],
    lexicon: Lexicon,
) -> Features:
    tags = [one.tag for one in sentence]
    form = sentence[at].token.text
    before, tag, after = ["start", *tags, "end"][at : at + 3]
    return {
        **features.of_reading(form, tag, word, _facts(word, gold, lexicon)),
        **features.of_neighbours(
            word.pos, word.lemma != form.lower(), before, tag, after, features.lacks_verb(tags)
        ),
        "margin": features.margin(word.pos, margins),
    }


def _facts(word: Word, gold: Word | None, lexicon: Lexicon) -> Facts:
    """WordNet's frequencies were counted on SemCor, so this very use is taken out of them."""
    facts = features.facts_of(word, lexicon.inventory)
    return facts._replace(frequency=max(facts.frequency - (word == gold), 0))


def likeliest_weights(choices: Sequence[Choice]) -> dict[str, float]:
    """Those of a softmax over each choice's options."""
    options = [option for choice in choices for option in choice.options]
    uses = Counter(name for option in options for name, value in option.items() if value)
    column = {name: at for at, name in enumerate(sorted(n for n in uses if uses[n] >= LEAST_USES))}
    rows, columns, values = np.array(
        [
            (row, column[name], value)
            for row, option in enumerate(options)
            for name, value in option.items()
            if name in column
        ]
    ).T
    matrix = sparse.csr_array(
        (values, (rows.astype(int), columns.astype(int))), (len(options), len(column))
    )
    is_right = [np.arange(len(choice.options)) == choice.right for choice in choices]
    loss = with_ridge(softmax_loss(matrix, is_right), RIDGE)
    start = np.zeros(len(column))
    best = minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-6).x
    return {name: round(float(best[at]), 2) for name, at in column.items() if abs(best[at]) > 0.05}


def main(dataset: str = "all", method: str = "tagger") -> None:
    if dataset == "fit":
        return fit(local_lexicon())
    shares = measure(DATASETS[dataset](local_lexicon()), method)
    print(f"right word: {shares['word']:.4f} (target 0.955)")
    print(f"right sense: {shares['sense']:.4f} (target 0.73 with the tagger)")
    return None


if __name__ == "__main__":
    main(*sys.argv[1:])
