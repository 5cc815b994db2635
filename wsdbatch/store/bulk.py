"""Bulk transfer: binary COPY, with arrays going between NumPy and PostgreSQL whole."""

import io
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from sqlalchemy import Connection, Table

_HEADER = struct.Struct(">5i")  # dimensions, has nulls, element type, length, first index
_CELLS = {"i": struct.Struct(">ii"), "f": struct.Struct(">if")}  # a size, and then the value
_TYPE_IDS = {"text": 25, "i": 23, "f": 700}


def copy_rows(connection: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows that have a value for each of the table's columns, in order."""
    types = [column.type.compile(connection.dialect).lower() for column in table.columns]
    packers = [(at, _PACKERS[name]) for at, name in enumerate(types) if name in _PACKERS]
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    statement = f"copy {table.name} ({names}) from stdin (format binary)"
    cursor: Any = connection.connection.cursor()
    with cursor, cursor.copy(statement) as copy:
        copy.set_types(["bytea" if name in _PACKERS else name for name in types])
        for row in map(list, rows):
            for at, pack in packers:
                row[at] = None if row[at] is None else pack(row[at])
            copy.write_row(row)


def binary_rows(connection: Connection, query: str, *parameters: Any) -> list[Any]:
    """A query's rows, sent in binary: as text, bytes double in size and arrays are parsed."""
    driver: Any = connection.connection.driver_connection
    with driver.cursor(binary=True) as cursor:
        return list(cursor.execute(query, parameters).fetchall())


def unpack_numbers(sent: bytes, dtype: DTypeLike) -> NDArray[Any]:
    """Read the result of `array_send` on an integer[] or a real[]."""
    sizes_and_values = np.frombuffer(sent[_HEADER.size :], np.dtype(dtype).newbyteorder(">"))
    return sizes_and_values[1::2].astype(dtype)


def dump_arrays(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def load_arrays(content: bytes) -> dict[str, NDArray[Any]]:
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        return dict(arrays)


def _pack_numbers(kind: str, values: Any) -> bytes:
    header = _HEADER.pack(1, 0, _TYPE_IDS[kind], len(values), 1)
    if isinstance(values, list):  # of a few numbers, for which NumPy takes longer to start
        with suppress(OverflowError):
            cell = _CELLS[kind].pack
            return header + b"".join([cell(4, value) for value in values])
    cells = np.empty(len(values), [("size", ">i4"), ("value", f">{kind}4")])
    with np.errstate(over="ignore"):  # a number too large for single precision becomes infinite
        cells["size"], cells["value"] = 4, values
    return header + cells.tobytes()


def _pack_texts(texts: Sequence[str]) -> bytes:
    return _HEADER.pack(1, 0, _TYPE_IDS["text"], len(texts), 1) + b"".join(map(_text_cell, texts))


@lru_cache(maxsize=2**17)
def _text_cell(text: str) -> bytes:
    encoded = text.encode()
    return len(encoded).to_bytes(4) + encoded


_PACKERS: dict[str, Callable[[Any], bytes]] = {
    "text[]": _pack_texts,
    "integer[]": partial(_pack_numbers, "i"),
    "real[]": partial(_pack_numbers, "f"),
}
