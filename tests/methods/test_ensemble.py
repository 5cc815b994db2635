"""Ensembles of stored runs, and the fitting of their weights."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import TINY_KEY, TINY_XML

from wsdbatch.methods.ensemble import fit_weights, shares_of
from wsdbatch.methods.evidence import Answer

RIVER, MONEY = "bank%1:17:01::", "bank%1:14:00::"  # its first sense, and its second
SEVEN = "ares bem esc ewiser generationary glossbert syntagrank".split()  # noqa: SIM905


@given(st.lists(st.floats(-1e30, 1e30), min_size=1, max_size=9), st.sampled_from([None, 0.5]))
def test_shares_add_up_to_one_and_keep_the_winner(scores, confidence):
    answer = Answer("", scores=dict(zip("abcdefghi", scores, strict=False)), confidence=confidence)
    shares = list(shares_of(answer).values())
    assert min(shares) >= 0 and sum(shares) == pytest.approx(1)
    assert shares[scores.index(max(scores))] == max(shares)


def test_probabilities_stay_as_they_are():
    assert shares_of(Answer("a", scores={"a": 0.75, "b": 0.25})) == {"a": 0.75, "b": 0.25}
    assert shares_of(Answer("a", scores={"a": -2, "b": -math.inf})) == {"a": 1}


def test_the_weights_of_independent_voters_are_their_log_odds():
    accuracies = np.array([0.9, 0.7, 0.5])
    votes = np.random.default_rng(0).random((4000, 3)) < accuracies
    choices = [(np.array([vote, ~vote], float), [True, False]) for vote in votes]
    assert fit_weights(choices) == pytest.approx(np.log(accuracies / (1 - accuracies)), abs=0.15)


def test_votes_scores_and_weights(own_wsd, write):
    wsd = own_wsd
    other = TINY_XML.replace(">She<", ">He<").replace(">Dogs<", ">Curs<")
    for name, xml in ("tiny", TINY_XML), ("dev", other):
        wsd("dataset", "import", name, write("t.xml", xml), "--key", write("k", TINY_KEY))
    lines = {"a+": MONEY, "b": f"{RIVER}/6 {MONEY}/4", "c": f"{RIVER}/6 {MONEY}/4"}
    for name, line in lines.items():
        wsd("answers", "import", "tiny", write("a", f"t0 {line}"), "--name", name)

    def bank(*parameters):
        run = wsd.run("tiny", "ensemble", *parameters)
        return wsd.answers(run)[0]["answer"], wsd.answers(run)[0]["tied"]

    assert bank("runs=a++b+c") == (RIVER, False)
    assert bank("runs=1+2") == (RIVER, True)
    assert bank("runs=1+2+3", "weights=3+1+1") == (MONEY, False)
    assert bank("runs=1+2+3", "rule=scores") == bank("runs=1+2+3", "rule=product") == (MONEY, False)

    for parameters, problem in [
        ([], "name the runs"),
        (["runs=1+2", "weights=1"], "2 numbers"),
        (["runs=1+2", "weights=1+nan"], "2 numbers"),
        (["runs=1+2", "dev=tiny"], "shares none"),
        (["runs=1+2", "dev=dev"], "no counterpart on dev"),
    ]:
        assert problem in wsd("submit", "tiny", "ensemble", *parameters, status=2).err
    for name, line in lines.items():
        wsd("answers", "import", "dev", write("a", f"t0 {line}"), "--name", name)
    fitted = wsd.run("tiny", "ensemble", "runs=1+2+3", "dev=dev")
    a, b, c = map(float, fitted["params"]["weights"].split("+"))
    assert a > b + c and fitted["uses"] == ["tagged text"]

    # Other answers under the same name give another signature, and equal ones the same.
    first = wsd.run("tiny", "ensemble", "runs=b+c")
    for line, is_same in (lines["b"], True), (MONEY, False):
        (new,) = wsd.rows("answers", "import", "tiny", write("a", f"t0 {line}"), "--name", "b")
        again = wsd.run("tiny", "ensemble", "runs=b+c")
        assert (again["signature"] == first["signature"]) == is_same
        assert again["params"]["runs"] == f"{new['run_id']}+3"


def test_seven_systems_vote_as_in_their_paper_but_for_ties(wsd, mirror):
    folder = mirror / "maru2022/predictions/S10amended"
    for name in SEVEN:
        path = folder / f"{name}-predictions.S10amended.key.txt"
        wsd("answers", "import", "s10-new", path, "--name", name)
    run = wsd.run("s10-new", "ensemble", f"runs={'+'.join(SEVEN)}")
    assert run["f1"] == pytest.approx(0.837, abs=0.002)
    lines = (folder / "majority-predictions.uniform.S10amended.key.txt").read_text().splitlines()
    theirs = dict(map(str.split, lines))
    assert all(row["tied"] or row["answer"] == theirs[row["instance"]] for row in wsd.answers(run))


def test_on_running_text_the_winning_reading_is_kept(own_wsd, write, tmp_path):
    wsd = own_wsd
    wsd("dataset", "import", "story", write("s.txt", "She broke her glasses. The dog barks."))
    lesk = wsd.run("story", "lesk", "--name", "overlap")
    wsd.run("story", "random")
    run = wsd.run("story", "ensemble", "runs=overlap+random", "weights=2+1")
    query = "select instance, lemma, pos, answer from instance_results where run_id = {} order by 1"
    assert wsd.sql(query.format(run["run_id"])) == wsd.sql(query.format(lesk["run_id"])) != []
    assert wsd.rows("concordance", "overlap", "dog")
    assert "running text" in wsd("job", "export", "overlap", "-o", tmp_path / "j", status=2).err
    assert "no gold senses" in wsd("table", "overlap", status=2).err
