"""Divides a large book into chapters, light enough for a phone and the same in every language."""

from collections.abc import Iterator
from html import escape
from itertools import groupby

from aswritten.light_dataclass import dataclass
from aswritten.project.books import Book, Paragraph
from aswritten.project.urls import paragraph_anchor
from aswritten.reference.contents import Contents

MOST_BYTES = 340_000
"""A page is kept under 400 kB. The rest is a margin, since its size is estimated before it is written."""
_MOST_CHAPTERS = 60
"""Past this many top headings, neighbours share a page."""

Run = list[Paragraph]


@dataclass(frozen=True)
class Chapter:
    book: str
    name: str
    paragraphs: Run
    under: tuple[str, ...]
    """The top heading that all its paragraphs are under, if there is one."""
    span: tuple[str, ...]
    """Its first and last heading, if it is not all that stands under the top heading."""

    @property
    def page(self) -> str:
        return f"{self.book}/chapters/{self.name}"


def anchors_in(contents: Contents, chapter: Chapter) -> Iterator[str]:
    """Yields the id of each paragraph and amendment whose address is on the chapter's page."""
    for paragraph in chapter.paragraphs:
        yield paragraph.id
        yield from (each.id for each in contents.amendments_to[paragraph.id] if each.amends == paragraph.id)


def chapters_of(contents: Contents, book: Book) -> list[Chapter]:
    """Returns no chapters for a book that fits one page."""
    whole = list(book.paragraphs.values())
    sizes = {each.id: _bytes_of(contents, book, each) for each in whole}

    def size(run: Run) -> int:
        return sum(sizes[each.id] for each in run)

    def sections(run: Run, depth: int) -> Iterator[Run]:
        """Yields the largest sections that fit a page."""
        if size(run) <= MOST_BYTES:
            yield run
        elif all(len(each.entry.path) <= depth for each in run):
            yield from ([each] for each in run)
        else:
            for part in _split(run, depth):
                yield from sections(part, depth + 1)

    def packed(run: Run, depth: int) -> list[Run]:
        pages: list[Run] = []
        room = 0
        for section in sections(run, depth):
            if size(section) > room:
                pages.append([])
                room = MOST_BYTES
            pages[-1] += section
            room -= size(section)
        return pages

    if size(whole) <= MOST_BYTES:
        return []
    # A title above the whole text divides nothing.
    top = _shared_depth([each for each in whole if each.entry.path])
    parts = _split(whole, top)
    chapters: dict[str, Chapter] = {}
    for part in parts if len(parts) <= _MOST_CHAPTERS else [whole]:
        pages = packed(part, top)
        for run in pages:
            depth, anchor = _shared_depth(run), paragraph_anchor(run[0].id)
            name = anchor.rpartition(".")[0] or anchor
            while name.casefold() in chapters:
                name = anchor if name != anchor and anchor.casefold() not in chapters else f"{name}-"
            under = run[0].entry.path[top : top + 1] if depth > top else ()
            span = () if under and len(pages) == 1 else _span(run, depth)
            chapters[name.casefold()] = Chapter(book.id, name, run, under, () if span == under else span)
    return list(chapters.values())


def _bytes_of(contents: Contents, book: Book, paragraph: Paragraph) -> int:
    """Estimates a paragraph's share of a page, on which it stands in every language."""
    id, entry = paragraph.id, paragraph.entry
    texts = [
        text
        for words in (
            paragraph.restatement,
            *paragraph.notes,
            *(each.text for each in contents.amendments_to[id]),
        )
        for text in words.by_language.values()
    ]
    marks = 0
    if quote := contents.quotes.get(id):
        texts += [quote, *filter(None, (book.official_text(id, each) for each in book.languages))]
        marks = 70 * len(entry.markup.spans.split()) + 16 * sum(map(len, entry.rich(quote).rows))
    names = " ".join((book.title, book.author or "", book.origin or "", *entry.path[-2:], id, id, id))
    links = 2 * len(contents.rules_on[id]) + len(contents.claims_on[id]) + len(contents.questions_on[id])
    words = sum(120 + len(escape(each, quote=False).encode()) for each in (names, *texts))
    return 250 + words + marks + 250 * links + 100 * len(paragraph.see_also)


def _split(run: Run, depth: int) -> list[Run]:
    return [list(part) for _, part in groupby(run, lambda each: each.entry.path[depth : depth + 1])]


def _shared_depth(run: Run) -> int:
    levels = list(zip(*(each.entry.path for each in run)))
    return next((depth for depth, level in enumerate(levels) if len(set(level)) > 1), len(levels))


def _span(run: Run, depth: int) -> tuple[str, ...]:
    """Returns the first and the last heading at this depth, or else the one above."""
    headings = [each.entry.path[depth] for each in run if len(each.entry.path) > depth]
    return tuple(dict.fromkeys((headings[0], headings[-1]))) if headings else run[0].entry.path[-1:]
