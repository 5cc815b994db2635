"""The manual's examples, run as they stand."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from inspect import signature
from pathlib import Path
from unittest import mock

import pytest

from wsdbatch import api
from wsdbatch.analysis.experiments.description import read_experiment
from wsdbatch.errors import UsageError

DOCS = Path(__file__).parents[1] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def follow(blocks, wsdbatch):
    """Run the commands of `console` blocks, and check that each prints the lines shown under it.

    Spacing and the rules under headings do not count, and … stands for anything.
    """
    for step in re.split(r"^\$ ", "".join(blocks), flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        program, *arguments = shlex.split(command)
        if program == "wsdbatch":
            printed = "".join(wsdbatch(*arguments))
        else:
            printed = subprocess.check_output(command, shell=True, encoding="utf-8")
        unread = (" ".join(line.split()) for line in printed.splitlines())
        for line in shown:
            if line.strip("-… "):
                parts = (re.escape(" ".join(part.split())) for part in line.split("…"))
                is_shown = re.compile(".*".join(parts)).fullmatch
                assert any(map(is_shown, unread)), f"{command}\nlacks {line}\nin {printed}"


def prose(path):
    return re.sub(r"```.*?```", "", path.read_text(), flags=re.DOTALL)


def anchors(path):
    """Those that GitHub gives to its headings."""
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def run_python(code, cli):
    names = {}
    with mock.patch.dict(os.environ, cli.environment):
        exec(code, names)
    return names


def test_every_link_leads_somewhere():
    at_the_top = (DOCS.parent / f"{name}.md" for name in ("README", "ARCHITECTURE", "CHANGELOG"))
    broken = []
    for page in [*at_the_top, *DOCS.rglob("*.md")]:
        for link in re.findall(r'(?:\]\(|src=")(?!\w+:)([^)"]+)', prose(page)):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(DOCS.parent)}: {link}")
    assert broken == []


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


def test_the_tutorial_on_evaluating(own_wsd, mirror, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(mirror / "unified/system-outputs/luan2020-ims.key", "ims.key")
    follow(examples("tutorials/evaluate.md", "console"), own_wsd)
    assert r"69.0\rlap{$^\uparrow$}" in Path("table.tex").read_text()
    assert "IMS" in Path("report.html").read_text()


def test_the_tutorial_on_tagging(own_wsd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow(examples("tutorials/tag.md", "console"), own_wsd)


def test_the_tutorial_on_spanish_and_ones_own_dictionary(own_wsd, mirror, write, monkeypatch):
    page = "tutorials/languages.md"
    for name, table in zip(["dictionary", "examples"], examples(page, "csv"), strict=True):
        monkeypatch.chdir(write(f"{name}.csv", table).parent)
    follow(examples(page, "console") + examples("inventories.md", "console"), own_wsd)


def test_from_a_sweep_to_a_report(own_wsd, mirror, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow(examples("experiments.md", "console"), own_wsd)
    assert "Tejada" in Path("report.html").read_text()
    assert list(Path("plots").iterdir())


def test_tagging_with_no_service(offline, lexicon):
    follow(examples("tagging.md", "console"), offline)
    from_api, from_spacy = (run_python(code, offline) for code in examples("tagging.md", "python"))
    assert ("bank", "bank%1:17:01::") in from_api["senses"]
    assert ("dog", "dog%1:05:00::", "noun.animal") in from_spacy["senses"]


def test_scoring_files_and_importing_edges(own_wsd, write, monkeypatch):
    monkeypatch.chdir(write("edges.csv", examples("formats.md", "csv")[0]).parent)
    follow(examples("formats.md", "console"), own_wsd)


def test_the_example_experiment(write):
    described = read_experiment(write("own.toml", examples("experiments.md", "toml")[0]))
    assert described.table[0].series[0].published == {"10": 0.55, "mean": 0.56}


def test_the_api(wsd):
    names = run_python(examples("python.md", "python")[0], wsd)
    assert names["test"]["difference"] == pytest.approx(names["wide"]["f1"] - names["narrow"]["f1"])
    assert sum(word["total"] for word in names["words"]) == 2 * names["wide"]["total"]
    assert (names["score"], names["choice"].sense) == (19, "bank%1:14:00::")


def test_the_page_of_the_api_has_every_function_and_parameter():
    page = (DOCS / "python.md").read_text()
    stood_for = {
        "**subset": "pos source only train grain",
        "**test": "resamples seed unit",
    }
    for name in set(api.__all__) - {"Choice", "Job"}:
        shown = re.search(rf"^{name}\((.*?)\) ->", page, re.MULTILINE | re.DOTALL)[1]
        for short, names in stood_for.items():
            shown = shown.replace(short, " ".join(f"{one}:" for one in names.split()))
        assert set(re.findall(r"(\w+):", shown)) == set(signature(getattr(api, name)).parameters)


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
    site = write("one_sense.py", examples("plugins.md", "python")[1]).parent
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
    write("package/simple_lesk.py", examples("plugins.md", "python")[0])
    package, site = (
        write("package/pyproject.toml", examples("plugins.md", "toml")[0]).parent,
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
    quick = [block for block in examples("paper.md", "console") if "curve" not in block]
    follow(quick, own_wsd)
    assert r"62.4\rlap{$^\downarrow$}" in Path("table.tex").read_text()
    assert "corrected_p" in own_wsd("compare", "ESCHER", "BEM", "--by", "pos").out
    by_frequency = own_wsd("results", "ESCHER", "--by", "frequency", "--train", "semcor-sample")
    assert "21-100" in by_frequency.out


def test_a_learner_is_tried_in_process_and_then_submitted(own_wsd, write):
    wsd, code = own_wsd, examples("plugins.md", "python")[2]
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
