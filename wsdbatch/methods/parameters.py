"""Parameters as dataclass fields, and sweeps over them as users type them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from wsdbatch.common.checksums import sign
from wsdbatch.errors import UnknownNameError, UsageError, WsdError
from wsdbatch.files.reading import numbered_lines

Value = TypeVar("Value", bound=str | int | float)
MAX_RUNS = 1000
MAX_NUMBER = 10**9
MOST_BYTES = 100_000  # of a file that is a value

# What a parameter's value may be the name of. Such a resource is signed with the run.
DATASET, SOURCE, MODEL = "data set", "source", "model"
TRAINED, GRAPH = "trained model", "graph"
# The graphs that every inventory gives by itself, and which are therefore no resources.
OWN_GRAPHS = {
    "wordnet": ("relations", "glosses"),
    "relations": ("relations",),
    "glosses": ("glosses",),
}
RUNS = "runs"  # their ids or names, joined by +; a worker is given ids
NONE, ALL = "none", "all"
MOST_JOINED = 20  # data sets
_JOIN = re.compile(r"(?<!\\)\+")  # a + that is part of a name has a backslash before it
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
    counts: bool = False  # whether the value is a whole number, or `all`
    from_file: bool = False  # whether a file is named, whose text is the value
    held_out: bool = False  # whether its data set may share no instance with the scored one
    # For runs on another data set: the parameters that name their originals, and that data set.
    counterparts: tuple[str, str] | None = None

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
        if self.counts and text.lower() == ALL:
            return ALL
        if self.from_file and text != self.default:
            return _text_of(name, Path(text).expanduser())
        if self.names == MODEL:  # workers have another working folder
            is_folder = text.startswith(("/", ".", "~")) or Path(text).is_dir()
            return str(Path(text).expanduser().resolve()) if is_folder else text
        if isinstance(self.default, str) and not self.counts:
            return text.lower() if self.names else text
        try:
            number = (int if self.counts else type(self.default))(text)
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
            return "ids or names of runs, such as 1+2"
        if self.from_file:
            return "a text file"
        if self.counts:
            return f"{ALL}, or a whole number from {self.least:g}"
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
    """A file's text is shown as a checksum."""
    if isinstance(value, str) and value.endswith("\n"):
        return f"file:{sign(value)[:8]}"
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


def _text_of(name: str, path: Path) -> str:
    if not path.is_file():
        raise UsageError(f"{name} must be a text file, and there is no file {str(path)!r}")
    return "\n".join(line for _, line in numbered_lines(path, most=MOST_BYTES)).strip() + "\n"


def parameters_of(owner: Any) -> dict[str, Parameter]:
    return {f.name: f.metadata[Parameter] for f in fields(owner) if Parameter in f.metadata}


def run_ids(value: str) -> list[int]:
    """Those in a parameter that names runs."""
    if not re.fullmatch(rf"{NONE}|[0-9]+(\+[0-9]+)*", value):
        raise WsdError("the runs that it has read are not in this database")
    return [] if value == NONE else list(map(int, value.split("+")))


def joined_names(parameter: str, value: str) -> dict[str, str]:
    """`train=a+b` gives `{"train": "a", "train+1": "b"}`."""
    names = list(dict.fromkeys(name.strip().replace("\\+", "+") for name in _JOIN.split(value)))
    if len(names) > MOST_JOINED:
        raise UsageError(f"{parameter} joins at most {MOST_JOINED} data sets")
    return {f"{parameter}+{n}" if n else parameter: name for n, name in enumerate(names)}


def joined_uses(parameter: str, uses: Iterable[str]) -> list[str]:
    """Those keys of a method's `resources` that come from one parameter."""
    return [use for use in uses if use.partition("+")[0] == parameter]


def with_whole_names(value: str, known: Iterable[str]) -> str:
    """Mark each + that is part of a known name, as in `semcor+omsti`, so that it joins nothing."""
    for name in sorted((name for name in known if "+" in name), key=len, reverse=True):
        whole = rf"(?:^|(?<=\+)(?<!\\\+)){re.escape(name)}(?=\+|$)"
        value = re.sub(whole, lambda found: found[0].replace("+", "\\+"), value)
    return value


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
