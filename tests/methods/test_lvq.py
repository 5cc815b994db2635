import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from small_inventory import MONEY, RIVER
from support import instance_of

from wsdbatch.catalogue.offline import OfflineResources
from wsdbatch.inventories.words import Word
from wsdbatch.jobs.request import Request
from wsdbatch.methods.base import Training
from wsdbatch.methods.lvq import quantisation
from wsdbatch.methods.lvq.features import RELATIONS, relation_paragraph
from wsdbatch.methods.lvq.method import Lvq
from wsdbatch.text.instances import Example


def test_the_papers_rule_by_hand():
    # Both prototypes are zero, so the first wins. It is wrong, and moves away by α = 0.3.
    # Then the second is nearer, is right, and moves toward the input by α = 0.15.
    inputs, is_right = sparse.csr_array([[1.0, 2.0]]), np.array([[False, True]])
    prototypes = quantisation.train(
        inputs, is_right, np.zeros((2, 2)), rate=0.3, passes=2, margin=None, seed=0
    )
    assert prototypes == pytest.approx(np.array([[-0.3, -0.6], [0.15, 0.3]]))


@given(st.integers(0, 10**6), st.sampled_from([None, 0.3]))
def test_the_kernel_agrees_with_the_equations(seed, margin):
    draw = np.random.default_rng(seed)
    inputs, labels = draw.random((12, 6)) * (draw.random((12, 6)) < 0.7), draw.integers(3, size=12)
    start = draw.random((3, 6))
    w, order = start.copy(), np.random.default_rng(seed)
    for epoch in range(5):
        rate = 0.3 * (1 - epoch / 5)
        for row in order.permutation(12):
            x, right = inputs[row], labels[row]
            if margin is None:
                nearest = np.linalg.norm(w - x, axis=1).argmin()
                w[nearest] += (rate if nearest == right else -rate) * (x - w[nearest])
                continue
            wrong = max({0, 1, 2} - {right}, key=lambda k: w[k] @ x)
            if w[right] @ x - w[wrong] @ x < margin:
                for k, step in (right, rate), (wrong, -rate):
                    w[k] += step * (x - w[k])
                    w[k] /= np.linalg.norm(w[k])
    options = {"rate": 0.3, "passes": 5, "margin": margin, "seed": seed}
    is_right = labels[:, None] == np.arange(3)
    assert quantisation.train(
        sparse.csr_array(inputs), is_right, start, **options
    ) == pytest.approx(w)


def best(method, examples, text, lexicon):
    examples = [Example(instance_of(t, "bank", "n"), (label,)) for t, label in examples.items()]
    model = method.fit(
        Training(Word("bank", "n"), [RIVER, MONEY], {"train": examples}), OfflineResources(lexicon)
    )
    (evidence,) = method.predict(model, [instance_of(text, "bank", "n")], OfflineResources(lexicon))
    return method.decide(evidence, [RIVER, MONEY]).label


@pytest.mark.parametrize(
    "method", [Lvq(), Lvq(latent=0), Lvq(rule="lvq1"), Lvq.of(recipe="paper", wordnet="off")]
)
def test_it_learns(small, method):
    examples = {"the river bank flooded": RIVER, "my bank lent money": MONEY}
    assert best(method, examples, "money in a bank", small) == MONEY
    assert best(method, examples, "bank of a river", small) == RIVER


def test_contexts_with_no_words_teach_nothing(small):
    assert best(Lvq(collocations=False, tags=False), {"bank": RIVER}, "river bank", small) is None


def test_wordnets_relations_alone_can_teach(small):
    assert best(Lvq(wordnet="hypernyms"), {}, "bank company", small) == MONEY
    assert best(Lvq(wordnet="meronyms"), {}, "bank company", small) is None


def test_a_paragraph_for_each_relation(lexicon):
    day = lexicon.wordnet.sense("day%1:28:02::").synset
    paragraphs = {name: relation_paragraph(lexicon.wordnet, day, name) for name in RELATIONS}
    assert "daytime" in paragraphs["synonyms"]
    assert "night" in paragraphs["antonyms"]
    assert {"period", "entity"} <= set(paragraphs["hypernyms"])


def test_the_lexical_sample(wsd, mirror):
    assert wsd.run("senseval2-ls", "most-frequent")["correct"] == 2061  # the official baseline's
    run = wsd.run("senseval2-ls", "lvq", "train=senseval2-ls-train")
    assert run["total"] == 4328
    assert run["recall"] >= 0.643

    models = wsd.value("select max(xmin::text::bigint) from artifact_parts")
    assert wsd.run("senseval2-ls", "lvq", "--pos", "a")["attempted"] == 768
    assert wsd.value("select max(xmin::text::bigint) from artifact_parts") == models


@pytest.mark.parametrize(
    ("dataset", "method", "task"),
    [("senseval2-ls", "random", "lexical-sample"), ("senseval2-aw", "first-sense", "all-words")],
)
def test_exported_answers_score_as_the_views_do(wsd, mirror, tmp_path, dataset, method, task):
    run, folder = wsd.run(dataset, method), mirror / f"senseval2-{task}"
    wsd("answers", "export", run["run_id"], "-o", tmp_path / "answers")
    grains = wsd.rows("results", run["job_id"], "--by", "grain")
    assert grains[0]["f1"] == run["f1"] < grains[2]["f1"] < grains[1]["f1"]
    for view in grains:
        options = "--sensemap", folder / "sensemap", "--grain", view["grain"]
        (scored,) = wsd.rows("score", tmp_path / "answers", folder / "key", *options)
        assert scored == pytest.approx({name: view[name] for name in scored})


def test_first_sense_on_the_original_all_words_files(wsd, mirror):
    run = wsd.run("senseval2-aw", "first-sense")
    assert run["total"] == 2473
    assert run["recall"] == pytest.approx(0.587, abs=0.0005)


def test_folds_never_touch_a_test_set():
    def scored(dataset, **grid):
        return Request(dataset, "lvq", {"folds": ["5"], **grid}).scored()

    assert scored("senseval2") == scored("ALL") == scored("senseval2-aw") == "semcor"
    assert scored("senseval2-ls") == scored("senseval2-ls-train") == "senseval2-ls-train"
    assert (scored("mine"), scored("senseval2", train=["mine"])) == ("mine", "mine")


def test_cross_validation_never_sees_the_instance_that_it_answers(wsd, write):
    # Each label occurs once, with a word of its own, so only a leak could get it right.
    lines = [rf"bank\1#label{n} 2 common 1 word{n} 1" for n in range(6)]
    wsd("dataset", "import", "unique", write("unique.vec", "\n".join(lines)))
    for method in "lvq", "most-frequent":
        run = wsd.run("unique", method, "folds=3")
        assert (run["total"], run["correct"]) == (6, 0)
    assert run["attempted"] == 6

    lines = [rf"bank\1#{n % 2 + 1} 2 topic{'ab'[n % 2]} 1 word{n} 1" for n in range(12)]
    wsd("dataset", "import", "regular", write("regular.vec", "\n".join(lines)))
    run = wsd.run("unique", "lvq", "train=regular", "folds=3")
    assert (run["dataset"], run["recall"]) == ("regular", 1)
    assert sorted(wsd("dataset", "export", "regular").out.splitlines()) == sorted(lines)
    assert "folds=5" in wsd("submit", "regular", "lvq", "train=regular", status=2).err
    assert "2 folds" in wsd("submit", "regular", "lvq", "folds=1", status=2).err
