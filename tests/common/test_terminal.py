"""No text of a user's can steer the terminal."""

import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsdbatch.cli.output import write_lines
from wsdbatch.common.progress import bar, notice
from wsdbatch.common.terminal import printable_line, printable_lines

NOISY = "café\x1b[2J\x1b]0;title\x07\r\x9b1m\u202eend"
SHOWN = "café [2J ]0;title   1m end"


@given(st.text(st.characters(max_codepoint=0x2100)))
def test_only_line_feeds_are_left_of_the_controls(text):
    assert "Cc" not in map(unicodedata.category, printable_line(text))
    assert printable_lines(text).split("\n") == list(map(printable_line, text.split("\n")))


def test_notices_keep_their_lines_and_bars_have_one(capsys):
    notice(f"first\n  {NOISY}")
    assert capsys.readouterr().err == f"first\n  {SHOWN}\n"
    with bar(f"{NOISY}\nmore", total=1) as progress:
        assert str(progress).startswith(f"{SHOWN} more")


def test_errors_of_ours_and_of_the_parser(offline, write):
    file = write(NOISY, b"\xff\xff")
    calls = [
        (1, "score", file, file),
        (2, "status", f"--{NOISY}"),
        (2, "down", NOISY),
    ]
    for status, *arguments in calls:
        error = offline(*arguments, status=status).err
        assert "café" in error
        assert error == printable_lines(error)


def test_tracebacks_and_logs():
    program = """if True:
        import logging, sys
        from wsdbatch.cli.main import app, main

        @app.command()
        def fail(text: str):
            try:
                raise ValueError(text)
            except ValueError:
                logging.exception("logged %s", text)
                raise

        main()"""
    result = subprocess.run([sys.executable, "-c", program, "fail", NOISY], capture_output=True)
    error = result.stderr.decode()
    assert result.returncode == 1
    assert error.count(f"\nValueError: {SHOWN}\n") == error.count("Traceback") == 2
    assert f"logged {SHOWN}" in error


@pytest.mark.parametrize("is_named", [False, True])
def test_exported_lines_change_only_on_a_terminal(monkeypatch, tmp_path, is_named):
    screen, terminal = os.openpty()
    with os.fdopen(screen, "rb", 0) as reader, os.fdopen(terminal, "w", 1, "utf-8") as writer:
        monkeypatch.setattr(sys, "stdout", writer)
        write_lines([NOISY], Path(os.ttyname(terminal)) if is_named else None)
        monkeypatch.undo()
        assert reader.readline().decode() == f"{SHOWN}\r\n"
    write_lines([NOISY], tmp_path / "file")
    assert (tmp_path / "file").read_bytes().decode() == f"{NOISY}\n"
