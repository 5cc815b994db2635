"""What a database holds stays readable: through upgrades, and through backup and restore."""

import subprocess

import pytest
from support import CHECKOUT, TINY_KEY, TINY_XML, Cli

from wsdbatch.catalogue.loading import ensure_lexicon
from wsdbatch.services.programs import program
from wsdbatch.store.database import upgrade

# One dump for each released schema, with a tiny data set, thesaurus and space, and no WordNet.
# Job 1 built the space, jobs 2 and 3 are finished evaluations, and job 4 is queued.
# From 0003 on, it also has a text of one's own.
RELEASED = sorted((CHECKOUT / "tests/released").glob("*.sql"))


@pytest.mark.parametrize("dump", RELEASED, ids=lambda path: path.stem)
def test_a_released_database_opens_whole(own_wsd, dump):
    wsd = own_wsd
    wsd("up", "--workers", "0")
    empty = "--command=drop schema public cascade; create schema public"
    command = [
        program("psql"),
        wsd.private.database_url,
        "--set=ON_ERROR_STOP=1",
        empty,
        "-f",
        dump,
    ]
    subprocess.run(command, check=True, capture_output=True)
    upgrade(wsd.service.engine)
    ensure_lexicon(wsd.service.engine)
    wsd("down")

    assert [job["state"] for job in wsd.rows("status")][:3] == ["done"] * 3
    (run,) = wsd.rows("results", 2)
    assert (run["total"], run["attempted"], run["correct"]) == (5, 4, 2)
    assert wsd.answers(run)[1]["answer"] == "dog%1:05:00::"
    assert wsd.sql("select neighbour from thesaurus_entries") == [{"neighbour": "lender"}]
    assert len(wsd.sql("select * from word_vectors")) == 2
    assert wsd.answers(wsd.run("tiny", "vote", "source=words"))[0]["answer"] == "bank%1:14:00::"
    assert wsd.rows("resume", 4, "--wait")[0]["attempted"] == 4


def test_backup_and_restore(own_wsd, write, tmp_path):
    old, backup = own_wsd, tmp_path / "backup"
    old("dataset", "import", "tiny", write("t.xml", TINY_XML), "--key", write("k", TINY_KEY))
    finished = old.run("tiny", "lesk")
    old("up", "--workers", "0")
    old("submit", "tiny", "random")
    old("db", "backup", backup)
    assert "never overwrites" in old("db", "backup", backup, status=2).err
    assert "holds data" in old("db", "restore", backup, status=1).err

    new = Cli(tmp_path / "new")
    try:
        new("db", "restore", write("junk", "no backup"), status=1)
        new("db", "restore", backup)
        assert new.rows("results", 1) == [finished]
        assert new.answers(finished) == old.answers(finished)
        assert new.rows("status", 2, "--watch")[0]["state"] == "done"
    finally:
        new("down")
