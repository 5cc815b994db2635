"""The experiment file."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from wsdbatch.errors import FileFormatError, UnknownNameError
from wsdbatch.files.reading import numbered_lines

Value = str | int | float | bool
Fraction = Annotated[float, msgspec.Meta(ge=0, le=1)]
MAX_FILE = 10**6  # bytes
BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


class _Section(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class Space(_Section):
    """A word space to build from the corpus; the settings are those of `space build`."""

    kind: str = "paradigmatic"
    window: Annotated[int, msgspec.Meta(ge=1, le=100)] | None = None
    direction: str | None = None
    weighting: str | None = None
    region: Annotated[int, msgspec.Meta(ge=1)] | None = None
    cells: str | None = None
    dimensions: Annotated[int, msgspec.Meta(ge=1, le=10_000)] | None = None
    min_count: Annotated[int, msgspec.Meta(ge=1)] | None = None
    max_words: Annotated[int, msgspec.Meta(ge=1)] | None = None


class Series(_Section):
    """One submission or, with no method, a published figure by itself."""

    label: str
    method: str | None = None
    params: dict[str, Value | list[Value]] = {}
    published: Fraction | dict[str, Fraction] | None = None


class Table(_Section):
    title: str
    dataset: str
    series: Annotated[list[Series], msgspec.Meta(min_length=1)]
    pos: str | list[str] = "n,v,a,r"
    metric: Literal["precision", "recall", "f1"] = "f1"
    by: Literal["run", "word"] = "run"
    figure: Annotated[str, msgspec.Meta(pattern=r"^\w[\w-]*\Z")] | None = None
    note: str = ""


class Experiment(_Section):
    table: Annotated[list[Table], msgspec.Meta(min_length=1)]
    space: dict[str, Space] = {}


def find_experiment(name: str) -> Path:
    if Path(name).is_file():
        return Path(name)
    if name.lower() not in BUILT_IN:
        raise UnknownNameError("experiment", name, [*BUILT_IN, "the path of a TOML file"])
    return BUILT_IN[name.lower()]


def read_experiment(path: Path) -> Experiment:
    try:
        content = tomllib.loads("\n".join(line for _, line in numbered_lines(path, most=MAX_FILE)))
        return msgspec.convert(content, Experiment)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise FileFormatError(path, None, str(error)) from None
    except RecursionError:
        raise FileFormatError(path, None, "it is nested too deeply") from None
