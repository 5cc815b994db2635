"""What a method's stages can do, through the real queue."""

import pytest
from support import TINY_KEY, TINY_XML, eventually


def details(wsd, run):
    return {row["instance"]: row["details"] for row in wsd.answers(run)}


def test_a_long_stage_goes_on_from_its_checkpoint(with_plugins, write, tmp_path):
    wsd, stop = with_plugins, write("stop", "2")
    wsd.environment["WSDBATCH_LEASE_SECONDS"] = "2"
    wsd("down")
    wsd("up", "--workers", "1")
    wsd("submit", "tiny", "counting", f"folder={tmp_path}")
    for step in range(2, 7):  # more deaths than a chunk has attempts
        eventually(lambda: wsd.rows("status")[0]["done"] == 10 * step)  # noqa: B023
        for process in wsd.private.workers.process().children():
            process.kill()
        stop.write_text(str(step + 1))
    stop.write_text("")
    wsd("status", "--watch")
    (run,) = wsd.rows("results")
    assert (run["state"], details(wsd, run)["t0"]) == ("done", {"steps": 10})

    # The artifact serves another data set too, so no step is ever taken twice.
    wsd.run("semcor-sample", "counting", f"folder={tmp_path}", "--pos", "r")
    assert (tmp_path / "steps").read_text().split() == list("0123456789")


def test_documents_come_whole_and_in_order_and_an_optional_stage_fails_nothing(with_plugins, write):
    xml = TINY_XML.replace('<sentence id="d0.s1">', '</text><text id="d1"><sentence>')
    with_plugins("dataset", "import", "two", write("two.xml", xml), "--key", write("k", TINY_KEY))
    run = with_plugins.run("two", "reader", "--chunk-size", "1")
    read = details(with_plugins, run)
    assert (read["t0"], read["t4"]) == ({"read": ["t0"]}, {"read": ["t1", "t2", "t3", "t4"]})
    assert with_plugins.sql("select * from failures") == []
    assert "ZeroDivisionError" in with_plugins.private.workers.log.read_text()
    nouns = with_plugins.run("two", "reader", "--pos", "n")
    assert details(with_plugins, nouns)["t0"] == {"read": ["t0", "t1", "t3", "t4"]}


def test_trying_later_uses_no_attempt(with_plugins, tmp_path):
    assert with_plugins.run("tiny", "patient", f"log={tmp_path / 'log'}")["correct"] == 2
    assert (tmp_path / "log").read_text() == "x" * 10
    assert with_plugins.value("select max(attempts) from chunks") == 1


def test_a_run_waits_for_the_runs_that_it_reads(with_plugins, write, tmp_path):
    wsd, stop = with_plugins, write("stop", "0")
    wsd("up", "--workers", "2")
    (slow,) = wsd.rows("submit", "tiny", "counting", f"folder={tmp_path}")
    (echo,) = wsd.rows("submit", "tiny", "echo", "runs=1")
    eventually(lambda: wsd.rows("status", 2)[0]["waiting_for"] == "run 1 is not done yet")
    assert "is running, not done" in wsd("results", 2, "--by", "instance", status=1).err
    stop.write_text("")
    wsd("status", "--watch")
    assert wsd.answers(echo) == wsd.answers(slow) != []

    lesk = wsd.run("tiny", "lesk", "backoff=first-sense", "--pos", "n")
    assert "does not cover" in wsd("submit", "tiny", "echo", "runs=3", status=2).err
    assert (
        wsd.run("tiny", "echo", "runs=3", "--pos", "n")["uses"] == lesk["uses"] == ["sense order"]
    )

    stop.write_text("0")
    wsd("submit", "tiny", "counting", f"folder={tmp_path}/.")
    wsd("cancel", 5)
    assert "run 5 is cancelled" in wsd("submit", "tiny", "echo", "runs=5", "--wait", status=1).err
    assert "cancelled, not done" in wsd("results", 5, "--by", "instance", status=1).err


def test_each_variant_reads_only_as_far_as_it_asks(with_plugins):
    near, far = with_plugins.rows("submit", "tiny", "farsighted", "sentences=0,5", "--wait")
    assert [details(with_plugins, run)["t0"]["given"] for run in (near, far)] == [0, 1]


def test_a_sweep_loads_each_word_space_once(with_plugins, write, tmp_path):
    wsd, log = with_plugins, tmp_path / "loads"
    for number in range(5):
        wsd("space", "import", f"s{number}", write("v", f"well 1 {number}\neasily 1 1\nnow 2 1"))
    wsd("down")
    wsd.environment["WSD_TEST_LOADS"] = str(log)
    wsd("up", "--workers", "1")
    del wsd.environment["WSD_TEST_LOADS"]
    sweep = "semcor-sample", "vote", "k=1,2", "source=s0,s1,s2,s3,s4", "--pos", "r", "--wait"
    assert [run["state"] for run in wsd.rows("submit", *sweep)] == ["done"] * 10
    loads = log.read_text().split()
    assert len(loads) == len(set(loads)) == 5


def test_artifacts_go_with_their_last_job_or_their_data_set(with_plugins, write):
    wsd = with_plugins
    xml = write("other.xml", TINY_XML.replace(">She<", ">He<").replace(">Dogs<", ">Dog<"))
    wsd("dataset", "import", "other", xml, "--key", write("k", TINY_KEY))
    job = "tiny", "most-frequent", "train=other"
    for more in [], ["backoff=first-sense"], []:  # the last reuses the answers of the first
        wsd.run(*job, *more)
    (listed,) = wsd.rows("artifact", "list")
    assert (listed["made_from"], listed["parts"]) == ("most-frequent other", 5)
    assert listed["jobs"] == [1, 2, 3]
    wsd("job", "remove", 1, 2)
    assert wsd.rows("artifact", "list")[0]["jobs"] == [3]
    wsd("job", "remove", 3)
    assert wsd.value("select count(*) from artifact_parts") == 0

    run = wsd.run(*job)
    wsd("artifact", "remove", wsd.rows("artifact", "list")[0]["id"])
    assert wsd.rows("explain", run["run_id"], "t0")[0]["score"] == 1  # its scores are stored
    assert wsd.run(*job, "--fresh")["correct"] == run["correct"]
    wsd("dataset", "remove", "other")
    assert wsd.rows("artifact", "list") == []
    assert wsd.rows("results", run["job_id"]) == [run]


def test_every_answer_keeps_its_candidates_scores(with_plugins, write):
    wsd = with_plugins
    wsd("dataset", "import", "copy", write("t.xml", TINY_XML), "--key", write("k", TINY_KEY))
    for run in wsd.run("tiny", "lesk"), wsd.run("copy", "lesk"):  # the second reuses the first
        of_run = f"where run_id = {run['run_id']} and instance"
        rows = wsd.sql(f"select sense, score from candidate_scores {of_run} = 't0' order by 2 desc")
        (bank,) = wsd.sql(f"select * from instance_results {of_run} = 't0'")
        assert len(rows) == 10
        assert (rows[0]["sense"], bank["synset"]) == (bank["answer"], "08420278-n")
        share = rows[0]["score"] / sum(row["score"] for row in rows)
        assert bank["confidence"] == pytest.approx(share)
        assert bank["sentence"] == "She deposited money bank"
    wsd.run("tiny", "first-sense")
    assert wsd.value("select count(confidence) from instance_results where run_id = 3") == 0
    signed = wsd.value("select signed from runs where id = 1")
    assert [library.partition("-")[0] for library in signed["libraries"]] == ["numpy", "scipy"]
    assert signed["inventory"][0] == run["inventory"] == "wn30"


@pytest.mark.parametrize("how", ["raise", "die"])
def test_nothing_is_answered_from_the_artifact_of_a_failed_stage(with_plugins, write, how):
    wsd, plan = with_plugins, write("plan", how)  # it saves other words each time before it dies
    sweep = "submit", "tiny", "ranked", "rank=0,1", f"plan={plan}", "--pos", "n", "--wait"
    assert [run["attempted"] for run in wsd.rows(*sweep, status=1)] == [0, 0]
    plan.write_text("")
    first, second = (wsd.answers(run) for run in wsd.rows("resume", "--wait"))
    assert [row["answer"] for row in first[:2]] == ["bank%1:17:01::", "dog%1:05:00::"]
    assert [row["answer"] for row in second[:2]] == ["bank%1:14:00::", "dog%1:18:01::"]


def test_a_run_of_no_senses_is_never_done(with_plugins, write):
    wsd = with_plugins
    assert "not senses of their words" in wsd("submit", "tiny", "namer", "--wait", status=1).err
    # Its end is the end of its own chunks, however long another of the job takes.
    wsd("up", "--workers", "0")
    wsd("resume")
    with wsd.service.engine.begin() as connection:
        connection.exec_driver_sql(
            """insert into chunks (job_id, stage, start, stop, state, token, lease_until)
            values (1, 0, 0, 1, 'running', gen_random_uuid(), 'infinity')"""
        )
    wsd("up", "--workers", "1")
    eventually(lambda: wsd.value("select count(*) = 0 from chunks where state = 'queued'"))
    eventually(lambda: wsd.value("select count(*) = 1 from chunks where state = 'running'"))
    assert (wsd.rows("status")[0]["state"], wsd.rows("results")[0]["state"]) == (
        "running",
        "failed",
    )
