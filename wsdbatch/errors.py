"""Errors whose message is meant for the user, and is shown without a traceback."""

from collections.abc import Iterable
from pathlib import Path


class WsdError(Exception):
    """Something went wrong that the user can put right."""


class UsageError(WsdError):
    """The call itself is wrong: an unknown name, or a bad parameter."""


class UnknownNameError(UsageError):
    """A name is not among the valid choices, which the message lists."""

    def __init__(self, what: str, name: object, choices: Iterable[object]) -> None:
        listed = ", ".join(map(str, choices)) or "none"
        super().__init__(f"unknown {what} {name!r}; valid choices: {listed}")


class FileFormatError(WsdError):
    """A file cannot be read as what it should be."""

    def __init__(self, path: Path, line: int | None, problem: str) -> None:
        super().__init__(f"{at(path, line)}: {problem}")


class OtherCodeError(WsdError):
    """A job was begun with other code than is installed now, and a run never mixes two versions."""


class DownloadError(WsdError):
    """Data or programs are not on this machine, and could not be fetched."""


class StopRun(WsdError):  # noqa: N818 (users see this name)
    """Raised by a method whose trouble lies in no instance. Its run fails at once."""


class TryLater(Exception):  # noqa: N818 (it is no error)
    """Raised by work that cannot go on yet. Its job pauses, and no attempt is used up."""

    def __init__(self, reason: str, seconds: float = 1) -> None:
        super().__init__(reason)
        self.seconds = seconds


def at(path: Path, line: int | None) -> str:
    return f"{path}, line {line}" if line else str(path)
