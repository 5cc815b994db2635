"""The table of a paper, written for a terminal, Markdown or LaTeX."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from wsdbatch.cli.aligned_rows import latex_text, markdown_text
from wsdbatch.cli.output import Format
from wsdbatch.common.terminal import printable_line

if TYPE_CHECKING:
    from wsdbatch.analysis.table.building import Cell, Table

# As papers have them, so that the usual ten columns fit a page.
_ABBREVIATIONS = {
    "senseval2": "SE2",
    "senseval3": "SE3",
    "semeval2007": "SE07",
    "semeval2013": "SE13",
    "semeval2015": "SE15",
}


class _Style(NamedTuple):
    escape: Callable[[str], str]
    best: str
    deviation: str
    marks: Sequence[str]  # for no significant difference, for a gain and for a loss

    def text(self, text: str) -> str:
        return self.escape(printable_line(text))

    def figure(self, cell: "Cell | None") -> str:
        if cell is None:
            return ""
        figure = self.best.format(f"{cell.f1:.1f}") if cell.is_best else f"{cell.f1:.1f}"
        deviation = "" if cell.sd is None else self.deviation.format(f"{cell.sd:.1f}")
        return figure + deviation + self.marks[cell.sign]

    def aligned(self, table: "Table", *headings: Sequence[str]) -> list[list[str]]:
        """The cells of each line of headings, and then of each row."""
        grid = [
            [first, *(self.text(title) + self.marks[0] for title in titles)]
            for first, titles in zip([*[""] * (len(headings) - 1), "System"], headings, strict=True)
        ]
        grid += [[self.text(row.heading), *map(self.figure, row.cells)] for row in table.rows]
        first_width, *widths = (max(map(len, column)) for column in zip(*grid, strict=True))
        return [[first.ljust(first_width), *map(str.rjust, rest, widths)] for first, *rest in grid]


_TERMINAL = _Style(str, "*{}", " ±{}", (" ", "↑", "↓"))
_MARKDOWN = _Style(markdown_text, "**{}**", " ±{}", ("", "↑", "↓"))
_LATEX = _Style(
    latex_text,
    r"\textbf{{{}}}",
    r"{{\scriptsize$\pm${}}}",
    ("", r"\rlap{$^\uparrow$}", r"\rlap{$^\downarrow$}"),
)


def _terminal_lines(table: "Table") -> Iterator[str]:
    above, below = zip(*(column.headings for column in table.columns), strict=True)
    headings = [above, below] if any(above) else [below]
    grid = _TERMINAL.aligned(table, *headings)
    grid.insert(len(headings), ["-" * len(cell) for cell in grid[0]])
    yield from ("  ".join(cells).rstrip() for cells in grid)
    first_note, *notes = table.notes
    notes.insert(0, first_note + " * is the best." * (len(table.rows) > 1))
    yield from ["", *map(_TERMINAL.text, [*notes, *table.legend])]


def _markdown_lines(table: "Table") -> Iterator[str]:
    heading, *body = _MARKDOWN.aligned(table, [column.title for column in table.columns])
    rule = ["-" * len(heading[0]), *(":".rjust(max(len(cell), 3), "-") for cell in heading[1:])]
    yield from (f"| {' | '.join(cells)} |" for cells in [heading, rule, *body])
    yield from ["", _MARKDOWN.text(" ".join(table.notes)), ""]
    yield from (f"- {_MARKDOWN.text(line)}" for line in table.legend)


def _latex_lines(table: "Table") -> Iterator[str]:
    """A `tabular` that needs no package, under comments that a caption can be written from."""
    above, below = zip(*(column.headings for column in table.columns), strict=True)
    short = [f"{_ABBREVIATIONS[name]} is {name}." for name in below if name in _ABBREVIATIONS]
    comments = [*table.notes, " ".join(dict.fromkeys(short)), *table.legend]
    yield from (f"% {printable_line(comment)}" for comment in comments if comment)
    yield from (rf"\begin{{tabular}}{{l{'r' * len(below)}}}", r"\hline")
    if any(above):
        spans = ((len(list(same)), _LATEX.text(name)) for name, same in groupby(above))
        yield "".join(rf" & \multicolumn{{{n}}}{{c}}{{{name}}}" for n, name in spans) + r" \\"
    heading, *body = _LATEX.aligned(table, [_ABBREVIATIONS.get(name, name) for name in below])
    yield rf"{' & '.join(heading)} \\"
    for _, alike in groupby(zip(table.rows, body, strict=True), lambda pair: pair[0].is_published):
        yield r"\hline"
        yield from (rf"{' & '.join(cells)} \\" for _, cells in alike)
    yield from (r"\hline", r"\end{tabular}")


LAYOUTS = {
    Format.TABLE: _terminal_lines,
    Format.MARKDOWN: _markdown_lines,
    Format.LATEX: _latex_lines,
}
