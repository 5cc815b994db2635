"""Writing to paths that users name."""

import errno
import os
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from support import TINY_KEY, TINY_XML, needs_root

from wsdbatch.analysis.reports.plots import save
from wsdbatch.cli.output import write_lines
from wsdbatch.files.output import output_stream

OLD = "the old content\n"
NOBODY = 65534
WRITE_NEW = """import sys, pathlib, wsdbatch.cli.output as output
output.write_lines(["new"] * int(sys.argv[2]), pathlib.Path(sys.argv[1]))"""


def link_to(file, kind):
    link = file.with_name("link")
    if kind == "symbolic":
        link.symlink_to(file.name)
    elif kind == "hard":
        link.hardlink_to(file)
    return link if kind else file


@pytest.mark.parametrize("text", ["é", "longer than the old content"])
@pytest.mark.parametrize("link", [None, "symbolic", "hard"])
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_keeps_its_mode_and_links(write, link, mode, text):
    (file := write("file", OLD)).chmod(mode)
    path = link_to(file, link)
    write_lines([text], path)
    assert file.read_text("utf-8") == f"{text}\n"
    assert file.stat().st_mode & 0o777 == mode
    assert path.samefile(file) and path.is_symlink() == (link == "symbolic")
    assert set(file.parent.iterdir()) == {file, path}


@pytest.mark.parametrize("link", [None, "symbolic", "hard"])
def test_unfinished_content_is_private_and_replaces_nothing(write, link):
    (file := write("file", OLD)).chmod(0o600)
    path = link_to(file, link)
    with pytest.raises(KeyboardInterrupt), output_stream(path) as stream:
        stream.write(b"secret" * 10**5)
        assert {entry.stat().st_mode & 0o777 for entry in file.parent.iterdir()} == {0o600}
        raise KeyboardInterrupt
    assert file.read_text() == OLD
    assert set(file.parent.iterdir()) == {file, path}


def test_a_new_file_appears_whole_or_not_at_all(tmp_path):
    (link := tmp_path / "link").symlink_to("file")
    with pytest.raises(ZeroDivisionError):
        write_lines((str(1 / number) for number in (1, 0)), link)
    assert list(tmp_path.iterdir()) == [link]
    write_lines(["new"], link)
    assert link.is_symlink() and (tmp_path / "file").read_text() == "new\n"


def test_a_loop_of_links_is_an_error(tmp_path):
    (loop := tmp_path / "loop").symlink_to("loop")
    with pytest.raises(OSError) as caught:
        write_lines(["new"], loop)
    assert caught.value.errno == errno.ELOOP


def test_a_file_keeps_its_owner_and_access_list(write):
    needs_root("giving a file away")
    owned, listed = write("owned", OLD), write("listed", OLD)
    os.chown(owned, NOBODY, NOBODY)
    # The owner, one other user, the group, the mask and the rest: (tag, permissions, id).
    entries = (1, 6, -1), (2, 4, NOBODY), (4, 0, -1), (16, 4, -1), (32, 0, -1)
    access_list = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    os.setxattr(listed, "system.posix_acl_access", access_list)
    for file in owned, listed:
        write_lines(["new"], file)
        assert file.read_text() == "new\n"
    assert (owned.stat().st_uid, owned.stat().st_gid) == (NOBODY, NOBODY)
    assert os.getxattr(listed, "system.posix_acl_access") == access_list


@pytest.mark.parametrize("folder_mode", [0o755, 0o777])
def test_another_user_may_write_what_the_shell_would_let_them(folder_mode):
    needs_root("acting as another user")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(folder_mode)
        writable, read_only = Path(folder, "writable"), Path(folder, "read-only")
        for file, mode in (writable, 0o666), (read_only, 0o444):
            file.write_text(OLD)
            file.chmod(mode)
        os.setresuid(NOBODY, NOBODY, 0)
        try:
            write_lines(["new"], writable)
            with pytest.raises(PermissionError, match="read-only"):
                write_lines(["new"], read_only)
        finally:
            os.setresuid(0, 0, 0)
        assert (writable.read_text(), writable.stat().st_uid) == ("new\n", 0)
        assert read_only.read_text() == OLD


@pytest.mark.parametrize("kilobytes", [60, 200], ids=["while copying", "while collecting"])
def test_a_full_disk_leaves_the_old_content(tmp_path, kilobytes):
    needs_root("mounting a small disk")
    script = """mount -t tmpfs -o size=100k small "$1" && cd "$1" && echo old > file || exit
        ln file link; "$2" -c "$3" file "$4"; cat file; ls -A"""
    arguments = tmp_path, sys.executable, WRITE_NEW, str(kilobytes * 250)
    command = ["unshare", "--mount", "sh", "-c", script, "sh", *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "No space left" in result.stderr
    assert result.stdout.split() == ["old", "file", "link"]


def test_a_pipe_gets_lines_as_they_come(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")

    def first_bytes():
        with pipe.open("rb") as reader:
            return reader.read(4)

    with ThreadPoolExecutor() as pool:
        received = pool.submit(first_bytes)
        lines = iter(["new"] * 10**6)
        with pytest.raises(BrokenPipeError):
            write_lines(lines, pipe)
    assert received.result() == b"new\n"
    assert next(lines) == "new"
    assert pipe.is_fifo()


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
def test_standard_output_may_be_a_pipe_or_append_to_a_file(write, tmp_path, name):
    (tmp_path / "link").symlink_to("/dev/stdout")
    command = [sys.executable, "-c", WRITE_NEW, tmp_path / name, "1"]
    assert subprocess.check_output(command) == b"new\n"
    with (file := write("file", OLD)).open("a") as appending:
        subprocess.run(command, stdout=appending, check=True)
    assert file.read_text() == OLD + "new\n"


@pytest.mark.parametrize(("kind", "mark"), [("png", b"PNG"), ("pdf", b"%PDF"), ("svg", b"<svg")])
def test_a_plot_keeps_its_files_mode(write, kind, mark):
    (file := write(f"plot.{kind}", OLD)).chmod(0o600)
    save(Figure(), file)
    assert mark in file.read_bytes()[:300]
    assert file.stat().st_mode & 0o777 == 0o600


def test_backups_are_private_and_can_be_piped(own_wsd, write, tmp_path):
    own_wsd("up", "--workers", "0")
    own_wsd("dataset", "import", "tiny", write("t.xml", TINY_XML), "--key", write("k", TINY_KEY))
    own_wsd("db", "backup", file := tmp_path / "backup")
    assert file.stat().st_mode & 0o777 == 0o600
    assert "never overwrites" in own_wsd("db", "backup", file, status=2).err

    command = [sys.executable, "-m", "wsdbatch", "db", "backup", "/dev/stdout"]
    with (redirected := tmp_path / "redirected").open("ab") as stream:
        subprocess.run(command, env=os.environ | own_wsd.environment, stdout=stream, check=True)
    with own_wsd.service.engine.begin() as connection:
        connection.exec_driver_sql("drop schema public cascade; create schema public")
    own_wsd("db", "restore", redirected)
    assert own_wsd.value("select count(*) from instances") == 5
