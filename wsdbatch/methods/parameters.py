"""Parameters as dataclass fields, and sweeps over them as users type them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from wsdbatch.errors import UnknownNameError, UsageError

Value = TypeVar("Value", bound=str | int | float)
MAX_RUNS = 1000
MAX_NUMBER = 10**9

# What a parameter's value may be the name of. Such a resource is signed with the run.
DATASET, SOURCE, MODEL = "data set", "source", "model"
TRAINED = "trained model"
RUNS = "runs"  # their ids, joined by +
NONE = "none"
_SWITCH = dict.fromkeys(["on", "true", "yes"], True) | dict.fromkeys(["off", "false", "no"], False)


@dataclass(frozen=True)
class Parameter:
    default: Any
    help: str
    choices: Sequence[str] = ()
    least: float = 0
    most: float = MAX_NUMBER
    names: str | None = None
    optional: bool = False  # whether `none` may stand for the name
    several: bool = False  # whether the value is on, off, or some of the choices joined by +

    def parse(self, name: str, text: str) -> Any:
        if isinstance(self.default, bool):
            if text.lower() not in _SWITCH:
                raise UnknownNameError(name, text, ["on", "off"])
            return _SWITCH[text.lower()]
        if self.several:
            return self._parse_several(name, text.lower())
        if self.choices:
            if text.lower() not in self.choices:
                raise UnknownNameError(name, text, self.choices)
            return text.lower()
        if self.names == RUNS and not (self.optional and text.lower() == NONE):
            if not re.fullmatch(r"[0-9]{1,9}(\+[0-9]{1,9})*", text):
                raise UsageError(f"{name} must be {self.accepts}, not {text!r}")
            return text
        if self.names == MODEL:  # workers have another working folder
            is_folder = text.startswith(("/", ".", "~")) or Path(text).is_dir()
            return str(Path(text).expanduser().resolve()) if is_folder else text
        if isinstance(self.default, str):
            return text.lower() if self.names else text
        try:
            number = type(self.default)(text)
        except ValueError:
            number = math.nan
        if not self.least <= number <= self.most:
            raise UsageError(f"{name} must be {self.accepts}, not {text!r}")
        return number

    def _parse_several(self, name: str, text: str) -> str:
        if text in _SWITCH:
            return "on" if _SWITCH[text] else "off"
        if not set(text.split("+")) <= set(self.choices):
            raise UnknownNameError(name, text, [self.accepts])
        return "+".join(choice for choice in self.choices if choice in text.split("+"))

    @property
    def accepts(self) -> str:
        if isinstance(self.default, bool):
            return "on, off"
        if self.several:
            return f"on, off, or some of {'+'.join(self.choices)}"
        if self.choices:
            return ", ".join(self.choices)
        if self.names == RUNS:
            return "ids of runs, such as 1+2"
        if isinstance(self.default, str):
            return f"the name of a {self.names}" if self.names else "text"
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        return f"{kind} from {self.least:g}" + (
            f" to {self.most:g}" if self.most < MAX_NUMBER else ""
        )


def parameter(default: Value, help: str, choices: Sequence[str] = (), **limits: Any) -> Value:
    """Declare a field that users can set. Its type is that of its default."""
    return field(default=default, metadata={Parameter: Parameter(default, help, choices, **limits)})


def as_typed(value: object) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


def parameters_of(owner: Any) -> dict[str, Parameter]:
    return {f.name: f.metadata[Parameter] for f in fields(owner) if Parameter in f.metadata}


def parse_assignments(arguments: Iterable[str]) -> dict[str, list[str]]:
    """`["k=10,20"]` gives `{"k": ["10", "20"]}`."""
    grid: dict[str, list[str]] = {}
    for argument in arguments:
        name, _, listed = argument.partition("=")
        name, values = name.strip().lower(), [v.strip() for v in listed.split(",") if v.strip()]
        if not values:
            raise UsageError(f"expected name=value or name=value,value, not {argument!r}")
        if name in grid:
            raise UsageError(f"{name} is given twice; for a sweep, write {name}=one,other")
        grid[name] = values
    return grid


def expand(owner: Any, grid: Mapping[str, Sequence[str]]) -> list[dict[str, Any]]:
    """Every combination of the values, checked against the parameters of a dataclass."""
    known = parameters_of(owner)
    axes = {}
    for name, texts in grid.items():
        if name not in known:
            raise UnknownNameError("parameter", name, known)
        if not texts:
            raise UsageError(f"{name} has no value")
        axes[name] = list(dict.fromkeys(known[name].parse(name, text) for text in texts))
    if (runs := math.prod(map(len, axes.values()))) > MAX_RUNS:
        raise UsageError(f"a sweep has at most {MAX_RUNS:,} runs, and this one has {runs:,}")
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
