"""Homes that are shared between hosts, moved, copied or left by a crash."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support import Cli, eventually, needs_root

from wsdbatch.errors import WsdError

NO_WORKERS = "up", "--workers", "0"


class Container:
    """Another host on the same home: its own name, process ids, shared memory and sockets."""

    def __init__(self, cli):
        namespaces = "--pid", "--mount-proc", "--ipc", "--uts", "--net", "--kill-child"
        self._shell = subprocess.Popen(
            ["unshare", *namespaces, "sh"],
            env=os.environ | cli.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert self._run("hostname elsewhere") == (0, "")

    def __call__(self, arguments):
        return self._run(f"'{sys.executable}' -m wsdbatch {arguments}")

    def _run(self, command):
        print(f"{command}; echo status $?", file=self._shell.stdin, flush=True)
        output = ""
        while not (line := next(self._shell.stdout)).startswith("status "):
            output += line
        return int(line.split()[1]), output

    def crash(self):
        """When a container's first process ends, the kernel kills all its others."""
        if self._shell.poll() is None:
            self._shell.communicate("exit\n")


@pytest.fixture
def container(own_wsd):
    needs_root("making namespaces")
    other_host = Container(own_wsd)
    yield other_host
    other_host.crash()


@pytest.fixture
def running(own_wsd):
    own_wsd(*NO_WORKERS)
    with own_wsd.service.engine.begin() as connection:
        connection.exec_driver_sql("create table kept as select 42 as answer")
    return own_wsd


@pytest.fixture
def second(tmp_path):
    cli = Cli(tmp_path / "second")
    yield cli
    cli("down")


def has_its_data(cli):
    cli(*NO_WORKERS)
    return cli.value("select answer from kept") == 42


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def records(cli):
    paths = [*cli.home.glob("*.process"), cli.home / "postgres" / "postmaster.pid"]
    return {path.name: path.read_text() for path in paths}


def make_like_an_older_version(cli):
    """It took no lock, and recorded only a process's id and start time, in the home alone."""
    (cli.home / "postgres.lock").unlink()
    for path in cli.home.glob("*.process"):
        path.write_text(json.dumps(json.loads(path.read_text())[:2]))
        (cli.private.postgres.address_folder / path.name).unlink()


def test_a_second_host_is_refused_and_changes_nothing(running, container):
    before, server = records(running), running.private.postgres.process()
    for command in "up", "status", "down":
        status, output = container(command)
        assert status == 1
        assert "another host" in output and "WSDBATCH_DATABASE_URL" in output
    assert records(running) == before
    running.private.revive()  # which it could not after a `down`
    assert has_its_data(running)
    assert running.private.postgres.process() == server


def test_hosts_take_turns_after_a_stop_or_a_crash(running, container):
    running("down")
    assert container("up --workers 0")[0] == 0
    for command in "status", "down":
        assert "container, elsewhere" in running(command, status=1).err
    assert "42" in container("sql 'select answer from kept'")[1]
    container.crash()
    assert (running.home / "postgres" / "postmaster.pid").exists()
    assert has_its_data(running)


def test_a_start_after_a_crash_waits_for_the_last_process(running, container):
    server = running.private.postgres.process()
    straggler = next(child for child in server.children() if "checkpointer" in child.cmdline()[0])
    straggler.suspend()
    with ThreadPoolExecutor() as pool:
        try:
            server.kill()
            assert "another host" in container("up")[1]
            start = pool.submit(running.private.start)
            time.sleep(1)
            assert not start.done()
            assert running.private.postgres.process() is None
        finally:
            straggler.resume()
        start.result()
    assert has_its_data(running)


def test_a_crash_is_told_from_a_stop(running):
    os.killpg(running.private.postgres.process().pid, signal.SIGKILL)
    eventually(lambda: running.private.postgres.process() is None)
    # As after a power cut: an empty record, and a process id that has been given out again.
    (running.home / "postgres.process").write_text("")
    (running.home / "postgres" / "postmaster.pid").write_text("1\n")
    running.private.revive()
    assert running.private.postgres.process()
    assert has_its_data(running)
    running("down")
    with pytest.raises(WsdError, match="were stopped"):
        running.private.revive()
    assert not running.private.postgres.process()


@pytest.mark.parametrize("state", ["stopped", "running", "running an older version"])
def test_a_moved_home_starts(running, second, state):
    processes = running.private.postgres.process(), running.private.valkey.process()
    if state == "stopped":
        running("down")
    elif state == "running an older version":
        make_like_an_older_version(running)
    running.home.rename(second.home)
    assert has_its_data(second)
    assert not any(map(is_alive, processes))


@pytest.mark.parametrize("fate", ["moved", "deleted"])
def test_a_new_home_never_uses_the_services_of_the_one_that_was_there(running, second, fate):
    running("up", "--workers", "1")
    private = running.private
    processes = [daemon.process() for daemon in (private.postgres, private.valkey, private.workers)]
    if fate == "moved":
        running.home.rename(second.home)
    else:
        shutil.rmtree(running.home)
    running(*NO_WORKERS)
    assert running.value("select to_regclass('kept')") is None
    assert not any(map(is_alive, processes))
    assert fate == "deleted" or has_its_data(second)


@pytest.mark.parametrize("is_older", [False, True])
def test_a_copy_of_a_running_home_leaves_the_original_alone(running, second, is_older):
    processes = running.private.postgres.process(), running.private.valkey.process()
    if is_older:
        make_like_an_older_version(running)
    subprocess.run(["cp", "-Rp", running.home, second.home], check=True)
    assert "Nothing was running" in second("down").err
    assert has_its_data(second)
    assert second.value("delete from kept returning answer") == 42
    assert "Stopped" in second("down").err
    assert all(map(is_alive, processes))
    assert running.value("select answer from kept") == 42


def test_the_servers_of_an_older_version_are_stopped(running):
    processes = running.private.postgres.process(), running.private.valkey.process()
    make_like_an_older_version(running)
    assert "Stopped" in running("down").err
    assert not any(map(is_alive, processes))
