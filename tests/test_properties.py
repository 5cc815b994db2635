"""What must hold for any input: round trips, one scorer, and answers that stand alone."""

import random
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml.builder import E
from lxml.etree import tostring
from support import instance_of

from wsdbatch.catalogue.offline import LoadedThesaurus, OfflineResources
from wsdbatch.datasets.formats.vectors import context_bag, vector_line
from wsdbatch.datasets.reading import read_dataset
from wsdbatch.inventories.words import Word
from wsdbatch.methods.baselines import RandomSense
from wsdbatch.methods.lesk import Lesk
from wsdbatch.methods.vote.method import Vote
from wsdbatch.scoring.answer_key import AnswerKey, GoldInstance
from wsdbatch.scoring.files import read_key
from wsdbatch.scoring.marking import mark_answers
from wsdbatch.scoring.scorer import GRAINS
from wsdbatch.spaces import counting
from wsdbatch.text.instances import Example
from wsdbatch.thesauri.reading import read_thesaurus

BANK = Word("bank", "n")
SENSES = ["bank%1:17:01::", "bank%1:14:00::", "bank%1:17:00::", "bank%1:06:00::"]
WORDS = ["money", "river", "loan", "shore", "slope", "café", "water", "lender", "the", "zorp"]

contexts = st.lists(st.sampled_from(WORDS), max_size=8)
tag_lists = st.lists(st.lists(st.sampled_from(SENSES), min_size=1, unique=True), min_size=1)
layouts = st.tuples(st.sampled_from(" \t,;"), st.sampled_from(["\n", "\r\n", "\n\n"]))


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    def save_rows(rows, layout=(" ", "\n")):
        path = tmp_path_factory.mktemp("saved") / "file"
        path.write_bytes(layout[1].join(map(layout[0].join, rows)).encode())
        return path

    return save_rows


def unified(sentences):
    """A `bank` after each list of words."""
    marked = (
        E.sentence(*map(E.wf, words), E.instance("bank", id=f"t{n}", lemma="bank", pos="NOUN"))
        for n, words in enumerate(sentences)
    )
    return [[tostring(E.corpus(*map(E.text, marked))).decode()]]


@given(tag_lists, layouts)
def test_keys_and_answers_round_trip(save, tags, layout):
    path = save([[f"t{n}", *own] for n, own in enumerate(tags)], layout)
    assert [list(line.tags) for line in read_key(path)] == tags
    key = AnswerKey([GoldInstance(None, f"t{n}", (SENSES[0],)) for n in range(len(tags))], {})
    weights = [answer.weights for answer in mark_answers(path, key).answers.values()]
    assert weights == [dict.fromkeys(own, 1 / len(own)) for own in tags]


@given(st.lists(st.text("aZ&<é'😀", min_size=1), max_size=5))
def test_unified_xml_round_trips(save, lexicon, words):
    dataset = read_dataset([save(unified([words]))], lexicon, [save([["t0", SENSES[0]]])])
    assert [token.text for token in dataset.sentences[0].tokens] == [*words, "bank"]


@given(contexts, st.lists(st.sampled_from([*SENSES, "U"]), min_size=1, unique=True))
def test_vector_files_round_trip(save, lexicon, words, labels):
    instance = instance_of(" ".join([*words, "bank"]), *BANK)
    path = save([[vector_line(Example(instance, tuple(labels)), lexicon.wordnet)]])
    dataset = read_dataset([path], lexicon)
    assert list(dataset.targets[0].gold) == labels
    assert context_bag(next(dataset.instances())) == context_bag(instance)


@given(st.dictionaries(st.sampled_from(WORDS), st.integers(1, 64), min_size=1), layouts)
def test_weighted_thesauri_round_trip(save, weights, layout):
    rows = [["bank", word, str(weight / 64)] for word, weight in weights.items()]
    (entry,) = read_thesaurus([save(rows, layout)])
    assert {word: 64 * weight for word, weight in entry.weighted()} == weights


@given(st.lists(st.sampled_from([*WORDS, *"-\n _1É“ﬁ", "Geese", "\n\n"])).map("".join))
def test_quick_tokenising_agrees_with_a_plain_one(lexicon, text):
    pieces = re.findall(
        r"[^\W\d_]+(?:-[^\W\d_]+)*|\n\n?", unicodedata.normalize("NFKC", text).lower()
    )
    ends = {"\n": counting.LINE_END, "\n\n": counting.DOCUMENT_END}
    expected = filter(
        None, (ends.get(piece) or lexicon.language.content_lemma(piece) for piece in pieces)
    )
    lemmas, tokens = counting.lemmatise(text, lexicon.language)
    assert [lemmas[token] if token >= 0 else token for token in tokens] == list(expected)


@given(st.lists(contexts, min_size=1, max_size=5), st.booleans())
def test_an_instance_is_scored_alike_in_any_company(save, lexicon, sentences, weighted):
    pairs = [[a, b, f"0.{len(a + b)}"] for a in ["bank", *WORDS] for b in ["bank", *WORDS]]
    entries = read_thesaurus([save(pairs if weighted else [["bank", *WORDS]], (",", "\n"))])
    resources = OfflineResources(lexicon, own=LoadedThesaurus(entries))
    instances = [
        instance_of(" ".join([*s, "bank"]), *BANK, str(n)) for n, s in enumerate(sentences)
    ]
    for method in Lesk(), Vote(source="own", k=3), RandomSense():
        alone = [method.score(BANK, [instance], resources)[0] for instance in instances]
        assert method.score(BANK, instances[::-1], resources)[::-1] == alone


@pytest.mark.parametrize("seed", range(3))
def test_the_scorer_agrees_with_the_views(wsd, save, seed):
    draw, name = random.Random(seed), f"drawn{seed}"
    key = save([[f"t{n}", *draw.sample(SENSES, draw.randint(1, 2))] for n in range(40)])
    sensemap = save([[sense, "3", SENSES[0]] for sense in SENSES[1:3]])
    answers = save(
        [f"t{n}", *(f"{s}/{draw.randint(1, 9)}" for s in draw.sample(SENSES, draw.randint(1, 3)))]
        for n in draw.sample(range(45), 30)
    )
    wsd("dataset", "import", name, save(unified([[]] * 40)), "--key", key, "--sensemap", sensemap)
    (run,) = wsd.rows("answers", "import", name, answers, "--name", "drawn")
    exported = save([[wsd("answers", "export", run["run_id"]).out]])
    for grain, stored in zip(
        GRAINS, wsd.rows("results", run["job_id"], "--by", "grain"), strict=True
    ):
        for file in answers, exported:
            (row,) = wsd.rows("score", file, key, "--sensemap", sensemap, "--grain", grain)
            assert row == pytest.approx({column: stored[column] for column in row})


def test_answers_depend_on_no_order_chunking_worker_count_or_cache(own_wsd, save):
    wsd, draw = own_wsd, random.Random(0)
    sentences = [draw.sample(WORDS, 3) for _ in range(40)]
    key = save([[f"t{n}", SENSES[0]] for n in range(40)])
    wsd("dataset", "import", "forward", save(unified(sentences)), "--key", key)
    wsd("dataset", "import", "backward", save(unified(sentences[::-1])), "--key", key)
    wsd("thesaurus", "import", "own", save([["bank", *WORDS]], (",", "\n")))

    def answers(dataset, workers, size):
        wsd("up", "--workers", workers)
        run = wsd.run(dataset, "vote", "source=own", "k=3", "--chunk-size", size, "--fresh")
        found = {row["instance"]: row["answer"] for row in wsd.answers(run)}
        return [found[f"t{n}"] for n in range(40)]

    cold = answers("forward", 2, 3)
    assert len(set(cold)) > 1
    assert wsd.rows("cache", "list")[0]["word_pairs"] > 0
    assert answers("forward", 1, 40) == cold
    wsd("cache", "clear")
    assert answers("backward", 1, 7)[::-1] == cold
