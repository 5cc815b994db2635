"""From finished jobs to findings: breakdowns, imported runs, comparison and explanation."""

import csv
import shutil
import subprocess

import numpy as np
import pytest
from scipy import stats
from support import TINY_KEY, TINY_XML, unavailable

from wsdbatch.scoring.significance import mcnemar, paired_bootstrap


@pytest.fixture(scope="module")
def few(wsd, tmp_path_factory):
    """The tiny set, with `dog` in the place of `aardvark`."""
    folder = tmp_path_factory.mktemp("small")
    (folder / "s.data.xml").write_text(TINY_XML.replace("aardvark", "dog"))
    (folder / "s.gold.key.txt").write_text(TINY_KEY.replace("aardvark", "dog"))
    wsd("dataset", "import", "small", folder)
    return "small"


def test_breakdowns_by_hand(wsd, few):
    job = wsd.run(few, "first-sense")["job_id"]

    def counts(by):
        rows = wsd.rows("results", job, "--by", by)
        return {list(row.values())[1]: (row["total"], row["correct"]) for row in rows}

    assert counts("polysemy") == {0: (1, 0), 5: (1, 0), 7: (2, 2), 10: (1, 0)}
    assert counts("first") == {False: (3, 0), True: (2, 2)}
    assert counts("source") == {"small": (5, 2)}
    assert "was not trained here" in wsd("results", job, "--by", "seen", status=2).err
    assert counts("grain") == {"fine": (5, 2)}  # it has no sense map
    (macro,) = wsd.rows("results", job, "--average", "macro")
    assert (macro["words"], macro["recall"], macro["precision"]) == pytest.approx((4, 1 / 4, 1 / 3))
    nouns, _ = wsd.rows("results", job, "--by", "pos", "--average", "macro")
    assert nouns["recall"] == pytest.approx(1 / 3)
    job = wsd.run(few, "most-frequent", "folds=2")["job_id"]
    assert counts("seen") == {False: (3, 0), True: (2, 2)}


def test_published_outputs_give_their_published_scores(wsd, mirror):
    folder = mirror / "unified/system-outputs"
    with (folder / "scores.tsv").open() as stream:
        expected = {(r["system"], r["dataset"]): r for r in csv.DictReader(stream, delimiter="\t")}
    found = {}
    for path in folder.glob("*.key"):
        (run,) = wsd.rows("answers", "import", "all", path, "--name", path.stem)
        parts = wsd.rows("results", run["job_id"], "--by", "source")
        found |= {(path.stem, row.get("source", "ALL")): row for row in [run, *parts]}
    assert found.keys() == expected.keys()
    for key, row in found.items():
        for name in "total", "attempted", "correct", "precision", "recall", "f1":
            assert row[name] == pytest.approx(float(expected[key][name]), abs=1e-6)

    command = "answers", "import", "senseval2", folder / "luan2020-ims.key", "--name", "IMS"
    assert "4,971 lines matched no instance" in wsd(*command).err
    assert wsd.rows("results")[0]["correct"] == found["luan2020-ims", "senseval2"]["correct"]


def test_weighted_answers_survive_import_and_export(wsd, few, write):
    answers = write("a", "t0 bank%1:14:00::/1 bank%1:17:01::/3\nt1 dog%1:05:00::")
    (run,) = wsd.rows("answers", "import", few, answers, "--name", "weighted")
    assert (run["attempted"], run["correct"]) == (2, 1.25)
    exported = write("b", wsd("answers", "export", run["run_id"]).out)
    assert wsd.rows("score", exported, write("key", TINY_KEY))[0]["correct"] == 1.25
    assert [row["score"] for row in wsd.rows("explain", run["run_id"], "t0")] == [0.75, 0.25]


@pytest.mark.parametrize("seed", range(4))
def test_statistics_agree_with_scipy(seed):
    draw = np.random.default_rng(seed)
    attempted = draw.random((2, 600)) < [[1], [0.9]]
    right = attempted & (draw.random((2, 600)) < [[0.62], [0.63]])
    first, second = np.stack([right, attempted], axis=-1).astype(float)

    def difference(right1, tried1, right2, tried2, axis):
        f1 = [
            2 * r.sum(axis) / (t.sum(axis) + 600) for r, t in ((right1, tried1), (right2, tried2))
        ]
        return f1[0] - f1[1]

    data = *first.T, *second.T
    theirs = stats.bootstrap(data, difference, paired=True, method="percentile", rng=0)
    ours = paired_bootstrap(first, second)
    assert ours == paired_bootstrap(first, second) != paired_bootstrap(first, second, seed=1)
    assert ours.difference == pytest.approx(difference(*data, axis=0))
    assert (ours.ci_low, ours.ci_high) == pytest.approx(theirs.confidence_interval, abs=0.004)
    normal_p = 2 * stats.norm.sf(abs(ours.difference) / theirs.standard_error)
    assert ours.bootstrap_p == pytest.approx(normal_p, abs=0.02)
    wins, losses, p = mcnemar(first[:, 0], second[:, 0])
    assert (wins, losses) == ((right[0] & ~right[1]).sum(), (right[1] & ~right[0]).sum())
    assert p == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


def test_compare(wsd, few, write):
    first_sense = wsd.run(few, "first-sense")["run_id"]
    answers = write("a", "t0 bank%1:14:00::")
    other = wsd.rows("answers", "import", few, answers, "--name", "one")[0]["run_id"]
    (row,) = wsd.rows("compare", first_sense, other)
    assert row["difference"] == pytest.approx(4 / 9 - 2 / 6)
    assert (row["gained"], row["lost"]) == ({"dog.n": 2}, {"bank.n": -1})
    (same,) = wsd.rows("compare", other, other)
    assert (same["difference"], same["bootstrap_p"], same["mcnemar_p"]) == (0, 1, 1)
    assert "not significant" in wsd("compare", first_sense, other).err

    nouns = wsd.run(few, "random", "--pos", "n")["run_id"]
    assert f"run {nouns} covers n;" in wsd("compare", other, nouns, status=2).err
    elsewhere = wsd.run("semcor-sample", "first-sense", "--pos", "r")["run_id"]
    assert "on semcor-sample" in wsd("compare", other, elsewhere, status=2).err


def test_explain_shows_the_scores_that_decided(wsd, few, write):
    wsd("thesaurus", "import", "banks", write("banks", "bank,lender,shore"))
    for method, clue in [
        (["vote", "source=banks"], "lender"),
        (["lesk"], "deposit ("),
        (["lesk", "measure=lesk"], "money ("),
        (["lvq", "train=none", "wordnet=on", "latent=2"], ""),
    ]:
        run = wsd.run(few, *method)
        rows = wsd.rows("explain", run["run_id"], "t0")
        assert len(rows) == 10
        assert rows[0]["sense"] == wsd.answers(run)[0]["answer"]
        assert rows[0]["score"] == max(row["score"] for row in rows)
        assert rows[0]["context"] == "She deposited money «bank»"
        (gold,) = (row for row in rows if row["gold"])
        assert "financial institution" in gold["gloss"]
        if clue:
            assert any(what.startswith(clue) for what in gold["evidence"])
            assert sum(gold["evidence"].values()) == pytest.approx(gold["score"])
    assert "not in WordNet" in wsd("explain", run["run_id"], "t3").out
    assert "t0" in wsd("explain", run["run_id"], "t00", status=2).err

    run_id = wsd.run(few, "vote", "source=banks")["run_id"]
    wsd("thesaurus", "remove", "banks")
    wsd("thesaurus", "import", "banks", write("banks", "bank,row"))
    assert "has been replaced" in wsd("explain", run_id, "t0").err


AWKWARD = r"[x] *a_b* | \input{x} & 5% $ # ~ ^ <b>"


def test_markdown_keeps_text_as_text(wsd):
    assert wsd(
        "sql", "select 'a|<b>_' as name, 0.5 as f1", "--format", "markdown"
    ).out.splitlines() == [
        r"| name       |     f1 |",
        r"| ---------- | -----: |",
        r"| a\|\<b\>\_ | 0.5000 |",
    ]


def test_a_latex_table_compiles(wsd, few, write, tmp_path):
    if not shutil.which("pdflatex"):
        unavailable("pdflatex is not installed")
    (run,) = wsd.rows("answers", "import", few, write("a", TINY_KEY), "--name", AWKWARD)
    tables = wsd("results", run["job_id"], "--format", "latex").out
    tables += wsd("sql", f"select '{AWKWARD}' from generate_series(1, 2)", "--format", "latex").out
    paper = write(
        "paper.tex", rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", paper]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
