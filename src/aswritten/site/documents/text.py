"""Turns the words of a paragraph, a note or an amendment into nodes."""

from collections.abc import Iterator
from itertools import groupby

from docutils.nodes import Element

from aswritten.project.books import Paragraph
from aswritten.project.urls import paragraph_address
from aswritten.reference.localised import LocalisedView, Text
from aswritten.site.documents.elements import Content, el, link, table
from aswritten.texts.rich_text import Markup, RichText, Run, Runs, plain, rich_text

_DEEPEST = 3


def text_nodes(text: Text, *, beside: bool = False) -> Element:
    """A text that stands `beside` another is hidden until the reader asks for its language."""
    return el(f"p.words{'.beside' * beside}", text.words, lang=text.language, dir="auto", hidden=beside)


def quote_nodes(
    view: LocalisedView, paragraph: Paragraph, text: Text, *, with_notes: bool
) -> Iterator[Element]:
    """Gives a book's own words as it sets them. `with_notes` is for pages that do not go on with the book."""
    rich = paragraph.entry.rich(text.words)
    yield _rich_nodes(view, paragraph, rich, text.language)
    notes = view.contents.book_of(paragraph).index.footnotes(paragraph.entry) if with_notes else ()
    for note in (view.contents.paragraphs[each.id] for each in notes):
        if quoted := view.quote(note):
            yield _rich_nodes(view, note, note.entry.rich(quoted.words), quoted.language)


def translation_nodes(view: LocalisedView, paragraph: Paragraph, text: Text) -> Element:
    """Gives an official translation the original's list mark or heading rows. Its emphasis is not known."""
    markup = paragraph.entry.markup._replace(spans="")
    return _rich_nodes(view, paragraph, rich_text(text.words, markup, ""), text.language)


def _rich_nodes(view: LocalisedView, paragraph: Paragraph, rich: RichText, language: str) -> Element:
    if rich.rows:
        # A table that is too wide for a phone scrolls by itself, which a keyboard must be able to do too.
        name = view.reference(paragraph.id)
        return el(
            "div.words.table",
            _table(view, rich),
            lang=language,
            dir="auto",
            tabindex=0,
            role="group",
            aria_label=name,
        )
    markup = rich.markup
    mark = markup.mark and (el("sup.mark" if markup.footnote else "span.mark", markup.mark), " ")
    return el(f"p.words{_classes(markup)}", mark, _inline(view, rich.runs), lang=language, dir="auto")


def _classes(markup: Markup) -> str:
    if markup.footnote:
        return ".footnote"
    return ".listed" * bool(markup.mark) + f".in-{min(markup.depth, _DEEPEST)}" * bool(markup.depth)


def _table(view: LocalisedView, rich: RichText) -> Element:
    count, width = rich.markup.head_rows, len(rich.rows[0])

    def head(at: int) -> Iterator[Element]:
        # A heading that spans several columns is stored in each. The lowest row names each column.
        cells = rich.rows[at]
        for _, group in groupby(
            range(width), lambda column: plain(cells[column]) if at + 1 < count else column
        ):
            first, *rest = group
            repeats = at > 0 and plain(rich.rows[at - 1][first]) == plain(cells[first])
            words = (
                () if repeats else _inline(view, tuple(run._replace(strong=False) for run in cells[first]))
            )
            is_heading = bool(cells[first]) and not repeats
            yield el("th" if is_heading else "td", words, colspan=len(rest) + 1 if rest else None)

    def body(row: tuple[Runs, ...]) -> Content:
        if width > 2 and row[0] and not any(row[1:]):
            return el("th", _inline(view, row[0]), colspan=width, scope="rowgroup")
        return [el("td", _inline(view, cell)) for cell in row]

    return table([list(head(at)) for at in range(min(count, len(rich.rows)))], map(body, rich.rows[count:]))


def _inline(view: LocalisedView, runs: Runs) -> Iterator[Content]:
    paragraphs = view.contents.paragraphs
    for (target, is_note), group in groupby(runs, lambda run: (run.target, run.note)):
        if target not in paragraphs:
            yield map(_styled, list(group))
        elif is_note:
            yield el("sup", link(paragraph_address(target), paragraphs[target].entry.markup.mark or "*"))
        else:
            yield link(paragraph_address(target), map(_styled, group))


def _styled(run: Run) -> Content:
    words = el("em", run.text) if run.emphasis else run.text
    return el("strong", words) if run.strong else words
