import csv
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.kernel import plain_overlap
from wsdbatch.similarity.glosses import COMPARED, is_stopped, tokenise
from wsdbatch.similarity.measures import MEASURES, best_of_words, load_measure
from wsdbatch.similarity.overlap import BREAK, overlap_matrix

DOG, CAT, AARDVARK = "dog%1:05:00::", "cat%1:05:00::", "aardvark%1:05:00::"


def score(lexicon, measure, *keys):
    first, second = ([lexicon.wordnet.sense(key).synset] for key in keys)
    return load_measure(lexicon, measure)(first, second)[0, 0]


@pytest.mark.parametrize(
    ("measure", "file", "column", "misses"),
    [
        ("lesk", "lesk", "lesk_stop", 0),
        ("lesk-raw", "lesk", "lesk", 1),  # the Perl is not quite symmetric
        ("res", "ic", "res", 0),
        ("lin", "ic", "lin", 0),
        ("jcn", "ic", "jcn", 0),
    ],
)
def test_agrees_with_wordnet_similarity(offline, lexicon, mirror, measure, file, column, misses):
    path = mirror / "similarity-reference" / f"{file}.tsv"
    with path.open() as stream:
        expected = [float(row[column]) for row in csv.DictReader(stream, delimiter="\t")]
    rows = offline.rows("similarity", "--pairs", path, "--measure", measure)
    close = np.isclose([row["score"] for row in rows], expected, rtol=1e-6, atol=0)
    assert np.count_nonzero(~close) == misses


def test_dog_and_cat(offline, lexicon):
    rows = offline.rows("similarity", DOG, CAT, "--measure", "lesk")
    assert rows == [{"key1": DOG, "key2": CAT, "score": 19}]
    assert score(lexicon, "lesk-raw", DOG, DOG) == 5646


def test_information_content_by_hand(lexicon):
    assert score(lexicon, "res", DOG, DOG) == pytest.approx(math.log(128767 / 56))
    assert score(lexicon, "lin", DOG, DOG) == 1


@pytest.mark.parametrize("measure", ["lin", "jcn"])
@pytest.mark.parametrize("other", [AARDVARK, "able%3:00:00::", "bark%2:32:00::"])
def test_no_count_or_another_part_of_speech_scores_zero(lexicon, measure, other):
    assert score(lexicon, measure, DOG, other) == 0


@pytest.mark.parametrize("name", MEASURES)
def test_measures_are_symmetric(lexicon, name):
    synsets = [sense.synset for sense in lexicon.wordnet.all_senses()][::2500]
    scores = load_measure(lexicon, name)(synsets, synsets)
    assert np.array_equal(scores, scores.T)
    assert np.isfinite(scores).all()


def test_tokens_and_stop_words():
    assert tokenise("It's a 'well-to-do' (Man)--see") == ["it's", "a", "well-to-do", "man", "see"]
    assert is_stopped("well-to-do", frozenset({"to"}))
    assert not is_stopped("vitamin_a", frozenset({"a"}))


# Few words and breaks make many overlaps that compete with each other.
texts = st.dictionaries(st.integers(0, 4), st.lists(st.integers(BREAK, 3), max_size=14))


@given(texts, texts)
def test_kernel_agrees_with_the_definition(first, second):
    tokens, kinds, starts = [BREAK], [0], [1]
    for synset in first, second:
        for kind, text in synset.items():
            tokens += [*text, BREAK]
            kinds += [kind] * (len(text) + 1)
        starts.append(len(tokens))
    arrays = (np.array(values, np.int32) for values in ([0, 1], [0, 1], starts, tokens, kinds))
    scores = overlap_matrix(*arrays, COMPARED, 4)
    expected = sum(
        plain_overlap([*first[a], BREAK], [*second[b], BREAK])
        for a in first
        for b in second
        if COMPARED[a] >> b & 1
    )
    assert scores[0, 1] == scores[1, 0] == expected


def test_a_word_scores_as_its_best_sense():
    assert best_of_words(np.outer, [1, 10], [[3, 5], [2]]).tolist() == [[5, 2], [50, 20]]


def test_wrong_calls(offline, lexicon, write):
    assert DOG in offline("similarity", "dog", CAT, status=2).err
    assert "jcn" in offline("similarity", DOG, CAT, "--measure", "wup", status=2).err
    pairs = write("pairs.txt", f"{DOG} {CAT}\n{DOG}\n")
    assert "pairs.txt, line 2" in offline("similarity", "--pairs", pairs, status=1).err
