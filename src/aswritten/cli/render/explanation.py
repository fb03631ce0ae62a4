"""Prints an explanation: for a terminal, or as plain text or Markdown to paste into a forum or a chat."""

import re
import textwrap
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby

from aswritten.ask.explain.blocks_of_text import Blocks, Chart, Command, Sentence, Table, Tone
from aswritten.cli.render.quotation import show_runs, show_table
from aswritten.cli.screen import Screen, one_line
from aswritten.cli.terminal import Style, inert, write
from aswritten.texts.rich_text import Run

_STYLES: dict[Tone | None, Style] = {
    "strong": "bold",
    "firm": "green",
    "doubtful": "yellow",
    "alarming": "red",
    "aside": "dim",
}
_SHORTEST_BAR, _LONGEST_BAR = 12, 40
_EIGHTHS = " ▏▎▍▌▋▊▉"
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#$@{}]|:(?=//|\w+:)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= )")


def render(blocks: Blocks, format: str | None = None) -> None:
    """Print blocks in the `format` "text" or "markdown", or else for the terminal."""
    if format:
        shown = [
            each for each in blocks if isinstance(each, Table) or (isinstance(each, Sentence) and each.text)
        ]
        _paste(shown, format == "markdown")
        return
    screen = Screen()
    for block in blocks:
        if isinstance(block, Command):
            screen.command(block.words, indent=block.indent)
        elif isinstance(block, Chart):
            _show_chart(screen, block)
        elif isinstance(block, Table):
            show_table(screen, block)
        elif block.runs:
            show_runs(screen, block.runs, block.indent, len(block.marker))
        else:
            _show_sentence(screen, block)


def _show_sentence(screen: Screen, sentence: Sentence) -> None:
    text, tone, indent, kind, marker, *_ = sentence
    if kind == "gap":
        screen.gap()
    elif kind == "gist":
        text = textwrap.shorten(text, screen.width - indent, placeholder=" …")
    hang = len(marker) or (2 if kind == "item" else 0)
    for row in text.split("\n") if kind == "quote" else [text]:
        screen.line(marker + row, indent=indent, hang=hang, style=_STYLES.get(tone))


def _show_chart(screen: Screen, chart: Chart) -> None:
    heads = [("", *chart.heads)] if chart.heads else []
    percents = max(len(bar.percent) for bar in chart.bars)
    rows = [
        (one_line(bar.label), f"{bar.fraction}  {bar.percent:>{percents}}".lstrip(), bar.at_least)
        for bar in chart.bars
    ]
    labels, *widths = (max(map(len, column)) for column in zip(*heads, *rows))
    room = screen.width - sum(width + 2 for width in widths if width) - 4
    beside = labels + _SHORTEST_BAR <= room
    longest = max(0, min(_LONGEST_BAR, room - labels if beside else room))
    likeliest = max(bar.probability for bar in chart.bars)
    drawn = [_bar(bar.probability / likeliest * longest, screen) for bar in chart.bars]
    for (label, *cells), bar in zip([*heads, *rows], [""] * len(heads) + drawn):
        if label and not beside:
            screen.line(label, indent=2, hang=2)
        numbers = "".join(f"{cell:>{width + 2}}" for cell, width in zip(cells, widths) if width)
        screen.exactly(f"  {label.ljust(labels) if beside else ''}{numbers}  {bar}".rstrip())


def _bar(length: Fraction, screen: Screen) -> str:
    if not screen.has_unicode:
        return "#" * round(length)
    whole, eighths = divmod(round(length * 8), 8)
    return "█" * whole + _EIGHTHS[eighths]


def _paste(sentences: list[Sentence | Table], markdown: bool) -> None:
    """Lines are not wrapped, since the forum does that."""
    text = ""
    for before, sentence in zip([None, *sentences], sentences):
        in_list = all(isinstance(each, Sentence) and each.kind == "item" for each in (before, sentence))
        words = _table(sentence, markdown) if isinstance(sentence, Table) else _marked_up(sentence, markdown)
        text += ("\n\n" if markdown and not in_list else "\n") + words
    write(text.lstrip("\n"))


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _table(table: Table, markdown: bool) -> str:
    rows = [[_escaped(one_line(cell)) if markdown else one_line(cell) for cell in row] for row in table.rows]
    if markdown:
        # Markdown's tables have exactly one row of headings.
        head = [" ".join(dict.fromkeys(column[: table.head_rows])) for column in zip(*rows)]
        rows = [head, ["---"] * len(head), *rows[table.head_rows :]]
    return "\n".join(f"{'> ' * markdown}| {' | '.join(row)} |" for row in rows)


def _emphasised(runs: Sequence[Run]) -> str:
    pieces = []
    for stars, group in groupby(runs, lambda run: "**" * run.strong + "*" * run.emphasis):
        text = _escaped(inert("".join(run.text for run in group)))
        pieces.append(text.replace(text.strip(), f"{stars}{text.strip()}{stars}") if text.strip() else text)
    return "".join(pieces)


def _marked_up(sentence: Sentence, markdown: bool) -> str:
    rows = map(one_line, sentence.text.split("\n") if sentence.kind == "quote" else [sentence.text])
    text = "  \n> ".join(map(_escaped, rows)) if markdown else "\n".join(rows)
    if markdown and sentence.runs:
        text = _emphasised(sentence.runs)
    if sentence.kind == "source":
        link = sentence.link or ""
        return f"— [{text}]({link})" if link and markdown else f"— {text} {link}".rstrip()
    forms = {"item": "- {}", **({"headline": "**{}**", "quote": "> {}"} if markdown else {})}
    return forms.get(sentence.kind, "{}").format(text)
