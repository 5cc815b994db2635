"""Leases, and what happens when workers die."""

import os
import signal
from contextlib import suppress

import pytest
from sqlalchemy.exc import OperationalError
from support import TINY_KEY, TINY_XML, eventually

from wsdbatch.inventories.sense_keys import word_of_key
from wsdbatch.queue import leases, settling
from wsdbatch.queue.chunks import Fault, LeaseLost, Outcome
from wsdbatch.queue.watchdog import Watchdog
from wsdbatch.queue.worker import Assignment, Worker
from wsdbatch.tasks.registry import TASKS, installed_code


def test_killed_workers_resume_to_the_answers_of_an_undisturbed_run(own_wsd, lexicon, write):
    wsd = own_wsd
    common = [word_of_key(s.key).lemma for s in lexicon.wordnet.all_senses() if s.frequency > 20]
    few = "".join(f"{lemma},{','.join(common[at + 1 :][:40])}\n" for at, lemma in enumerate(common))
    wsd("thesaurus", "import", "few", write("few", few))
    wsd.environment["WSDBATCH_LEASE_SECONDS"] = "600"  # so only `resume` can free a chunk
    job = ("submit", "semcor-sample", "vote", "source=few", "k=1,3", "--chunk-size", "100")
    runs = wsd.rows(*job)

    def stored():
        return wsd.value("select count(*) from answers")

    so_far = 0
    for _ in range(3):
        eventually(lambda: stored() > so_far + 500)  # noqa: B023
        os.killpg(wsd.private.workers.process().pid, signal.SIGKILL)
        eventually(lambda: wsd.private.workers.process() is None)
        so_far = stored()
        assert so_far < 2 * runs[0]["total"]
        assert wsd.value("select count(f1) + count(recall) from word_scores") == 0
        wsd("resume")
    wsd("down")
    resumed = wsd.rows("resume", runs[0]["job_id"], "--wait")

    wsd("cache", "clear")
    for interrupted, undisturbed in zip(
        resumed, wsd.rows(*job[:-2], "--wait", "--fresh"), strict=True
    ):
        assert len(wsd.answers(interrupted)) == interrupted["total"]
        assert wsd.answers(interrupted) == wsd.answers(undisturbed)
    assert "Nothing to resume" in wsd("resume", runs[0]["job_id"]).err


@pytest.fixture
def idle(own_wsd, write):
    """Services with no worker, so that the test can play one."""
    own_wsd("up", "--workers", "0")
    own_wsd("dataset", "import", "tiny", write("t.xml", TINY_XML), "--key", write("k", TINY_KEY))
    return own_wsd


def claim(wsd):
    return leases.claim(wsd.service.engine, installed_code())


def finish(wsd, lease):
    engine, task = wsd.service.engine, TASKS[lease.task]
    with suppress(LeaseLost), (watchdog := Watchdog(engine, lease)).watching():
        settling.complete(engine, lease, task.do(Assignment(engine, lease, watchdog)), task.review)


def test_only_the_current_lease_commits(idle):
    idle("submit", "tiny", "first-sense")
    stale = claim(idle)
    assert claim(idle) is None
    idle.value("update chunks set lease_until = now() returning 1")
    current = claim(idle)
    finish(idle, stale)
    assert idle.value("select count(*) from answers") == 0
    finish(idle, current)
    finish(idle, current)
    assert idle.value("select count(*) from answers") == 5
    assert idle.rows("status")[0]["state"] == "done"

    idle("submit", "tiny", "random")
    lease = claim(idle)
    idle("cancel", lease.job_id)
    finish(idle, lease)
    (run,) = idle.rows("resume", lease.job_id)
    assert (run["state"], run["attempted"], run["f1"]) == ("cancelled", 0, None)


def test_a_writer_that_froze_is_cut_off(idle, monkeypatch):
    idle("submit", "tiny", "first-sense")
    frozen = claim(idle)

    def freeze(connection):
        idle.value("update chunks set lease_until = now() returning pg_sleep(1.1)")
        monkeypatch.setenv("WSDBATCH_LEASE_SECONDS", "1")
        Worker(idle.service.engine, idle.service.broker, TASKS, []).heartbeat("another", 1, 0)
        connection.exec_driver_sql("select pg_sleep(60)")

    with pytest.raises(OperationalError, match="terminating connection"):
        settling.complete(idle.service.engine, frozen, Outcome(freeze), TASKS["score"].review)


def test_a_failing_chunk_is_tried_again_then_divided_then_given_up(idle):
    idle("submit", "tiny", "random", "seed=1,2")
    engine, task, failed = idle.service.engine, TASKS["score"], []
    while lease := claim(idle):
        if 3 in lease.span and 2 in lease.run_ids:
            failed.append((len(lease.span), lease.run_ids))
            pieces = task.divide(engine, lease)
            settling.fail(engine, lease, Fault("broken"), pieces, task.review, retry=True)
        else:
            finish(idle, lease)
    assert failed == [(5, [1, 2])] * 2 + [(1, [1, 2])] + [(1, [2])] * 3
    assert idle.sql("select run_id, instance from failures") == [{"run_id": 2, "instance": "t1"}]
    assert idle.value("select count(*) from answers") == 9
    assert [run["state"] for run in idle.rows("results")] == ["done", "failed"]

    idle.value("update jobs set needs = 'random 0.0' returning 1")
    assert "has changed" in idle("resume", "--wait", status=1).err
    assert idle.rows("status")[0]["state"] == "failed"


def test_jobs_take_turns_and_wait_for_the_right_code(idle):
    for _ in range(2):
        idle("submit", "tiny", "random", "--chunk-size", "1")
    assert leases.claim(idle.service.engine, ["random 0.0"]) is None
    assert [claim(idle).job_id for _ in range(4)] == [1, 2, 1, 2]
