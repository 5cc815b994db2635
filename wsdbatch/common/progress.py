"""Notices and progress bars. Both go to standard error, which keeps standard output for rows."""

import sys
from collections.abc import Iterable
from functools import cache
from typing import Any

from wsdbatch.common.terminal import printable_line, printable_lines

FIRST_LINE_AFTER = 10  # seconds, where there is no terminal; each later gap is twice the last


def notice(message: str) -> None:
    from tqdm import tqdm  # slow to import, and `status` needs none

    tqdm.write(printable_lines(message), file=sys.stderr)


def has_terminal() -> bool:
    return sys.stderr.isatty()


def bar(label: str, items: Iterable[Any] | None = None, **options: Any) -> Any:
    """A progress bar that stays hidden for quick work. In a log file it is a few plain lines."""
    from tqdm import tqdm

    options |= {"desc": printable_line(label), "miniters": 0}
    if has_terminal():
        return tqdm(items, delay=1, mininterval=0.2, **options)
    return _plain_lines()(items, delay=FIRST_LINE_AFTER, leave=False, mininterval=1, **options)


@cache
def _plain_lines() -> Any:
    from tqdm import tqdm

    class PlainLines(tqdm):  # type: ignore[misc]
        next_line_at = FIRST_LINE_AFTER

        def display(self, msg: str | None = None, pos: int | None = None) -> bool:
            if msg is None and (seconds := self.format_dict["elapsed"]) >= self.next_line_at:
                done = f"{self.n / self.total:.0%}" if self.total else f"{self.n:,}{self.unit}"
                print(f"{self.desc}: {done} after {self.format_interval(seconds)}", file=sys.stderr)
                self.next_line_at = 2 * seconds
            return False

        def clear(self, nolock: bool = False) -> None:
            """There is no bar to wipe before a notice."""

    return PlainLines
