"""Workers on hosts of their own: network namespaces that reach nothing but one server host."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from support import Cli, eventually, needs_root, unavailable

from wsdbatch.services.connection import Service
from wsdbatch.services.postgres import account
from wsdbatch.services.programs import program

PASSWORD = "Tr0ub4dor"


class Cluster:
    def __init__(self, stack):
        self.stack = stack
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        os.chown(self.folder, account().pw_uid, -1)
        self.server = self.add_host("server")

    def add_host(self, name):
        host = f"wsd-{os.getpid()}-{name}"
        ip("netns", "add", host)
        self.stack.callback(ip, "netns", "delete", host)
        return host

    def start(self, host, name, command, stop=signal.SIGKILL, **environment):
        log = self.stack.enter_context((self.folder / f"{name}.log").open("w"))
        process = subprocess.Popen(
            ["ip", "netns", "exec", host, *map(str, command)],
            env={"PATH": os.environ["PATH"], **environment},
            stdout=log,
            stderr=log,
            cwd="/",
            start_new_session=True,
        )
        self.stack.callback(process.wait)
        self.stack.callback(lambda: process.poll() is None and os.killpg(process.pid, stop))
        return process

    def start_servers(self):
        """The test's own commands reach them by Unix socket, and workers by TCP."""
        data, password = self.folder / "data", self.folder / "password"
        password.write_text(PASSWORD)
        nobody = [
            "setpriv",
            f"--reuid={account().pw_uid}",
            f"--regid={account().pw_gid}",
            "--clear-groups",
        ]
        initdb = [program("initdb"), "-D", data, "-U", "wsd", "-E", "UTF8", "--no-sync"]
        initdb += ["-A", "scram-sha-256", f"--pwfile={password}"]
        subprocess.run([*nobody, *initdb], check=True, capture_output=True, cwd="/")
        with (data / "pg_hba.conf").open("a") as rules:
            rules.write("host all all samenet scram-sha-256\n")
        postgres = [*nobody, program("postgres"), "-D", data, "-h", "*", "-k", self.folder]
        self.start(self.server, "postgres", postgres, stop=signal.SIGQUIT)
        socket = self.folder / "valkey"
        options = ["--save", "", "--requirepass", PASSWORD, "--unixsocket", socket]
        self.start(self.server, "valkey", [program("valkey-server"), *options])
        eventually(lambda: "ready to accept" in (self.folder / "postgres.log").read_text())
        return (
            f"postgresql://wsd:{PASSWORD}@/postgres?host={self.folder}",
            f"redis+socket://:{PASSWORD}@{socket}",
        )

    def join(self, number):
        """A host with an empty cache, and a cable to the server's."""
        host, link = self.add_host(number), f"link{number}"
        ip("-n", self.server, "link", "add", link, "type", "veth", "peer", link, "netns", host)
        for last, end in enumerate([self.server, host], 1):
            ip("-n", end, "address", "add", f"10.99.{number}.{last}/24", "dev", link)
            ip("-n", end, "link", "set", link, "up")
        return self.start(
            host,
            f"worker{number}",
            [sys.executable, "-m", "wsdbatch", "worker", "--concurrency", 1],
            WSDBATCH_DATABASE_URL=f"postgresql://wsd:{PASSWORD}@10.99.{number}.1/postgres",
            WSDBATCH_BROKER_URL=f"redis://:{PASSWORD}@10.99.{number}.1",
            WSDBATCH_CACHE=str(self.folder / f"cache{number}"),
            WSDBATCH_LEASE_SECONDS="2",
        )

    def set_cable(self, number, state):
        ip("-n", self.server, "link", "set", f"link{number}", state)


def ip(*arguments):
    subprocess.run(["ip", *arguments], check=True)


@pytest.fixture
def cluster(programs, lexicon):
    needs_root("making network namespaces")
    if not shutil.which("ip"):
        unavailable("iproute2 is not installed")
    with ExitStack() as stack:
        yield Cluster(stack)


def test_hosts_join_are_cut_off_and_leave(cluster, wsd):
    database, broker = cluster.start_servers()
    client = Cli(cluster.folder / "unused")
    client.environment |= {"WSDBATCH_DATABASE_URL": database, "WSDBATCH_BROKER_URL": broker}
    client.service = Service(database, broker)
    client("db", "upgrade")
    job = "semcor-sample", "random", "seed=1,2"
    runs = client.rows("submit", *job, "--chunk-size", "25")

    def goes_on():
        done = "select count(*) from chunks where state = 'done'"
        before = client.value(done)
        eventually(lambda: client.value(done) > before + 20)

    cluster.join(1)
    goes_on()
    cluster.set_cable(1, "down")
    second = cluster.join(2)
    goes_on()
    second.terminate()
    second.wait()
    assert client.value("select state from jobs") == "running"
    cluster.set_cable(1, "up")
    client("status", "--watch")

    for run, local in zip(runs, wsd.rows("submit", *job, "--wait"), strict=True):
        assert run["signature"] == local["signature"]
        assert client.answers(run) == wsd.answers(local)
    assert not any(PASSWORD in log.read_text() for log in cluster.folder.glob("*.log"))
