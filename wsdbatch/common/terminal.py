"""Keeps users' text from steering the terminal that shows it."""

import logging
import re
import traceback
from typing import Any

# Control codes, which include escape; line separators; and marks that reorder text.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable_line(text: str) -> str:
    """One line, with a space for each character that a terminal would act on."""
    return _CONTROLS.sub(" ", text)


def printable_lines(text: str) -> str:
    """The same for a text that keeps its line feeds."""
    return "\n".join(map(printable_line, text.split("\n")))


def make_logs_printable() -> None:
    """Do so for every log record of this process, whichever handler prints it."""
    logging.setLogRecordFactory(_PrintableRecord)


class _PrintableRecord(logging.LogRecord):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.exc_info and (error := self.exc_info[1]):
            # A formatter prints `exc_text`, if that is set, in the place of its own traceback.
            self.exc_text = printable_lines("".join(traceback.format_exception(error)).rstrip())

    def getMessage(self) -> str:  # noqa: N802
        return printable_lines(super().getMessage())
