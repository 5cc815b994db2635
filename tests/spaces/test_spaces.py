"""Each kind of word space on a case that can be checked by hand, and corpora in each format."""

import gzip
from collections import Counter
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CONLLU

from wsdbatch.catalogue.corpora import corpus_lines
from wsdbatch.errors import FileFormatError, UsageError, WsdError
from wsdbatch.spaces import building, counting
from wsdbatch.spaces.recipe import KINDS, Recipe
from wsdbatch.spaces.vectors import read_vectors
from wsdbatch.text.corpora import file_lines, shards

TABLE_1 = "The cat ate the mouse on the roof"
WORDS = ["cat", "eat", "mouse", "roof"]


@pytest.fixture(scope="module")
def build(lexicon):
    def build_matrix(text, kind, shard_size=10**6, **settings):
        recipe = Recipe.of(kind, **settings)
        parts = [
            counting.lemmatise(s, lexicon.language) for s in shards(text.split("\n"), shard_size)
        ]
        words = sorted({lemma for part in parts for lemma in part.lemmas})
        rows = {word: row for row, word in enumerate(words)}
        space = building.build(words, [counting.count(p, rows, recipe) for p in parts], recipe)
        return words, space.matrix if recipe.dimensions else space.matrix.toarray()

    return build_matrix


def test_table_1_of_the_paper(build):
    words, matrix = build(TABLE_1, "paradigmatic", window=1, direction="forward", cells="count")
    assert words == WORDS
    assert matrix.tolist() == [[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 0, 0]]


@pytest.mark.parametrize(
    ("settings", "row_of_eat"),
    [
        ({"direction": "backward"}, [1, 0, 0, 0]),
        ({"direction": "both"}, [1, 0, 1, 1]),
        ({"weighting": "distance"}, [2, 0, 2, 1]),
    ],
)
def test_windows(build, settings, row_of_eat):
    assert build(TABLE_1, "paradigmatic", cells="count", **settings)[1][1].tolist() == row_of_eat


def test_tfidf_and_ppmi(build):
    # Columns: eat follows cat twice and mouse once; roof follows cat once.
    text = "cat eat\ncat eat\nmouse eat\ncat roof"
    tfidf = build(text, "paradigmatic", direction="forward", cells="tfidf")[1]
    assert tfidf[0] == pytest.approx([0, 2 / 2 * log(4 / 2), 0, 1 / 1 * log(4 / 1)])
    assert tfidf[2] == pytest.approx([0, 1 / 2 * log(4 / 2), 0, 0])
    ppmi = build(text, "paradigmatic", direction="forward", cells="ppmi")[1]
    eat, roof = np.array([3**0.75, 1]) / (3**0.75 + 1)
    assert ppmi[0] == pytest.approx([0, 0, 0, log(1 / 3 / roof)], rel=1e-5)  # 2/3 < P(eat)
    assert ppmi[2] == pytest.approx([0, log(1 / eat), 0, 0], rel=1e-5)


def test_regions_cross_lines_but_not_documents(build):
    _, matrix = build("cat\ncat eat\n\nmouse roof", "syntagmatic", region=2, cells="count")
    assert matrix.tolist() == [[2, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 1]]


def test_hal_has_a_ramp_each_way(build):
    assert build(TABLE_1, "hal", window=3)[1][1].tolist() == [0, 0, 3, 2, 3, 0, 0, 0]


def test_lsa_keeps_the_strongest_direction(build):
    # The counts are [[3, 0], [4, 0], [0, 1]], whose singular values are 5 and 1.
    text = "cat cat cat eat eat eat eat\n\nmouse"
    matrix = build(text, "lsa", cells="count", dimensions=1)[1]
    assert abs(matrix[:, 0]) == pytest.approx([3, 4, 0], abs=1e-5)


def test_random_indexing_sums_the_neighbours_index_vectors(build):
    index = building.index_vectors(WORDS, 50).toarray()
    assert [Counter(row) for row in index] == [{0: 42, 1: 4, -1: 4}] * 4
    matrix = build(TABLE_1, "random-indexing", window=1, dimensions=50)[1]
    assert matrix[1].tolist() == (index[0] + index[2]).tolist()


documents = st.lists(st.lists(st.sampled_from(WORDS), min_size=2, max_size=5), min_size=1)


@given(documents, st.sampled_from(list(KINDS)))
def test_sharding_changes_nothing(build, texts, kind):
    text = "\n\n".join(map(" ".join, texts))
    whole, sharded = (build(text, kind, size, cells="count")[1] for size in (10**6, 30))
    assert np.array_equal(whole, sharded)


def test_the_vocabulary_follows_the_corpus():
    recipe = Recipe.of("paradigmatic")
    assert counting.choose_vocabulary(Counter(b=1, a=1, c=2), recipe) == ["c", "a", "b"]
    assert counting.choose_vocabulary(Counter(a=9, b=10, c=10**6), recipe) == ["c", "b"]


def test_a_space_with_no_cells_is_refused(build):
    with pytest.raises(WsdError, match="--cells count"):
        build(TABLE_1, "syntagmatic")


def test_a_setting_of_another_kind_is_refused():
    with pytest.raises(UsageError, match="no window"):
        Recipe.of("lsa", window=2)


BNC = """<bncDoc xml:id="A00"><teiHeader>title</teiHeader><wtext><s n="1">
<w c5="AT0" hw="the" pos="ART">The </w><w c5="NN2" hw="cat" pos="SUBST">cats </w>
<mw><w c5="VVD" hw="eat" pos="VERB">ate </w></mw><w hw="mouse" pos="SUBST">mice</w><c>.</c>
</s></wtext></bncDoc>"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeffThe CATS ate\tmice.\r\n"),
        ("a.txt.gz", gzip.compress(b"Cats ate 2 mice")),
        ("a.dat", CONLLU),
        ("A00.xml", BNC),
    ],
)
def test_formats_give_the_same_lemmas(lexicon, write, name, content):
    (text,) = shards(file_lines(write(name, content)))
    assert counting.lemmatise(text, lexicon.language).lemmas == ["cat", "eat", "mouse"]


def test_an_nltk_corpus_by_name(lexicon):
    assert next(corpus_lines(["brown"], "utf-8")).startswith("The Fulton County")
    with pytest.raises(UsageError, match="brown, reuters"):
        corpus_lines(["no such corpus"], "utf-8")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.gz", gzip.compress(b"cat " * 999)[:-9], "not a whole gzip file"),
        ("a.txt", b"fine\n\x00\x01", "line 2"),
        ("a.conllu", CONLLU.replace("\t_\t_\n", "\n", 1), "line 2: expected 10 columns"),
        ("a.conllu", CONLLU.replace("\t0\t", "\t9\t"), "line 4: the head '9'"),
        ("a.xml", "<corpus/>", "BNC"),
    ],
)
def test_bad_corpora(write, name, content, message):
    with pytest.raises(FileFormatError, match=message):
        list(file_lines(write(name, content)))


@pytest.mark.parametrize(
    "content",
    [
        "cat 1 0\nNew York 0.5 -2e0\nCat 9 9\n",
        "\ufeff3 2\r\ncat 1 0 \r\n\r\nnew_york\t.5\t-2\r\ncat 9 9",
    ],
)
def test_vector_files(write, content):
    space = read_vectors(write("v.txt", content))
    assert (space.words, space.matrix.tolist()) == (["cat", "new_york"], [[1, 0], [0.5, -2]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "0 vectors"),
        ("2 2\ncat 1 0\n", "promises 2"),
        ("cat 1 0\ndog 1\n", "line 2: .*2 numbers"),
        ("cat 1 0\ndog 1 2 3\n", "line 2: .*2 numbers"),
        ("0.1 0.2 0.3\n", "line 1: .*its word"),
        ("cat 1 nan\n", "line 1"),
        ("cat\n", "line 1"),
    ],
)
def test_bad_vector_files(write, content, message):
    with pytest.raises(FileFormatError, match=message):
        read_vectors(write("v.txt", content))
