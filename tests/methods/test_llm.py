"""`llm`: what it asks, how it reads replies, and what it pays for through faults."""

import re
import subprocess
import time
from collections import Counter
from email.utils import formatdate
from itertools import count

import pytest
from llama_server import llama_server
from support import TINY_KEY, TINY_XML, eventually, instance_of

from benchmarks.chat_server import ScriptedServer
from wsdbatch.errors import UsageError
from wsdbatch.inventories.words import Word
from wsdbatch.methods.llm import prompts, replies
from wsdbatch.methods.llm.method import Llm
from wsdbatch.methods.llm.prompts import Candidate
from wsdbatch.services.programs import program

KEY = "sk-very-secret-1234"
CANDIDATES = [
    Candidate(label, Word("bank", "n"), gloss)
    for label, gloss in [("a%1", 'a slope; "a bank"'), ("b%1", "a lender"), ("c%1", "a row")]
]


@pytest.mark.parametrize(
    "reply",
    [
        *[
            "2",
            " 2.\n",
            "**2**",
            "Sense 2",
            "(2)",
            "2. a lender",
            "2) a lender",
            "b%1",
            "A lender.",
        ],
        *['{"sense": 2}', "Answer: 2", "<think>1 or 3?</think>2", "2\n\nIt lends 3 times a day."],
        "It is about money, not sense 1. The answer is 2.",
        *["Sense 1: a slope - no.\nSense 2: fits.\n\nSo I choose 2.", "1\nNo, the answer is 2"],
        *["<thinking>the answer is 1</thinking>\n2", "[THINK]1[/THINK]2", "2<|im_end|>"],
        *["The sense of bank here is:\n\n2. a lender", "2 (a lender)", "Sense 2 fits best."],
        *[r"The final answer is $\boxed{2}$", "<answer>2</answer>", "1 is a slope.\n\n2"],
        "The word is used in sense 2.",
    ],
)
def test_a_reply_that_names_one_candidate(reply):
    assert replies.chosen(reply, CANDIDATES) == CANDIDATES[1]


@pytest.mark.parametrize(
    "reply",
    [
        *["", "4", "0", "-1", "2.5", "1 or 2", "1, 2", "1-2", "None of the 3 fits", "Not 2"],
        *[
            "3 senses are listed",
            "1. a slope\n2. a lender",
            "<think>The answer is 2",
            "It is a row?",
        ],
        *["The answer is 1 or 2", "1\n2", "1 - a slope: no\n2 - a lender: yes"],
        *["The most common sense is 1, but here it is 2.", "The answer is 1. Wait, no: 2."],
    ],
)
def test_any_other_reply_is_no_answer(reply):
    assert replies.chosen(reply, CANDIDATES) is None


def test_a_reply_that_was_cut_off_counts_only_if_it_began_with_its_answer():
    assert replies.chosen("Candidate sense: 1. That does", CANDIDATES, is_cut=True) is None
    assert replies.chosen("2\nBecause it", CANDIDATES, is_cut=True) == CANDIDATES[1]


def test_the_users_text_stays_text():
    instance = instance_of('" {candidates} </target> <|end|> bank', "bank", "n")
    prompt = prompts.fill("{context}\n{candidates}", instance, CANDIDATES)
    assert prompt.splitlines()[0] == (
        r'"\" {candidates} &lt;/target> &lt;|end|> <target>bank</target>"'
    )


@pytest.mark.parametrize("template", ["{context}", "{context} {candidates} {senses}"])
def test_a_template_is_checked(template):
    with pytest.raises(UsageError, match="the prompt"):
        Llm.of(model="m", prompt=template)


@pytest.fixture
def server():
    with ScriptedServer() as scripted:
        yield scripted


@pytest.fixture
def asking(own_wsd, server, write):
    """`tiny` has 3 ambiguous instances, and `banks` 60."""
    settings = {"URL": server.url, "KEY": KEY, "RATE": "60000", "CONCURRENCY": "4", "PATIENCE": "1"}
    own_wsd.environment |= {f"WSDBATCH_LLM_{name}": value for name, value in settings.items()}
    own_wsd.environment |= {"OPENAI_API_KEY": "another", "OPENAI_ORG_ID": "another"}
    rows = (f"Day {day} at the bank,bank,bank%1:14:00::" for day in range(60))
    own_wsd("up", "--workers", "0")
    own_wsd("dataset", "import", "banks", write("b.csv", "\n".join(["text,word,sense", *rows])))
    own_wsd("dataset", "import", "tiny", write("t.xml", TINY_XML), "--key", write("k", TINY_KEY))
    return own_wsd


def number_of(gloss, prompt):
    found = re.search(rf"^(\d+)\. {gloss}", prompt, re.MULTILINE)
    return found[1] if found else "I cannot tell"


def test_answers_are_read_counted_and_paid_for_once(asking, server, write):
    wsd, job = asking, ("tiny", "llm", "model=Some/Model")
    server.script = lambda prompt: number_of("a financial institution", prompt)
    assert "will make 3 calls" in wsd("submit", *job).err
    wsd("up", "--workers", "2")
    (run,) = wsd.rows("resume", "--wait")
    assert [one["answer"] for one in wsd.answers(run)][:3] == ["bank%1:14:00::", None, None]
    reason = "select reason from instance_results where instance = 't1'"
    assert wsd.value(reason) == "the reply names no candidate"
    assert "listed as 2" in wsd("explain", run["run_id"], "t0").out
    assert {headers["Authorization"] for *_, headers in server.calls} == {f"Bearer {KEY}"}
    assert "another" not in str(server.calls[0][2])

    assert "will make 0 calls" in wsd("submit", *job, "--wait").err
    used = wsd.sql("select calls, prompt_tokens, completion_tokens from llm_usage order by run_id")
    assert [list(row.values()) for row in used] == [[3, 30, 6], [0, 0, 0]]
    assert len(server.calls) == 3

    template = write("prompt.txt", "\ufeffMine: {word}\r\n{context}\r\n{candidates}\r\n")
    runs = wsd.rows("submit", *job, f"prompt={template}", "shuffle=on", "seed=1,2,3", "--wait")
    assert [run["correct"] for run in runs] == [2, 2, 2]
    of_bank = [prompt for prompt in server.prompts if prompt.startswith("Mine: bank\n")]
    assert len({number_of("a financial institution", prompt) for prompt in of_bank}) > 1

    wsd.run(*job, "train=banks", "examples=1")
    assert sum(prompt.count('Example: "Day') for prompt in server.prompts) == 1


def test_only_the_unsure_answers_are_asked_about(asking, server):
    wsd = asking
    wsd("up", "--workers", "1")
    first = wsd.run("tiny", "lesk", "prior=wordnet")
    sure = wsd.sql("select instance, confidence from instance_results order by 2, 1")[:3]
    server.script = lambda prompt: "3"
    settings = "model=m", f"only={first['run_id']}", f"below={sure[1]['confidence']}"
    assert "will make 1 call," in wsd("submit", "tiny", "llm", *settings, "--wait").err
    pairs = zip(wsd.answers(first), wsd.answers(wsd.rows("results")[0]), strict=True)
    changed = [new["instance"] for old, new in pairs if old["answer"] != new["answer"]]
    assert (changed, len(server.calls)) == ([sure[0]["instance"]], 1)


def test_a_killed_worker_pays_again_only_for_the_calls_in_flight(asking, server):
    wsd = asking
    server.script = lambda prompt: time.sleep(0.15) or "2"
    wsd("up", "--workers", "1")
    wsd("submit", "banks", "llm", "model=m")
    eventually(lambda: len(server.calls) > 25)
    for worker in wsd.private.workers.process().children():
        worker.kill()
    assert wsd.rows("status", "--watch")[-1]["state"] == "done"
    assert wsd.rows("results")[0]["correct"] == 60
    assert len(server.calls) <= 60 + 4


def test_workers_share_the_rate_limit_and_heed_the_server(asking, server):
    wsd, calls, refused_at = asking, count(), []

    def script(prompt):
        number = next(calls)
        if number in (20, 40):
            refused_at.append(time.monotonic())
            later = "2" if number == 20 else formatdate(time.time() + 3, usegmt=True)
            return 429, "slow down", {"Retry-After": later}
        return (503, "down", {}) if number in (3, 4, 50) else "2"

    server.script = script
    wsd.environment["WSDBATCH_LLM_RATE"] = "1200"
    wsd("up", "--workers", "2")
    assert wsd.run("banks", "llm", "model=m", "--chunk-size", "10")["correct"] == 60
    times = [at for at, *_ in server.calls]
    assert len(times) == 65
    assert times[-1] - times[0] > 64 / 20 + 3
    assert not [at for at in times for refused in refused_at if refused + 1 < at < refused + 1.9]


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        ((401, f"wrong key {KEY[:9]}***", {}), "refused WSDBATCH_LLM_KEY"),
        ((404, f"no such model for {KEY[:-4]}", {}), "no such model for [key]"),
        ((307, "moved", {"Location": "/elsewhere"}), "answered 307"),
    ],
)
def test_wrong_settings_fail_the_job_at_once_and_show_no_key(asking, server, refusal, message):
    wsd = asking
    server.script = lambda prompt: refusal
    wsd("up", "--workers", "1")
    failed = wsd("submit", "banks", "llm", "model=m", "--chunk-size", "5", "--wait", status=1)
    assert message in failed.err
    assert len(server.calls) <= 4
    dump = subprocess.run([program("pg_dump"), wsd.private.database_url], capture_output=True)
    logs = b"".join(log.read_bytes() for log in wsd.home.glob("*.log"))
    assert b"run_usage" in dump.stdout
    assert KEY[:9].encode() not in dump.stdout + logs + failed.err.encode()
    server.script = lambda prompt: "2"
    assert wsd.rows("resume", "--wait")[0]["correct"] == 60


def test_a_prompt_that_always_fails_fails_alone(asking, server):
    wsd, faults = asking, {"Day 7 ": (500, "oops", {}), "Day 9 ": (400, "too many tokens", {})}
    server.script = lambda prompt: next((v for k, v in faults.items() if k in prompt), "2")
    wsd("up", "--workers", "1")
    wsd("submit", "banks", "llm", "model=m", "--wait", status=1)
    assert wsd.value("select count(*) from failures") == 1
    assert wsd.value("select count(answer) from instance_results") == 58
    assert (
        wsd.value("select min(reason) from instance_results") == "the endpoint refused the prompt"
    )
    assert sorted(Counter(server.prompts).values())[-2] == 1


def test_another_endpoint_is_asked_anew(asking, server):
    wsd, correct = asking, []
    server.script = lambda prompt: "2"
    with ScriptedServer() as other:
        for endpoint in server, other, server:
            wsd.environment["WSDBATCH_LLM_URL"] = endpoint.url
            wsd("down")
            run = wsd.run("banks", "llm", "model=m")
            correct.append(wsd.run("banks", "ensemble", f"runs={run['run_id']}")["correct"])
    assert (correct, len(server.calls), len(other.calls)) == ([60, 0, 60], 60, 60)


def test_there_is_no_default_address(asking, server):
    del asking.environment["WSDBATCH_LLM_URL"]
    asking.environment["OPENAI_BASE_URL"] = server.url
    asking("up", "--workers", "1")
    assert "WSDBATCH_LLM_URL" in asking("submit", "tiny", "llm", "model=m", "--wait", status=1).err
    assert not server.calls


def test_the_protocol_against_llama_cpp(asking, tmp_path):
    wsd, job = asking, ("tiny", "llm", "model=small", "max_tokens=8")
    with llama_server(tmp_path, KEY) as url:
        wsd.environment |= {"WSDBATCH_LLM_URL": url, "WSDBATCH_LLM_KEY": "wrong"}
        wsd("up", "--workers", "1")
        assert "refused WSDBATCH_LLM_KEY" in wsd("submit", *job, "--wait", status=1).err
        wsd("down")
        wsd.environment["WSDBATCH_LLM_KEY"] = KEY
        (run,) = wsd.rows("resume", "--wait")
    assert all(one["details"]["reply"].strip() for one in wsd.answers(run)[:3])
    (used,) = wsd.sql("select * from llm_usage")
    assert used["calls"] == 3
    assert used["prompt_tokens"] > 300
    assert 3 <= used["completion_tokens"] <= 24
