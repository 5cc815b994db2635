"""Rows as text, in each format."""

import csv
import io
import json
import sys
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsdbatch.cli import aligned_rows
from wsdbatch.cli.output import Format, show

names = st.text('ab,"\r\n é', max_size=6).filter(lambda text: not text.lstrip(" ").startswith("\r"))


def shown(rows, form, columns=("a", "b"), **options):
    with mock.patch.object(sys, "stdout", io.StringIO()) as out:
        show(columns, rows, form, **options)
    return out.getvalue()


@given(st.lists(st.tuples(names, names), max_size=4))
def test_any_text_comes_back_from_csv_and_json(rows):
    read = csv.reader(io.StringIO(shown(rows, Format.CSV), newline=""))
    assert list(map(tuple, read)) == [("a", "b"), *rows]
    assert json.loads(shown(rows, Format.JSON)) == [{"a": a, "b": b} for a, b in rows]


@pytest.mark.parametrize("form", [Format.CSV, Format.JSON])
def test_rows_are_written_as_they_come(form):
    def rows():
        yield from ((number, "x") for number in range(3))
        assert "1" in sys.stdout.getvalue()

    assert "2" in shown(rows(), form)


def test_a_table_is_aligned_over_all_its_batches(monkeypatch):
    monkeypatch.setattr(aligned_rows, "ROWS_AT_ONCE", 2)
    rows = [("x", 1.0, 1.0, None), ("y", 2.0, None, None), ("longer", 30.0, 0.5, None)]
    assert shown(rows, Format.TABLE, "abcd", hide_empty_columns=True).splitlines() == [
        "a        b       c",
        "------  --  ------",
        "x        1  1.0000",
        "y        2",
        "longer  30  0.5000",
    ]
