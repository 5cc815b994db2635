"""The kinds of word space, and the settings that each one takes."""

from dataclasses import dataclass
from typing import Any, Self

from wsdbatch.errors import UnknownNameError, UsageError

_WINDOW = {"window": 2, "direction": "both", "weighting": "binary"}
KINDS: dict[str, dict[str, Any]] = {
    "paradigmatic": {**_WINDOW, "cells": "ppmi"},
    "syntagmatic": {"region": 150, "cells": "tfidf"},
    "lsa": {"region": 150, "cells": "tfidf", "dimensions": 300},
    "hal": {"window": 10, "weighting": "distance", "cells": "count"},
    "random-indexing": {**_WINDOW, "cells": "count", "dimensions": 1000},
}
CHOICES = {
    "direction": ("both", "forward", "backward"),
    "weighting": ("binary", "distance"),
    "cells": ("ppmi", "tfidf", "count"),
}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    kind: str
    window: int = 0
    direction: str = ""
    weighting: str = ""
    region: int = 0
    cells: str = ""
    dimensions: int = 0
    min_count: int = 0  # 0 lets it follow the size of the corpus
    max_words: int = 50_000

    @classmethod
    def of(cls, kind: str, **settings: Any) -> Self:
        """Fill in the kind's defaults for the settings that are None."""
        if (kind := kind.lower()) not in KINDS:
            raise UnknownNameError("kind of space", kind, KINDS)
        given = {name: value for name, value in settings.items() if value is not None}
        for name, value in given.items():
            if name not in (*KINDS[kind], "min_count", "max_words"):
                raise UsageError(f"a {kind} space has no {name}, but {', '.join(KINDS[kind])}")
            if name in CHOICES and value not in CHOICES[name]:
                raise UnknownNameError(name, value, CHOICES[name])
        return cls(kind=kind, **KINDS[kind] | given)
