"""Arrays that take seconds to compute from a folder's files, and so are kept beside them."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wsdbatch.files.writing import written_whole


def derived(
    folder: Path, name: str, compute: Callable[[], Iterable[NDArray[Any]]]
) -> list[NDArray[Any]]:
    path = folder / "derived" / f"{name}.npz"
    if not path.exists():
        with written_whole(path) as scratch:
            np.savez(scratch, *compute())
    with np.load(path) as arrays:
        return list(arrays.values())
