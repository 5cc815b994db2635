"""The manual's examples, run as they stand."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from wsdbatch import api
from wsdbatch.analysis.experiments.description import read_experiment
from wsdbatch.errors import UsageError

DOCS = Path(__file__).parents[1] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def run_python(code, cli):
    names = {}
    with mock.patch.dict(os.environ, cli.environment):
        exec(code, names)
    return names


def test_the_views_and_recipes(own_wsd, write):
    wsd = own_wsd
    wsd("thesaurus", "import", "own", write("own", "only,exclusively,finally\nwell,easily,fully"))
    runs = wsd.rows(
        "submit", "semcor-sample", "vote", "source=own", "k=1,9", "--pos", "r", "--wait"
    )
    best, hardest, disagreeing, confused, reached = map(wsd.sql, examples("sql.md", "sql"))
    assert [row["precision"] for row in best] == [max(run["precision"] for run in runs)]
    assert hardest[0]["recall"] == 0
    assert {row["lemma"] for row in disagreeing} <= {"only", "well"}
    assert disagreeing
    assert confused[0]["errors"] > 1
    assert [row["reached"] for row in reached] == [1, 2]
    (code,) = examples("sql.md", "python")
    assert list(run_python(code, wsd)["table"]["own"]) == [run["precision"] for run in runs]

    table = (
        (DOCS / "sql.md")
        .read_text()
        .replace(
            "*scores*, `inventory", "`total, attempted, correct, precision, recall, f1, inventory"
        )
        .replace("`, `", ", ")
        .replace("`, *scores*", ", total, attempted, correct, precision, recall, f1`")
    )
    documented = dict(re.findall(r"^\| `(\w+)` \| .* \| `(.*)` \|$", table, re.MULTILINE))
    views = wsd.sql(
        """select table_name, string_agg(column_name, ', ' order by ordinal_position) as names
        from information_schema.columns
        join information_schema.views using (table_schema, table_name)
        where table_schema = 'public' group by 1"""
    )
    assert documented == {view["table_name"]: view["names"] for view in views}


def test_from_a_sweep_to_a_table(own_wsd, mirror, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(mirror / "unified/system-outputs/luan2020-ims.key", "ims.key")
    lines = examples("experiments.md", "sh")[0].splitlines()
    printed = [own_wsd(*shlex.split(line, comments=True)[1:]).out for line in lines]
    assert "mcnemar_p" in printed[2]
    assert "«art»" in printed[4]
    assert "IMS" in printed[5]
    assert "Tejada" in Path("report.html").read_text()


def test_tagging_a_corpus(own_wsd, write, monkeypatch):
    monkeypatch.chdir(write("corpus/story.txt", "Banks lend money.").parents[1])
    lines = "".join(examples("tagging.md", "sh")).splitlines()
    _, whole, one, uses, counts, table = (own_wsd(*shlex.split(line)[1:]).out for line in lines)
    assert "Supersense=noun.group" in Path("tagged.conllu").read_text()
    assert "break_down" in whole
    assert all("bank%1:14:00::" in printed for printed in (one, uses, counts))
    assert table.splitlines()[1] == "story.txt,0,5,Banks,bank%1:14:00::"
    from_api, from_spacy = (run_python(code, own_wsd) for code in examples("tagging.md", "python"))
    assert ("bank", "bank%1:17:01::") in from_api["senses"]
    assert ("dog", "dog%1:05:00::", "noun.animal") in from_spacy["senses"]


def test_ones_own_dictionary_and_labels(own_wsd, write, monkeypatch):
    monkeypatch.chdir(write("story.txt", "Click the mouse.").parent)
    for name, table in zip(
        ["dictionary", "examples"], examples("inventories.md", "csv"), strict=True
    ):
        write(f"{name}.csv", table)
    lines = "".join(examples("inventories.md", "sh")).splitlines()
    printed = [own_wsd(*shlex.split(line)[1:]).out for line in lines]
    assert "animal" in printed[1]
    assert own_wsd.value("select answer from instance_results") == "device"


def test_the_example_experiment(write):
    described = read_experiment(write("own.toml", examples("experiments.md", "toml")[0]))
    assert described.table[0].series[0].published == {"10": 0.55, "mean": 0.56}


def test_the_api(wsd):
    names = run_python(examples("python.md", "python")[0], wsd)
    assert names["test"]["difference"] == pytest.approx(names["wide"]["f1"] - names["narrow"]["f1"])
    assert sum(word["total"] for word in names["words"]) == 2 * names["wide"]["total"]
    assert (names["score"], names["choice"].sense) == (19, "bank%1:14:00::")


def test_methods_need_no_service(offline, lexicon):
    with mock.patch.dict(os.environ, offline.environment):
        assert len(api.disambiguate("Turn off the lights", "lights", "n").scores) == 15
        assert api.disambiguate("", "tracked vehicles").sense == "tracked_vehicle%1:06:00::"
        assert api.disambiguate("Banks lend money", "banks").sense.startswith("bank%")
        assert api.disambiguate("I use bing", "bing").sense is None
        with pytest.raises(UsageError, match="needs training"):
            api.disambiguate("a bank", "bank", method="lvq")


def test_a_method_that_reads_documents_and_another_run(own_wsd, write):
    wsd = own_wsd
    site = write("one_sense.py", examples("python.md", "python")[2]).parent
    write("one_sense-1.dist-info/METADATA", "Name: one-sense\nVersion: 1")
    write(
        "one_sense-1.dist-info/entry_points.txt",
        "[wsdbatch.methods]\none-sense = one_sense:OneSense",
    )
    wsd.environment["PYTHONPATH"] = str(site)
    drawn = wsd.run("semcor-sample", "random", "--pos", "r")["run_id"]
    job = "semcor-sample", "one-sense", f"run={drawn}", "--pos", "r"
    assert " done " in wsd.spawn("submit", *job, "--wait").communicate(timeout=120)[0]

    def most_senses(run_id):
        by_text = f"from instance_results where run_id = {run_id} group by left(instance, 6), lemma"
        return wsd.value(f"select max(n) from (select count(distinct answer) as n {by_text}) as t")

    assert most_senses(wsd.rows("results")[0]["run_id"]) == 1 < most_senses(drawn)


def test_a_method_of_ones_own(own_wsd, write, tmp_path):
    write("package/simple_lesk.py", examples("python.md", "python")[1])
    package, site = (
        write("package/pyproject.toml", examples("python.md", "toml")[0]).parent,
        tmp_path / "site",
    )
    install = ["pip", "install", "--no-build-isolation", "--no-index", "--target", site, package]
    subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)
    own_wsd.run("semcor-sample", "random", "--pos", "r")  # so the workers are older than the method

    def recalls():
        command = [
            "wsdbatch",
            "submit",
            "semcor-sample",
            "simple-lesk",
            "sentences=0,2",
            "--pos",
            "r",
            "--wait",
        ]
        environment = os.environ | own_wsd.environment | {"PYTHONPATH": str(site)}
        subprocess.run([sys.executable, "-m", *command], env=environment, check=True, timeout=120)
        return [run["recall"] for run in own_wsd.rows("results")]

    narrow, wide = recalls()
    assert 0.3 < narrow < wide
    source = site / "simple_lesk.py"
    source.write_text(source.read_text().replace("len(context & gloss)", "0"))
    assert recalls()[1] < narrow


def test_from_runs_to_a_paper(own_wsd, mirror, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, stem in ("escher", "esc"), ("bem", "bem"):
        answers = f"maru2022/predictions/S10amended/{stem}-predictions.S10amended.key.txt"
        shutil.copy(mirror / answers, f"{name}.key")
    lines = examples("paper.md", "sh")[0].splitlines()
    printed = [own_wsd(*shlex.split(line)[1:]).out for line in lines]
    assert r"62.4\rlap{$^\downarrow$}" in Path("table.tex").read_text()
    assert "corrected_p" in printed[5]
    assert "21-100" in printed[6]
    assert "Added 0 jobs; 2 here" in own_wsd("job", "import", "ours.zip").err


def test_a_learner_is_tried_in_process_and_then_submitted(own_wsd, write):
    wsd, code = own_wsd, examples("python.md", "python")[3]
    path = write("naive_bayes.py", code)
    write("bayes-1.dist-info/METADATA", "Name: bayes\nVersion: 1")
    write(
        "bayes-1.dist-info/entry_points.txt", "[wsdbatch.methods]\nbayes = naive_bayes:NaiveBayes"
    )
    wsd.environment["PYTHONPATH"] = str(path.parent)
    settings = "folds=3", "fraction=0.8"
    wsd("up", "--workers", "0")
    with mock.patch.dict(os.environ, wsd.environment):
        method = run_python(code, wsd)["NaiveBayes"]
        tried = api.try_method(
            "semcor-sample", method, word="only.r", limit=20, folds=3, fraction=0.8
        )
    assert len({row["answer"] for row in tried}) > 1
    assert wsd.rows("status") == wsd.rows("artifact", "list") == []

    broken = write("broken.py", code.replace("examples = training", "1 / 0; examples = training"))
    command = [sys.executable, "-m", "wsdbatch", "try", "semcor-sample", f"{broken}:NaiveBayes"]
    debugged = subprocess.run(
        [*command, *settings, "--pdb"],
        input="p len(training.candidates) > 1\nq\n",
        env=os.environ | wsd.environment,
        capture_output=True,
        text=True,
    )
    assert "(Pdb) True" in debugged.stdout
    assert "ZeroDivisionError" in debugged.stderr

    wsd("down")
    wsd.spawn("up", "--workers", "1").communicate(timeout=120)
    job = wsd.spawn("submit", "semcor-sample", "bayes", *settings, "--pos", "r", "--wait")
    assert " done " in job.communicate(timeout=120)[0]
    stored = {row["instance"]: row["answer"] for row in wsd.answers({"run_id": 1})}
    assert all(stored[row["instance"]] == row["answer"] for row in tried)
