"""Notices and progress bars. Both go to standard error, which keeps standard output for rows."""

import sys
from collections.abc import Iterable
from typing import Any

from wsdbatch.common.terminal import printable_line, printable_lines


def notice(message: str) -> None:
    from tqdm import tqdm  # slow to import, and `status` needs none

    tqdm.write(printable_lines(message), file=sys.stderr)


def bar(label: str, items: Iterable[Any] | None = None, **options: Any) -> Any:
    """A progress bar that stays hidden for quick work, and redraws seldom in a log file."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else 5
    return tqdm(
        items, desc=printable_line(label), delay=1, mininterval=interval, miniters=0, **options
    )
