"""Prints an explanation: for a terminal, or as plain text or Markdown to paste into a forum or a chat."""

import re
import textwrap
from fractions import Fraction

from aswritten.ask.explain.blocks_of_text import Blocks, Chart, Command, Sentence, Tone
from aswritten.cli.screen import Screen, one_line
from aswritten.cli.terminal import Style, write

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
        _paste([each for each in blocks if isinstance(each, Sentence) and each.text], format == "markdown")
        return
    screen = Screen()
    for block in blocks:
        if isinstance(block, Command):
            screen.command(block.words, indent=block.indent)
        elif isinstance(block, Chart):
            _show_chart(screen, block)
        else:
            _show_sentence(screen, block)


def _show_sentence(screen: Screen, sentence: Sentence) -> None:
    text, tone, indent, kind, marker, _ = sentence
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


def _paste(sentences: list[Sentence], markdown: bool) -> None:
    """Lines are not wrapped, since the forum does that."""
    text = ""
    for before, sentence in zip([None, *sentences], sentences):
        in_list = before and before.kind == sentence.kind == "item"
        text += ("\n\n" if markdown and not in_list else "\n") + _marked_up(sentence, markdown)
    write(text.lstrip("\n"))


def _marked_up(sentence: Sentence, markdown: bool) -> str:
    rows = map(one_line, sentence.text.split("\n") if sentence.kind == "quote" else [sentence.text])
    text = ("  \n> " if markdown else "\n").join(
        _MARKUP.sub(r"\\\g<0>", row) if markdown else row for row in rows
    )
    if sentence.kind == "source":
        link = sentence.link or ""
        return f"— [{text}]({link})" if link and markdown else f"— {text} {link}".rstrip()
    forms = {"item": "- {}", **({"headline": "**{}**", "quote": "> {}"} if markdown else {})}
    return forms.get(sentence.kind, "{}").format(text)
