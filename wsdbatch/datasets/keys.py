"""Gives a data set's targets their gold senses from key files."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from wsdbatch.common.progress import notice
from wsdbatch.datasets.builder import DatasetBuilder
from wsdbatch.errors import FileFormatError
from wsdbatch.inventories.sense_keys import is_sense_key, word_of_key
from wsdbatch.inventories.words import Word
from wsdbatch.scoring.files import read_key
from wsdbatch.text.instances import Target


def apply_keys(
    builder: DatasetBuilder, paths: Sequence[Path], encoding: str, skip_unkeyed: bool
) -> None:
    """Every target must end up with a gold sense, or its scores would be wrong in silence."""
    targets = {target.id: target for target in builder.dataset.targets}
    any_case = {id_.lower(): target for id_, target in targets.items()}
    keyed: dict[str, Target] = {}
    for path in paths:
        for line, item, id_, tags in read_key(path, encoding):
            if not (target := targets.get(id_) or any_case.get(id_.lower())):
                raise FileFormatError(
                    path, line, f"{id_[:100]!r} names no instance of the data set"
                )
            if target.id in keyed and set(keyed[target.id].gold) != set(tags):
                raise FileFormatError(path, line, f"{target.id!r} already has other senses")
            keyed[target.id] = target._replace(item=item or target.item, gold=tags)
    merged = (targets | keyed).values()
    builder.dataset.targets = [target for target in merged if target.gold]
    if missing := [target.id for target in merged if not target.gold]:
        problem = f"{len(missing):,} instances have no gold sense, the first being {missing[0]!r}"
        if not builder.dataset.targets:
            raise FileFormatError(
                *builder.origins[missing[0]], f"{problem}; name the key with --key"
            )
        if not skip_unkeyed:
            advice = "if the key is meant to lack them, use --skip-unkeyed"
            raise FileFormatError(*builder.origins[missing[0]], f"{problem}; {advice}")
        notice(f"{problem}; they are left out")


def settle_parts_of_speech(builder: DatasetBuilder) -> None:
    """A lexical item that names no part of speech, such as `bank`, has that of most of its keys."""
    dataset = builder.dataset
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for target in dataset.targets:
        if target.id in builder.ids_without_pos:
            for key in filter(is_sense_key, target.gold):
                votes[target.word.lemma][word_of_key(key).pos] += 1
    for number, target in enumerate(dataset.targets):
        if target.id in builder.ids_without_pos and target.word.lemma in votes:
            ((pos, _),) = votes[target.word.lemma].most_common(1)
            dataset.targets[number] = target._replace(word=Word(target.word.lemma, pos))
            sentence = dataset.sentences[target.sentence]
            tokens = list(sentence.tokens)
            tokens[target.position] = tokens[target.position]._replace(pos=pos)
            dataset.sentences[target.sentence] = sentence._replace(tokens=tuple(tokens))
