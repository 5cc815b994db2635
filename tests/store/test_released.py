"""What a database holds stays readable: through upgrades, and through backup and restore."""

import gzip
import subprocess

import pytest
from support import CHECKOUT, TINY_KEY, TINY_XML, Cli

from wsdbatch.catalogue.loading import ensure_lexicon
from wsdbatch.methods.registry import code_with_libraries
from wsdbatch.services.programs import program
from wsdbatch.store import resources
from wsdbatch.store.database import upgrade
from wsdbatch.store.files import fetch_files

# One dump for each released schema, with a tiny data set, thesaurus and space, and no WordNet.
# Job 1 built the space, jobs 2 and 3 are finished evaluations, and job 4 is queued.
# From 0003 on, it also has a text of one's own, and from 0004 on, `dogs` in passages, with run 4.
RELEASED = sorted((CHECKOUT / "tests/released").glob("*.sql"))


def restore(wsd, dump, change="select"):
    """Load a dump, make a change in its own schema, and upgrade it."""
    wsd("up", "--workers", "0")
    psql = program("psql"), wsd.private.database_url, "--set=ON_ERROR_STOP=1"
    empty = "drop schema public cascade; create schema public"
    for arguments in ["-c", empty, "-f", dump], ["-c", change]:
        subprocess.run([*psql, *arguments], check=True, capture_output=True)
    upgrade(wsd.service.engine)


@pytest.mark.parametrize("dump", RELEASED, ids=lambda path: path.stem)
def test_a_released_database_opens_whole(own_wsd, dump):
    wsd = own_wsd
    # From 0004 on, a queued job names the libraries that its workers must have.
    needs = code_with_libraries("random")
    restore(wsd, dump, f"update jobs set needs = '{needs}' where id = 4 and needs like '%numpy%'")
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

    assert wsd.rows("explain", run["run_id"], "t0")[0]["score"] == 1
    assert wsd.sql("select synset from instance_results where run_id = 1 and instance = 't1'") == [
        {"synset": "02084071-n"}
    ]
    (models,) = wsd.rows("artifact", "list")
    assert (models["parts"], models["jobs"]) == (5, [3])
    assert "No evidence" not in wsd("explain", 2, "t0").err  # so its stored model is found
    wsd("job", "remove", 3)
    assert wsd.rows("artifact", "list") == []


@pytest.mark.parametrize("dump", RELEASED[2:], ids=lambda path: path.stem)
def test_released_passages_can_be_written_and_tagged_again(own_wsd, dump):
    restore(own_wsd, dump)
    ensure_lexicon(own_wsd.service.engine)
    own_wsd("down")
    assert "Sense=dog%1:05:00::" in own_wsd("dataset", "export", "dogs", "--run", 4).out
    assert own_wsd.run("dogs", "random")["attempted"] == 3


def test_a_set_that_lacked_its_retired_keys_gives_up_its_name(own_wsd):
    restore(own_wsd, RELEASED[1], "update resources set name = 'senseval2-aw' where name = 'tiny'")
    assert own_wsd.rows("results", 2)[0]["dataset"] == "senseval2-aw-without-retired-keys"


def test_wordnets_files_and_rows_come_through_an_upgrade(own_wsd, tmp_path):
    packed = gzip.compress(b"a stop list").hex()
    restore(
        own_wsd,
        RELEASED[1],
        f"""insert into resources values (1, 'lexicon', 'lexicon', 'wordnet', 'old', '{{}}');
        insert into lexicon_files values ('english', '\\x{packed}');
        insert into synsets values (302084071, 'a gloss');
        insert into senses values ('a%3:00:00::', 'a', 'a', 1, 302084071, 0)""",
    )
    assert own_wsd.sql("select synset, inventory from word_senses") == [
        {"synset": "02084071-a", "inventory": "wn30"}
    ]
    with own_wsd.service.engine.connect() as connection:
        stored = resources.find(connection, "inventory", "wn30")
        folder = fetch_files(connection, stored.id, tmp_path / "fetched")
    assert (folder / "english").read_text() == "a stop list"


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
