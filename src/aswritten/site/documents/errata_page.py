"""A book's errata, FAQ entries, house rules and rulings, newest first."""

from collections.abc import Iterator
from functools import partial

from docutils.nodes import Element

from aswritten.project.books import Amendment, Book, Confirmation, Ruling
from aswritten.project.labels import Labels
from aswritten.project.urls import paragraph_anchor
from aswritten.reference.addresses import anchor
from aswritten.reference.localised import Text
from aswritten.site.documents.elements import Content, el, sentence
from aswritten.site.documents.page import Page
from aswritten.site.documents.parts import Parts
from aswritten.site.documents.text import text_nodes
from aswritten.texts.language_tags import language_tag

Entry = Amendment | Ruling | Confirmation


def pages(parts: Parts) -> Iterator[Page]:
    for book in parts.contents.books.values():
        yield Page(
            f"{book.id}/errata", parts.say("Errata and FAQ"), partial(_body, parts, book), book, reads=()
        )


def _body(parts: Parts, book: Book) -> Content:
    say = parts.say
    return parts.book_header(book, "errata"), el(
        "div.column",
        el("h1.unseen", say("Errata and FAQ")),
        el("p.lead", say("Corrections, answers and rulings, newest first.")),
        [entry_card(parts, book, each) for each in entries_of(book)]
        or el("p", say("Nothing has been corrected or ruled on yet.")),
    )


def entries_of(book: Book) -> list[Entry]:
    """Returns the entries newest first. Of one day's, the one that was written last comes first."""
    entries: list[Entry] = [*book.amendments.values(), *book.rulings.values(), *book.confirmations.values()]
    return sorted(entries, key=lambda each: each.date)[::-1]


def is_amendment(entry: Entry) -> bool:
    return isinstance(entry, Amendment)


def is_the_events(book: Book, entry: Entry) -> bool:
    return book.event is not None and entry.place.file == book.event.table.place().file


def entry_anchor(parts: Parts, book: Book, entry: Entry) -> str:
    if isinstance(entry, Amendment):
        return paragraph_anchor(entry.id)
    if isinstance(entry, Ruling):
        return (
            f"ruling:{anchor(parts.contents, parts.contents.code.questions[f'{book.id}.{entry.question}'])}"
        )
    return f"ruling:{paragraph_anchor(entry.presumption)}"


def entry_card(parts: Parts, book: Book, entry: Entry, *, level: int = 2, in_full: bool = False) -> Element:
    """With `in_full`, an amendment comes with the words of the paragraphs that it amends."""
    say, contents, heading = parts.say, parts.contents, f"h{level}"
    id = entry_anchor(parts, book, entry)
    origin = is_the_events(book, entry) and not in_full and el("p", el("span.badge", say("At this event")))
    if isinstance(entry, Amendment):
        paragraphs = contents.cited(entry.paragraphs)
        amended = in_full and [
            el(
                "blockquote.amended",
                parts.place(each, (say("In the book"), say(": "), parts.references([each.id]))),
                parts.book_words(each, beside=True),
            )
            for each in paragraphs
        ]
        return el(
            "article.card.entry",
            el(heading, parts.references(entry.paragraphs)),
            parts.amendment(entry, beside=True, linked=False),
            origin,
            amended,
            id=id,
        )
    if isinstance(entry, Ruling):
        question = contents.code.questions[f"{book.id}.{entry.question}"]
        picked = contents.in_force(question)
        others = (Labels(book, each) for each in book.languages if each != parts.view.language)
        asked = (
            Text(f"{it.question(entry.question)} {sentence(it.member(picked))}", language_tag(it.language))
            for it in others
        )
        reading = (
            el("p", el("b", sentence(parts.view.reading(question, picked)))),
            [text_nodes(each, beside=True) for each in asked],
        )
        return el(
            "article.card.entry",
            el(heading, parts.link(question)),
            _decision(
                parts,
                book,
                say("Ruling by {by}, {date}", by=entry.by, date=say.date(entry.date)),
                reading,
                entry,
            ),
            origin,
            el("p.quiet", parts.references(question.cites)),
            id=id,
        )
    who = say("Confirmed by {by}, {date}", by=entry.by, date=say.date(entry.date))
    return el(
        "article.card.entry",
        el(heading, parts.references([entry.presumption.rpartition("/")[0]])),
        parts.versions(book.notes[entry.presumption], book, beside=True, kind=say("Left open")),
        _decision(parts, book, who, None, entry),
        origin,
        id=id,
    )


def _decision(parts: Parts, book: Book, who: str, reading: Content, entry: Ruling | Confirmation) -> Element:
    return el("div.amendment", el("p.kind", who), reading, parts.versions(entry.why, book, beside=True))
