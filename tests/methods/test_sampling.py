"""Learning from a share of the examples, or from several data sets."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import instance_of

from wsdbatch.methods.baselines import MostFrequent
from wsdbatch.methods.parameters import joined_names, with_whole_names
from wsdbatch.text.instances import Example

RIVER, MONEY, BUILDING = "bank%1:17:01::", "bank%1:14:00::", "bank%1:06:00::"
tagged = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("123")), max_size=60)


def examples_of(pairs):
    return [Example(instance_of(w, w, "n", f"t{n}"), (w + s,)) for n, (w, s) in enumerate(pairs)]


@given(tagged, st.floats(0.01, 1), st.integers(1, 5), st.integers(0, 9))
def test_samples_are_nested_and_drawn_word_by_word(pairs, fraction, most, seed):
    examples = examples_of(pairs)
    method = MostFrequent(fraction=fraction, examples=most, seed=seed)
    sample = method.sampled(examples)
    assert set(sample) <= set(MostFrequent(fraction=fraction, seed=seed).sampled(examples))
    assert set(
        MostFrequent(fraction=fraction / 2, examples=most, seed=seed).sampled(examples)
    ) <= set(sample)
    assert max(Counter(labels for _, labels in sample).values(), default=0) <= most
    of_a = [example for example in examples if example.instance.word.lemma == "a"]
    assert method.sampled(of_a) == [example for example in sample if example in of_a]
    share = MostFrequent(fraction=fraction, seed=seed).sampled(of_a)
    assert abs(len(share) - fraction * len(of_a)) < 1


def test_the_share_holds_over_words_with_one_example():
    examples = examples_of((f"w{n}", "1") for n in range(2000))
    first, second = (MostFrequent(fraction=0.3, seed=seed).sampled(examples) for seed in (0, 1))
    assert len(first) == pytest.approx(600, abs=60)
    assert first != second


def test_a_plus_may_be_part_of_a_name():
    known = ["a", "b", "a+b", "c"]
    for typed, names in (
        ("a+b", ["a+b"]),
        ("c+a+b+a", ["c", "a+b", "a"]),
        ("b+a+b2", ["b", "a", "b2"]),
    ):
        assert list(joined_names("train", with_whole_names(typed, known)).values()) == names


def test_joined_and_sampled_training_sets(own_wsd, write):
    wsd = own_wsd

    def add(name, senses):
        rows = [f"{word},The {word} bank is here,bank,n,{sense}" for word, sense in senses.items()]
        wsd("dataset", "import", name, write("t.csv", "\n".join(["id,text,word,pos,sense", *rows])))

    def counts(dataset, *parameters):
        run = wsd.run(dataset, "most-frequent", *parameters)
        query = (
            f"select sense, sum(score) as n from candidate_scores where run_id = {run['run_id']}"
        )
        return {row["sense"]: row["n"] for row in wsd.sql(f"{query} group by 1")}

    add("test", {"new": BUILDING})
    add("a", {"muddy": RIVER, "steep": RIVER, "rich": MONEY, "big": MONEY})
    add("b", {"rich": MONEY, "old": MONEY, "small": MONEY, "new": BUILDING})
    # `rich` counts once, and `new` is the scored instance.
    assert counts("test", "train=a+b") == {RIVER: 2, MONEY: 4}
    assert counts("test", "train=a+b", "examples=3") == {RIVER: 2, MONEY: 3}
    assert sum(counts("test", "train=a+b", "fraction=0.5").values()) == 3
    # Each of the four instances has the other fold of `a`, and the three that only `b` has.
    assert sum(counts("a", "train=a+b", "folds=2").values()) == 4 * (2 + 3)
    # The sample is of the other fold, which always has both senses.
    assert counts("a", "folds=2", "examples=1") == {RIVER: 4, MONEY: 4}

    add("a+b", {"grassy": RIVER})
    assert counts("test", "train=a+b") == {RIVER: 1}
    add("own", {"grassy": "slope"})
    assert "cannot be joined" in wsd("submit", "test", "lvq", "train=a+own", status=2).err
