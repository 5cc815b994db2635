"""Lin's (1998) thesaurus from dependency triples."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from scipy import sparse

from wsdbatch.inventories.words import PARTS_OF_SPEECH, Word
from wsdbatch.text.conllu import Node
from wsdbatch.thesauri.thesaurus import Entry, ranked_entry

Triple = tuple[Word, str, str]  # a word, a relation, and the lemma at its other end
_CELLS = 5_000_000  # similarities held at a time


def triples(sentence: list[Node]) -> Iterator[Triple]:
    """Each link between content words, seen from both ends. A preposition joins its relation."""
    cases = {node.head: node.lemma for node in sentence if node.relation == "case"}
    for index, node in enumerate(sentence):
        head = None if node.head is None else sentence[node.head]
        if head and node.pos in PARTS_OF_SPEECH and head.pos in PARTS_OF_SPEECH:
            relation = f"{node.relation}:{cases[index]}" if index in cases else node.relation
            yield Word(head.lemma, head.pos), relation, node.lemma
            yield Word(node.lemma, node.pos), f"{relation}-of", head.lemma


def lin_thesaurus(counts: Mapping[Triple, int], min_count: int, most: int) -> Iterator[Entry]:
    """sim(a, b) = the information of the features that a and b share, over that of all theirs."""
    features = _information(counts)
    frequency: Counter[Word] = Counter()
    for (word, _, _), count in counts.items():
        frequency[word] += count
    for pos in PARTS_OF_SPEECH:
        words = sorted(w for w in features if w.pos == pos and frequency[w] >= min_count)
        information = _matrix(features[word] for word in words)
        has_feature = information.sign()
        totals = information.sum(axis=1)
        step = _CELLS // (len(words) + 1) + 1
        for start in range(0, len(words), step):
            block = slice(start, start + step)
            shared = (
                information[block] @ has_feature.T + has_feature[block] @ information.T
            ).toarray()
            for row, scores in enumerate(shared / (totals[block, None] + totals), start):
                scores[row] = 0
                best = np.argsort(-scores, kind="stable")[:most]
                if pairs := [(words[i].lemma, scores[i]) for i in best if scores[i]]:
                    yield ranked_entry(words[row], pairs)


def _information(counts: Mapping[Triple, int]) -> dict[Word, dict[tuple[str, str], float]]:
    """I(w, r, x) = log(|w,r,x| |*,r,*| / (|w,r,*| |*,r,x|)), where it is positive."""
    of_relation: Counter[str] = Counter()
    of_word: Counter[tuple[Word, str]] = Counter()
    of_other: Counter[tuple[str, str]] = Counter()
    for (word, relation, other), count in counts.items():
        of_relation[relation] += count
        of_word[word, relation] += count
        of_other[relation, other] += count
    features: dict[Word, dict[tuple[str, str], float]] = {}
    for (word, relation, other), count in sorted(counts.items()):
        ratio = (
            count * of_relation[relation] / (of_word[word, relation] * of_other[relation, other])
        )
        if ratio > 1:
            features.setdefault(word, {})[relation, other] = np.log(ratio)
    return features


def _matrix(rows: Iterable[dict[tuple[str, str], float]]) -> sparse.csr_array:
    columns: dict[tuple[str, str], int] = {}
    values: list[float] = []
    places, starts = [], [0]
    for row in rows:
        values += row.values()
        places += [columns.setdefault(feature, len(columns)) for feature in row]
        starts.append(len(places))
    return sparse.csr_array((values, places, starts), (len(starts) - 1, len(columns)), float)
