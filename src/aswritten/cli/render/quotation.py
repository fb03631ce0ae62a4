"""Prints a book's own words with their emphasis, and its tables in columns."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from unicodedata import combining, east_asian_width

from aswritten.ask.explain.blocks_of_text import Table
from aswritten.cli.screen import Screen, one_line
from aswritten.cli.terminal import Style, inert
from aswritten.texts.rich_text import Run

_GAP = "  "


def show_runs(screen: Screen, runs: Sequence[Run], indent: int, hang: int) -> None:
    styles = iter([_style(run) for run in runs for _ in "".join(inert(run.text).split())])
    for line in screen.wrapped("".join(run.text for run in runs), indent=indent, hang=hang):
        marked = [(each, None if each.isspace() else next(styles, None)) for each in line]
        screen.styled(
            [
                ("".join(each for each, _ in group), style)
                for style, group in groupby(marked, lambda each: each[1])
            ]
        )


def _style(run: Run) -> Style | None:
    return "bold" if run.strong else "italic" if run.emphasis else "underline" if run.target else None


def show_table(screen: Screen, table: Table) -> None:
    rows = [[one_line(cell) for cell in row] for row in table.rows]
    head, body = rows[: table.head_rows], rows[table.head_rows :]
    room = screen.width - table.indent - len(_GAP) * (len(rows[0]) - 1)
    if not (widths := _widths(rows, room)):
        _show_records(screen, head, body, table.indent)
        return
    rule = [("─" if screen.has_unicode else "-") * width for width in widths]
    for at, row in enumerate([*head, rule, *body] if head else body):
        for line in _lines(row, widths):
            screen.exactly(" " * table.indent + line, "bold" if at < len(head) else None)


def _widths(rows: list[list[str]], room: int) -> list[int] | None:
    """Return each column's width, or None if not even the longest words fit side by side."""
    columns = list(zip(*rows))
    widths = [max(map(_length, column)) for column in columns]
    least = [max(_length(word) for cell in column for word in cell.split() or [""]) for column in columns]
    if sum(least) > room:
        return None
    limit = next(
        each
        for each in range(room, -1, -1)
        if sum(max(a, min(b, each)) for a, b in zip(least, widths)) <= room
    )
    return [max(a, min(b, limit)) for a, b in zip(least, widths)]


def _lines(row: list[str], widths: list[int]) -> Iterator[str]:
    cells = (textwrap.wrap(cell, max(width, 1), break_on_hyphens=False) for cell, width in zip(row, widths))
    for parts in zip_longest(*cells, fillvalue=""):
        yield _GAP.join(part + " " * (width - _length(part)) for part, width in zip(parts, widths)).rstrip()


def _show_records(screen: Screen, head: list[list[str]], body: list[list[str]], indent: int) -> None:
    """Print each row as a paragraph, with each value after its heading."""
    names = [" ".join(dict.fromkeys(filter(None, column))) for column in zip(*head)]
    for row in body:
        cells = (
            f"{name}: {cell}" if name else cell for name, cell in zip_longest(names, row) if cell or not names
        )
        screen.line(" | ".join(cells), indent=indent, hang=2)


def _length(text: str) -> int:
    """Return how many places the text takes on a terminal."""
    return sum(2 if east_asian_width(each) in "WF" else not combining(each) for each in text)
