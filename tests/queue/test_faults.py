"""Faults on real processes: of the services, of single instances, and of the disk."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import TINY_KEY, TINY_XML, Cli, eventually, needs_root

from benchmarks import faults
from wsdbatch.jobs import following


def test_one_of_each_fault_changes_no_answer(programs, lexicon):
    jobs = [
        "semcor-sample lesk window=2,5,10 sentences=0,2 --chunk-size 25",
        "semcor-sample lvq folds=2 --pos r --chunk-size 10",
        "text lesk --chunk-size 500",
        "semcor-sample llm model=scripted --pos a --chunk-size 15",
    ]
    outcome = faults.run(jobs, len(faults.FAULTS), seed=1)
    assert len(outcome.faults) == len(faults.FAULTS)
    assert outcome.answers[0] == 6 * 10_287
    assert all(outcome.answers)
    assert outcome.calls[0] > 500


def test_poison_is_isolated_and_tried_again_on_resume(with_plugins, write):
    wsd = with_plugins
    wsd.environment["WSDBATCH_CHUNK_SECONDS"] = "2"
    wsd("down")
    plan = write("plan", "t0 raise\nt1 die\nt2 hang")
    (run,) = wsd.rows("submit", "tiny", "poisoned", f"plan={plan}", "--wait", status=1)
    assert (run["state"], run["f1"]) == ("failed", None)
    assert [row["instance"] for row in wsd.answers(run)] == ["t3", "t4"]
    errors = {row["instance"]: row["error"] for row in wsd.sql("select * from failures")}
    assert sorted(errors) == ["t0", "t1", "t2"]
    assert errors["t0"] == "ValueError: poisoned"
    assert "SIGKILL" in errors["t1"]
    assert "over 2 seconds" in errors["t2"]

    plan.write_text("t1 swallow\nt2 spin")  # only the lease can tell of these, so make it short
    wsd.environment["WSDBATCH_LEASE_SECONDS"] = "2"
    wsd("down")
    assert "job 1 failed" in wsd("resume", "--wait", status=1).err
    assert wsd.value("select string_agg(instance, ' ' order by instance) from failures") == "t1 t2"
    plan.write_text("")
    (run,) = wsd.rows("resume", "--wait")
    assert wsd.answers(run) == wsd.answers(wsd.run("tiny", "first-sense"))

    (run,) = wsd.rows("submit", "tiny", "untrainable", "folds=2", "--wait", status=1)
    assert len(wsd.answers(run)) == 4
    assert wsd.sql("select stage, lemma from failures order by 1") == [
        {"stage": "score", "lemma": "dog"},
        {"stage": "train", "lemma": "dog"},
    ]


def test_a_hang_costs_about_one_time_limit(with_plugins, write):
    wsd = with_plugins
    wsd.environment["WSDBATCH_CHUNK_SECONDS"] = "10"
    wsd("down")
    plan = write("plan", "br-a01.s002.t001 hang")
    (run,) = wsd.rows(
        "submit", "semcor-sample", "poisoned", f"plan={plan}", "--pos", "n", "--wait", status=1
    )
    (failure,) = wsd.sql("select instance, traceback from failures")
    assert failure["instance"] == "br-a01.s002.t001"
    assert "time.sleep(600)" in failure["traceback"]
    assert len(wsd.answers(run)) == run["total"] - 1
    # It is met with its chunk and with its word, each for a tenth of the limit, and then alone.
    assert len(Path(f"{plan}.log").read_text().splitlines()) == 3


def test_a_typo_fails_at_once_with_its_traceback(with_plugins):
    wsd = with_plugins
    error = wsd("submit", "semcor-sample", "faulty", "fault=typo", "--wait", status=1).err
    assert "AttributeError: 'Sense' object has no attribute 'kye'" in error
    assert 'wsd_test_methods.py", line' in error
    assert wsd.value("select max(attempts) from chunks") == 1
    untried = wsd.value("select count(*) from failures where error like 'not tried%%'")
    assert untried > 0.9 * 10_287


def test_a_variant_fails_alone(with_plugins, tmp_path):
    wsd, faults = with_plugins, "fault=none,typo,synsets,nan,details,die,exit"
    good, *bad = wsd.rows("submit", "tiny", "faulty", faults, "--wait", status=1)
    expected = wsd.run("tiny", "first-sense")
    assert (good["state"], good["f1"]) == ("done", expected["f1"])
    assert wsd.answers(good) == wsd.answers(expected)
    assert {(run["state"], run["f1"]) for run in bad} == {("failed", None)}
    errors = wsd.sql("select min(error) from failures group by run_id order by run_id")
    causes = (
        "kye",
        "3 of the 3 labels",
        "not a number",
        "not JSON serializable",
        "SIGKILL",
        "is missing",
    )
    for error, cause in zip(errors, causes, strict=True):
        assert cause in error["min"]

    # Whatever needs a finished run takes the good one, and says that the others are left out.
    for by in "instance", "word":
        assert {row["run_id"] for row in wsd.rows("results", 1, "--by", by, status=1)} == {1}
    assert "run 2 is failed" in wsd("report", 1, "-o", tmp_path / "report.html").err
    assert wsd.rows("compare", good["run_id"], expected["run_id"])[0]["difference"] == 0
    assert wsd.rows("submit", "tiny", "faulty")[0]["state"] == "done"  # reused


def test_workers_that_are_spawned_do_jobs(with_plugins):
    wsd = with_plugins
    wsd("down")
    wsd.environment["WSD_TEST_SPAWN"] = "1"
    wsd("up")
    del wsd.environment["WSD_TEST_SPAWN"]
    wsd("submit", "tiny", "first-sense")
    eventually(lambda: wsd.value("select state from jobs") == "done")
    assert wsd.rows("results")[0]["correct"] == 2
    commands = [" ".join(child.cmdline()) for child in wsd.private.workers.process().children()]
    assert any("spawn_main" in command for command in commands)


@pytest.mark.parametrize("name", ["workers", "postgres", "valkey"])
def test_waiting_restarts_private_services_that_die(with_plugins, write, name):
    wsd, plan = with_plugins, write("plan", "t0 hang")
    wsd.environment["WSDBATCH_LEASE_SECONDS"] = "2"
    wsd("down")
    waiting = wsd.spawn("submit", "tiny", "poisoned", f"plan={plan}", "--wait")
    eventually(Path(f"{plan}.log").exists)
    plan.write_text("")
    for daemon in {getattr(wsd.private, name), wsd.private.workers}:
        os.killpg(daemon.process().pid, signal.SIGKILL)
    out, err = waiting.communicate(timeout=120)
    assert waiting.returncode == 0, err
    assert " done " in out


def test_waiting_ends_if_the_services_are_stopped_on_purpose(with_plugins, write):
    wsd, plan = with_plugins, write("plan", "t0 hang")
    waiting = wsd.spawn("submit", "tiny", "poisoned", f"plan={plan}", "--wait")
    eventually(Path(f"{plan}.log").exists)
    wsd("down")
    assert "wsdbatch resume" in waiting.communicate(timeout=120)[1]
    assert wsd.private.postgres.process() is None


def test_broken_methods_hold_nothing_up(with_plugins):
    listed = with_plugins("methods")
    assert "poisoned" in listed.out
    assert "unloadable cannot be loaded" in listed.err
    assert "pip knows no package" in with_plugins("submit", "tiny", "misnamed", status=1).err
    assert (
        "poisoned"
        in with_plugins("submit", "tiny", "unbuildable", "folds=2", "--wait", status=1).err
    )


def test_a_worker_that_stops_hearing_the_broker_connects_again(with_plugins):
    wsd = with_plugins
    wsd("down")
    wsd.environment["WSD_TEST_DEAF"] = "1"
    wsd("up")
    del wsd.environment["WSD_TEST_DEAF"]
    wsd("submit", "tiny", "random")
    eventually(lambda: wsd.value("select state from jobs") == "done", seconds=60)
    assert "does not receive its own wake-ups" in wsd.private.workers.log.read_text()


def test_cancel_frees_the_workers_at_once(with_plugins, write):
    wsd = with_plugins
    wsd("up", "--workers", "1")
    wsd("submit", "tiny", "poisoned", f"plan={write('plan', 't0 hang')}")
    eventually(lambda: wsd.value("select count(*) from chunks where state = 'running'"))
    wsd("cancel", 1)
    wsd("submit", "tiny", "random")
    eventually(lambda: wsd.value("select state from jobs where id = 2") == "done", seconds=60)
    wsd("job", "remove", 1, 2)
    assert wsd.value("select (select count(*) from answers) + (select count(*) from chunks)") == 0


def test_waiting_with_no_worker_says_so(own_wsd, write, monkeypatch):
    def start_workers_when_told(message):
        assert "No live worker" in message
        own_wsd.private.start(workers=1)

    own_wsd("up", "--workers", "0")
    own_wsd("dataset", "import", "tiny", write("t.xml", TINY_XML), "--key", write("k", TINY_KEY))
    monkeypatch.setattr(following, "WORKER_PATIENCE", 0.5)
    monkeypatch.setattr(following, "notice", start_workers_when_told)
    assert own_wsd.run("tiny", "random")["state"] == "done"


@pytest.fixture
def small_disk(programs, lexicon, tmp_path):
    needs_root("mounting a small disk")
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=500m", "tmpfs", tmp_path], check=True)
    cli = Cli(tmp_path / "home")
    yield cli
    cli("down")
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_a_full_disk_loses_nothing(small_disk, tmp_path):
    wsd, job = small_disk, ("semcor-sample", "random", "seed=1,2,3")
    expected = wsd.rows("submit", *job, "--wait")
    wsd("up", "--workers", "0")
    job_id = wsd.rows("submit", *job, "--fresh")[0]["job_id"]
    wsd("up", "--workers", "1")
    eventually(lambda: wsd.value(f"select state from jobs where id = {job_id}") == "running")

    filler = tmp_path / "filler"
    with filler.open("wb") as stream, pytest.raises(OSError, match="No space"):
        while True:
            os.write(stream.fileno(), bytes(2**20))
    time.sleep(3)
    refusal = wsd(
        "dataset", "import", "more", *faults.nltk_part("semcor").glob("brown2/*/*1.xml"), status=1
    )
    assert "No space left on device" in refusal.err
    filler.unlink()

    wsd("status", job_id, "--watch")
    assert "more" not in wsd("dataset", "list").out
    for run, undisturbed in zip(wsd.rows("results", job_id), expected, strict=True):
        assert wsd.answers(run) == wsd.answers(undisturbed)
