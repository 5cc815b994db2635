"""Workers and commands behind a real PgBouncer, which lends a session for each transaction."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from sqlalchemy import make_url
from support import TINY_KEY, TINY_XML, Cli, eventually, unavailable

from wsdbatch.services.postgres import account

SETTINGS = """
[databases]
wsdbatch = host={sockets}
[pgbouncer]
unix_socket_dir = {sockets}
auth_type = trust
auth_file = {sockets}/users
pool_mode = transaction
"""


@pytest.fixture
def pooled(own_wsd, tmp_path):
    """A command line whose shared servers are the test's own, by way of the pooler."""
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
        unavailable("PgBouncer is not installed")
    with (own_wsd.home / "postgres/pg_ident.conf").open("a") as admitted:
        admitted.write(f'owner "{account().pw_name}" all\n')
    own_wsd("up", "--workers", "0")
    url = own_wsd.private.database_url
    sockets = Path(make_url(url).query["host"])
    (sockets / "users").write_text('"wsdbatch" ""\n')
    (sockets / "pooler.ini").write_text(SETTINGS.format(sockets=sockets))
    cli = Cli(tmp_path / "client")
    cli.environment["WSDBATCH_DATABASE_URL"] = url.replace("port=5432", "port=6432")
    cli.environment["WSDBATCH_BROKER_URL"] = own_wsd.private.broker_url
    with subprocess.Popen([program, "-q", sockets / "pooler.ini"], user=account().pw_uid) as pooler:
        try:
            eventually((sockets / ".s.PGSQL.6432").exists)
            yield cli
        finally:
            pooler.terminate()


def test_jobs_run_and_a_backup_is_refused_before_it_does_harm(pooled, own_wsd, write, tmp_path):
    pooled("dataset", "import", "tiny", write("t.xml", TINY_XML), "--key", write("k", TINY_KEY))
    with pooled.spawn("worker", "--concurrency", "2") as worker:
        try:
            before = pooled.run("tiny", "lesk", "--chunk-size", "1")
            for command in ["backup", tmp_path / "dump"], ["restore", write("old", "")]:
                assert "pooler" in pooled("db", *command, status=1).err
            after = pooled.run("tiny", "lesk", "--fresh")
        finally:
            worker.send_signal(signal.SIGTERM)
    assert before["correct"] == after["correct"] > 0
    assert not (tmp_path / "dump").exists()
    own_wsd("db", "backup", tmp_path / "dump")
    assert (tmp_path / "dump").read_bytes().startswith(b"PGDMP")
