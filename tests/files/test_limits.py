"""Input past a stated limit is refused by a process that has little memory and time to spend."""

import gzip
import os
import resource
import subprocess
import sys

import pytest
from support import TINY_KEY, TINY_XML

from wsdbatch.files.reading import MAX_HELD, MAX_LINE

MEMORY, PROCESSOR_SECONDS = 10**9, 30


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))


@pytest.fixture
def refusal(wsd):
    wsd("dataset", "list")  # so that the services do not start under the cap
    stored = "select count(*) from resources where kind <> 'inventory'"

    def run(*arguments):
        before = wsd.value(stored)
        result = subprocess.run(
            [sys.executable, "-m", "wsdbatch", *map(str, arguments)],
            env=os.environ | wsd.environment,
            preexec_fn=cap,
            capture_output=True,
            text=True,
        )
        assert result.returncode in (1, 2)
        assert "Traceback" not in result.stderr
        assert wsd.value(stored) == before
        return result.stderr

    return run


READERS = [["dataset", "import"], ["thesaurus", "import"], ["space", "import"], ["space", "build"]]


@pytest.mark.parametrize("command", READERS, ids=" ".join)
def test_a_file_that_unpacks_to_five_gigabytes(refusal, write, command):
    bomb = write("bomb.gz", gzip.compress(b"a" * 10**7) * 500)
    assert "200 times its size" in refusal(*command, "bomb", bomb)


def test_a_file_too_large_to_hold(refusal, write):
    os.truncate(huge := write("huge", ""), MAX_HELD + 1)
    with huge.open("r+") as start:  # running text is streamed, so it has no such limit
        start.write(TINY_XML.ljust(10**4))
    for call in ["dataset", "import", "huge", huge], ["score", write("answers", TINY_KEY), huge]:
        assert "larger than the limit" in refusal(*call)
    assert "larger than the limit" in refusal("reproduce", huge)


def test_a_line_without_end(refusal, write):
    endless = write("endless", b"a" * (MAX_LINE + 1))
    assert "line 1: longer than" in refusal("space", "build", "endless", endless)
    endless.unlink()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("deep.xml", "<a>" * 10**5 + "</a>" * 10**5, "depth"),
        ("deep.jsonl", '{"text": ' + "[" * 10**5, "line 1"),
        (
            "laughs.xml",
            '<!DOCTYPE a [<!ENTITY e0 "ha">'
            + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
            + "]><a>&e10;</a>",
            "entity",
        ),
        ("vectors", r"art\1#1 1 the 999999999999", "at most 100,000 words"),
    ],
    ids=["XML", "JSON", "entities", "context"],
)
def test_data_sets(refusal, write, name, content, message):
    assert message in refusal("dataset", "import", "past", write(name, content))


def test_nesting_in_an_experiment(refusal, write):
    assert "too deeply" in refusal("reproduce", write("deep.toml", "a = " + "[" * 10**5))


def test_a_sweep_of_a_billion_runs(refusal):
    values = ",".join(map(str, range(1, 1001)))
    grid = [f"{name}={values}" for name in ("passes", "latent", "seed")]
    assert "at most 1,000 runs" in refusal("submit", "semcor", "lvq", *grid)
