"""Chooses what a pack holds, from the parts of the site's pages."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from urllib.parse import quote

from docutils.nodes import Element, Node, enumerated_list

from aswritten.i18n.messages import mark
from aswritten.pack.typeset import Chapter, Cover, Pack
from aswritten.project.books import Book
from aswritten.project.urls import published_address
from aswritten.reference.addresses import event_folder
from aswritten.reference.contents import Contents
from aswritten.reference.events import EventContents
from aswritten.site.documents import errata_page, event_page
from aswritten.site.documents.elements import Content, el, fill, flat, screen_only
from aswritten.site.documents.paper import on_paper
from aswritten.site.documents.parts import Parts
from aswritten.site.documents.procedure import numbered_steps
from aswritten.site.documents.questions import question_card
from aswritten.site.documents.rule import caution, quick_table
from aswritten.site.documents.shown_code import ShownCode

_Entries = Callable[[Parts, Book], Iterable[Content]]
"""It yields as many entries in every language, so that they can stand side by side."""

_UNDATED = datetime.date(2000, 1, 1)
"""PDF/A needs a date, and today's would make two builds differ."""


def _differences(parts: Parts, book: Book) -> Iterator[Content]:
    if isinstance(parts.contents, EventContents):
        yield from event_page.differences(parts, book)
        if broken := [each for each in parts.contents.given_up if each.book == book.id]:
            listed = el("ul", (el("li", parts.view.title(each)) for each in broken))
            yield el("h3", parts.say("No longer guaranteed")), listed


def _rulings(parts: Parts, book: Book) -> Iterator[Content]:
    for entry in errata_page.entries_of(book):
        if not errata_page.is_amendment(entry):
            yield errata_page.entry_card(parts, book, entry)
    if isinstance(parts.contents, EventContents):
        yield from event_page.changed_rules(parts, book, by_rulings=True)


def _errata(parts: Parts, book: Book) -> Iterator[Content]:
    for entry in errata_page.entries_of(book):
        if errata_page.is_amendment(entry) and not errata_page.is_the_events(book, entry):
            yield errata_page.entry_card(parts, book, entry, in_full=True)


def _questions(parts: Parts, book: Book) -> Iterator[Content]:
    """Yield each question with its readings alone. The site has the situations in which they matter."""
    for question in parts.contents.open_questions_in(book):
        yield _without(question_card(parts, question), "kind", "pairs", "read-as", "outcome", "proofs")


def _without(card: Element, *classes: str) -> Element:
    for node in card.findall(Element):
        if not set(classes).isdisjoint(node["classes"]):
            screen_only(node)
    return card


def _tables(parts: Parts, book: Book) -> Iterator[Content]:
    contents = parts.contents
    positions = {id: at for at, id in enumerate(contents.paragraphs)}
    for rule in sorted(
        contents.rules_in[book.id], key=lambda each: positions[contents.cited(each.cites)[0].id]
    ):
        table = quick_table(parts, rule)
        source = el("p.place", parts.references(rule.cites))
        yield table and (el("h2", parts.view.title(rule)), source, caution(parts, rule), table)


def _procedures(parts: Parts, book: Book) -> Iterator[Content]:
    for procedure in parts.contents.code.procedures.values():
        if procedure.book == book.id and (steps := numbered_steps(parts, procedure)):
            summary = parts.view.wording(book).labels.summary(procedure.short_name)
            yield from _by_step((el("h2", parts.view.title(procedure)), summary and el("p", summary), steps))


def _by_step(content: Content) -> Iterator[Content]:
    """Make each numbered step an entry, so that it stays on one page and level with its translation."""
    waiting: list[Node] = []
    for node in flat(content):
        if not isinstance(node, enumerated_list):
            waiting.append(node)
            continue
        for number, step in enumerate(node.children, 1):
            yield waiting, fill(enumerated_list(start=number), step)
            waiting = []
    yield waiting


_CHAPTERS: dict[str, tuple[str, _Entries]] = {
    "differences": (mark("What differs here"), _differences),
    "rulings": (mark("Rulings"), _rulings),
    "errata": (mark("Errata and FAQ"), _errata),
    "questions": (mark("Open questions"), _questions),
    "tables": (mark("Quick reference"), _tables),
    "procedures": (mark("Step by step"), _procedures),
}


def pack_of(
    contents: Contents,
    books: Sequence[Book],
    languages: Sequence[str],
    site: str | None,
    without: Sequence[str],
) -> Pack:
    code = ShownCode(contents)
    sides = [Parts(contents, language, code) for language in languages]
    chapters = []
    for book in books:
        for title, entries in (each for name, each in _CHAPTERS.items() if name not in without):
            versions = zip_longest(
                *(map(_printed, entries(parts, book)) for parts in sides), fillvalue=list[Node]()
            )
            titles = [
                parts.say.pair(parts.view.title(book), parts.say(title)) if books[1:] else parts.say(title)
                for parts in sides
            ]
            if filled := [list(each) for each in versions if any(each)]:
                chapters.append(Chapter(titles, filled, dense=entries in (_questions, _tables)))
    cover = _cover(sides, books, site)
    dates = [each.date for book in books for each in errata_page.entries_of(book)]
    return Pack(cover.titles[0], max(dates, default=_UNDATED), [each.say for each in sides], cover, chapters)


def _printed(content: Content) -> list[Node]:
    holder = el("div", content)
    for node in holder.findall(Element):
        node["heads-row"] = node.get("tag") == "th"
    return on_paper(holder)


def _cover(sides: Sequence[Parts], books: Sequence[Book], site: str | None) -> Cover:
    main, first = sides[0], books[0]
    book_titles = [parts.view.title(book) for parts in sides for book in books]
    page = f"{event_folder(first.event.id) if first.event else quote(first.id) + '/'}index.html"
    cover = Cover(
        titles=[event_page.title_of(parts) for parts in sides] if first.event else book_titles,
        subtitles=book_titles if first.event else [],
        notes=[],
        address=site and published_address(site, main.view.language, page),
        invitations=[parts.say("Scan this to look up a rule, or to get a ruling.") for parts in sides],
        credits=[line for parts in sides for book in books for line in _credits(parts, book)],
    )
    if first.event:
        if date := first.event.date:
            cover.subtitles.append(" · ".join(dict.fromkeys(parts.say.date(date) for parts in sides)))
        texts = (parts.view.text(first.event.description, first) for parts in sides)
        cover.notes.extend(each.words for each in texts if each)
    return cover


def _credits(parts: Parts, book: Book) -> Iterator[str]:
    yield " · ".join([book.title, *parts.view.credit(book)])
    yield from parts.view.terms_of_use(book)
    if book.model_written:
        yield parts.say("A language model wrote the restatements and translations.")
