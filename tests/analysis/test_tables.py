"""Names, the table of a paper, subsets and error analysis."""

import csv
import io
import os
import shutil
import subprocess
from statistics import fmean, stdev
from unittest import mock

import pytest
from support import TINY_KEY, TINY_XML, unavailable

from wsdbatch import api

AWKWARD = r"=[x] *a_b* | \input{x} & 5% $ # ~ ^ <b>"
SYSTEMS = {"ESCHER": "esc", "BEM": "bem", "SyntagRank": "syntagrank"}


@pytest.fixture(scope="module")
def lab(copy_of_new_home, tmp_path_factory, request):
    """`tiny`, and `lessons` with other senses of three of its words in other sentences."""
    folder = tmp_path_factory.mktemp("lab")
    wsd = copy_of_new_home(folder / "home")
    request.addfinalizer(wsd.discard)
    lessons = TINY_XML.replace(">She<", ">He<").replace(">Dogs<", ">Curs<")
    taught = TINY_KEY.replace("bank%1:14:00::", "bank%1:17:01::").replace("aardvark", "cat")
    for name, xml, key in [
        ("tiny", TINY_XML, TINY_KEY),
        ("lessons", lessons.replace("aardvark", "cat"), taught),
    ]:
        (folder / f"{name}.xml").write_text(xml)
        (folder / f"{name}.key").write_text(key)
        wsd("dataset", "import", name, folder / f"{name}.xml", "--key", folder / f"{name}.key")
    # The bank is a building, and not an institution; the bark is another kind of speech.
    (folder / "guess").write_text("t0 bank%1:06:00::\nt1 dog%1:05:00::\nt2 bark%2:32:01::")
    wsd("answers", "import", "tiny", folder / "guess", "--name", "guess")
    wsd("submit", "tiny,lessons", "first-sense", "--name", "First", "--wait")
    return wsd


@pytest.fixture(scope="module")
def maru(lab, mirror):
    for name, stem in SYSTEMS.items():
        for dataset, form in ("all-new", "ALLamended"), ("s10-new", "S10amended"):
            path = mirror / f"maru2022/predictions/{form}/{stem}-predictions.{form}.key.txt"
            lab("answers", "import", dataset, path, "--name", name)
    return lab


def test_a_name_stands_for_its_runs(lab):
    runs = lab.rows("results", "first")
    assert [(run["name"], run["dataset"]) for run in runs] == [
        ("First", "tiny"),
        ("First", "lessons"),
    ]
    assert runs[0]["job_id"] == runs[1]["job_id"]
    assert lab.rows("results", "--run", runs[1]["run_id"]) == runs[1:]
    (compared,) = lab.rows("compare", "first", "guess")  # on the one data set that both have
    assert (compared["first"], compared["first_system"]) == (
        runs[0]["run_id"],
        "First: first-sense",
    )
    assert "First: first-sense" in lab("compare", "first", "guess").out
    assert "First: first-sense" in lab("results", "first", "--by", "pos").out
    assert "First: first-sense, on lessons" in lab("explain", "first@lessons", "t0").out
    assert "or write first@tiny" in lab("answers", "export", "first", status=2).err
    assert "valid choices: " in lab("table", "nobody", status=2).err
    for name in "12", "lesk", " ":
        lab("submit", "tiny", "random", "--name", name, status=2)


def test_the_last_import_under_a_name_counts(lab, write):
    for line in "t0 bank%1:06:00::", "t0 bank%1:14:00::":
        lab("answers", "import", "tiny", write("a", line), "--name", "again")
    assert [run["correct"] for run in lab.rows("results", "again")] == [1]


def test_a_cell_is_filled_only_by_a_run_that_covers_it(lab):
    lab("submit", "tiny", "first-sense", "--pos", "n", "--name", "nouns", "--wait")
    nouns, guess = lab.rows("table", "nouns", "guess")
    assert (nouns["n"], nouns["v"], nouns["tiny"]) == (pytest.approx(400 / 7), None, None)
    assert (guess["kind"], guess["v"], guess["tiny"]) == ("imported", 0, 25)
    assert "choose what both have with --pos" in lab("compare", "nouns", "guess", status=2).err
    assert lab.rows("compare", "nouns", "guess", "--pos", "n")[0]["total"] == 4
    assert "tiny n" in lab.rows("table", "guess", "--pos", "n")[0]


def test_seeds_become_a_mean_and_a_deviation(lab):
    job = "submit", "tiny", "random", "seed=1,2,3,4,5", "--name", "chance", "--wait"
    assert "mean_f1" in lab(*job).out
    scores = [run["f1"] for run in lab.rows("results", "chance")]
    (row,) = lab.rows("table", "chance")
    assert stdev(scores) > 0
    assert (row["tiny"], row["tiny sd"]) == pytest.approx(
        (100 * fmean(scores), 100 * stdev(scores))
    )
    (means,) = lab.rows("results", "chance", "--by", "seed")
    assert (means["seeds"], means["sd_f1"]) == (5, pytest.approx(stdev(scores)))


def test_error_analysis_by_hand(lab):
    def counts(*options):
        rows = lab.rows("results", "guess", *options)
        return {list(row.values())[1]: (row["total"], row["correct"]) for row in rows}

    train = "--train", "lessons"
    assert counts("--by", "seen-word", *train) == {False: (1, 0), True: (4, 1)}
    assert counts("--by", "seen", *train) == {False: (2, 0), True: (3, 1)}
    assert counts("--by", "frequency", *train) == {"0": (2, 0), "1-5": (3, 1)}
    assert counts("--by", "seen", "--train", "lessons+tiny") == {True: (5, 1)}
    assert counts("--by", "pos", "--only", "seen=yes", *train) == {"n": (2, 1), "v": (1, 0)}
    by_class = counts("--by", "supersense")
    assert (by_class["verb.communication"], by_class["noun.group"]) == ((1, 1), (1, 0))
    assert lab.rows("results", "guess", "--grain", "supersense")[0]["correct"] == 2
    (macro,) = lab.rows("results", "guess", "--average", "sense")
    assert (macro["senses"], macro["f1"]) == (6, pytest.approx(2 / 6))  # both senses of `dog`
    assert "--train" in lab("results", "guess", "--by", "seen", status=2).err
    assert "polysemy is one of 0, " in lab("table", "guess", "--only", "polysemy=99", status=2).err


def test_the_views_agree_with_the_commands(maru):
    (run,) = maru.rows("results", "ESCHER@s10-new", "--average", "sense")
    of_run = f"where run_id = {run['run_id']}"
    assert maru.value(f"select avg(f1) from gold_sense_scores {of_run}") == pytest.approx(run["f1"])
    for view, split, column, train in [
        ("supersense_scores", "supersense", "supersense", []),
        ("frequency_scores", "frequency", "band", ["--train", "all-new"]),
    ]:
        rows = maru.rows("results", "ESCHER@s10-new", "--by", split, *train)
        condition = " and train = 'all-new'" * bool(train)
        query = f"select {column} as part, sum(correct) as n from {view} {of_run}{condition}"
        in_view = {row["part"]: row["n"] for row in maru.sql(f"{query} group by 1")}
        assert in_view == {row[column]: row["correct"] for row in rows}


def test_escher_has_its_published_macro_f1(maru):
    (run,) = maru.rows("results", "ESCHER@all-new", "--average", "sense")
    assert round(100 * run["f1"], 1) == 78.7


def test_marks_are_corrected_for_the_number_of_tests(maru):
    table = "table", *SYSTEMS, "--dataset", "s10-new", "--against", "ESCHER", "--published"
    escher, bem, syntagrank, *published = maru.rows(*table)
    assert (escher["s10-new p"], round(escher["s10-new"], 1)) == (None, 82.1)
    assert {row["kind"] for row in published} == {"published"}
    alone = maru.rows("compare", "BEM@s10-new", "ESCHER", "--pos", "v")[0]["bootstrap_p"]
    assert alone < 0.05 < bem["v p"] == pytest.approx(5 * alone)  # the fourth least of 8
    assert syntagrank["s10-new p"] < 0.001
    lines = maru(*table, "--format", "markdown").out.splitlines()
    assert "**82.2**" in lines[3] and "↓" not in lines[3] and "66.7↓" in lines[4]
    with mock.patch.dict(os.environ, maru.environment):
        rows = api.table(SYSTEMS, dataset="s10-new", against="ESCHER", published=True)
    assert rows[1] == bem


def test_a_part_of_all_is_its_own_data_set(lab, mirror):
    answers = mirror / "unified/system-outputs/luan2020-ims.key"
    for dataset in "all", "semeval2007":
        lab("answers", "import", dataset, answers, "--name", f"IMS-{dataset}")
    pair = "IMS-all", "IMS-semeval2007"
    assert "try --source semeval2007" in lab("compare", *pair, status=2).err
    (same,) = lab.rows("compare", *pair, "--source", "semeval2007")
    assert (same["total"], same["only_first_right"], same["only_second_right"]) == (455, 0, 0)
    whole, part = lab.rows("table", *pair)
    assert (part["semeval2007"], part["all"]) == (whole["semeval2007"], None)
    parts = lab.rows("compare", pair[0], pair[0], "--by", "source")
    assert [row["total"] for row in parts] == [2282, 1850, 455, 1644, 1022]


def test_ones_own_published_figures(lab, write):
    figures = write("f.csv", "System;Dataset;POS;F1\nOld;tiny;;61,5\nOld;tiny;noun;70%\nOld;x;;1\n")
    _, old = lab.rows("table", "guess", "--figures", figures)
    assert (old["kind"], old["tiny"], old["n"], old["v"]) == ("published", 61.5, 70, None)
    for text, problem in ("a,tiny,0.6", "in percent"), ("a,tiny,61\na,tiny,62", "line 3"):
        path = write("bad.csv", f"system,dataset,f1\n{text}")
        assert problem in lab("table", "guess", "--figures", path, status=1).err


def test_names_stay_text_and_latex_compiles(maru, write, tmp_path):
    maru("answers", "import", "tiny", write("a", TINY_KEY), "--name", AWKWARD)
    cells = list(csv.reader(io.StringIO(maru("table", AWKWARD, "--format", "csv").out)))
    assert cells[1][0] == f"'{AWKWARD}"
    assert r"\| \\input{x}" in maru("table", AWKWARD, "--format", "markdown").out
    if not shutil.which("pdflatex"):
        unavailable("pdflatex is not installed")
    maru("submit", "tiny", "random", "seed=1,2", "--name", "drawn", "--wait")
    table = "table", AWKWARD, "drawn", "SyntagRank@all-new", "--against", "BEM", "--published"
    latex = maru(*table, "--resamples", 100, "--format", "latex").out
    assert all(mark in latex for mark in (r"\textbf", r"\downarrow", r"\pm", r"\multicolumn"))
    paper = write("p.tex", rf"\documentclass{{article}}\begin{{document}}{latex}\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", paper]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
