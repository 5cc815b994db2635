"""Spaces, thesauri and experiments through the real queue and database."""

import os
import signal

import pytest
from support import TINY_KEY, TINY_XML, eventually

from wsdbatch.analysis.experiments.description import BUILT_IN, read_experiment
from wsdbatch.analysis.experiments.running import requests_of
from wsdbatch.catalogue import loading


def test_a_space_is_readable_in_sql(wsd, write):
    corpus = write("corpus/a.txt", "The cat ate the mouse on the roof").parent
    settings = "--window", "1", "--direction", "forward", "--cells", "count"
    (space,) = wsd.rows("space", "build", "table1", corpus, *settings)
    assert (space["words"], space["cells"]) == (4, 3)
    cells = wsd.sql("select lemma, context, weight from word_vectors where space = 'table1'")
    assert sorted(tuple(cell.values()) for cell in cells) == [
        ("cat", "eat", 1),
        ("eat", "mouse", 1),
        ("mouse", "roof", 1),
    ]
    assert wsd.rows("related", "cat", "--source", "table1", "--context", "A cat on a roof") == [
        {"word": "mouse", "weight": 1}
    ]
    assert wsd.value("select count(*) from build_parts") == 0


def test_imported_vectors(wsd, write):
    wsd("space", "import", "glove", write("v.txt", "dog 1 0\ncat 3 4\nroof 0 1\nthe 1 0"))
    assert wsd.rows("related", "Dogs", "--source", "glove") == [
        {"word": "cat", "weight": pytest.approx(0.6)}
    ]
    cells = "select dimension, context, weight from word_vectors where space = 'glove'"
    assert wsd.sql(f"{cells} and lemma = 'cat'")[1] == {
        "dimension": 1,
        "context": None,
        "weight": 4,
    }
    assert "exists" in wsd("thesaurus", "import", "glove", write("t", "a,b"), status=2).err
    wsd("space", "remove", "glove")
    assert "glove" not in wsd("space", "list").out


def test_a_failed_build_says_why_and_frees_its_name(wsd, write):
    error = wsd("space", "build", "void", write("a.txt", "the of and"), status=1).err
    assert "no content word" in error
    assert "void" in wsd("submit", "semcor-sample", "vote", "source=void", status=1).err
    wsd("job", "remove", wsd.rows("status")[-1]["job_id"])
    assert "void" not in wsd("space", "list").out


def test_moby(wsd, mirror):
    run = wsd.run("semeval2007", "vote", "source=moby", "--pos", "n")
    assert run["precision"] > wsd.run("semeval2007", "random", "--pos", "n")["precision"] + 0.1
    car = "select count(*) from thesaurus_entries where thesaurus = 'moby' and lemma = 'car'"
    assert wsd.value(car) == 63


def test_a_thesaurus_from_a_treebank(wsd, mirror):
    wsd("thesaurus", "build", "ewt", mirror / "format-samples", "--min-count", "5")
    assert "month" in [
        row["word"] for row in wsd.rows("related", "week", "--source", "ewt", "-k", 5)
    ]


def test_a_killed_build_resumes_to_the_same_space(own_wsd, mirror):
    wsd, corpus = own_wsd, sorted((mirror / "corpus/enwiki").glob("AA_[01]*"))
    wsd("space", "build", "killed", *corpus, "--detach")
    for stage in 0, 2:
        done = f"select count(*) from chunks where stage = {stage} and state = 'done'"
        eventually(lambda: wsd.value(done))  # noqa: B023
        os.killpg(wsd.private.workers.process().pid, signal.SIGKILL)
        eventually(lambda: wsd.private.workers.process() is None)
        assert wsd.value("select state from jobs") == "running"
        wsd("resume")
    wsd("space", "build", "undisturbed", *corpus)
    wsd("status", "--watch")
    killed, undisturbed = wsd.rows("space", "list")
    assert killed["cells"] > 1_000_000
    assert killed["checksum"] == undisturbed["checksum"]


EXPERIMENT = """
[space.mine]
window = 3

[[table]]
title = "Costs $5 or $6"
dataset = "few"
pos = "n"
metric = "precision"
figure = "curve"

[[table.series]]
label = "voting"
method = "vote"
params = { source = "mine", k = [1, 2] }
published = { 1 = 0.5, mean = 0.25 }

[[table.series]]
label = "first sense"
method = "first-sense"

[[table.series]]
label = "someone's"
published = 0.9
"""


def test_a_users_own_experiment(wsd, write, tmp_path):
    wsd("dataset", "import", "few", write("f.xml", TINY_XML), "--key", write("f.key", TINY_KEY))
    corpus = write("c.txt", "bank money\nlender money\ndog bark\npuppy bark")
    command = "reproduce", write("mine.toml", EXPERIMENT), corpus, "-o", tmp_path, "--image", "svg"
    rows = wsd.rows(*command)
    assert [(r["setting"], r["published"], r["measured"], r["coverage"]) for r in rows] == [
        ("1", 0.5, 1, 0.75),
        ("2", None, 1, 0.75),
        ("mean", 0.25, 1, 0.75),
        ("", None, pytest.approx(2 / 3), 0.75),
        ("", 0.9, None, None),
    ]
    assert rows[3]["polysemous"] == 0.5
    assert "Costs $5 or $6" in (tmp_path / "mine-curve.svg").read_text()
    assert "first sense" in wsd(*command).out
    assert wsd("space", "list").out.count("mine-") == 1

    jobs = wsd.value("select count(*) from jobs")
    for old, new, status, message in [
        ("metric", "metrik", 1, "metrik"),
        ("window = 3", "window = ", 1, "line 3"),
        ('"first-sense"', '"best-sense"', 2, "valid choices"),
    ]:
        broken = write("broken.toml", EXPERIMENT.replace(old, new))
        assert message in wsd("reproduce", broken, corpus, status=status).err
    assert "takes a corpus" in wsd("reproduce", "voting", status=2).err
    assert wsd.value("select count(*) from jobs") == jobs


@pytest.mark.parametrize("path", BUILT_IN.values(), ids=BUILT_IN)
def test_built_in_experiments_name_only_what_exists(path):
    experiment = read_experiment(path)
    requests = requests_of(experiment, dict.fromkeys(experiment.space, "lin"))
    assert len(requests) > 5
    for request in requests.values():
        assert all(name in loading.BUILT_IN[kind] for kind, name in request.resource_names())
