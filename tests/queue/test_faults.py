"""Faults on real processes: of the services, of single instances, and of the disk."""

import os
import subprocess
import time

import pytest
from support import CHECKOUT, TINY_KEY, TINY_XML, Cli, eventually, needs_root

from benchmarks import faults
from wsdbatch.jobs import following


def test_one_of_each_fault_changes_no_answer(programs, lexicon):
    sweep = [
        "semcor-sample",
        "lesk",
        "window=2,5,10",
        "sentences=0,2",
        "--chunk-size",
        "15",
    ]
    outcome = faults.run(sweep, len(faults.FAULTS), seed=1)
    assert len(outcome.faults) == len(faults.FAULTS)
    assert outcome.answers == 6 * 10_287


@pytest.fixture
def poisonable(own_wsd, write, monkeypatch):
    plugin = str(CHECKOUT / "tests/plugin")
    monkeypatch.syspath_prepend(plugin)
    own_wsd.environment |= {"PYTHONPATH": plugin}
    own_wsd("dataset", "import", "tiny", write("t.xml", TINY_XML), "--key", write("k", TINY_KEY))
    return own_wsd


def test_poison_is_isolated_and_tried_again_on_resume(poisonable, write):
    wsd = poisonable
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

    plan.write_text("t2 spin")  # only the lease can tell of this one, so make it short
    wsd.environment["WSDBATCH_LEASE_SECONDS"] = "2"
    wsd("down")
    assert "job 1 failed" in wsd("resume", "--wait", status=1).err
    assert wsd.sql("select instance from failures") == [{"instance": "t2"}]
    plan.write_text("")
    (run,) = wsd.rows("resume", "--wait")
    assert wsd.answers(run) == wsd.answers(wsd.run("tiny", "first-sense"))

    (run,) = wsd.rows("submit", "tiny", "untrainable", "folds=2", "--wait", status=1)
    assert len(wsd.answers(run)) == 4
    assert wsd.sql("select stage, lemma from failures order by 1") == [
        {"stage": "score", "lemma": "dog"},
        {"stage": "train", "lemma": "dog"},
    ]


def test_broken_methods_hold_nothing_up(poisonable):
    listed = poisonable("methods")
    assert "poisoned" in listed.out
    assert "unloadable cannot be loaded" in listed.err
    assert (
        "poisoned" in poisonable("submit", "tiny", "unbuildable", "folds=2", "--wait", status=1).err
    )


def test_a_worker_that_stops_hearing_the_broker_connects_again(poisonable):
    wsd = poisonable
    wsd("down")
    wsd.environment["WSD_TEST_DEAF"] = "1"
    wsd("up")
    del wsd.environment["WSD_TEST_DEAF"]
    wsd("submit", "tiny", "random")
    eventually(lambda: wsd.value("select state from jobs") == "done", seconds=60)
    assert "does not receive its own wake-ups" in wsd.private.workers.log.read_text()


def test_cancel_frees_the_workers_at_once(poisonable, write):
    wsd = poisonable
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
